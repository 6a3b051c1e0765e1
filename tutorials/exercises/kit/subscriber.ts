import type { Failure } from '../judge/exam.ts';
import type { Run } from '../judge/run.ts';
import type { Subject } from '../judge/subject.ts';
import type { Trial } from '../judge/trial.ts';
import { AFTERMATH_MS, textTo, unexpected } from './messages.ts';
import { unfinished } from './unfinished.ts';

export interface SubscriberTerms {
  exchange: string;
  type: 'fanout' | 'direct' | 'topic';
  /** The routing key of each message, and whether the program is to get it. */
  keys: [key: string, isWanted: boolean][];
  /** The queue to which it passes each body on. */
  to: string;
  /** With several copies of the program, each must have a temporary queue of its own. */
  copies: number;
}

interface Item {
  subject: Subject;
  key: string;
  isWanted: boolean;
  body: string;
  passedOnBy: Set<Run>;
}

/** Judges a program that binds a queue of its own to an exchange, and passes on what it gets. */
export async function judgeSubscriber(trial: Trial, terms: SubscriberTerms): Promise<Failure | undefined> {
  const { exchange, type, keys, to, copies } = terms;
  const { vhost, runs } = trial;
  const items = trial.subjects('message', keys.length).map((subject, index): Item => {
    const [key, isWanted] = keys[index] as [string, boolean];
    return { subject, key, isWanted, body: `message ${subject.name}`, passedOnBy: new Set() };
  });
  const wanted = items.filter(({ isWanted }) => isWanted);
  const itemOf = (subject: Subject | undefined): Item | undefined => items.find((item) => item.subject === subject);
  const queuesOf = (run: Run, { key }: Item): string[] =>
    vhost.route(exchange, key).filter((name) => run.reads.has(name));
  const firstMissed = (): Item | undefined =>
    wanted.find((item) => runs.some((run) => queuesOf(run, item).length === 0));
  const send = ({ subject, key, body }: Item): void => trial.send(subject, { ...textTo(key, body), exchange });
  const failure = (code: Failure['code'], { subject, key }: Item, queue = to): Failure => ({
    code,
    subject,
    facts: { key, exchange, queue },
  });

  trial.rules = {
    identify: ({ body }) => items.find((item) => item.body === body.trim())?.subject,
    publishing(publish) {
      if (!publish.queues.includes(to)) return 'accept';
      const item = itemOf(publish.subject);
      if (!item?.subject.deliveries) trial.fail(unexpected(publish));
      else if (item.passedOnBy.has(publish.run)) trial.fail(failure('passed-on-twice', item));
      else item.passedOnBy.add(publish.run);
      return 'accept';
    },
    delivering({ subject, queue, run }) {
      const item = itemOf(subject) as Item;
      const isShared = runs.some((other) => other !== run && other.reads.has(queue));
      if (isShared) trial.fail(failure('shared-queue', item, queue));
      else if (!item.isWanted) trial.fail(failure('unwanted', item));
    },
  };
  vhost.declareExchange(exchange, type);
  trial.declare(to);
  for (let copy = 0; copy < copies; copy++) trial.start();

  // A program may subscribe first and bind afterwards, one key at a time.
  if (await trial.until(() => !firstMissed())) await trial.pause(AFTERMATH_MS);
  const missed = firstMissed();
  if (missed) {
    send(missed);
    return failure(copies > 1 ? 'missed-by-copy' : 'missed', missed);
  }

  const read = new Set(runs.flatMap(({ reads }) => [...reads]));
  const own = vhost.queues().filter(({ name }) => read.has(name));
  const isDone = (subject: Subject): boolean => itemOf(subject)?.passedOnBy.size === copies;
  const subjects = wanted.map(({ subject }) => subject);
  items.forEach(send);
  if (await trial.until(() => subjects.every(isDone) && own.every(({ name }) => trial.depth(name) === 0)))
    await trial.pause(AFTERMATH_MS);
  const lasting = copies > 1 && own.find(({ isTemporary }) => !isTemporary);
  return (
    unfinished(subjects, { from: exchange, to, isDone }) ??
    (lasting ? { code: 'queue-left-behind', facts: { queue: lasting.name } } : undefined)
  );
}
