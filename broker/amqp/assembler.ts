import { Message, PACKED_PREFIX_BYTES, type Publisher } from '../core/index.ts';
import { AmqpError, BASIC_CLASS, ByteReader, ByteWriter, decodeMethod, type Method } from '../protocol/index.ts';

/** The class, the method and a reserved field come before a publish's address, and its flags after. */
const ADDRESS_OFFSET = 6;
/** How much one connection's unfinished messages may claim together, unless one alone is allowed more. */
const MAX_UNFINISHED_BYTES = 256 * 2 ** 20;
const NO_BYTES: Buffer = Buffer.alloc(0);

export const unexpectedFrame = (expected: string, got: string): AmqpError =>
  new AmqpError('UNEXPECTED_FRAME', `expected ${expected}, got non ${got} frame instead`);

/**
 * Makes a channel's method, header and body frames into messages. When all three lie in one chunk, as most do,
 * the message stays where it is; otherwise it is gathered in a buffer of its own.
 */
export class Assembler {
  expecting: 'method' | 'header' | 'body' = 'method';
  /** The `basic.publish` that is being assembled, or was last. */
  method: Method<'basic.publish'> | undefined;
  readonly #publisher: Publisher;
  readonly #connection: { unfinishedBytes: number };
  /** Most publishes repeat the one before. */
  readonly #lastMethod = new ByteWriter();
  #message: Message | undefined;
  #headerBytes = NO_BYTES;
  #bodySize = 0;
  /** How much a gathered message has claimed; 0 while it is in place. */
  #claimed = 0;

  constructor(publisher: Publisher, connection: { unfinishedBytes: number }) {
    this.#publisher = publisher;
    this.#connection = connection;
  }

  /** Returns whether the address is a new one. */
  begin(bytes: Buffer, start: number, end: number): boolean {
    const changed = !this.#lastMethod.equals(bytes, start, end);
    if (changed) {
      this.method = decodeMethod(bytes, start, end) as Method<'basic.publish'>;
      this.#publisher.aim(this.method.exchange, this.method.routingKey);
      this.#lastMethod.length = 0;
      this.#lastMethod.copy(bytes, start, end);
    }
    this.#message = new Message(bytes, start + ADDRESS_OFFSET, end - 1);
    this.expecting = 'header';
    return changed;
  }

  /** Returns the message if it has no body. */
  header(bytes: Buffer, start: number, end: number): Message | undefined {
    if (this.expecting !== 'header') throw this.unexpected();
    const message = this.#message as Message;
    const reader = new ByteReader(bytes, start, end);
    const classId = reader.u32() >>> 16;
    if (classId !== BASIC_CLASS) {
      throw new AmqpError(
        'UNEXPECTED_FRAME',
        `expected content header for class 60, got one for class ${classId} instead`,
      );
    }
    this.#bodySize = reader.u64();
    this.#publisher.checkSize(this.#bodySize);
    this.#headerBytes = bytes;
    message.propertiesStart = reader.position;
    message.propertiesEnd = end;
    this.expecting = 'body';
    return this.#bodySize === 0 ? this.body(bytes, end, end) : undefined;
  }

  /** Returns the message if this completes it. */
  body(bytes: Buffer, start: number, end: number): Message | undefined {
    if (this.expecting !== 'body') throw this.unexpected();
    const message = this.#message as Message;
    if (end - start === this.#bodySize && bytes === message.bytes) {
      message.bodyStart = start;
      message.bodyEnd = end;
    } else {
      if (this.#claimed === 0) this.#gather(message);
      if (message.bodySize + end - start > this.#bodySize) {
        throw new AmqpError('FRAME_ERROR', `the body is longer than the ${this.#bodySize} bytes that its header gave`);
      }
      bytes.copy(message.bytes, message.bodyEnd, start, end);
      message.bodyEnd += end - start;
      if (message.bodySize < this.#bodySize) return undefined;
    }
    this.reset();
    return message;
  }

  /** The error for a frame of another type than the one that is due. */
  unexpected(): AmqpError {
    if (this.expecting === 'method') return unexpectedFrame('method frame', 'method');
    if (this.expecting === 'body') return unexpectedFrame('content body', 'content body');
    return unexpectedFrame('content header for class 60', 'content header');
  }

  reset(): void {
    this.#connection.unfinishedBytes -= this.#claimed;
    this.#claimed = 0;
    this.#message = undefined;
    this.#headerBytes = NO_BYTES;
    this.expecting = 'method';
  }

  #gather(message: Message): void {
    const addressEnd = PACKED_PREFIX_BYTES + message.addressEnd - message.addressStart;
    const headSize = addressEnd + message.propertiesEnd - message.propertiesStart;
    const size = headSize + this.#bodySize;
    if (this.#connection.unfinishedBytes > MAX_UNFINISHED_BYTES) {
      throw new AmqpError(
        'RESOURCE_ERROR',
        `unfinished messages hold more than the limit of ${MAX_UNFINISHED_BYTES} bytes`,
      );
    }
    this.#connection.unfinishedBytes += this.#claimed = size;
    const gathered = Buffer.allocUnsafe(size);
    message.bytes.copy(gathered, PACKED_PREFIX_BYTES, message.addressStart, message.addressEnd);
    this.#headerBytes.copy(gathered, addressEnd, message.propertiesStart, message.propertiesEnd);
    message.bytes = gathered;
    message.addressStart = PACKED_PREFIX_BYTES;
    message.addressEnd = message.propertiesStart = addressEnd;
    message.propertiesEnd = message.bodyStart = message.bodyEnd = headSize;
  }
}
