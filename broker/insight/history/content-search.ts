import { type FieldFilter, type MessageQuery, parseFieldFilter } from '../../contract/index.ts';
import { Message, type Steps } from '../../core/index.ts';
import { ByteReader, type ByteWriter } from '../../fields/index.ts';
import { keyTest } from '../../routing/index.ts';
import type { Bodies } from '../bodies/bodies.ts';
import { openEnvelope } from '../bodies/envelopes.ts';
import { type FieldTest, fieldTest } from '../bodies/field-match.ts';
import { hintsOf } from '../bodies/hints.ts';
import { readJson } from '../bodies/json.ts';
import type { BodyLoader } from '../bodies/loader.ts';
import { mayBePacked } from '../bodies/packed.ts';
import { type Decoded, Digest, type PackedDigest } from './digest.ts';
import { Needle, patternOf, Scan } from './needle.ts';
import type { Segment, Sender } from './segment.ts';

export const VERDICT = { unsearched: 0, no: 1, yes: 2, notInStart: 3 };
/** Looking at the clock after each row would take longer than most rows do. */
const BYTES_PER_STEP = 32 * 1024;
/** Rows are read in blocks of about this size. V8 gets fresh memory from the system for each longer text, which is slow. */
const BLOCK_BYTES = 64 * 1024;

export type ContentQuery = Pick<MessageQuery, 'key' | 'text' | 'field'>;

interface FieldSearch {
  fits: FieldTest;
  /** A message that fits has this in its text. */
  witness: RegExp | undefined;
}

function fieldSearch(filter: FieldFilter | undefined): FieldSearch | undefined {
  if (!filter) return undefined;
  const { operator, value } = filter;
  const fits = fieldTest(filter);
  if (operator !== '=' || value === '') return { fits, witness: undefined };
  const [, whole, fraction = ''] = /^-?0*(\d+?)(?:\.(\d*?)0*)?$/.exec(value) ?? [];
  if (whole === undefined) return { fits, witness: /\de/i.test(value) ? undefined : new RegExp(patternOf(value), 'g') };
  // The same number may be written with more zeros, or with an exponent.
  const digits = fraction === '' ? String.raw`${whole}(?:\.0*)?` : String.raw`${whole}\.${fraction}0*`;
  return { fits, witness: new RegExp(String.raw`${digits}["\s,}\]]|\d[eE][-+]?\d+[\s,}\]]`, 'g') };
}

function has(pattern: RegExp, text: string): boolean {
  pattern.lastIndex = 0;
  return pattern.test(text);
}

/**
 * Searches what never changes of a message: its key, properties and body. It remembers its verdicts, so that asking
 * again, as the studio does each second, reads only what is new.
 */
export class ContentSearch {
  readonly #fitsKey: ((key: string) => boolean) | undefined;
  readonly #needle: Needle | undefined;
  readonly #field: FieldSearch | undefined;
  /** A text that reads as a filter by field finds by that too. */
  readonly #textAsField: FieldSearch | undefined;
  readonly #bodies: BodyLoader;
  readonly #verdicts = new WeakMap<Segment, number[]>();

  constructor({ key, text = '', field = '' }: ContentQuery, bodies: BodyLoader) {
    this.#fitsKey = key === undefined ? undefined : keyTest(key);
    this.#needle = text.trim() === '' ? undefined : new Needle(text.trim());
    this.#field = fieldSearch(parseFieldFilter(field));
    this.#textAsField = fieldSearch(parseFieldFilter(text));
    this.#bodies = bodies;
  }

  /** It has one for each row that has been searched. */
  verdictsOf(segment: Segment): number[] {
    let verdicts = this.#verdicts.get(segment);
    if (!verdicts) this.#verdicts.set(segment, (verdicts = []));
    return verdicts;
  }

  /**
   * Searches the rows that have no verdict yet, for as long as `mayGoOn`, and up to one that needs decoders which are not
   * loaded. It gives what it has decoded. Every block is read into `room`, since a new buffer for each keeps V8 collecting.
   */
  *search(segment: Segment, room: ByteWriter, mayGoOn: () => boolean): Steps<PackedDigest | undefined> {
    const verdicts = this.verdictsOf(segment);
    const { rows } = segment;
    const bodies = this.#bodies.loaded;
    const readsBodies = (this.#needle ?? this.#field) !== undefined;
    let digest: Digest | undefined;
    const digestOf = (): Digest => (digest ??= new Digest(segment, bodies as Bodies));
    for (let row = verdicts.length; row < rows && mayGoOn();) {
      const reading = new Reading(segment, row, rows, room, digestOf);
      const judge = this.#judge(reading);
      for (; row < reading.endRow; row++) {
        const message = Message.unpack(reading.reader);
        if (!bodies && readsBodies && mayBePacked(message)) return undefined;
        // Another search with the same words may have run meanwhile.
        verdicts[row] ??= segment.idOf(row) === 0 ? VERDICT.no : judge(row, message);
        if ((reading.work += message.packedSize) < BYTES_PER_STEP) continue;
        reading.work = 0;
        yield;
        if (!mayGoOn()) return digest?.packed();
      }
    }
    return digest?.packed();
  }

  #judge(reading: Reading): (row: number, message: Message) => number {
    const hasText = this.#textTest(reading);
    const hasField = this.#field && reading.fieldTest(this.#field);
    const hasTextAsField = this.#textAsField && reading.fieldTest(this.#textAsField);
    let [lastKey, lastKeyFits]: [string | undefined, boolean] = [undefined, true];
    return (row, message) => {
      const key = this.#fitsKey && reading.keyOf(message);
      if (key !== lastKey) [lastKey, lastKeyFits] = [key, this.#fitsKey?.(message.routingKey) ?? true];
      if (!lastKeyFits) return VERDICT.no;
      reading.isPartial = reading.segment.bodySizeOf(row) > message.bodySize;
      const fits =
        (!hasText || hasText(row, message) || hasTextAsField?.(row, message)) && (!hasField || hasField(row, message));
      return fits ? VERDICT.yes : reading.isPartial ? VERDICT.notInStart : VERDICT.no;
    };
  }

  #textTest(reading: Reading): RowTest | undefined {
    const needle = this.#needle;
    if (!needle) return undefined;
    const isInBytes = needle.among(reading.text);
    let lastSender: Sender | undefined;
    let isInSender = false;
    return (row, message) => {
      const sender = reading.segment.senderOf(row);
      if (sender !== lastSender) [lastSender, isInSender] = [sender, needle.isIn(sender.clientName ?? '')];
      return (
        isInSender ||
        isInBytes(message) ||
        (mayBePacked(message) && has(needle.pattern, reading.decoded(row, message).text('latin1')))
      );
    };
  }
}

type RowTest = (row: number, message: Message) => boolean;

/** One search's pass through a block of a segment's rows. */
class Reading {
  readonly segment: Segment;
  /** The block ends before this row. */
  readonly endRow: number;
  readonly reader: ByteReader;
  /** It counts bytes since the search last gave way. */
  work = 0;
  /** Not all of the current row's body could be read. */
  isPartial = false;
  readonly #digest: () => Digest;
  #text: string | undefined;

  constructor(segment: Segment, firstRow: number, rows: number, room: ByteWriter, digest: () => Digest) {
    const start = segment.offsetOf(firstRow);
    let endRow = firstRow + 1;
    while (endRow < rows && segment.offsetOf(endRow) - start < BLOCK_BYTES) endRow++;
    this.segment = segment;
    this.endRow = endRow;
    room.length = 0;
    room.reserve(segment.offsetOf(endRow) - start);
    this.reader = new ByteReader(segment.read(room.view(), start));
    this.#digest = digest;
  }

  get text(): string {
    return (this.#text ??= this.reader.bytes.toString('latin1'));
  }

  keyOf({ addressStart, addressEnd }: Message): string {
    return this.text.slice(addressStart + this.text.charCodeAt(addressStart) + 2, addressEnd);
  }

  decoded(row: number, message: Message): Decoded {
    const decoded = this.#digest().of(row, message);
    this.isPartial ||= decoded.isPartial;
    // A body that was cut short may have taken far longer than its text shows.
    this.work += decoded.isPartial ? BYTES_PER_STEP : decoded.size;
    return decoded;
  }

  fieldTest({ fits, witness }: FieldSearch): RowTest {
    const scan = witness && new Scan(witness, this.text);
    return (row, message) => {
      const { bytes, propertiesStart, propertiesEnd, bodyStart, bodyEnd } = message;
      // Celery keeps a task's name and id among the headers.
      const isInHeaders = scan?.isIn(propertiesStart, propertiesEnd);
      let text: string;
      if (mayBePacked(message)) {
        const decoded = this.decoded(row, message);
        if (witness && !isInHeaders && !has(witness, decoded.text('latin1'))) return false;
        text = decoded.text('utf8');
      } else if (scan && !isInHeaders && !scan.isIn(bodyStart, bodyEnd)) return false;
      else text = bytes.toString('utf8', bodyStart, bodyEnd);
      const value = readJson(text);
      const opened = Array.isArray(value) ? openEnvelope(value, hintsOf(message.properties)) : undefined;
      const verdict = fits(opened?.value ?? value);
      this.isPartial ||= verdict === undefined;
      return verdict === true;
    };
  }
}
