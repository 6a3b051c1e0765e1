import type { WireFrame } from '../../contract/index.ts';
import type { Client, Framing, Tap } from '../../core/index.ts';

const KEPT_BYTES = { body: 256, heartbeat: 1024, other: 1024 };
/** A connection that passes this many frames within a second is left alone: the longer, the longer it goes on. */
const FRAMES_PER_SECOND = 300;
const SHORTEST_REST_MS = 1000;
const LONGEST_REST_MS = 8000;

/** The first frames of a connection are always kept, and after them the latest. */
export interface Capacity {
  first: number;
  latest: number;
}

interface KeptFrame extends Pick<WireFrame, 'index' | 'at' | 'from' | 'size' | 'afterGap'> {
  kind: keyof typeof KEPT_BYTES;
  /** They are kept as Latin-1 text, which costs a fraction of the memory of a small buffer. */
  bytes: string;
}

/** In a flood a recording takes itself off its connection, which then pays nothing for it. */
export class Recording implements Tap {
  #client: Client | undefined;
  readonly #framing: Framing;
  readonly #capacity: Capacity;
  readonly #frames: KeptFrame[] = [];
  #nextIndex = 0;
  #isListening = true;
  #hasGap = false;
  #secondBeganAt = 0;
  #framesThisSecond = 0;
  #restMs = SHORTEST_REST_MS;
  /** An outgoing frame can span chunks: its start so far, and how much of it is still to come. */
  #partial: Buffer | undefined;
  #toSkip = 0;

  constructor(client: Client, capacity: Capacity) {
    this.#framing = client.framing;
    this.#capacity = capacity;
    this.#client = client;
    client.tap = this;
  }

  incoming(bytes: Buffer, start: number, end: number, size: number): void {
    if (this.#isListening) this.#keep('client', bytes, start, end, size);
  }

  outgoing(chunk: Buffer): void {
    if (!this.#partial || chunk.length <= KEPT_BYTES.other) return this.#cutFrames(chunk);
    // A large body follows the start of its frame, and only its own start is worth joining to that.
    this.#cutFrames(chunk.subarray(0, KEPT_BYTES.other));
    this.#cutFrames(chunk.subarray(KEPT_BYTES.other));
  }

  /** Listens again, with a new allowance. Call it only between two outgoing frames. */
  resume(): void {
    if (!this.#client || this.#isListening) return;
    this.#isListening = true;
    this.#client.tap = this;
    [this.#secondBeganAt, this.#framesThisSecond] = [Date.now(), 0];
  }

  /** Lets go of the connection, whose last frames are still heard. */
  end(): void {
    this.#client = undefined;
  }

  frames(): WireFrame[] {
    return this.#frames.map(({ index, at, from, size, afterGap, bytes: text }, position) => {
      const bytes = Buffer.from(text, 'latin1');
      const follows = index === (this.#frames[position - 1]?.index ?? -1) + 1;
      const described = this.#framing.describe(bytes, index === 0);
      return { index, at, from, size, afterGap: afterGap || !follows, ...described, hex: bytes.toString('hex') };
    });
  }

  #cutFrames(chunk: Buffer): void {
    const framing = this.#framing;
    const bytes = this.#partial ? Buffer.concat([this.#partial, chunk]) : chunk;
    let at = this.#toSkip;
    this.#partial = undefined;
    while (at < bytes.length && this.#isListening) {
      const left = bytes.length - at;
      const size = left < framing.prefixBytes ? undefined : framing.sizeAt(bytes, at);
      if (size === undefined || left < Math.min(size, KEPT_BYTES[framing.kindAt(bytes, at)])) {
        this.#partial = Buffer.from(bytes.subarray(at));
        break;
      }
      this.#keep('broker', bytes, at, bytes.length, size);
      at += size;
    }
    this.#toSkip = this.#isListening ? Math.max(0, at - bytes.length) : 0;
  }

  #keep(from: WireFrame['from'], source: Buffer, start: number, end: number, size: number): void {
    const at = Date.now();
    const kind = this.#framing.kindAt(source, start);
    const kept = source.subarray(start, Math.min(end, start + size, start + KEPT_BYTES[kind]));
    const bytes = this.#framing.maskSecrets(kept).toString('latin1');
    const frame = { index: this.#nextIndex++, at, from, size, afterGap: this.#hasGap, kind, bytes };
    this.#hasGap = false;
    if (this.#frames.push(frame) > this.#capacity.first + this.#capacity.latest)
      this.#frames.splice(this.#leastWanted(), 1);
    if (at - this.#secondBeganAt >= 1000)
      [this.#secondBeganAt, this.#framesThisSecond, this.#restMs] = [at, 0, SHORTEST_REST_MS];
    if (++this.#framesThisSecond === FRAMES_PER_SECOND) this.#rest();
  }

  /** The oldest of the latest frames goes first, but an idle connection drops its heartbeats, so that they bury nothing. */
  #leastWanted(): number {
    const isBeat = (position: number): boolean => this.#frames.at(position)?.kind === 'heartbeat';
    return [-1, -2, -3, -4, -5].every(isBeat) ? this.#frames.length - 5 : this.#capacity.first;
  }

  #rest(): void {
    if (this.#client) this.#client.tap = undefined;
    this.#isListening = false;
    this.#hasGap = true;
    setTimeout(() => this.resume(), this.#restMs).unref();
    this.#restMs = Math.min(2 * this.#restMs, LONGEST_REST_MS);
  }
}
