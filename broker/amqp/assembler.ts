import { Message, type Publisher } from '../core/index.ts';
import {
  AmqpError,
  BASIC_CLASS,
  ByteReader,
  copyBytes,
  decodeMethod,
  type Method,
  startsWith,
} from '../protocol/index.ts';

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
  /** The last method's bytes, in a buffer that is reused: most publishes repeat the one before. */
  #lastMethod = NO_BYTES;
  #lastMethodSize = 0;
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
    const changed = end - start !== this.#lastMethodSize || !startsWith(this.#lastMethod, bytes, start, end);
    if (changed) {
      this.method = decodeMethod(bytes, start, end) as Method<'basic.publish'>;
      this.#publisher.aim(this.method.exchange, this.method.routingKey);
      this.#lastMethodSize = end - start;
      if (this.#lastMethod.length < end - start) this.#lastMethod = Buffer.allocUnsafeSlow(2 * (end - start));
      copyBytes(bytes, start, end, this.#lastMethod, 0);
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
      copyBytes(bytes, start, end, message.bytes, message.bodyEnd);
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
    const addressSize = message.addressEnd - message.addressStart;
    const headSize = addressSize + message.propertiesEnd - message.propertiesStart;
    const size = headSize + this.#bodySize;
    if (this.#connection.unfinishedBytes > MAX_UNFINISHED_BYTES) {
      throw new AmqpError(
        'RESOURCE_ERROR',
        `unfinished messages hold more than the limit of ${MAX_UNFINISHED_BYTES} bytes`,
      );
    }
    this.#connection.unfinishedBytes += this.#claimed = size;
    const gathered = Buffer.allocUnsafe(size);
    copyBytes(message.bytes, message.addressStart, message.addressEnd, gathered, 0);
    copyBytes(this.#headerBytes, message.propertiesStart, message.propertiesEnd, gathered, addressSize);
    message.bytes = gathered;
    message.addressStart = 0;
    message.addressEnd = message.propertiesStart = addressSize;
    message.propertiesEnd = message.bodyStart = message.bodyEnd = headSize;
  }
}
