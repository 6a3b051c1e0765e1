import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../../core/index.ts';

const SECTION = 'trace-ids';
/** A crash skips what was reserved and not used, so the reserve starts small and grows only with the traffic. */
const LEAST_RESERVED = 100;
/** A queue's pages keep an id in 32 bits. */
const LARGEST_ID = 2 ** 32 - 1;
/** Beyond this many, the longest deleted vhosts share one mark, which new vhosts then start from. */
const MOST_DELETED = 1000;
const SHARED_KEY = '';
const LONGEST_WAIT_MS = 1000;

/** No id above `upTo` has been given out in the vhost. */
interface Mark {
  vhost: string;
  upTo: number;
}

/** Numbers one vhost's traced messages. The disk hears of it once for each block of ids, ahead of their use. */
export class IdSequence {
  /** How many it has given out. */
  count = 0;
  #last: number;
  #renewAt = 0;
  readonly #save: (upTo: number) => void;

  constructor(last: number, save: (upTo: number) => void) {
    this.#last = last;
    this.#save = save;
  }

  next(): number {
    if (this.#last >= LARGEST_ID) this.#last = this.#renewAt = 0;
    if (this.#last >= this.#renewAt) {
      const reserved = Math.max(LEAST_RESERVED, this.count);
      this.#renewAt = this.#last + Math.floor(reserved / 2);
      this.#save(this.#last + reserved);
    }
    this.count++;
    return ++this.#last;
  }

  /** Gives the reserve back, so that the numbers go on without a gap. */
  close(): void {
    if (this.#renewAt !== 0) this.#save(this.#last);
    this.#renewAt = 0;
  }
}

/** Sees to it that an id names one message for good: through a restart, a crash, and its vhost being made again. */
export class TraceIds {
  readonly #store: Store;
  readonly #marks: Map<string, number>;
  readonly #deleted: Set<string>;
  #saving: Promise<void> | undefined;

  constructor(store: Store, exists: (vhost: string) => boolean) {
    this.#store = store;
    this.#marks = new Map((store.definitions.values(SECTION) as Mark[]).map(({ vhost, upTo }) => [vhost, upTo]));
    this.#deleted = new Set([...this.#marks.keys()].filter((vhost) => vhost !== SHARED_KEY && !exists(vhost)));
  }

  open(vhost: string): IdSequence {
    const last = this.#marks.get(vhost) ?? this.#marks.get(SHARED_KEY) ?? 0;
    return new IdSequence(last, (upTo) => this.#save({ vhost, upTo }));
  }

  noteStarted(vhost: string): void {
    this.#deleted.delete(vhost);
  }

  noteDeleted(vhost: string): void {
    if (this.#marks.has(vhost)) this.#deleted.add(vhost);
    const [oldest] = this.#deleted;
    if (oldest === undefined || this.#deleted.size <= MOST_DELETED) return;
    this.#save({ vhost: SHARED_KEY, upTo: Math.max(this.#marks.get(SHARED_KEY) ?? 0, this.#marks.get(oldest) ?? 0) });
    this.#deleted.delete(oldest);
    this.#marks.delete(oldest);
    this.#store.definitions.delete(SECTION, oldest);
  }

  /** Resolves when a crash can no longer make the ids so far be used again. A failing disk does not hold it up for long. */
  async saved(): Promise<void> {
    if (!this.#saving || this.#store.failing) return;
    await Promise.race([this.#saving, sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
  }

  #save(mark: Mark): void {
    const { definitions } = this.#store;
    this.#marks.set(mark.vhost, mark.upTo);
    definitions.put(SECTION, mark.vhost, mark);
    const saving = new Promise<void>((resolve) => definitions.synced(resolve)).then(() => {
      if (this.#saving === saving) this.#saving = undefined;
    });
    this.#saving = saving;
  }
}
