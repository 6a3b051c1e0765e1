import {
  type Client,
  type Entry,
  type Family,
  type FlowIndex,
  type Marks,
  marksOf,
  type Member,
  type FlowSender,
  type Session,
} from '../../core/index.ts';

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
  readonly #index: FlowIndex;
  readonly #tallies = new WeakMap<Session, Tally>();
  readonly #deliveries = new WeakMap<Entry, Delivery>();
  #count = 0;
  #latestHeldId = 0;
  /** Something of another flow came under auto-ack after the deliveries up to this number. */
  #overtakenUpTo = 0;
  #missedAt = -1;
  #settledInTurn = -1;
  /** It was seen to publish after an ack, and before the next message could have reached it. */
  #acksFirst = false;

  constructor(client: Client, index: FlowIndex) {
    this.#client = client;
    this.#index = index;
  }

  delivered(session: Session, entry: Entry, autoAck: boolean, turn: number): void {
    const index = this.#index;
    const id = entry.message.traceId;
    const client = String(this.#client.id);
    const tally = this.#tallyOf(session);
    tally.traced++;
    this.#noticeUntraced(session);
    index.delivered(id, client, autoAck, turn);
    if (!autoAck) {
      const followsUncommitted = session.publishing.transaction?.hasPublishes ?? false;
      const followsAck = this.#settledInTurn === turn;
      this.#deliveries.set(entry, { number: ++this.#count, turn, followsAck, followsUncommitted });
      this.#latestHeldId = id;
      return;
    }
    const member = index.get(id);
    const isOwnReply = member?.link === 'reply' && index.get(member.parent ?? 0)?.client === client;
    if (isOwnReply || !entry.consumer) tally.askedFor++;
    if (member?.family !== index.get(this.#latestHeldId)?.family) this.#overtakenUpTo = this.#count;
  }

  settled({ message }: Entry, turn: number): void {
    this.#index.settled(message.traceId, String(this.#client.id));
    this.#settledInTurn = turn;
  }

  sender(publishing: Session, turn: number): FlowSender {
    for (const session of this.#client.sessions.values()) this.#noticeUntraced(session);
    return {
      client: String(this.#client.id),
      turn,
      missedAt: this.#missedAt,
      mayHoldUnknown: (family, fits) => this.#mayHoldUnknown(family, fits),
      onlyHeld: () => this.#onlyHeld(publishing, turn),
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

  #onlyHeld(publishing: Session, turn: number): Member | undefined {
    const [entry, another] = this.#held();
    const delivery = entry && this.#deliveries.get(entry);
    if (!delivery || another) return undefined;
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
    return this.#index.get(entry.message.traceId);
  }

  #noticeUntraced(session: Session): void {
    const tally = this.#tallyOf(session);
    const untraced = deliveriesOf(session) - tally.traced;
    if (untraced > tally.untraced) this.#missedAt = this.#index.ordinal;
    tally.untraced = untraced;
  }

  #tallyOf(session: Session): Tally {
    const tally = this.#tallies.get(session) ?? { traced: 0, askedFor: 0, untraced: 0 };
    this.#tallies.set(session, tally);
    return tally;
  }
}
