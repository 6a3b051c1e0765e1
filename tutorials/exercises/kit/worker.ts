import type { Failure, Origin } from '../judge/exam.ts';
import type { Subject } from '../judge/subject.ts';
import type { Trial } from '../judge/trial.ts';
import { byId, jsonTo, unexpected } from './messages.ts';
import { SlowLink } from './slow-link.ts';
import { unfinished } from './unfinished.ts';

const TASKS = 12;
/** How long a worker that has started again gets to produce the result of a task that only it can still know of. */
const RECOVERY_MS = 1000;

export interface WorkerTerms {
  /** The worker is killed as it publishes this task's result, which never arrives. */
  killAt?: number;
  /** The most tasks that it may hold unacked. */
  mostHeld?: number;
}

/** Judges a worker that turns `tasks` into `results`. It is killed the first time that the broker forgets a task with no result. */
export async function judgeWorker(
  trial: Trial,
  { killAt, mostHeld = Infinity }: WorkerTerms,
): Promise<Failure | undefined> {
  const tasks = trial.subjects('task', TASKS);
  const identify = byId(tasks);
  const link = new SlowLink(trial);
  const done = new Set<Subject>();
  const held = new Set<Subject>();
  let loss: Failure | undefined;

  function restart({ run }: Origin): void {
    held.clear();
    trial.kill(run, { restarts: true });
  }

  function strike(origin: Origin, subject: Subject, code: 'auto-ack' | 'early-ack'): void {
    if (loss || done.has(subject)) return;
    loss = { code, subject };
    restart(origin);
  }

  /** It comes after what arrived together, since some AMQP 1.0 clients write new credit ahead of the settlement that freed it. */
  function checkHeld(subject: Subject): void {
    if (held.size > mostHeld) trial.fail({ code: 'hoards', subject, facts: { most: mostHeld } });
  }

  trial.rules = {
    identify,
    holds: (origin) => link.holds(origin),
    publishing(publish) {
      const { subject, queues } = publish;
      if (!queues.includes('results')) return 'accept';
      if (!subject?.deliveries) trial.fail(unexpected(publish));
      else if (subject.name === killAt && subject.count('lost') === 0 && !loss) {
        restart(publish);
        return 'lose';
      } else done.add(subject);
      return 'accept';
    },
    delivering(delivery) {
      const { subject, queue, autoAck } = delivery;
      if (queue !== 'tasks') return;
      link.noteDelivery(delivery);
      if (autoAck) strike(delivery, subject, 'auto-ack');
      else if (held.add(subject).size > mostHeld) queueMicrotask(() => checkHeld(subject));
    },
    settling(delivery) {
      held.delete(delivery.subject);
      if (delivery.how === 'ack') strike(delivery, delivery.subject, 'early-ack');
    },
  };
  trial.declare('tasks', 'results');
  for (const task of tasks) trial.send(task, jsonTo('tasks', { id: task.name }));
  trial.start();

  const isWorking = (): boolean => trial.runs.some(({ restarts, reads }) => !restarts && reads.size > 0);
  await trial.until(() => trial.depth('tasks') === 0 && isWorking());
  await trial.pause(RECOVERY_MS, () => done.size === TASKS);

  const results = new Set(trial.vhost.browse('results').map(identify));
  if (loss?.subject && !results.has(loss.subject)) return loss;
  const vanished = tasks.find((task) => done.has(task) && !results.has(task));
  if (vanished) return { code: 'vanished', subject: vanished, facts: { to: 'results' } };
  return unfinished(tasks, { from: 'tasks', to: 'results', isDone: (task) => results.has(task) });
}
