import { ByteReader } from './byte-reader.ts';
import { type Field, FIXED_SIZES, nested, readField, unknownType } from './table.ts';

const ARRAY = 'A'.charCodeAt(0);
const TABLE = 'F'.charCodeAt(0);
const TEXT = 'S'.charCodeAt(0);
const BINARY = 'x'.charCodeAt(0);

/** It is indexed by the code of a type's letter, so that skipping a field makes no string. */
const SIZES = Array.from({ length: 256 }, (_, code) => FIXED_SIZES[String.fromCharCode(code)] ?? -1);

function skipField(reader: ByteReader, depth: number): void {
  const code = reader.u8();
  const size = code === TEXT || code === BINARY ? reader.u32() : (SIZES[code] as number);
  if (size >= 0) return void reader.skip(size);
  if (code !== ARRAY && code !== TABLE) throw unknownType(code);
  for (const inner = nested(reader, depth); !inner.done;) {
    if (code === TABLE) inner.skip(inner.u8());
    skipField(inner, depth + 1);
  }
}

/** Goes through a table's entries without decoding them. It refuses what `readTable` would. */
export class TableScan {
  /** Where the current entry lies. */
  start = 0;
  end = 0;
  readonly #entries: ByteReader;

  constructor(reader: ByteReader) {
    this.#entries = nested(reader, 0);
  }

  /** Moves to the next entry, if there is one. */
  next(): boolean {
    const entries = this.#entries;
    if (entries.done) return false;
    this.start = entries.position;
    entries.skip(entries.u8());
    skipField(entries, 1);
    this.end = entries.position;
    return true;
  }

  get isText(): boolean {
    const { bytes } = this.#entries;
    return bytes[this.start + 1 + (bytes[this.start] as number)] === TEXT;
  }

  /** Decodes the current entry's value. */
  field(): Field {
    const entry = new ByteReader(this.#entries.bytes, this.start, this.end);
    entry.skip(entry.u8());
    return readField(entry, 1);
  }

  /** `name` is ASCII. */
  isNamed(name: string): boolean {
    const { bytes } = this.#entries;
    if (bytes[this.start] !== name.length) return false;
    for (let at = 0; at < name.length; at++) if (bytes[this.start + 1 + at] !== name.charCodeAt(at)) return false;
    return true;
  }
}
