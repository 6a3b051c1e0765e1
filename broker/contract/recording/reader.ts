import {
  checksum,
  encodePreamble,
  encodeRecord,
  MAGIC,
  PREAMBLE_BYTES,
  RECORD_PREFIX_BYTES,
  RECORD_SCHEMAS,
  RECORD_TYPES,
  RECORDING_VERSION,
  type RecordingEntry,
} from './format.ts';
import { RecordingError } from './words.ts';

/** This leaves room for the largest message that a broker takes. */
const LARGEST_CONTENT_BYTES = 513 * 2 ** 20;
const LARGEST_JSON_BYTES = 16 * 2 ** 20;

export type Chunks = AsyncIterable<Uint8Array>;

export type ReadRecord = RecordingEntry & {
  offset: number;
  /** This is the whole record, as it lies in the file. */
  bytes: Uint8Array;
  content: Uint8Array;
};

/** Gathers chunks until it has as many bytes as are asked for, and copies each byte once or twice at most. */
class ChunkReader {
  offset = 0;
  readonly #chunks: AsyncIterator<Uint8Array>;
  #bytes: Uint8Array = new Uint8Array();

  constructor(chunks: AsyncIterator<Uint8Array>) {
    this.#chunks = chunks;
  }

  /** Gives fewer bytes only at the end. */
  async peek(size: number): Promise<Uint8Array> {
    const parts = [this.#bytes];
    let length = this.#bytes.length;
    while (length < size) {
      const next = await this.#chunks.next();
      if (next.done) break;
      parts.push(next.value);
      length += next.value.length;
    }
    if (parts.length > 1) this.#bytes = joined(parts);
    return this.#bytes.subarray(0, size);
  }

  skip(size: number): void {
    this.offset += size;
    this.#bytes = this.#bytes.subarray(size);
  }
}

export function joined(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}

const decoder = new TextDecoder();
const wordsOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function checkPreamble(bytes: Uint8Array): void {
  if (bytes.length === 0) throw new RecordingError('empty');
  if (!bytes.subarray(0, MAGIC.length).every((byte, place) => byte === MAGIC[place]))
    throw new RecordingError(/^\uFFFDWARREN[\r\n]/.test(decoder.decode(bytes)) ? 'altered' : 'foreign');
  if (bytes.length < PREAMBLE_BYTES) throw new RecordingError('torn', { offset: bytes.length, messages: 0 });
  const version = wordsOf(bytes).getUint16(MAGIC.length);
  if (version !== RECORDING_VERSION) throw new RecordingError('version', { version });
}

function sizeOf(prefix: Uint8Array): number {
  const words = wordsOf(prefix);
  const [jsonSize, contentSize] = [words.getUint32(1), words.getUint32(5)];
  if (words.getUint32(13) !== checksum(prefix.subarray(0, 13))) throw new Error('wrong checksum of a prefix');
  if (jsonSize > LARGEST_JSON_BYTES || contentSize > LARGEST_CONTENT_BYTES) throw new Error('too large a record');
  return RECORD_PREFIX_BYTES + jsonSize + contentSize;
}

/** Checks and decodes one whole record. It is undefined if its type is one that a later Warren has added. */
export function decodeRecord(bytes: Uint8Array, offset: number): ReadRecord | undefined {
  const words = wordsOf(bytes);
  if (words.getUint32(9) !== checksum(bytes.subarray(RECORD_PREFIX_BYTES))) throw new Error('wrong checksum');
  const type = RECORD_TYPES[words.getUint8(0) - 1];
  if (!type) return undefined;
  const jsonEnd = RECORD_PREFIX_BYTES + words.getUint32(1);
  const json: unknown = JSON.parse(decoder.decode(bytes.subarray(RECORD_PREFIX_BYTES, jsonEnd)));
  RECORD_SCHEMAS[type].parse(json);
  const record = { type, json, offset, bytes, content: bytes.subarray(jsonEnd) } as ReadRecord;
  if (record.type !== 'message') return record;
  if (record.json.keySize + record.json.propertiesSize > record.content.length) throw new Error('wrong sizes');
  return record;
}

/** Yields each sound record from the start to the end, holding one at a time. Throws `RecordingError` at anything else. */
export async function* readRecords(chunks: Chunks): AsyncGenerator<ReadRecord> {
  const iterator = chunks[Symbol.asyncIterator]();
  const input = new ChunkReader(iterator);
  let messages = 0;
  const damage = (cause?: unknown): RecordingError =>
    new RecordingError('damaged', { offset: input.offset, messages }, { cause });

  async function next<Value>(size: number, decode: (bytes: Uint8Array) => Value): Promise<Value> {
    const bytes = await input.peek(size);
    if (bytes.length < size) throw new RecordingError('torn', { offset: input.offset + bytes.length, messages });
    try {
      return decode(bytes);
    } catch (cause) {
      throw damage(cause);
    }
  }

  try {
    checkPreamble(await input.peek(PREAMBLE_BYTES));
    input.skip(PREAMBLE_BYTES);
    for (let record: ReadRecord | undefined; record?.type !== 'end';) {
      const size = await next(RECORD_PREFIX_BYTES, sizeOf);
      record = await next(size, (bytes) => decodeRecord(bytes, input.offset));
      if ((record?.type === 'start') !== (input.offset === PREAMBLE_BYTES)) throw damage();
      if (record?.type === 'end' && record.json.messages !== messages) throw damage();
      input.skip(size);
      if (record?.type === 'message') messages++;
      if (record) yield record;
    }
    if ((await input.peek(1)).length > 0) throw damage();
  } finally {
    await iterator.return?.();
  }
}

/**
 * Passes on a recording as it is being made, in whole records. If it breaks off, as when its broker is killed, it is
 * given an end that says so, and the file is sound.
 */
export async function* sealed(chunks: Chunks, onRecord: (record: RecordingEntry) => void): AsyncGenerator<Uint8Array> {
  let messages = 0;
  let last: ReadRecord | undefined;
  try {
    for await (last of readRecords(chunks)) {
      if (last.type === 'start') yield encodePreamble();
      if (last.type === 'message') messages++;
      onRecord(last);
      yield last.bytes;
    }
  } catch (error) {
    if (!last) throw error;
    if (last.type === 'end') return;
    const end = { type: 'end', json: { at: Date.now(), messages, incomplete: { interrupted: messages } } } as const;
    onRecord(end);
    yield encodeRecord(end);
  }
}
