import { type ConfirmRun, encodeAddress, Message } from '../../core/index.ts';
import { ByteWriter, Refusal, unlessRefused } from '../../fields/index.ts';
import { type StompHeaders, writeProperties } from '../crossing/stomp.ts';
import type { Conversation } from './conversation.ts';
import { type Destination, destinationOf, parseDestination } from './destination.ts';
import { badValue, integerIn, StompError } from './errors.ts';
import { decoded, flagOf, type Head } from './frame.ts';

/** Turns SEND frames into publishes, and their confirms into receipts. */
export class Sender {
  /** This is the header of the last SEND, which most repeat. */
  lastDestination = '';
  readonly #conversation: Conversation;
  #destination: Destination | undefined;
  #isDeclared = false;
  #addressSize = 0;
  /** It holds the address and the properties that `#head` calls for. */
  readonly #prefix = new ByteWriter();
  #head: Head | undefined;
  #receipt: string | undefined;
  #transaction: string | undefined;
  /** These wait for the confirms with their numbers. */
  readonly #receipts = new Map<number, string>();
  #numbered = 0;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  /** Returns false if the frame must wait. */
  send(head: Head, bytes: Buffer, bodyStart: number, bodyEnd: number): boolean {
    if (head !== this.#head && !this.#prepare(head)) return false;
    if (this.#transaction === undefined) return this.#publish(bytes, bodyStart, bodyEnd, undefined);
    return this.#conversation.within(this.#transaction, (held) => this.#publish(bytes, bodyStart, bodyEnd, held));
  }

  confirmed(runs: readonly ConfirmRun[]): void {
    const conversation = this.#conversation;
    for (const { from, upTo, ack } of runs) {
      if (!ack) return conversation.failed(this.#refusal());
      for (let number = from; number <= upTo; number++) {
        conversation.receipt(this.#receipts.get(number));
        this.#receipts.delete(number);
      }
    }
  }

  #refusal(): Refusal {
    const name = this.#conversation.session.publishing.refusedBy;
    const text = `${name === undefined ? 'the broker' : `queue '${name}'`} refused a message that asked for a receipt`;
    return new Refusal('PRECONDITION_FAILED', text, { rule: 'stomp', argument: 'refused', name });
  }

  #publish(bytes: Buffer, bodyStart: number, bodyEnd: number, heldReceipts: string[] | undefined): boolean {
    const { session, connection } = this.#conversation;
    const { client, publisher, publishing } = session;
    const receipt = this.#receipt;
    if (!client.admitsPublish(session)) return false;
    publisher.checkSize(bodyEnd - bodyStart);
    const wantsConfirm = receipt !== undefined && !heldReceipts;
    if (wantsConfirm) {
      if (!publishing.confirms) publishing.enableConfirms();
      // An unroutable message is confirmed before `publish` returns.
      this.#receipts.set(++this.#numbered, receipt);
    }
    const message = Message.assemble(
      connection.stream.broker.pool,
      this.#prefix,
      this.#addressSize,
      bytes,
      bodyStart,
      bodyEnd,
    );
    publishing.publish(message, false, wantsConfirm);
    if (receipt !== undefined) heldReceipts?.push(receipt);
    return true;
  }

  /** Returns false while the destination's queue is on its way to the disk. */
  #prepare(head: Head): boolean {
    const { headers } = head;
    this.#head = undefined;
    if (headers.has('message-id'))
      throw new StompError('Invalid header', "'message-id' is not allowed on 'SEND'.\n", 'message-id');
    const header = headers.get('destination');
    if (header !== this.lastDestination || !this.#destination) this.#aim(header);
    if (!this.#isDeclared) {
      this.#conversation.declareOnce(this.#destination as Destination, headers, () => (this.#isDeclared = true));
      if (this.#conversation.session.waiting) return false;
    }
    const [priority, timestamp] = [headers.get('priority'), headers.get('timestamp')];
    this.#prefix.length = this.#addressSize;
    writeProperties(this.#prefix, headers, {
      isPersistent: flagOf(headers.get('persistent')) === true,
      priority: priority === undefined ? undefined : integerIn('priority', priority, 0, 255),
      timestamp: timestamp === undefined ? undefined : timestampIn(timestamp),
      replyTo: this.#replyTo(headers),
    });
    this.#receipt = headers.get('receipt');
    this.#transaction = headers.get('transaction');
    this.#head = head;
    return true;
  }

  #aim(header: string | undefined): void {
    const { session, connection } = this.#conversation;
    const destination = destinationOf('SEND', header, connection.options.topicExchange);
    const address = encodeAddress(destination.exchange, destination.key);
    this.#prefix.length = 0;
    this.#prefix.append(address);
    this.#addressSize = address.length;
    session.publisher.aim(destination.exchange, destination.key);
    [this.#destination, this.lastDestination, this.#isDeclared] = [destination, header ?? '', false];
  }

  #replyTo(headers: StompHeaders): string | undefined {
    const header = headers.get('reply-to');
    if (!header?.includes('/')) return header;
    const destination = unlessRefused(() => parseDestination(header, ''));
    if (!destination) throw badValue('reply-to', decoded(header), 'a destination, such as /temp-queue/replies');
    return destination.kind === 'temp_queue' ? this.#conversation.subscriber.replyQueue(destination.key) : header;
  }
}

/** A time in nanoseconds is past what a number holds exactly. */
function timestampIn(value: string): bigint {
  const time = /^ *\+?\d{1,20} *$/.test(value) ? BigInt(value) : -1n;
  if (time === BigInt.asUintN(64, time)) return time;
  throw badValue('timestamp', decoded(value), 'a whole number of seconds');
}
