import type { Message } from '../../core/index.ts';
import type { Bodies } from '../bodies/bodies.ts';
import type { Segment } from './segment.ts';

/** A segment's bodies swell to more than this only if they are meant to, and the rest are unpacked anew for each search. */
const MOST_DIGEST_BYTES = 4 * 2 ** 20;
const WHOLE = 'w';
const PARTIAL = 'p';

export interface PackedDigest {
  block: Buffer;
  /** Each row's text ends here in the block. */
  ends: Uint32Array;
  version: number;
}

/**
 * What the packed bodies of one segment decode to. Decoding is far slower than searching, so what one search has decoded
 * goes to a scratch file for the next. A text is UTF-8 that is read as Latin-1, as all that is searched is.
 */
export class Digest {
  readonly #segment: Segment;
  readonly #bodies: Bodies;
  readonly #version: number;
  /** Each starts with a letter that says whether all of the body was decoded. It is empty if none of it has been yet. */
  readonly #texts: string[] = [];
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
    const all = block.toString('latin1');
    this.#texts = Array.from(kept.ends, (end, row) => all.slice(kept.ends[row - 1] ?? 0, end));
  }

  of(row: number, message: Message): { text: string; isPartial: boolean } {
    let marked = this.#texts[row];
    if (!marked) {
      const { bytes, problem } = this.#bodies.searchable(message, this.#segment.bodySizeOf(row));
      const isPartial = problem !== undefined && problem !== 'damaged';
      marked = (isPartial ? PARTIAL : WHOLE) + bytes.toString('latin1');
      if (this.#bytes + marked.length <= MOST_DIGEST_BYTES) {
        this.#texts[row] = marked;
        this.#bytes += marked.length;
        this.#hasGrown = true;
      }
    }
    return { text: marked.slice(1), isPartial: marked.startsWith(PARTIAL) };
  }

  /** It gives nothing if there is nothing new to keep. */
  packed(): PackedDigest | undefined {
    if (!this.#hasGrown) return undefined;
    let end = 0;
    const ends = Uint32Array.from(this.#texts, (text: string | undefined) => (end += text?.length ?? 0));
    return { block: Buffer.from(this.#texts.join(''), 'latin1'), ends, version: this.#version };
  }
}
