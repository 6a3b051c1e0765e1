import type { CrossingChange } from '../../contract/index.ts';
import {
  basicChanges,
  type CloseCause,
  type ConfirmRun,
  type Consumer,
  type Entry,
  type Message,
  type Session,
  type SessionSink,
} from '../../core/index.ts';
import { ByteWriter, copyWords, Refusal } from '../../fields/index.ts';
import { Assembler } from './assembler.ts';
import { type Fields, FRAME_METHOD, type Method, methodId, type MethodName, reserveFrame } from './codec/index.ts';
import { writeConfirmsInOrder, writeFewConfirms } from './confirm-frames.ts';
import type { Connection } from './connection.ts';

const BASIC_DELIVER = methodId('basic.deliver');
/** These hold a delivery tag, and whether the message is redelivered. */
const TAG_AND_FLAG_BYTES = 9;

/** Returns what comes before the delivery tag in a method frame. */
function opening(id: number, consumerTag?: string): ByteWriter {
  const writer = new ByteWriter();
  writer.u32(id);
  if (consumerTag !== undefined) writer.shortText(consumerTag);
  return writer;
}

const GET_OK = opening(methodId('basic.get-ok'));
/** This comes before the address in every `basic.return`. */
const RETURN = opening(methodId('basic.return'));
RETURN.u16(312);
RETURN.shortText('NO_ROUTE');

/** A channel writes the frames for what its session says. What its methods ask of the session is in `handlers.ts`. */
export class Channel implements SessionSink {
  readonly number: number;
  readonly connection: Connection;
  readonly hearsCancels: boolean;
  readonly session: Session;
  readonly assembler: Assembler;
  /** An empty queue name stands for this one. */
  lastQueueName = '';
  /** A failure that comes late names this method, for which the session is waiting. */
  lastMethod: Method | undefined;

  constructor(connection: Connection, number: number) {
    this.connection = connection;
    this.number = number;
    this.hearsCancels = connection.supports('consumer_cancel_notify');
    this.session = connection.client.openSession(number, this);
    this.assembler = new Assembler(this.session);
  }

  send<N extends MethodName>(name: N, fields?: Partial<Fields<N>>): void {
    this.connection.output.method(this.number, name, fields);
  }

  queueName(name: string): string {
    if (name !== '' || this.lastQueueName !== '') return name || this.lastQueueName;
    throw new Refusal('NOT_FOUND', 'no previously declared queue', { rule: 'no-last-queue' });
  }

  deliver(consumer: Consumer, entry: Entry, message: Message): void {
    this.#writeMethod((consumer.opening ??= opening(BASIC_DELIVER, consumer.tag)), entry, message, 0);
    this.connection.output.content(this.number, message);
  }

  changesOut(message: Message): CrossingChange[] {
    return basicChanges(message);
  }

  got(entry: Entry, message: Message, ready: number): void {
    const { output } = this.connection;
    const countAt = this.#writeMethod(GET_OK, entry, message, 4);
    output.begin().setU32(countAt, ready);
    output.content(this.number, message);
  }

  confirmed(runs: readonly ConfirmRun[], oldestWaiting: number, inOrder: boolean): void {
    const write = (ack: boolean, deliveryTag: number, multiple: boolean): void =>
      this.send(ack ? 'basic.ack' : 'basic.nack', { deliveryTag, multiple });
    if (inOrder) writeConfirmsInOrder(runs, write);
    else writeFewConfirms(runs, oldestWaiting, write);
  }

  returned(message: Message): void {
    const { output } = this.connection;
    const { bytes, addressStart, addressEnd } = message;
    const writer = output.begin();
    const at = reserveFrame(writer, FRAME_METHOD, this.number, RETURN.length + addressEnd - addressStart);
    copyWords(RETURN.words, 0, writer.words, at, RETURN.length);
    writer.put(at + RETURN.length, bytes, addressStart, addressEnd);
    output.content(this.number, message);
  }

  cancelled({ tag }: Consumer): void {
    if (this.hearsCancels) this.send('basic.cancel', { consumerTag: tag, noWait: true });
  }

  failed(cause: unknown): void {
    this.connection.fail(cause, this, this.session.waiting ? this.lastMethod : undefined);
  }

  ended(cause: CloseCause): void {
    this.assembler.reset();
    this.connection.channels.remove(this, cause);
  }

  /** The frame ends in room for `moreBytes`, and this returns where that is. */
  #writeMethod(head: ByteWriter, entry: Entry, message: Message, moreBytes: number): number {
    const { addressStart, addressEnd } = message;
    const writer = this.connection.output.begin();
    const size = head.length + TAG_AND_FLAG_BYTES + addressEnd - addressStart;
    const at = reserveFrame(writer, FRAME_METHOD, this.number, size + moreBytes);
    const tagAt = at + head.length;
    copyWords(head.words, 0, writer.words, at, head.length);
    writer.setU64(tagAt, entry.deliveryTag);
    writer.words.setUint8(tagAt + 8, entry.redelivered ? 1 : 0);
    writer.put(tagAt + TAG_AND_FLAG_BYTES, message.bytes, addressStart, addressEnd);
    return at + size;
  }
}
