import { Entry, type Loan, Message } from '../core/index.ts';
import { type ByteReader, u64In, wordsOf } from '../fields/index.ts';
import { LiveSet } from './live-set.ts';
import { RecordReader, type RecordWriter } from './records.ts';

/* The records of a vhost's log. docs/storage-and-safety.md describes them byte by byte. */

/** The record holds a copy with its message. */
const MESSAGE = 1;
/** The record holds another copy of the message before it. */
const COPY = 2;
/** The record holds runs of ids that have left their queues. */
const REMOVED = 3;
const RETURNED = 4;
/** Opens a file with the whole state, so that older files need keep nothing but their live messages. */
const CHECKPOINT = 5;
/** The broker stopped cleanly here. */
const STOPPED = 6;

/** A record's prefix and type, and a copy's fields, take this much. */
export const COPY_OVERHEAD_BYTES = 45;
/** The whole record of a copy that shares its message takes this much. */
export const SHARED_COPY_BYTES = COPY_OVERHEAD_BYTES + 8;
/** The owner, the time and the offset lie between a copy's id and its message. */
const COPY_FIELDS_BYTES = 24;
/** No payload that holds a message is shorter. That of a shared copy is. */
const SHORTEST_MESSAGE_BYTES = 45;

/** The log knows this beside the messages themselves. */
export class LogState {
  live = new LiveSet();
  /** This says by id how often a copy came back to its quorum queue, and how many of those were failures. */
  readonly returns = new Map<number, [returns: number, failures: number]>();
  /** These have been delivered. Only a clean stop writes them down: after a crash, all are suspect. */
  delivered = new LiveSet();
  nextId = 1;
  /** Copies below this id were there at a crash, so any of them may have been delivered. */
  suspectBelow = 0;

  remove(id: number): boolean {
    if (this.returns.size > 0) this.returns.delete(id);
    if (this.delivered.size > 0) this.delivered.delete(id);
    return this.live.delete(id);
  }
}

export interface StoredCopy {
  ownerId: number;
  /** The entry has its id, its time on the wall clock, and its offset in a stream. */
  entry: Entry;
  /** The record that holds its message ends here. */
  messageEnd: number;
}

/** Writes copies. Those of one message that follow one another share its bytes. */
export class CopyWriter {
  /** The record that holds the last copy's message ends here. */
  messageEnd = 0;
  #message: Message | undefined;
  #messageId = 0;

  write(writer: RecordWriter, id: number, ownerId: number, time: number, { message, sequence }: Entry): void {
    const shared = this.shares(message);
    writer.begin(shared ? COPY : MESSAGE);
    writer.u64(id);
    writer.u64(ownerId);
    writer.f64(time);
    writer.u64(sequence);
    if (shared) writer.u64(this.#messageId);
    else {
      message.pack(writer);
      this.#message = message;
      this.#messageId = id;
      this.messageEnd = writer.endOffset;
    }
    writer.end();
  }

  shares(message: Message): boolean {
    return message === this.#message;
  }

  /** The next copy carries its message, as the first of a file must. */
  reset(): void {
    this.#message = undefined;
  }
}

export class CopyReader {
  #message: Message | undefined;
  #messageId = 0;
  #messageEnd = 0;

  /** Returns undefined for any other record, and for a copy whose message was damaged. */
  read(payload: ByteReader): StoredCopy | undefined {
    const type = payload.u8();
    if (type !== MESSAGE && type !== COPY) return undefined;
    const words = wordsOf(payload.bytes);
    const at = payload.skip(32);
    const id = u64In(words, at);
    const ownerId = u64In(words, at + 8);
    const time = words.getFloat64(at + 16);
    const sequence = u64In(words, at + 24);
    if (type === MESSAGE) {
      this.#message = Message.unpack(payload);
      this.#messageId = id;
      this.#messageEnd = payload.position;
    } else if (payload.u64() !== this.#messageId) return undefined;
    const entry = new Entry(this.#message as Message);
    entry.storeId = id;
    entry.time = time;
    entry.sequence = sequence;
    return { ownerId, entry, messageEnd: this.#messageEnd };
  }
}

/** Finds the messages of copies in a run of records. It only goes forward. */
export class MessageFinder {
  readonly #records: RecordReader;
  readonly #length: number;
  /** This is the payload, after its id, of a message that has been looked at and not reached. */
  #ahead: ByteReader | undefined;
  #aheadId = 0;

  constructor(bytes: Buffer, offset: number) {
    this.#records = new RecordReader(bytes, offset);
    this.#length = bytes.length;
  }

  get done(): boolean {
    return !this.#ahead && this.#records.soundEnd === this.#length;
  }

  /** A copy's message is the last whose id is not above its own. Undefined if that has been passed, or may be damaged. */
  find(id: number, loan: Loan): Message | undefined {
    const records = this.#records;
    let found: ByteReader | undefined;
    let damagedBytes = 0;
    let exact = false;
    while (!exact && this.#lookAhead() && this.#aheadId <= id) {
      found = this.#ahead;
      this.#ahead = undefined;
      exact = this.#aheadId === id;
      damagedBytes = records.damagedBytes;
    }
    const sure = exact || (records.damagedBytes === damagedBytes && (this.#ahead !== undefined || this.done));
    if (!found || !sure) return undefined;
    found.skip(COPY_FIELDS_BYTES);
    return Message.unpack(found, loan);
  }

  #lookAhead(): boolean {
    while (!this.#ahead) {
      this.#records.skipShorterThan(SHORTEST_MESSAGE_BYTES);
      const payload = this.#records.next();
      if (!payload) return false;
      if (payload.u8() !== MESSAGE) continue;
      this.#ahead = payload;
      this.#aheadId = payload.u64();
    }
    return true;
  }
}

/** `runs` holds a first id and a count, again and again. */
export function writeRemoved(writer: RecordWriter, runs: number[]): void {
  writer.begin(REMOVED);
  writer.u32(writer.offset);
  for (let place = 0; place < runs.length; place += 2) {
    writer.u64(runs[place] as number);
    writer.u32(runs[place + 1] as number);
  }
  writer.end();
}

function writeReturns(writer: RecordWriter, returns: Iterable<[number, [number, number]]>): void {
  for (const [id, [count, failures]] of returns) {
    writer.u64(id);
    writer.u32(count);
    writer.u32(failures);
  }
}

function readReturns(payload: ByteReader, state: LogState): void {
  while (!payload.done) {
    const [id, count, failures] = [payload.u64(), payload.u32(), payload.u32()];
    if (state.live.has(id)) state.returns.set(id, [count, failures]);
  }
}

export function writeReturned(writer: RecordWriter, returns: Iterable<[number, [number, number]]>): void {
  writer.begin(RETURNED);
  writeReturns(writer, returns);
  writer.end();
}

export function writeCheckpoint(writer: RecordWriter, state: LogState): void {
  writer.begin(CHECKPOINT);
  writer.u64(state.nextId);
  writer.u64(state.suspectBelow);
  state.live.write(writer);
  writeReturns(writer, state.returns);
  writer.end();
}

export function writeStopped(writer: RecordWriter, state: LogState): void {
  writer.begin(STOPPED);
  writer.u64(state.nextId);
  state.delivered.write(writer);
  writer.end();
}

export const isCheckpoint = (payload: ByteReader): boolean => payload.bytes[payload.position] === CHECKPOINT;

/** Ids are consecutive, so those skipped after damage were in it. They count as live, to be reported as lost. */
function advance(state: LogState, to: number, { damagedBytes }: RecordReader): void {
  if ((to - state.nextId) * COPY_OVERHEAD_BYTES <= damagedBytes)
    for (let id = state.nextId; id < to; id++) state.live.add(id);
  state.nextId = to;
}

/** Brings the state up to one more record of a file. Returns whether that record marks a clean stop. */
export function replay(payload: ByteReader, file: RecordReader, state: LogState): boolean {
  const type = payload.u8();
  if (type === MESSAGE || type === COPY) {
    const id = payload.u64();
    // A lower id is one that an interrupted compaction left in two files.
    if (id < state.nextId) return false;
    advance(state, id, file);
    state.live.add(state.nextId++);
  } else if (type === STOPPED) {
    advance(state, payload.u64(), file);
    state.delivered = LiveSet.read(payload);
  } else if (type === REMOVED) {
    // A power cut can keep the end of a write and lose its middle, where the copy that replaces these may have been.
    if (file.damageEnd > payload.u32()) return false;
    while (!payload.done) {
      const [first, count] = [payload.u64(), payload.u32()];
      for (let id = first; id < Math.min(first + count, state.nextId); id++) state.remove(id);
    }
  } else if (type === RETURNED) readReturns(payload, state);
  else if (type === CHECKPOINT) {
    state.nextId = payload.u64();
    state.suspectBelow = payload.u64();
    state.live = LiveSet.read(payload);
    readReturns(payload, state);
  }
  return type === STOPPED;
}
