import type { MessageRecord } from './record.ts';

/** With the allowances below, this holds about 4,000 small messages. */
const MOST_BYTES = 16 * 2 ** 20;
const BYTES_PER_RECORD = 3584;
const BYTES_PER_COPY = 512;
/** A sender with less than this in the history loses a message only when that is the oldest of all. */
const FAIR_SHARE_BYTES = MOST_BYTES / 32;

export interface Share {
  records: Set<MessageRecord>;
  bytes: number;
  /** Takes a record out of its history, which gives its room back. */
  forget(record: MessageRecord): void;
}

/**
 * The histories of all vhosts share this room. When it is full, the client that takes most of it gives way, so that a
 * flood does not push out another client's single message.
 */
export class HistoryBudget {
  bytes = 0;
  readonly #charges = new Map<MessageRecord, { share: Share; bytes: number }>();
  #largest: Share | undefined;

  charge(share: Share, record: MessageRecord, copies: number): void {
    const bytes = BYTES_PER_RECORD + record.message.packedSize + copies * BYTES_PER_COPY;
    this.#charges.set(record, { share, bytes });
    share.records.add(record);
    share.bytes += bytes;
    this.bytes += bytes;
    if (share.bytes > (this.#largest?.bytes ?? 0)) this.#largest = share;
    while (this.bytes > MOST_BYTES && this.#charges.size > 1) this.#forget(this.#leastWanted(record));
  }

  refund(record: MessageRecord): void {
    const charge = this.#charges.get(record);
    if (!charge) return;
    this.#charges.delete(record);
    charge.share.records.delete(record);
    charge.share.bytes -= charge.bytes;
    this.bytes -= charge.bytes;
  }

  forgetAll(): void {
    for (const record of this.#charges.keys()) this.#forget(record);
  }

  #forget(record: MessageRecord): void {
    this.#charges.get(record)?.share.forget(record);
  }

  #leastWanted(newest: MessageRecord): MessageRecord {
    const [ofLargest] = this.#largest && this.#largest.bytes > FAIR_SHARE_BYTES ? this.#largest.records : [];
    const [oldest] = ofLargest && ofLargest !== newest ? [ofLargest] : this.#charges.keys();
    return oldest as MessageRecord;
  }
}
