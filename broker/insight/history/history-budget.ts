import type { Broker, Spilled } from '../../core/index.ts';
import type { Segment } from './segment.ts';

/** This part of the limit on messages is for the latest, which stay while their bytes fit. The rest is for quiet senders. */
const LATEST = 2 / 3;
/** A segment ends after this many messages of all senders, so that an old one holds no recent message. */
export const LONGEST_SEGMENT = 10_000;
const LIMITS = { messages: 150_000, memory: 128 * 2 ** 20, disk: 1024 * 2 ** 20 };
/** Past this much in segments that are still being filled, the oldest of them go to disk as they are. */
const MOST_OPEN_BYTES = 4 * 2 ** 20;
/** The history stays this far above the disk alarm, so that it takes no room that waiting messages need. */
const SPARE_DISK_BYTES = 512 * 2 ** 20;
/** Senders that each take less than this part of the budget are treated as one. */
const MODEST = 1 / 64;
/** While together they take less than this part, they give way to nobody. */
const PROTECTED = 1 / 4;

export type Limits = typeof LIMITS;

/** What one sender has in a history. */
export class Share {
  /** The oldest comes first. */
  readonly segments: Segment[] = [];
  readonly used: Limits = { messages: 0, memory: 0, disk: 0 };
  /** This is the last segment, while it takes more. */
  open: Segment | undefined;
  /** It takes a segment's messages out of their history. */
  readonly forget: (segment: Segment) => void;

  constructor(forget: (segment: Segment) => void) {
    this.forget = forget;
  }
}

const ageOf = ({ segments }: Share): number => segments[0]?.lastSerial ?? Infinity;

/**
 * The histories of all vhosts share this room, in memory and in scratch files. When it is full, the sender that takes
 * most of it gives way, so that a flood does not push out another client's single message.
 */
export class HistoryBudget {
  readonly limits = { ...LIMITS };
  readonly used: Limits = { messages: 0, memory: 0, disk: 0 };
  /** It counts the messages that have ever been added. */
  serial = 0;
  readonly #broker: Pick<Broker, 'store' | 'pager'>;
  readonly #shares = new Set<Share>();
  /** It has the memory of each open segment's bytes, the oldest first. */
  readonly #open = new Map<Share, number>();
  #openBytes = 0;

  constructor(broker: Pick<Broker, 'store' | 'pager'>) {
    this.#broker = broker;
  }

  get bytes(): number {
    return this.used.memory;
  }

  /** Brings the account of a segment up to date. Nothing is forgotten until `makeRoom`. */
  charge(share: Share, segment: Segment): void {
    const { messages } = segment;
    this.#shares.add(share);
    this.#book(share, segment, { messages, memory: segment.memoryBytes, disk: segment.diskBytes });
    if (segment === share.open) this.#noteOpen(share, segment.writer?.capacity);
  }

  /** Ends a share's open segment. If the disk has no room for its bytes, they stay in memory. */
  seal(share: Share): void {
    const segment = share.open;
    if (!segment) return;
    share.open = undefined;
    this.#noteOpen(share, undefined);
    segment.spilled = segment.writer && this.spill(segment.writer.view());
    if (segment.spilled) segment.writer = undefined;
    this.charge(share, segment);
  }

  /** It gives nothing if the disk has no room to spare. */
  spill(bytes: Buffer): Spilled | undefined {
    const { store, pager } = this.#broker;
    return pager.diskRoomBytes > SPARE_DISK_BYTES ? store.spill.write(bytes) : undefined;
  }

  makeRoom(): void {
    if (this.#openBytes > MOST_OPEN_BYTES)
      for (const share of this.#open.keys()) if (this.#openBytes > MOST_OPEN_BYTES / 2) this.seal(share);
    while (this.#weightOf(this.used) > 1) this.#dropOldest(this.#leastWanted());
    if (this.used.disk === 0 || this.#broker.pager.diskRoomBytes > SPARE_DISK_BYTES / 2) return;
    // The messages that wait have come to need the disk.
    for (const share of this.#shares) while (share.used.disk > 0) this.#dropOldest(share);
  }

  forgetShare(share: Share): void {
    while (share.segments.length > 0) this.#dropOldest(share);
  }

  forgetAll(): void {
    for (const share of this.#shares) this.forgetShare(share);
  }

  #noteOpen(share: Share, bytes: number | undefined): void {
    this.#openBytes += (bytes ?? 0) - (this.#open.get(share) ?? 0);
    if (bytes === undefined) this.#open.delete(share);
    else this.#open.set(share, bytes);
  }

  #book(share: Share, { charged }: Segment, now: Limits): void {
    for (const used of [this.used, share.used]) {
      used.messages += now.messages - charged.messages;
      used.memory += now.memory - charged.memory;
      used.disk += now.disk - charged.disk;
    }
    Object.assign(charged, now);
  }

  #dropOldest(share: Share): void {
    const segment = share.segments.shift() as Segment;
    if (segment === share.open) {
      share.open = undefined;
      this.#noteOpen(share, undefined);
    }
    if (share.segments.length === 0) this.#shares.delete(share);
    this.#book(share, segment, { messages: 0, memory: 0, disk: 0 });
    share.forget(segment);
    segment.spilled?.remove();
    segment.digest?.spilled.remove();
    segment.spilled = segment.writer = segment.digest = undefined;
  }

  #weightOf({ messages, memory, disk }: Limits): number {
    const { limits } = this;
    return Math.max(messages / limits.messages, memory / limits.memory, disk / limits.disk);
  }

  /** It is the heaviest of those that have something older than the latest messages, or else the heaviest of all. */
  #leastWanted(): Share {
    const parties: { share: Share; weight: number }[] = [];
    let oldestModest: Share | undefined;
    let modestWeight = 0;
    for (const share of this.#shares) {
      const weight = this.#weightOf(share.used);
      if (weight >= MODEST) parties.push({ share, weight });
      else {
        modestWeight += weight;
        if (!oldestModest || ageOf(share) < ageOf(oldestModest)) oldestModest = share;
      }
    }
    if (oldestModest && modestWeight > PROTECTED) parties.push({ share: oldestModest, weight: modestWeight });
    parties.sort((a, b) => b.weight - a.weight);
    const old = parties.find(({ share }) => ageOf(share) <= this.serial - LATEST * this.limits.messages);
    return (old ?? parties[0])?.share as Share;
  }
}
