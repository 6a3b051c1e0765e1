import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Message } from '../../core/index.ts';
import { ByteReader } from '../../fields/index.ts';
import type { Bodies } from '../bodies/bodies.ts';
import type { BodyLoader } from '../bodies/loader.ts';
import { isSurelyPacked, mayBePacked } from '../bodies/packed.ts';
import { Digest } from './digest.ts';
import type { History } from './history.ts';
import type { Sampler } from './sampler.ts';
import type { Segment } from './segment.ts';

/** A search unpacks this many by itself in well under its time, so a little traffic never loads the decoders. */
const LEAST_MESSAGES = 3000;
/** No client waits longer than this for it, but for one large body. */
const SLICE_MS = 1;
const FLOOD_WAIT_MS = 500;

/** Decodes a history's packed bodies ahead of any search, which would take seconds to do that for a full one. */
export class Digester {
  readonly #history: History;
  readonly #sampler: Sampler;
  readonly #bodies: BodyLoader;
  readonly #signal: AbortSignal;
  readonly #waiting = new Set<Segment>();
  #messages = 0;
  #isWorking = false;

  constructor(history: History, sampler: Sampler, bodies: BodyLoader, signal: AbortSignal) {
    this.#history = history;
    this.#sampler = sampler;
    this.#bodies = bodies;
    this.#signal = signal;
  }

  /** A sender's bodies are mostly alike, so the one that no longer fits speaks for the segment. */
  noteFull(segment: Segment, next: Message): void {
    if (!isSurelyPacked(next)) return;
    this.#waiting.add(segment);
    this.#messages += segment.messages;
    if (this.#isWorking || this.#messages < LEAST_MESSAGES) return;
    this.#isWorking = true;
    // It has been aborted, or else a search will fail in the same way, and that has someone to tell.
    this.#work().catch(() => this.#waiting.clear());
  }

  async #work(): Promise<void> {
    try {
      const bodies = await this.#bodies.load();
      for (const segment of this.#waiting) {
        while (this.#sampler.isFlooded) {
          await sleep(FLOOD_WAIT_MS, undefined, { ref: false });
          for (const each of this.#waiting) if (!each.spilled) this.#waiting.delete(each);
        }
        this.#signal.throwIfAborted();
        this.#waiting.delete(segment);
        // One that is forgotten, or that the disk had no room for, has no place for a digest.
        if (segment.spilled && !segment.digest) await this.#digest(segment, bodies);
      }
    } finally {
      this.#isWorking = false;
    }
  }

  async #digest(segment: Segment, bodies: Bodies): Promise<void> {
    const reader = new ByteReader(segment.read(Buffer.allocUnsafe(segment.size), 0));
    const digest = new Digest(segment, bodies);
    for (let row = 0, sliceEnd = 0; row < segment.rows; row++) {
      if (performance.now() >= sliceEnd) {
        await nextTurn();
        this.#signal.throwIfAborted();
        sliceEnd = performance.now() + SLICE_MS;
      }
      const message = Message.unpack(reader);
      if (segment.idOf(row) !== 0 && mayBePacked(message)) digest.of(row, message);
    }
    const packed = digest.packed();
    if (packed) this.#history.keepDigest(segment, packed);
  }
}
