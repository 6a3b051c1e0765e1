import { type Entry, LARGE_MESSAGE_BYTES, type Message } from '../../core/index.ts';
import { ByteWriter } from '../../fields/index.ts';
import type { Output } from '../../transport/index.ts';
import { destinationFor, writeHeaders, writeLatin1 } from '../crossing/stomp.ts';
import { escaped } from './frame.ts';

interface Names {
  subscription: string | undefined;
  /** A message's id is this and its delivery tag. */
  idPrefix: string;
  hasAckHeader: boolean;
}

function bytesOf(text: string): Buffer {
  return Buffer.from(text, 'latin1');
}

/** RabbitMQ leaves the colons of an id as they are. */
const escapedId = (id: string): string => id.split(':').map(escaped).join(':');

const REDELIVERED = [bytesOf('\nredelivered:false\n'), bytesOf('\nredelivered:true\n')] as const;

/** Writes the MESSAGE frames of one subscription. */
export class MessageFrames {
  readonly #output: Output;
  readonly #names: Names;
  readonly #ackOpening: Buffer | undefined;
  /** This is all that precedes the delivery tag, for messages that were sent to `#address`. */
  #opening = bytesOf('');
  readonly #address = new ByteWriter();

  constructor(output: Output, names: Names) {
    this.#output = output;
    this.#names = names;
    this.#ackOpening = names.hasAckHeader ? bytesOf(`ack:${escapedId(names.idPrefix)}`) : undefined;
  }

  write(entry: Entry, original: Message): void {
    const message = original.basic();
    const writer = this.#output.begin();
    const { bytes, bodySize } = message;
    const number = String(entry.deliveryTag);
    if (!this.#address.equals(bytes, message.addressStart, message.addressEnd)) this.#readdress(message);
    writer.append(this.#opening);
    writeLatin1(writer, number);
    writer.append(REDELIVERED[entry.redelivered ? 1 : 0]);
    if (this.#ackOpening) {
      writer.append(this.#ackOpening);
      writeLatin1(writer, `${number}\n`);
    }
    writeHeaders(writer, message);
    writeLatin1(writer, bodySize > 0 ? `content-length:${bodySize}\n\n` : '\n');
    if (bodySize <= LARGE_MESSAGE_BYTES) writer.copy(bytes, message.bodyStart, message.bodyEnd);
    else {
      // Holding may move the message, so its place is read afterwards.
      const loan = message.hold();
      this.#output.refer(message.bytes.subarray(message.bodyStart, message.bodyEnd), loan);
    }
    writeLatin1(writer, '\0\n');
    this.#output.checkLevel();
  }

  #readdress(message: Message): void {
    const { subscription, idPrefix } = this.#names;
    const named = subscription === undefined ? '' : `subscription:${escaped(subscription)}\n`;
    const destination = escaped(destinationFor(message));
    this.#opening = bytesOf(`MESSAGE\n${named}destination:${destination}\nmessage-id:${escapedId(idPrefix)}`);
    this.#address.length = 0;
    this.#address.copy(message.bytes, message.addressStart, message.addressEnd);
  }
}
