import { type Loan, Message, PACKED_PREFIX_BYTES, type PooledLoan, type Session } from '../../core/index.ts';
import { ByteWriter, overrun, Refusal, u64In, wordsOf } from '../../fields/index.ts';
import { BASIC_CLASS, CONTENT_PREFIX_BYTES, decodeMethod, type Method } from './codec/index.ts';

/** The class, the method and a reserved field come before a publish's address, and its flags after. */
const ADDRESS_OFFSET = 6;
const NO_BYTES: Buffer = Buffer.alloc(0);

export const unexpectedFrame = (expected: string, got: string): Refusal =>
  new Refusal('UNEXPECTED_FRAME', `expected ${expected}, got non ${got} frame instead`);

/** A message that is being put together in a buffer from the pool. */
interface Gathering {
  loan: PooledLoan;
  message: Message;
  /** Where the next byte of its body goes. */
  position: number;
}

/**
 * Makes a channel's method, header and body frames into messages. When all three lie in one chunk, as most do,
 * the message stays where it is; otherwise it is gathered.
 */
export class Assembler {
  expecting: 'method' | 'header' | 'body' = 'method';
  /** The `basic.publish` that is being assembled, or was last. */
  method: Method<'basic.publish'> | undefined;
  readonly #session: Session;
  /** Most publishes repeat the one before. */
  readonly #lastMethod = new ByteWriter();
  #methodChunk = NO_BYTES;
  #methodStart = 0;
  #headerChunk = NO_BYTES;
  #propertiesStart = 0;
  #propertiesSize = 0;
  #bodySize = 0;
  #gathering: Gathering | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Returns whether the address is a new one. */
  begin(bytes: Buffer, start: number, end: number): boolean {
    const changed = !this.#lastMethod.equals(bytes, start, end);
    if (changed) this.#aim(bytes, start, end);
    if (bytes !== this.#methodChunk) this.#methodChunk = bytes;
    this.#methodStart = start;
    this.expecting = 'header';
    return changed;
  }

  /** Returns the message if it has no body. `loan` is that of `bytes`. */
  header(bytes: Buffer, start: number, end: number, loan: Loan): Message | undefined {
    if (this.expecting !== 'header') throw this.unexpected();
    if (end - start < CONTENT_PREFIX_BYTES) throw overrun();
    const words = wordsOf(bytes);
    const classId = words.getUint16(start);
    if (classId !== BASIC_CLASS) throw wrongClass(classId);
    this.#bodySize = u64In(words, start + 4);
    this.#session.publisher.checkSize(this.#bodySize);
    if (bytes !== this.#headerChunk) this.#headerChunk = bytes;
    this.#propertiesStart = start + CONTENT_PREFIX_BYTES;
    this.#propertiesSize = end - start - CONTENT_PREFIX_BYTES;
    this.expecting = 'body';
    return this.#bodySize === 0 ? this.body(bytes, end, end, loan) : undefined;
  }

  /** Returns the message if this completes it. `loan` is that of `bytes`. */
  body(bytes: Buffer, start: number, end: number, loan: Loan): Message | undefined {
    if (this.expecting !== 'body') throw this.unexpected();
    if (end - start !== this.#bodySize || bytes !== this.#methodChunk || this.#gathering)
      return this.#addPiece(this.#gathering ?? this.#gather(loan), bytes, start, end);
    const message = this.#messageAt(bytes, loan, this.#methodStart + ADDRESS_OFFSET);
    message.propertiesStart = this.#propertiesStart;
    message.propertiesEnd = this.#propertiesStart + this.#propertiesSize;
    message.bodyStart = start;
    message.bodyEnd = end;
    this.expecting = 'method';
    return message;
  }

  /** Lets go of the chunks that it has been given, with a copy of what it still needs from them. */
  leaveChunk(): void {
    const [start, size] = [this.#propertiesStart, this.#propertiesSize];
    const needed = this.expecting === 'body' && !this.#gathering;
    this.#headerChunk = needed ? Buffer.from(this.#headerChunk.subarray(start, start + size)) : NO_BYTES;
    this.#propertiesStart = 0;
    this.#methodChunk = NO_BYTES;
  }

  /** The error for a frame of another type than the one that is due. */
  unexpected(): Refusal {
    if (this.expecting === 'method') return unexpectedFrame('method frame', 'method');
    if (this.expecting === 'body') return unexpectedFrame('content body', 'content body');
    return unexpectedFrame('content header for class 60', 'content header');
  }

  reset(): void {
    this.#session.client.claimUnfinished(-(this.#gathering?.message.packedSize ?? 0));
    this.#gathering?.loan.release();
    this.#gathering = undefined;
    this.expecting = 'method';
  }

  get #addressSize(): number {
    return this.#lastMethod.length - ADDRESS_OFFSET - 1;
  }

  #aim(bytes: Buffer, start: number, end: number): void {
    const method = (this.method = decodeMethod(bytes, start, end) as Method<'basic.publish'>);
    this.#session.publisher.aim(method.exchange, method.routingKey);
    this.#lastMethod.length = 0;
    this.#lastMethod.copy(bytes, start, end);
  }

  #messageAt(bytes: Buffer, loan: Loan, start: number): Message {
    return new Message(bytes, loan, start, this.#addressSize, this.#propertiesSize, this.#bodySize);
  }

  /** Lays the message out as `Message.pack` would, so that a large one need not be copied again. */
  #gather({ pool }: Loan): Gathering {
    const method = this.#lastMethod;
    const size = PACKED_PREFIX_BYTES + this.#addressSize + this.#propertiesSize + this.#bodySize;
    this.#session.client.claimUnfinished(size);
    const loan = pool.lendRoom(size);
    const { writer } = loan;
    const message = this.#messageAt(writer.bytes, loan, writer.reserve(size) + PACKED_PREFIX_BYTES);
    writer.put(message.addressStart, method.bytes, ADDRESS_OFFSET, method.length - 1);
    const from = this.#propertiesStart;
    writer.put(message.propertiesStart, this.#headerChunk, from, from + this.#propertiesSize);
    return (this.#gathering = { loan, message, position: message.bodyStart });
  }

  #addPiece(gathering: Gathering, bytes: Buffer, start: number, end: number): Message | undefined {
    const { loan, message, position } = gathering;
    if (position + end - start > message.bodyEnd) {
      throw new Refusal('FRAME_ERROR', `the body is longer than the ${this.#bodySize} bytes that its header gave`);
    }
    loan.writer.put(position, bytes, start, end);
    gathering.position += end - start;
    if (gathering.position < message.bodyEnd) return undefined;
    this.reset();
    return message;
  }
}

function wrongClass(classId: number): Refusal {
  const text = `expected content header for class 60, got one for class ${classId} instead`;
  return new Refusal('UNEXPECTED_FRAME', text);
}
