import { ByteWriter, Refusal } from '../../fields/index.ts';
import type { Consumer } from '../queue/consumer.ts';
import type { Entry } from '../queue/entry.ts';

/** One tick looks at this many entries for repacking. */
const REPACK_AT_ONCE = 20_000;
/** Gaps are squeezed out once they outnumber the entries by this many. */
const MOST_SPARE_GAPS = 1024;

/** A session's unsettled deliveries, in order of tag. Settling leaves a gap, and gaps are squeezed out now and then. */
export class Unacked {
  size = 0;
  #tags: number[] = [];
  #entries: (Entry | undefined)[] = [];
  /** Everything before this place is a gap. */
  #first = 0;
  #repackedTag = 0;
  #tagAtLastRepack = 0;

  add(entry: Entry): void {
    this.#tags.push(entry.deliveryTag);
    this.#entries.push(entry);
    this.size++;
  }

  /** Removes one delivery or, with `multiple`, all up to it, where 0 is the last. An unknown tag is refused. */
  take(tag: number, multiple: boolean): Entry[] {
    const entries = this.#entries;
    const all = multiple && tag === 0;
    const last = all ? entries.length - 1 : this.#placeOf(tag);
    if (!all && (this.#tags[last] !== tag || !entries[last])) {
      throw new Refusal('PRECONDITION_FAILED', `unknown delivery tag ${tag}`, { rule: 'unknown-tag', value: tag });
    }
    return this.#takePlaces(multiple ? this.#first : last, last);
  }

  /** Removes whichever deliveries have a tag from `first` to `last`. */
  takeRange(first: number, last: number): Entry[] {
    return this.#takePlaces(this.#placeOf(first), this.#placeOf(last + 1) - 1);
  }

  /** Removes the deliveries of one consumer. */
  takeHeldBy(consumer: Consumer): Entry[] {
    if (consumer.counts.unacked === 0) return [];
    const all = [...this];
    this.#refill(all.filter((entry) => entry.consumer !== consumer));
    return all.filter((entry) => entry.consumer === consumer);
  }

  #takePlaces(first: number, last: number): Entry[] {
    const entries = this.#entries;
    const only = first === last ? entries[last] : undefined;
    const taken = only ? [only] : this.#between(first, Math.max(first, last + 1));
    if (taken.length === this.size && entries.length > MOST_SPARE_GAPS) {
      this.#refill([]);
      return taken;
    }
    for (let place = first; place <= last; place++) entries[place] = undefined;
    this.size -= taken.length;
    while (this.#first < entries.length && !entries[this.#first]) this.#first++;
    if (entries.length > 2 * this.size + MOST_SPARE_GAPS) this.#refill(entries.filter((entry) => entry !== undefined));
    return taken;
  }

  /** Takes back what a transaction had settled. */
  restore(entries: Entry[]): void {
    if (entries.length > 0) this.#refill([...this, ...entries].sort((a, b) => a.deliveryTag - b.deliveryTag));
  }

  *[Symbol.iterator](): Iterator<Entry> {
    for (let place = this.#first; place < this.#entries.length; place++) {
      const entry = this.#entries[place];
      if (entry) yield entry;
    }
  }

  /**
   * A message keeps the whole buffer that it lies in alive. This moves those that have been held since the
   * call before into one buffer, if that frees much more than it takes.
   */
  repack(): void {
    const from = this.#placeOf(this.#repackedTag + 1);
    const to = Math.min(this.#placeOf(this.#tagAtLastRepack + 1), from + REPACK_AT_ONCE);
    this.#tagAtLastRepack = this.#tags.at(-1) ?? this.#tagAtLastRepack;
    if (to <= from) return;
    this.#repackedTag = this.#tags[to - 1] as number;
    const held = this.#between(from, to);
    const needed = held.reduce((sum, { message }) => sum + message.packedSize, 0);
    const buffers = new Set(held.map(({ message }) => message.bytes.buffer));
    const kept = [...buffers].reduce((sum, { byteLength }) => sum + byteLength, 0);
    if (kept <= 4 * needed) return;
    const writer = new ByteWriter(needed);
    for (const entry of held) {
      entry.message = entry.message.detached(writer);
      entry.release();
    }
  }

  #between(from: number, to: number): Entry[] {
    const entries = this.#entries.slice(from, to);
    const hasGaps = this.#entries.length - this.#first > this.size;
    return hasGaps ? entries.filter((entry) => entry !== undefined) : (entries as Entry[]);
  }

  /** Returns the first place whose tag is not below `tag`. */
  #placeOf(tag: number): number {
    const tags = this.#tags;
    let low = this.#first;
    let high = tags.length;
    if (low < high && tags[low] === tag) return low;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((tags[middle] as number) < tag) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #refill(entries: Entry[]): void {
    this.#entries = entries;
    this.#tags = entries.map(({ deliveryTag }) => deliveryTag);
    this.#first = 0;
    this.size = entries.length;
  }
}
