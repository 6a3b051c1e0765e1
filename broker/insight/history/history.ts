import type { Fate } from '../../contract/index.ts';
import { HELD_LIMIT, type HeldMessage } from '../../contract/topology.ts';
import { FlowIndex, type Queue } from '../../core/index.ts';
import type { HistoryBudget, Share } from './history-budget.ts';
import type { Copy, MessageRecord } from './record.ts';

/** It keeps one vhost's recent traced messages and where their copies are. The budget says which to forget. */
export class History {
  /** The oldest comes first. */
  readonly records = new Map<number, MessageRecord>();
  readonly flows = new FlowIndex();
  forgotten = 0;
  /** It has each queue's copies, whether ready, unacked or retained. */
  readonly #held = new Map<string, Set<Copy>>();
  readonly #shares = new Map<string | null, Share>();
  readonly #budget: HistoryBudget;

  constructor(budget: HistoryBudget) {
    this.#budget = budget;
  }

  add(record: MessageRecord, copies: number): void {
    const { id, client } = record.summary;
    const share = this.#shares.get(client) ?? { records: new Set(), bytes: 0, forget: this.forget.bind(this) };
    this.#shares.set(client, share);
    this.records.set(id, record);
    this.#budget.charge(share, record, copies);
  }

  forget(record: MessageRecord): void {
    const { id, client } = record.summary;
    if (!this.records.delete(id)) return;
    this.#budget.refund(record);
    if (this.#shares.get(client)?.records.size === 0) this.#shares.delete(client);
    this.forgotten++;
    this.flows.forget(id);
    for (const copy of record.copies) this.release(copy, copy.fate);
  }

  /** Notes a copy that is about to enter a queue. */
  hold(record: MessageRecord, { name, counts }: Queue, isDeadLetter = false): void {
    const ordinal = counts.enqueued;
    const copy: Copy = {
      record,
      queue: name,
      fate: 'waiting',
      death: undefined,
      isDeadLetter,
      consumer: null,
      ordinal,
    };
    record.copies.add(copy);
    this.#enter(copy);
  }

  retain(copy: Copy): void {
    copy.fate = 'retained';
    this.#enter(copy);
  }

  release(copy: Copy, fate: Fate): void {
    copy.fate = fate;
    copy.consumer = null;
    const held = this.#held.get(copy.queue);
    if (held?.delete(copy) && held.size === 0) this.#held.delete(copy.queue);
  }

  /** A null consumer asks for the copy that is ready. */
  find(record: MessageRecord, queue: string, consumer: string | null): Copy | undefined {
    const held = this.copiesIn(queue);
    // One message may be in ten thousand queues, and one queue may hold thousands of messages.
    for (const copy of held.size < record.copies.size ? held : record.copies) {
      if (copy.record === record && copy.consumer === consumer && !copy.death && held.has(copy)) return copy;
    }
    return undefined;
  }

  copiesIn(queue: string): ReadonlySet<Copy> {
    return this.#held.get(queue) ?? new Set();
  }

  heldIn(queue: string): HeldMessage[] {
    const copies = [...this.copiesIn(queue)].filter(({ death }) => !death).slice(0, HELD_LIMIT);
    return copies.map(({ record, consumer }) => ({ id: record.summary.id, consumer }));
  }

  #enter(copy: Copy): void {
    this.#held.set(copy.queue, (this.#held.get(copy.queue) ?? new Set<Copy>()).add(copy));
  }
}
