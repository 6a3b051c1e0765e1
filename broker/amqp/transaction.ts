import { type Entry, type Message, REFUSED, type Route, STORED, type Verdict } from '../core/index.ts';
import { AmqpError } from '../protocol/index.ts';
import type { Channel } from './channel.ts';

/** A transaction waits in memory and commits in one go, so it is bounded in both. */
const MAX_PUBLISHES = 250_000;
const MAX_BYTES = 256 * 2 ** 20;

interface Publish {
  message: Message;
  route: Route;
  mandatory: boolean;
}

/** What a channel in transaction mode has asked for since its last commit or rollback. */
export class Transaction {
  readonly #channel: Channel;
  #publishes: Publish[] = [];
  #settlements: { entries: Entry[]; verdict: Verdict }[] = [];
  #bytes = 0;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  get size(): { publishes: number; acks: number } {
    return {
      publishes: this.#publishes.length,
      acks: this.#settlements.reduce((sum, { entries }) => sum + entries.length, 0),
    };
  }

  publish(message: Message, route: Route, mandatory: boolean): void {
    const full = this.#publishes.length >= MAX_PUBLISHES || this.#bytes > MAX_BYTES;
    if (full) {
      const text = `a transaction may hold at most ${MAX_PUBLISHES} messages and ${MAX_BYTES} bytes; commit more often`;
      throw new AmqpError('PRECONDITION_FAILED', text, { rule: 'limit' });
    }
    this.#bytes += message.packedSize;
    this.#publishes.push({ message, route, mandatory });
  }

  settle(entries: Entry[], verdict: Verdict): void {
    this.#settlements.push({ entries, verdict });
  }

  /** Returns whether commit-ok must wait for the disk. */
  commit(): boolean {
    const [publishes, settlements] = [this.#publishes, this.#settlements];
    this.rollback();
    let outcome = 0;
    for (const { message, route, mandatory } of publishes)
      outcome |= this.#channel.publishing.send(message, route, mandatory);
    for (const { entries, verdict } of settlements) {
      if (entries.some(({ storeId }) => storeId !== 0)) outcome |= STORED;
      this.#channel.deliveries.conclude(entries, verdict);
    }
    if (outcome & REFUSED) throw new AmqpError('PRECONDITION_FAILED', 'partial tx completion', { rule: 'tx-refused' });
    return (outcome & STORED) !== 0;
  }

  /** Returns the deliveries that are unacked again. */
  rollback(): Entry[] {
    const entries = this.#settlements.flatMap((settlement) => settlement.entries);
    this.#publishes = [];
    this.#settlements = [];
    this.#bytes = 0;
    return entries;
  }
}
