import {
  type Client,
  type Entry,
  type Family,
  type Marks,
  marksOf,
  type Member,
  type Message,
  type FlowSender,
  type Session,
} from '../../core/index.ts';
import type { History } from '../history/history.ts';
import { Outputs } from './outputs.ts';

/** The marks of this many unacked messages are read for one publish. Spring's default prefetch is as large. */
const MOST_READ = 250;

interface Tally {
  traced: number;
  /** These came under auto-ack, and are known to have been asked for: by a get, or as a reply. */
  askedFor: number;
  /** This many untraced deliveries have been noticed. */
  untraced: number;
}

interface Delivery {
  /** It counts the connection's traced deliveries. */
  number: number;
  turn: number;
  /** An ack made the room for it. */
  followsAck: boolean;
  /** Its channel had publishes waiting for a commit, which it cannot have caused. */
  followsUncommitted: boolean;
}

const deliveriesOf = ({ counts }: Session): number => counts.delivered + counts.got + autoAcksOf(counts);
const autoAcksOf = ({ deliveredNoAck, gotNoAck }: Session['counts']): number => deliveredNoAck + gotNoAck;

/**
 * Tells what one connection may be working on, over all its channels. It hears only of traced deliveries, and works the
 * others out from the counters that every session keeps anyway.
 */
export class Holdings {
  readonly #client: Client;
  readonly #id: string;
  readonly #history: History;
  readonly #index: History['flows'];
  readonly #tallies = new WeakMap<Session, Tally>();
  readonly #outputs: Outputs;
  #count = 0;
  #settledCount = 0;
  #settledAt = 0;
  /** A stretch of work lasts until nothing is held. This is which came first in the latest: a publish or an ack. */
  #opening: 'pending' | 'publish' | 'ack' = 'publish';
  #latestHeldId = 0;
  /** Something of another flow came under auto-ack after the deliveries up to this number. */
  #overtakenUpTo = 0;
  #missedAt = -1;
  #settledInTurn = -1;
  /** It was seen to publish after an ack, and before the next message could have reached it. */
  #acksFirst = false;

  constructor(client: Client, history: History) {
    this.#client = client;
    this.#id = String(client.id);
    this.#history = history;
    this.#index = history.flows;
    this.#outputs = new Outputs(history.flows);
  }

  delivered(session: Session, entry: Entry, autoAck: boolean, turn: number): void {
    const index = this.#index;
    const id = entry.message.traceId;
    const client = this.#id;
    const tally = this.#tallyOf(session);
    tally.traced++;
    this.#noticeUntraced(session, tally);
    index.delivered(id, client, autoAck, turn);
    if (!autoAck) {
      const followsUncommitted = session.publishing.transaction?.hasPublishes ?? false;
      const followsAck = this.#settledInTurn === turn;
      if (this.#settledCount >= this.#count && !followsAck) this.#opening = 'pending';
      entry.tracing = { number: ++this.#count, turn, followsAck, followsUncommitted } satisfies Delivery;
      this.#latestHeldId = id;
      return;
    }
    const member = index.get(id);
    const isOwnReply = member?.link === 'reply' && index.get(member.parent ?? 0)?.client === client;
    if (isOwnReply || !entry.consumer) tally.askedFor++;
    if (!member?.family || member.family !== index.get(this.#latestHeldId)?.family) this.#overtakenUpTo = this.#count;
  }

  settled({ message }: Entry, turn: number, at: number): void {
    this.#index.settled(message.traceId, this.#id);
    this.#settledInTurn = turn;
    this.#settledCount++;
    this.#settledAt = at;
    if (this.#opening === 'pending') this.#opening = 'ack';
  }

  /** Notes a publish, and gives a quick answer to whether `held` may link it. */
  published(message: Message): boolean {
    if (this.#opening === 'pending') this.#opening = 'publish';
    let unacked = 0;
    let consumers = 0;
    for (const session of this.#client.sessions.values()) {
      if (session.publishing.transaction) return true;
      unacked += session.deliveries.unacked.size;
      consumers += session.consumers.size;
    }
    if (unacked === 0 && consumers > 0) this.#outputs.publishedIdle(message, this.#settledAt, this.#opening === 'ack');
    return unacked === 1;
  }

  sender(publishing: Session, message: Message, turn: number): FlowSender {
    for (const session of this.#client.sessions.values()) this.#noticeUntraced(session);
    return {
      client: this.#id,
      turn,
      missedAt: this.#missedAt,
      mayHoldAny: !this.#held().next().done,
      mayHoldUnknown: (family, fits) => this.#mayHoldUnknown(family, fits),
      onlyHeld: () => this.#onlyHeld(publishing, message, turn),
    };
  }

  /** An ack in a transaction counts only from the commit. */
  *#held(): Generator<Entry> {
    for (const session of this.#client.sessions.values()) {
      yield* session.deliveries.unacked;
      yield* session.publishing.transaction?.settled() ?? [];
    }
  }

  #mayHoldUnknown({ hasForgotten }: Family, fits: (marks: Marks) => boolean): boolean {
    if (this.#missedAt < 0 && !hasForgotten) return false;
    let seen = 0;
    for (const { message } of this.#held()) {
      if (++seen > MOST_READ) return true;
      if (!this.#index.get(message.traceId) && fits(marksOf(message))) return true;
    }
    return false;
  }

  #onlyHeld(publishing: Session, message: Message, turn: number): Member | undefined {
    const [entry, another] = this.#held();
    const delivery = entry?.tracing as Delivery | undefined;
    if (!entry || !delivery || another) return undefined;
    if (delivery.turn === turn && delivery.followsAck) this.#acksFirst = true;
    if (delivery.turn === turn || (delivery.followsAck && this.#acksFirst)) return undefined;
    if (delivery.number <= this.#overtakenUpTo) return undefined;
    const sessions = [...this.#client.sessions.values()];
    // What is pushed under auto-ack may be worked on at any time afterwards.
    if (sessions.some((session) => autoAcksOf(session.counts) > this.#tallyOf(session).askedFor)) return undefined;
    // A transaction's messages are seen at the commit, by when its other channels may hold something else.
    const mayHaveChanged = (session: Session): boolean =>
      session === publishing ? delivery.followsUncommitted : deliveriesOf(session) > 0;
    if (publishing.publishing.transaction && sessions.some(mayHaveChanged)) return undefined;
    if (!this.#outputs.admit(message)) return undefined;
    const id = entry.message.traceId;
    return this.#history.records.has(id) ? this.#index.memberOf(id) : undefined;
  }

  #noticeUntraced(session: Session, tally = this.#tallyOf(session)): void {
    const untraced = deliveriesOf(session) - tally.traced;
    if (untraced > tally.untraced) this.#missedAt = this.#index.lastId;
    tally.untraced = untraced;
  }

  #tallyOf(session: Session): Tally {
    let tally = this.#tallies.get(session);
    if (!tally) this.#tallies.set(session, (tally = { traced: 0, askedFor: 0, untraced: 0 }));
    return tally;
  }
}
