import type { Consumer, Missing } from '../contract/index.ts';
import type { Driver } from '../runner/driver.ts';
import type { Seen } from '../runner/seen.ts';
import { receiverOf, type Trail } from '../runner/trail.ts';
import { missing } from './checks.ts';
import { about, placesOf, storyOf } from './story.ts';

const LOOK_MS = 100;
const SEND_GAP_MS = 150;
/** A run gives up after `idleMs` in which its messages do nothing. `restMs` is for a result that follows its ack. */
const BUILT_IN = { idleMs: 3000, restMs: 150 };
const OUTSIDE = { idleMs: 8000, restMs: 1500 };
/** The learner may have to switch to a terminal and start their program. */
const OWN_PROGRAM_MS = 60_000;
const LONGEST_MS = 25_000;
/** A quorum queue ends a loop by itself after 20 deliveries, and a program may count its own attempts. */
const LOOP_DELIVERIES = { hopeless: 4, any: 25 };

/** A run throws this when it cannot go on, and every goal then fails for that reason. */
export class TrialError extends Error {
  readonly reason: Missing;

  constructor(reason: Missing) {
    super(reason.code);
    this.reason = reason;
  }
}

export function hasOutsideClient({ state }: Seen): boolean {
  return [...state.clients.values()].some(({ actor, closedAt }) => actor === null && closedAt === null);
}

/** Runs a challenge's traffic, and follows those messages and no others. */
export class Trial {
  readonly driver: Driver;
  readonly #originals: readonly Consumer[];
  readonly #hadOutsider: boolean;
  readonly #sent: Trail[] = [];

  /** `originals` are the scene's consumers. What is published to their output queues is the result of a job. */
  constructor(driver: Driver, originals: readonly Consumer[]) {
    this.driver = driver;
    this.#originals = originals;
    this.#hadOutsider = hasOutsideClient(driver.seen);
  }

  get seen(): Seen {
    return this.driver.seen;
  }

  /** Lists the built-in consumers that take part, the learner's additions included. */
  get workers(): Consumer[] {
    return this.driver.statuses.flatMap(({ actor }) => (actor.kind === 'consumer' && actor.running ? actor : []));
  }

  get hasOutsideConsumer(): boolean {
    const { consumers, clients } = this.seen.state;
    return [...consumers.values()].some(({ client }) => clients.get(client)?.actor === null);
  }

  /** Says whether the learner's own program has taken the place of this actor. */
  isReplaced(name: string): boolean {
    return !this.driver.statuses.some(({ actor }) => actor.name === name && actor.running);
  }

  /**
   * Has a producer send these bodies, with the learner's settings. If it has stepped aside, waits for as many messages
   * from the learner's program, of those that `isWanted` accepts.
   */
  async send(name: string, bodies: readonly string[], isWanted?: (message: Trail) => boolean): Promise<Trail[]> {
    if (this.driver.isAside(name)) return this.#awaitOwn(name, bodies.length, isWanted);
    const sent: Trail[] = [];
    for (const body of bodies) {
      await this.driver.send(name, { body, bodyEncoding: 'text' });
      if (this.driver.isDryRun) continue;
      await this.driver.catchUp();
      const message = this.seen.messages.findLast((each) => each.sender?.actor === name && each.body === body);
      if (!message || message.isEarlier) throw new TrialError(missing('notSent', { actor: name, body }));
      sent.push(message);
      await this.driver.wait(SEND_GAP_MS);
    }
    this.#sent.push(...sent);
    return sent;
  }

  /** Lists a message of the run, and the copies that clients made of it on its way. */
  copiesOf(message: Trail): Trail[] {
    const copies = message.effects.filter((effect) => !this.#isResult(effect) && !this.#sent.includes(effect));
    return [message, ...copies.flatMap((copy) => this.copiesOf(copy))];
  }

  /** Lists what workers published to a results queue for this message. */
  resultsOf(message: Trail, queue: string): Trail[] {
    return this.copiesOf(message).flatMap(({ effects }) => effects.filter((effect) => isFor(effect, queue)));
  }

  /** Says where the message, or the last copy of it, is now or how it ended. */
  storyOf(message: Trail): Missing {
    const copies = this.copiesOf(message);
    const { code, facts } = storyOf(copies.find((copy) => this.#isMoving(copy)) ?? copies.at(-1) ?? message, this.seen);
    return about(message, code, { ...facts, body: message.body });
  }

  /** Waits until the run's messages have come to rest, are stuck, or go round and round. Then fails a manual move. */
  async settle(): Promise<void> {
    const spent = { idleMs: 0, restMs: 0, allMs: 0, events: 0 };
    for (;;) {
      await this.driver.wait(LOOK_MS);
      await this.driver.catchUp();
      if (this.seen.state.controls.paused) continue;
      const messages = this.#sent.flatMap((message) => this.copiesOf(message));
      const events = messages.reduce((sum, each) => sum + each.events.length + each.effects.length, 0);
      const isBusy = messages.some((each) => this.#isMoving(each)) || this.#isWorking;
      const isAwaited = this.#awaitsOwnConsumer(messages);
      spent.idleMs = events === spent.events ? spent.idleMs + LOOK_MS : 0;
      spent.restMs = events === spent.events && !isBusy && !isAwaited ? spent.restMs + LOOK_MS : 0;
      spent.allMs += isAwaited ? 0 : LOOK_MS;
      spent.events = events;
      this.driver.report({ lacks: missing(isAwaited ? 'awaitsConsumer' : 'running') });
      const hasOutsider = messages.some(({ deliveries }) => deliveries.some((each) => !receiverOf(each)?.actor));
      const { idleMs, restMs } = hasOutsider ? OUTSIDE : BUILT_IN;
      const patienceMs = isAwaited ? OWN_PROGRAM_MS : idleMs + this.#longestDelayMs(messages);
      if (spent.restMs > restMs || spent.idleMs > patienceMs || spent.allMs > LONGEST_MS) break;
      if (messages.some((each) => this.#loops(each))) break;
    }
    const moved = this.#sent.find((message) => this.copiesOf(message).some((each) => each.eventsOf('moved').length));
    if (moved) throw new TrialError(about(moved, 'movedByHand'));
  }

  /** Waits for a moment that the run needs, and goes on without it if the system never gets there. */
  async reach(isThere: () => boolean): Promise<void> {
    for (let waitedMs = 0; waitedMs < BUILT_IN.idleMs; waitedMs += this.seen.state.controls.paused ? 0 : LOOK_MS) {
      await this.driver.wait(LOOK_MS);
      await this.driver.catchUp();
      if (isThere()) return;
    }
  }

  /** Puts a message that a client has finished back in its queue, as its death before the ack would have. */
  async repeat(message: Trail, queue: string): Promise<void> {
    await this.driver.whilePaused(async () => {
      const id = await this.driver.republish(message.id, queue);
      await this.driver.redeliver(queue);
      await this.driver.catchUp();
      message.effects.push(...this.seen.messages.filter((each) => each.id === id));
    });
  }

  async #awaitOwn(actor: string, need: number, isWanted?: (message: Trail) => boolean): Promise<Trail[]> {
    const isNew = (message: Trail): boolean =>
      message.sender?.actor === null &&
      !message.isEarlier &&
      !this.#isResult(message) &&
      !this.#sent.includes(message) &&
      !(message.cause && message.body.includes(message.cause.trail.body)) &&
      (isWanted?.(message) ?? true);
    for (let waitedMs = 0; ; waitedMs += LOOK_MS) {
      const sent = this.seen.messages.filter(isNew).slice(0, need);
      const facts = { actor, have: sent.length, need };
      if (sent.length === need) {
        this.#sent.push(...sent);
        this.driver.report({ lacks: missing('running') });
        return sent;
      }
      if (waitedMs >= OWN_PROGRAM_MS) throw new TrialError(missing('tooFewSent', facts));
      this.driver.report({ lacks: missing('awaitsProducer', facts) });
      await this.driver.wait(LOOK_MS);
    }
  }

  #isResult(message: Trail): boolean {
    return this.#originals.some(({ outputQueue }) => outputQueue && isFor(message, outputQueue));
  }

  #isMoving(message: Trail): boolean {
    const places = placesOf(message, this.seen);
    if (storyOf(message, this.seen).code === 'isDelayed') return true;
    return places.some(({ queue, consumer }) => {
      const readers = this.seen.consumersOf(queue.name);
      if (queue.type === 'stream') return readers.some(({ counts }) => counts.unacked > 0);
      const isPolled = [...this.seen.state.consumers.values()].some((each) => each.queue === queue.name);
      return consumer !== null || isPolled || (queue.messageTtlMs ?? Infinity) < LONGEST_MS;
    });
  }

  #longestDelayMs(messages: Trail[]): number {
    const delays = messages.flatMap((each) => placesOf(each, this.seen).map(({ queue }) => queue.messageTtlMs ?? 0));
    return Math.max(0, ...delays.filter((delayMs) => delayMs < LONGEST_MS));
  }

  /** Says whether messages wait for a program of the learner's that has not connected, or not yet again. */
  #awaitsOwnConsumer(messages: Trail[]): boolean {
    if (this.hasOutsideConsumer) return false;
    const isAwaited = ({ name }: Consumer): boolean =>
      this.isReplaced(name) && (this.#hadOutsider || this.driver.isAside(name));
    const queues = this.#originals.filter(isAwaited).map(({ queue }) => queue);
    return messages.some((each) =>
      placesOf(each, this.seen).some(
        ({ queue: { name } }) => queues.includes(name) && this.seen.consumersOf(name).length === 0,
      ),
    );
  }

  /** Says whether a built-in consumer is at work on a message that it has acked, or is on its way back from a crash. */
  get #isWorking(): boolean {
    return this.driver.statuses.some(
      ({ actor, state, unfinished }) => unfinished > 0 || (actor.running && ['killed', 'connecting'].includes(state)),
    );
  }

  #loops(message: Trail): boolean {
    const { deliveries } = message;
    const last = deliveries.at(-1);
    const queue = this.seen.state.queues.get(last?.queue ?? '');
    const isHopeless =
      last && receiverOf(last)?.actor && queue?.type === 'classic' && queue.messageTtlMs === null && !queue.maxLength;
    const givenBack = message.eventsOf('requeued').filter(({ cause }) => cause === 'nack').length;
    return deliveries.length >= LOOP_DELIVERIES.any || (!!isHopeless && givenBack >= LOOP_DELIVERIES.hopeless);
  }
}

/** A result counts by where it was sent, so that deleting or capping its queue hides nothing. */
function isFor({ summary, published }: Trail, queue: string): boolean {
  return published.route.queues.includes(queue) || (summary.exchange === '' && summary.routingKey === queue);
}
