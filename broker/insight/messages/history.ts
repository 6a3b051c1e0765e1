import type { Fate } from '../../contract/index.ts';
import { HELD_LIMIT, type HeldMessage } from '../../contract/topology.ts';
import type { Queue } from '../../core/index.ts';
import type { Copy, MessageRecord } from './record.ts';

/** With the allowances below, this holds about 4,000 small messages. */
const MOST_BYTES = 16 * 2 ** 20;
const BYTES_PER_RECORD = 3584;
const BYTES_PER_COPY = 512;
/** A sender with less than this in the history loses a message only when that is the oldest of all. */
const FAIR_SHARE_BYTES = MOST_BYTES / 32;

/** One client's part of the history, oldest first, with what each record weighs. */
interface Share {
  records: Map<MessageRecord, number>;
  bytes: number;
}

/**
 * One vhost's recent traced messages, and where their copies are. When it is full, the client that takes most of it
 * gives way, so that a flood does not push out another client's single message.
 */
export class History {
  /** By id, oldest first. */
  readonly records = new Map<number, MessageRecord>();
  forgotten = 0;
  /** By queue, the copies that it holds, ready or unacked. */
  readonly #held = new Map<string, Set<Copy>>();
  readonly #shares = new Map<string | null, Share>();
  #largest: Share | undefined;
  #bytes = 0;

  add(record: MessageRecord, copies: number): void {
    const bytes = BYTES_PER_RECORD + record.message.packedSize + copies * BYTES_PER_COPY;
    while (this.#bytes + bytes > MOST_BYTES && this.records.size > 0) this.forget(this.#leastWanted());
    const share = this.#shares.get(record.summary.client) ?? { records: new Map(), bytes: 0 };
    this.#shares.set(record.summary.client, share);
    this.records.set(record.summary.id, record);
    share.records.set(record, bytes);
    share.bytes += bytes;
    this.#bytes += bytes;
    if (share.bytes > (this.#largest?.bytes ?? 0)) this.#largest = share;
  }

  forget(record: MessageRecord): void {
    const share = this.#shares.get(record.summary.client);
    const bytes = share?.records.get(record);
    if (!share || bytes === undefined) return;
    share.records.delete(record);
    share.bytes -= bytes;
    this.#bytes -= bytes;
    if (share.records.size === 0) this.#shares.delete(record.summary.client);
    this.records.delete(record.summary.id);
    this.forgotten++;
    for (const copy of record.copies) this.release(copy, copy.fate);
  }

  /** Notes a copy that is about to enter a queue. */
  hold(record: MessageRecord, { name, counts }: Queue): void {
    const copy: Copy = { record, queue: name, fate: 'waiting', consumer: null, ordinal: counts.enqueued };
    record.copies.add(copy);
    this.#held.set(name, (this.#held.get(name) ?? new Set<Copy>()).add(copy));
  }

  /** Notes that a copy has left its queue. */
  release(copy: Copy, fate: Fate): void {
    copy.fate = fate;
    copy.consumer = null;
    const held = this.#held.get(copy.queue);
    if (held?.delete(copy) && held.size === 0) this.#held.delete(copy.queue);
  }

  /** The copy of a message that a queue holds for this consumer, or ready if that is null. */
  find(record: MessageRecord, queue: string, consumer: string | null): Copy | undefined {
    const held = this.copiesIn(queue);
    // One message may be in ten thousand queues, and one queue may hold thousands of messages.
    for (const copy of held.size < record.copies.size ? held : record.copies) {
      if (copy.record === record && copy.consumer === consumer && held.has(copy)) return copy;
    }
    return undefined;
  }

  copiesIn(queue: string): ReadonlySet<Copy> {
    return this.#held.get(queue) ?? new Set();
  }

  heldIn(queue: string): HeldMessage[] {
    const copies = [...this.copiesIn(queue)].slice(0, HELD_LIMIT);
    return copies.map(({ record, consumer }) => ({ id: record.summary.id, consumer }));
  }

  #leastWanted(): MessageRecord {
    const largest = this.#largest;
    const [record] = largest && largest.bytes > FAIR_SHARE_BYTES ? largest.records.keys() : this.records.values();
    return record as MessageRecord;
  }
}
