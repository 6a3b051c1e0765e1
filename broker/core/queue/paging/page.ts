import { ByteReader, type ByteWriter } from '../../../fields/index.ts';
import { LARGE_MESSAGE_BYTES, type Loan, type PooledLoan } from '../../message/buffer-pool.ts';
import { Message, PACKED_PREFIX_BYTES } from '../../message/message.ts';
import { Entry } from '../entry.ts';
import type { LogReader } from './backing.ts';
import type { Block, Pager } from './pager.ts';
import type { Place } from './placement.ts';

/** The flags and every optional field take this much. */
const MAX_ENTRY_PREFIX_BYTES = 37;
/** A message that lies outside the page leaves two sizes and a block's index in it. */
const PLACE_BYTES = 12;
const NO_BYTES = Buffer.alloc(0);

const STORED = 1;
const TIMED = 2;
const SEQUENCED = 4;
const TRACED = 8;
const RETURNED = 16;
const REDELIVERED = 32;
const IN_BLOCK = 64;
const IN_LOG = 128;

export function roomFor({ message }: Entry): number {
  const size = message.packedSize;
  return MAX_ENTRY_PREFIX_BYTES + PLACE_BYTES + (size < LARGE_MESSAGE_BYTES ? size : 0);
}

/** Returns the time of the entry that lies at a position in a page's bytes. */
export function timeAt({ words }: ByteWriter, position: number): number {
  const flags = words.getUint8(position);
  return flags & TIMED ? words.getFloat64(position + (flags & STORED ? 9 : 1)) : 0;
}

/** A run of waiting entries, packed as bytes: a backlog holds no object for each message. */
export class Page {
  readonly #pager: Pager;
  /** It is set until the page is sealed. */
  #open: PooledLoan | undefined;
  #block: Block | undefined;
  /** These hold the messages that have a block to themselves. */
  #messageBlocks: (Block | undefined)[] | undefined;
  next: Page | undefined;
  length = 0;
  /** Entries that have been taken do not count. */
  count = 0;
  /** A stream seeks by these two, which are the newest entry's. */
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
  append(entry: Entry, place: Place): void {
    const { writer } = this.#open as PooledLoan;
    const { message } = entry;
    const flagsAt = writer.reserve(1);
    let flags = entry.redelivered ? REDELIVERED : 0;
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
    if (place === 'page') message.pack(writer);
    else flags |= this.#refer(message, place, writer);
    writer.words.setUint8(flagsAt, flags);
    this.length = writer.length;
    this.count++;
    this.lastSequence = entry.sequence;
    this.lastTime = entry.time;
  }

  /**
   * Reads the entry at the reader's position. `taking` says that it will not be read again. Without `log`, only
   * the sizes of its message may be used.
   */
  read(reader: ByteReader, loan: Loan, log?: LogReader, taking = false): Entry {
    const flags = reader.u8();
    const storeId = flags & STORED ? reader.u64() : 0;
    const time = flags & TIMED ? reader.f64() : 0;
    const sequence = flags & SEQUENCED ? reader.u64() : 0;
    const returns = flags & RETURNED ? reader.u32() : 0;
    const failures = flags & RETURNED ? reader.u32() : 0;
    const traceId = flags & TRACED ? reader.u32() : 0;
    const entry = new Entry(
      flags & (IN_BLOCK | IN_LOG)
        ? this.#fetch(reader, flags & IN_LOG ? storeId : 0, log, taking)
        : Message.unpack(reader, loan),
    );
    entry.message.traceId = traceId;
    entry.storeId = storeId;
    entry.time = time;
    entry.sequence = sequence;
    entry.returns = returns;
    entry.failures = failures;
    entry.redelivered = (flags & REDELIVERED) !== 0;
    return entry;
  }

  /** The caller holds the bytes that it returns. Those of an open page grow in place. */
  load(): PooledLoan {
    return this.#open?.hold() ?? this.#pager.load(this.#block as Block);
  }

  seal(): void {
    if (!this.#open) return;
    this.#pager.pool.garbage.noteEntries(this.count);
    this.#block = this.#pager.keep(this.#open);
    this.#open = undefined;
  }

  release(): void {
    this.released = true;
    if (this.#block) this.#pager.drop(this.#block);
    for (const block of this.#messageBlocks ?? []) if (block) this.#pager.drop(block);
    this.#open?.release();
    this.#open = this.#block = this.#messageBlocks = undefined;
  }

  /** Writes where a message lies outside the page, and returns the flag for that. */
  #refer(message: Message, place: Place, writer: ByteWriter): number {
    writer.u32(message.packedSize - PACKED_PREFIX_BYTES - message.bodySize);
    writer.u32(message.bodySize);
    if (place === 'log') return IN_LOG;
    writer.u32((this.#messageBlocks ??= []).push(this.#pager.keepMessage(message)) - 1);
    return IN_BLOCK;
  }

  /** Reads what `#refer` wrote. `storeId` is 0 for a message in a block. */
  #fetch(reader: ByteReader, storeId: number, log: LogReader | undefined, taking: boolean): Message {
    const headSize = reader.u32();
    const bodySize = reader.u32();
    if (storeId !== 0 && log) return log.read(storeId);
    let message = new Message(NO_BYTES, undefined, 0, 0, headSize, bodySize);
    if (storeId !== 0) return message;
    const blocks = this.#messageBlocks as (Block | undefined)[];
    const index = reader.u32();
    const block = blocks[index] as Block;
    if (log) {
      const loan = this.#pager.load(block);
      message = Message.unpack(new ByteReader(loan.writer.bytes, block.size - message.packedSize, block.size), loan);
      loan.release();
    }
    if (taking) {
      this.#pager.drop(block);
      blocks[index] = undefined;
    }
    return message;
  }
}
