import type { WireFrame } from '../../contract/index.ts';
import type { ConnectionView, Tap } from '../../core/index.ts';
import {
  FRAME_BODY,
  FRAME_HEARTBEAT,
  FRAME_OVERHEAD_BYTES,
  FRAME_PREFIX_BYTES,
} from '../../protocols/amqp091/codec/index.ts';
import { describeFrame, describeProtocolHeader } from '../../protocols/amqp091/wire/describe-frame.ts';
import { maskSecrets } from '../../protocols/amqp091/wire/mask.ts';

const KEPT_FRAME_BYTES = 1024;
const KEPT_BODY_BYTES = 256;
/** A connection that passes this many frames within a second is left alone: the longer, the longer it goes on. */
const FRAMES_PER_SECOND = 300;
const SHORTEST_REST_MS = 1000;
const LONGEST_REST_MS = 8000;
const PROTOCOL_MARK = 0x41;

/** The first frames of a connection are always kept, and after them the latest. */
export interface Capacity {
  first: number;
  latest: number;
}

interface KeptFrame extends Pick<WireFrame, 'index' | 'at' | 'from' | 'size' | 'afterGap'> {
  /** As Latin-1 text, which costs a fraction of the memory of a small buffer. */
  bytes: string;
}

/** The frames of one connection. In a flood it takes itself off the connection, which then pays nothing for it. */
export class Recording implements Tap {
  #connection: ConnectionView | undefined;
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

  constructor(connection: ConnectionView, capacity: Capacity) {
    this.#capacity = capacity;
    this.#connection = connection;
    connection.tap = this;
  }

  greeting(header: Buffer): void {
    this.#keep('client', header, 0, header.length, header.length);
  }

  incoming(type: number, channel: number, bytes: Buffer, start: number, end: number): void {
    const at = start - FRAME_PREFIX_BYTES;
    const opensFrame = at >= 0 && bytes[at] === type && bytes.readUInt16BE(at + 1) === channel;
    if (this.#isListening && opensFrame)
      this.#keep('client', bytes, at, Math.min(end + 1, bytes.length), sizeAt(bytes, at));
  }

  outgoing(chunk: Buffer): void {
    const bytes = this.#partial ? Buffer.concat([this.#partial, chunk]) : chunk;
    let at = this.#toSkip;
    this.#partial = undefined;
    while (at < bytes.length && this.#isListening) {
      const left = bytes.length - at;
      const size = left < FRAME_PREFIX_BYTES ? Infinity : sizeAt(bytes, at);
      if (left < Math.min(size, keptBytes(bytes[at]))) {
        this.#partial = Buffer.from(bytes.subarray(at));
        break;
      }
      this.#keep('broker', bytes, at, bytes.length, size);
      at += size;
    }
    this.#toSkip = this.#isListening ? Math.max(0, at - bytes.length) : 0;
  }

  /** Listens again, with a new allowance. Call it only between two outgoing frames. */
  resume(): void {
    if (!this.#connection || this.#isListening) return;
    this.#isListening = true;
    this.#connection.tap = this;
    [this.#secondBeganAt, this.#framesThisSecond] = [Date.now(), 0];
  }

  /** Lets go of the connection, whose last frames are still heard. */
  end(): void {
    this.#connection = undefined;
  }

  frames(): WireFrame[] {
    return this.#frames.map(({ bytes: text, ...frame }, position) => {
      const bytes = Buffer.from(text, 'latin1');
      const isHeader = frame.index === 0 || bytes[0] === PROTOCOL_MARK;
      const afterGap = frame.afterGap || frame.index !== (this.#frames[position - 1]?.index ?? -1) + 1;
      return {
        ...frame,
        afterGap,
        ...(isHeader ? describeProtocolHeader(bytes) : describeFrame(bytes)),
        hex: bytes.toString('hex'),
      };
    });
  }

  #keep(from: WireFrame['from'], source: Buffer, start: number, end: number, size: number): void {
    const at = Date.now();
    const bytes = maskSecrets(source.subarray(start, Math.min(end, start + size, start + keptBytes(source[start]))));
    const frame = { index: this.#nextIndex++, at, from, size, afterGap: this.#hasGap, bytes: bytes.toString('latin1') };
    this.#hasGap = false;
    if (this.#frames.push(frame) > this.#capacity.first + this.#capacity.latest)
      this.#frames.splice(this.#leastWanted(), 1);
    if (at - this.#secondBeganAt >= 1000)
      [this.#secondBeganAt, this.#framesThisSecond, this.#restMs] = [at, 0, SHORTEST_REST_MS];
    if (++this.#framesThisSecond === FRAMES_PER_SECOND) this.#rest();
  }

  /** The oldest of the latest frames, but for an idle connection its own heartbeats, so that they bury nothing. */
  #leastWanted(): number {
    const isBeat = (position: number): boolean => this.#frames.at(position)?.bytes.charCodeAt(0) === FRAME_HEARTBEAT;
    return [-1, -2, -3, -4, -5].every(isBeat) ? this.#frames.length - 5 : this.#capacity.first;
  }

  #rest(): void {
    if (this.#connection) this.#connection.tap = undefined;
    this.#isListening = false;
    this.#hasGap = true;
    setTimeout(() => this.resume(), this.#restMs).unref();
    this.#restMs = Math.min(2 * this.#restMs, LONGEST_REST_MS);
  }
}

function keptBytes(type: number | undefined): number {
  return type === FRAME_BODY ? KEPT_BODY_BYTES : KEPT_FRAME_BYTES;
}

/** The broker answers a wrong protocol header with its own, which is as long as an empty frame. */
function sizeAt(bytes: Buffer, at: number): number {
  return FRAME_OVERHEAD_BYTES + (bytes[at] === PROTOCOL_MARK ? 0 : bytes.readUInt32BE(at + 3));
}
