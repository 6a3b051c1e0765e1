import type { Message } from '../../core/index.ts';
import { ByteWriter } from '../../fields/index.ts';
import type { Bodies } from '../bodies/bodies.ts';
import type { Segment } from './segment.ts';

/** A segment's bodies swell to more than this only if they are meant to, and the rest are unpacked anew for each search. */
const MOST_DIGEST_BYTES = 4 * 2 ** 20;
const WHOLE = 0;
const PARTIAL = 1;

export interface PackedDigest {
  block: Buffer;
  /** Each row's text ends here in the block. */
  ends: Uint32Array;
  version: number;
}

/** One row's text, which follows a byte that says whether all of the body was decoded. */
export class Decoded {
  readonly #bytes: Buffer;
  readonly #start: number;
  readonly #end: number;

  constructor(bytes: Buffer, start = 0, end = bytes.length) {
    this.#bytes = bytes;
    this.#start = start;
    this.#end = end;
  }

  get size(): number {
    return this.#end - this.#start;
  }

  get isPartial(): boolean {
    return this.#bytes[this.#start] === PARTIAL;
  }

  /** It is UTF-8, and all that is searched for a text is read as Latin-1. */
  text(encoding: 'utf8' | 'latin1'): string {
    return this.#bytes.toString(encoding, this.#start + 1, this.#end);
  }

  writeTo(writer: ByteWriter): void {
    writer.copy(this.#bytes, this.#start, this.#end);
  }
}

/**
 * What the packed bodies of one segment decode to. Decoding is far slower than searching, so what has been decoded goes
 * to a scratch file for the next search.
 */
export class Digest {
  readonly #segment: Segment;
  readonly #bodies: Bodies;
  readonly #version: number;
  readonly #rows: (Decoded | undefined)[] = [];
  #bytes = 0;
  #hasGrown = false;

  constructor(segment: Segment, bodies: Bodies) {
    this.#segment = segment;
    this.#bodies = bodies;
    this.#version = bodies.version;
    const kept = segment.digest;
    if (kept?.version !== bodies.version) return;
    const block = Buffer.allocUnsafe((this.#bytes = kept.size));
    kept.spilled.read(block);
    let start = 0;
    for (const end of kept.ends) {
      this.#rows.push(end > start ? new Decoded(block, start, end) : undefined);
      start = end;
    }
  }

  of(row: number, message: Message): Decoded {
    const known = this.#rows[row];
    if (known) return known;
    const { bytes, problem } = this.#bodies.searchable(message, this.#segment.bodySizeOf(row));
    const decoded = new Decoded(Buffer.concat([Uint8Array.of(problem ? PARTIAL : WHOLE), bytes]));
    if (this.#bytes + decoded.size <= MOST_DIGEST_BYTES) {
      this.#rows[row] = decoded;
      this.#bytes += decoded.size;
      this.#hasGrown = true;
    }
    return decoded;
  }

  /** It gives nothing if there is nothing new to keep. */
  packed(): PackedDigest | undefined {
    if (!this.#hasGrown) return undefined;
    const writer = new ByteWriter(this.#bytes);
    const ends = Uint32Array.from(this.#rows, (decoded) => {
      decoded?.writeTo(writer);
      return writer.length;
    });
    return { block: writer.view(), ends, version: this.#version };
  }
}
