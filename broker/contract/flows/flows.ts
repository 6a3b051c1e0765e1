import type { Fate, JourneyStep, MessageStory } from '../messages.ts';
import { FAILURE_HEADERS } from './failure-headers.ts';

export * from './failure-headers.ts';

/** How a parent is known: by a reply's address and id, by Celery's headers, by the trace, as the one message held, or as the dead letter that was edited. */
export const FLOW_LINKS = ['reply', 'celery', 'traceparent', 'held', 'edit'] as const;
export type FlowLink = (typeof FLOW_LINKS)[number];

export interface FlowMessage extends MessageStory {
  /** It is null for the root, and where the parent is not in the answer. */
  parent: number | null;
  link: FlowLink | null;
}

/** Why members may be missing: traffic was only counted, they left the history, or the user may not read them. */
export type FlowGap = 'untraced' | 'forgotten' | 'hidden' | 'long';

export interface Flow {
  /** They are in order of publishing. */
  messages: FlowMessage[];
  /** It is there only when members may be missing. */
  incomplete?: FlowGap[];
}

export interface FlowBranch {
  message: FlowMessage;
  /** For each level below the root down to its own, whether a later sibling follows there. */
  continues: boolean[];
}

/** A chain of messages may be thousands long, and is indented no further than this. */
const MOST_LEVELS = 16;

/** Lists a flow as a tree is read: each message, and then all that it caused. */
export function flowTree(messages: FlowMessage[]): FlowBranch[] {
  const children = new Map<number | null, FlowMessage[]>();
  for (const message of messages) {
    const siblings = children.get(message.parent) ?? [];
    children.set(message.parent, siblings);
    siblings.unshift(message);
  }
  const branches: FlowBranch[] = [];
  const pending = (children.get(null) ?? []).map((message): FlowBranch => ({ message, continues: [] }));
  for (let branch = pending.pop(); branch; branch = pending.pop()) {
    branches.push(branch);
    const above = branch.continues.slice(0, MOST_LEVELS - 1);
    for (const [fromLast, message] of (children.get(branch.message.id) ?? []).entries())
      pending.push({ message, continues: [...above, fromLast > 0] });
  }
  return branches;
}

const BAD_FATES: Fate[] = ['dropped', 'returned', 'rejected', 'expired', 'discarded', 'dead-lettered', 'retained'];

/** A message that is marked as failed has ended so while it waits where it was put. Triage moves it when it returns it. */
export function badEnd(
  { fate, journey }: Pick<MessageStory, 'fate' | 'journey'>,
  isMarkedFailed: boolean,
): Fate | 'failed' | undefined {
  if (BAD_FATES.includes(fate)) return fate;
  return isMarkedFailed && fate === 'waiting' && !journey.some(({ type }) => type === 'moved') ? 'failed' : undefined;
}

export const badEndOf = (story: MessageStory): Fate | 'failed' | undefined =>
  badEnd(
    story,
    story.headers.some(({ name }) => FAILURE_HEADERS.includes(name)),
  );

export const endedBadly = (story: MessageStory): boolean => badEndOf(story) !== undefined;

/** One wait in a queue or a delayed exchange, and the delivery that followed it, if one did. */
export interface Attempt {
  place: string;
  /** This is the name of the client that it was delivered to. */
  service: string | null;
  queuedAt: number;
  deliveredAt: number | null;
  /** It is null while the message still waits or is held. */
  endedAt: number | null;
  outcome: Fate | 'requeued' | 'moved' | 'released';
}

/** A message's attempts in one place by one service, or by none. Work under auto-ack cannot be timed. */
export interface Visit extends Pick<Attempt, 'place' | 'service' | 'outcome'> {
  attempts: Attempt[];
  /** These add up what has ended, and are null if nothing has. */
  waitedMs: number | null;
  workedMs: number | null;
  /** So many of the deliveries came after an earlier one from the same queue, to whichever service. */
  retries: number;
}

class AttemptLog {
  readonly attempts: Attempt[] = [];
  /** The value is the consumer that holds it, or null while it waits. */
  readonly #open = new Map<Attempt, string | null>();
  readonly #queuedAt = new Map<string, number>();

  read(step: JourneyStep): void {
    const { at } = step;
    if (step.type === 'delivered') {
      // A stream delivers one copy to each of its readers.
      const attempt = this.#find(step.queue, null) ?? this.#enter(step.queue, this.#queuedAt.get(step.queue) ?? at);
      Object.assign(attempt, { service: step.clientName, deliveredAt: at, outcome: 'held' });
      this.#open.set(attempt, step.consumer);
      if (step.autoAck) this.#end(attempt, 'consumed', at);
    } else if ('consumer' in step) this.#end(this.#find(step.queue, step.consumer), step.type, at);
    else if (step.type === 'released') this.#end(this.#find(step.exchange, null), step.type, at);
    else if (step.type === 'expired' || step.type === 'moved') this.#end(this.#find(step.queue, null), step.type, at);
    else if (step.type === 'discarded') {
      const place = 'queue' in step ? step.queue : step.exchange;
      const takesHeld = step.reason === 'deleted' || step.reason === 'restart';
      this.#end(this.#find(place, takesHeld ? undefined : null), step.type, at);
    }
    if (step.type === 'requeued') this.#enter(step.queue, at);
    if (step.type === 'moved') this.#enter(step.to, at);
    if (!('route' in step)) return;
    for (const queue of step.route.queues) this.#enter(queue, at);
    const delaying = step.route.outcome === 'delayed' ? step.route.hops.at(-1) : undefined;
    if (delaying) this.#enter(delaying.exchange, at).outcome = 'delayed';
  }

  /** What became of the open attempts is among the steps that the journey left out. */
  skip(): void {
    for (const attempt of this.#open.keys()) this.attempts.splice(this.attempts.indexOf(attempt), 1);
    this.#open.clear();
    this.#queuedAt.clear();
  }

  #enter(place: string, queuedAt: number): Attempt {
    const attempt: Attempt = { place, service: null, queuedAt, deliveredAt: null, endedAt: null, outcome: 'waiting' };
    this.attempts.push(attempt);
    this.#open.set(attempt, null);
    this.#queuedAt.set(place, queuedAt);
    return attempt;
  }

  #find(place: string, consumer: string | null | undefined): Attempt | undefined {
    for (const [attempt, holder] of this.#open)
      if (attempt.place === place && (consumer === undefined || holder === consumer)) return attempt;
    return undefined;
  }

  #end(attempt: Attempt | undefined, outcome: Attempt['outcome'], endedAt: number): void {
    if (attempt) this.#open.delete(Object.assign(attempt, { outcome, endedAt }));
  }
}

const plus = (sum: number | null, from: number | null, to: number | null): number | null =>
  from === null || to === null ? sum : (sum ?? 0) + to - from;

/** Reads from a message's journey where it waited, who worked on it, and for how long. */
export function visitsOf({ journey, omittedSteps }: MessageStory): Visit[] {
  const log = new AttemptLog();
  for (const [index, step] of journey.entries()) {
    if (omittedSteps > 0 && index === journey.length >> 1) log.skip();
    log.read(step);
  }
  const visits = new Map<string, Visit>();
  const failedIn = new Set<string>();
  for (const attempt of log.attempts) {
    const { place, service, outcome, queuedAt, deliveredAt, endedAt } = attempt;
    const key = JSON.stringify([place, service]);
    const visit = visits.get(key) ?? {
      place,
      service,
      outcome,
      attempts: [],
      waitedMs: null,
      workedMs: null,
      retries: 0,
    };
    visits.set(key, visit);
    visit.attempts.push(attempt);
    visit.outcome = outcome;
    visit.waitedMs = plus(visit.waitedMs, queuedAt, deliveredAt ?? endedAt);
    if (outcome !== 'consumed') visit.workedMs = plus(visit.workedMs, deliveredAt, endedAt);
    if (service !== null && failedIn.has(place)) visit.retries++;
    if (outcome === 'requeued' || outcome === 'rejected') failedIn.add(place);
  }
  return [...visits.values()];
}
