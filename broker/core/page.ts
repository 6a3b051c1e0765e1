import { ByteReader } from '../protocol/index.ts';
import { LARGE_MESSAGE_BYTES, type Loan, type PooledLoan } from './buffer-pool.ts';
import { Entry } from './entry.ts';
import { Message } from './message.ts';
import type { Block, Pager } from './pager.ts';

/** The flags and every optional field. */
const MAX_ENTRY_PREFIX_BYTES = 41;

const STORED = 1;
const TIMED = 2;
const SEQUENCED = 4;
const TRACED = 8;
const RETURNED = 16;
const REDELIVERED = 32;
const LARGE = 64;

/** The most that an entry takes in a page. */
export function roomFor({ message }: Entry): number {
  const size = message.packedSize;
  return MAX_ENTRY_PREFIX_BYTES + (size < LARGE_MESSAGE_BYTES ? size : 0);
}

/** A run of waiting entries, packed as bytes: a backlog holds no object for each message. */
export class Page {
  readonly #pager: Pager;
  /** Until the page is sealed. */
  #open: PooledLoan | undefined;
  #block: Block | undefined;
  #largeMessages: (Block | undefined)[] | undefined;
  next: Page | undefined;
  length = 0;
  count = 0;
  /** Of its newest entry, for seeking in a stream. */
  lastSequence = 0;
  lastTime = 0;
  released = false;

  constructor(pager: Pager, size: number) {
    this.#pager = pager;
    this.#open = pager.pool.lend(size);
  }

  get room(): number {
    return this.#open ? this.#open.writer.capacity - this.length : 0;
  }

  /** The caller has checked `room`. */
  append(entry: Entry): void {
    const { writer } = this.#open as PooledLoan;
    const { message } = entry;
    const large = message.packedSize >= LARGE_MESSAGE_BYTES;
    const flagsAt = writer.reserve(1);
    let flags = (entry.redelivered ? REDELIVERED : 0) | (large ? LARGE : 0);
    if (entry.storeId !== 0) {
      flags |= STORED;
      writer.u64(entry.storeId);
    }
    if (entry.time !== 0) {
      flags |= TIMED;
      writer.f64(entry.time);
    }
    if (entry.sequence !== 0) {
      flags |= SEQUENCED;
      writer.u64(entry.sequence);
    }
    if (entry.returns !== 0) {
      flags |= RETURNED;
      writer.u32(entry.returns);
      writer.u32(entry.failures);
    }
    if (message.traceId !== 0) {
      flags |= TRACED;
      writer.u32(message.traceId);
    }
    writer.words.setUint8(flagsAt, flags);
    if (large) writer.u32((this.#largeMessages ??= []).push(this.#pager.keepMessage(message)) - 1);
    else message.pack(writer);
    this.length = writer.length;
    this.count++;
    this.lastSequence = entry.sequence;
    this.lastTime = entry.time;
  }

  /** Reads the entry at the reader's position. `taking` says that it will not be read again. */
  read(reader: ByteReader, loan: Loan, taking: boolean): Entry {
    const flags = reader.u8();
    const storeId = flags & STORED ? reader.u64() : 0;
    const time = flags & TIMED ? reader.f64() : 0;
    const sequence = flags & SEQUENCED ? reader.u64() : 0;
    const returns = flags & RETURNED ? reader.u32() : 0;
    const failures = flags & RETURNED ? reader.u32() : 0;
    const traceId = flags & TRACED ? reader.u32() : 0;
    const entry = new Entry(flags & LARGE ? this.#readLarge(reader.u32(), taking) : Message.unpack(reader, loan));
    entry.message.traceId = traceId;
    entry.storeId = storeId;
    entry.time = time;
    entry.sequence = sequence;
    entry.returns = returns;
    entry.failures = failures;
    entry.redelivered = (flags & REDELIVERED) !== 0;
    return entry;
  }

  /** Steps over the entry at the reader's position, without fetching a large message. */
  skip(reader: ByteReader): void {
    const flags = reader.u8();
    for (const flag of [STORED, TIMED, SEQUENCED, RETURNED]) if (flags & flag) reader.skip(8);
    if (flags & TRACED) reader.u32();
    if (flags & LARGE) reader.u32();
    else Message.unpack(reader);
  }

  /** The page's bytes, which the caller holds. Those of an open page grow in place. */
  load(): PooledLoan {
    return this.#open?.hold() ?? this.#pager.load(this.#block as Block);
  }

  /** Hands the bytes to the pager. */
  seal(): void {
    this.#pager.pool.garbage.noteEntries(this.count);
    this.#block = this.#pager.keep(this.#open as PooledLoan);
    this.#open = undefined;
  }

  release(): void {
    this.released = true;
    for (const block of [this.#block, ...(this.#largeMessages ?? [])]) if (block) this.#pager.drop(block);
    this.#open?.release();
    this.#open = this.#block = this.#largeMessages = undefined;
  }

  #readLarge(index: number, taking: boolean): Message {
    const blocks = this.#largeMessages as (Block | undefined)[];
    const block = blocks[index] as Block;
    const loan = this.#pager.load(block);
    const message = Message.unpack(new ByteReader(loan.writer.bytes), loan);
    loan.release();
    if (taking) {
      blocks[index] = undefined;
      this.#pager.drop(block);
    }
    return message;
  }
}
