import type { ByteReader, ByteWriter } from '../protocol/index.ts';
import { Annex, type AnnexLoader, PLACE_BYTES } from './annex.ts';
import { LARGE_MESSAGE_BYTES, type Loan, type PooledLoan } from './buffer-pool.ts';
import { Entry } from './entry.ts';
import { Message } from './message.ts';
import type { Block, Pager } from './pager.ts';

/** The flags and every optional field. */
const MAX_ENTRY_PREFIX_BYTES = 37;

const STORED = 1;
const TIMED = 2;
const SEQUENCED = 4;
const TRACED = 8;
const RETURNED = 16;
const REDELIVERED = 32;
const ANNEXED = 64;

/** The most that an entry takes in a page. */
export function roomFor({ message }: Entry): number {
  const size = message.packedSize;
  return MAX_ENTRY_PREFIX_BYTES + PLACE_BYTES + (size < LARGE_MESSAGE_BYTES ? size : 0);
}

/** A run of waiting entries, packed as bytes: a backlog holds no object for each message. */
export class Page {
  readonly #pager: Pager;
  /** Until the page is sealed. */
  #open: PooledLoan | undefined;
  #block: Block | undefined;
  #annex: Annex | undefined;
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
    if (this.#annexes(entry, writer)) flags |= ANNEXED;
    else message.pack(writer);
    writer.words.setUint8(flagsAt, flags);
    this.length = writer.length;
    this.count++;
    this.lastSequence = entry.sequence;
    this.lastTime = entry.time;
  }

  /**
   * Reads the entry at the reader's position. `taking` says that it will not be read again. Without a loader, only
   * the sizes of its message may be used.
   */
  read(reader: ByteReader, loan: Loan, loader?: AnnexLoader, taking = false): Entry {
    const flags = reader.u8();
    const storeId = flags & STORED ? reader.u64() : 0;
    const time = flags & TIMED ? reader.f64() : 0;
    const sequence = flags & SEQUENCED ? reader.u64() : 0;
    const returns = flags & RETURNED ? reader.u32() : 0;
    const failures = flags & RETURNED ? reader.u32() : 0;
    const traceId = flags & TRACED ? reader.u32() : 0;
    const annex = flags & ANNEXED ? this.#annex : undefined;
    const entry = new Entry(annex ? annex.read(reader, loader, taking) : Message.unpack(reader, loan));
    entry.message.traceId = traceId;
    entry.storeId = storeId;
    entry.time = time;
    entry.sequence = sequence;
    entry.returns = returns;
    entry.failures = failures;
    entry.redelivered = (flags & REDELIVERED) !== 0;
    return entry;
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
    if (this.#annex?.isEmpty) this.#annex = undefined;
  }

  release(): void {
    this.released = true;
    if (this.#block) this.#pager.drop(this.#block);
    this.#annex?.release();
    this.#open?.release();
    this.#open = this.#block = this.#annex = undefined;
  }

  /** Returns false if the message is to lie in the page. */
  #annexes(entry: Entry, writer: ByteWriter): boolean {
    const { message, record } = entry;
    const large = message.packedSize >= LARGE_MESSAGE_BYTES;
    if (!large && !(record && this.#pager.isFull())) return false;
    const annex = (this.#annex ??= new Annex(this.#pager));
    if (record && !large) return annex.addLogged(message, record, writer);
    annex.addLarge(entry, writer);
    return true;
  }
}
