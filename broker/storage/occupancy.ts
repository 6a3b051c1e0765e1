import type { Entry } from '../core/index.ts';
import { LiveSet } from './live-set.ts';
import { COPY_OVERHEAD_BYTES, type LogState, SHARED_COPY_BYTES } from './log-format.ts';
import type { Segment } from './segments.ts';

/** Counts what is live in each segment. The copies of a message have neighbouring ids, and its bytes count once. */
export class Occupancy {
  /** These live copies share their message with the live copy before them. */
  readonly #followers = new LiveSet();
  /** The ids of one message's copies have been at most this far apart. */
  #widest = 0;
  /** These track the newest message: where it is, its first copy, and how many of its copies are live. */
  #segment: Segment | undefined;
  #messageEnd = 0;
  #firstId = 0;
  #liveCopies = 0;

  /** Makes a copy live. Its id is above all others, and its message's record ends at `messageEnd`. */
  add(state: LogState, segment: Segment, { storeId, message }: Entry, messageEnd: number): void {
    const recordBytes = message.packedSize + COPY_OVERHEAD_BYTES;
    if (segment !== this.#segment || messageEnd !== this.#messageEnd) this.#liveCopies = 0;
    state.live.add(storeId);
    segment.chunks.add(storeId, messageEnd - recordBytes, messageEnd);
    segment.liveCount++;
    if (this.#liveCopies++ > 0) {
      this.#followers.add(storeId);
      this.#widest = Math.max(this.#widest, storeId - this.#firstId);
      segment.liveBytes += SHARED_COPY_BYTES;
    } else {
      this.#segment = segment;
      this.#messageEnd = messageEnd;
      this.#firstId = storeId;
      segment.liveBytes += recordBytes;
    }
  }

  /** Returns false if the copy was not live. */
  remove(state: LogState, segment: Segment, { storeId, message }: Entry): boolean {
    if (!state.remove(storeId)) return false;
    if (storeId >= this.#firstId) this.#liveCopies--;
    const followers = this.#followers;
    const shared =
      followers.size > 0 &&
      (followers.delete(storeId) || followers.delete(state.live.firstIn(storeId + 1, storeId + this.#widest)));
    segment.liveCount--;
    segment.liveBytes -= shared ? SHARED_COPY_BYTES : message.packedSize + COPY_OVERHEAD_BYTES;
    return true;
  }
}
