import { PROTOCOL_HEADER } from './codec/index.ts';
import type { Connection } from './connection.ts';

/** What older Python clients send for the same protocol. RabbitMQ accepts it. */
const OLD_PROTOCOL_HEADER = Buffer.from('AMQP\x01\x01\x00\x09', 'latin1');

/** The eight bytes that open a connection, before any frame. */
export class Greeting {
  readonly #connection: Connection;
  readonly #startFrame: Buffer;
  #bytes: Buffer = Buffer.alloc(0);

  constructor(connection: Connection, startFrame: Buffer) {
    this.#startFrame = startFrame;
    this.#connection = connection;
  }

  /** Starts the handshake once the header is whole or, for another protocol, answers with ours and hangs up. */
  receive(chunk: Buffer): void {
    const connection = this.#connection;
    const { broker, input, output } = connection;
    const bytes = (this.#bytes = Buffer.concat([this.#bytes, chunk]));
    if (bytes.length < PROTOCOL_HEADER.length) return;
    const header = bytes.subarray(0, PROTOCOL_HEADER.length);
    connection.tap?.greeting(header);
    if (header.equals(PROTOCOL_HEADER) || header.equals(OLD_PROTOCOL_HEADER)) {
      connection.phase = 'starting';
      output.begin().append(this.#startFrame);
      input.push(bytes.subarray(header.length));
      return;
    }
    broker.guard(() => broker.observer.wrongProtocol?.(connection, header));
    connection.release('error');
    input.stop();
    output.begin().append(PROTOCOL_HEADER);
    connection.hangUp();
  }
}
