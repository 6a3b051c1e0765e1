import type { CrossingChange } from '../../contract/index.ts';
import {
  AMQP10,
  type Consumer,
  type Entry,
  LARGE_MESSAGE_BYTES,
  type Message,
  MQTT,
  type Session,
} from '../../core/index.ts';
import { ByteWriter, copyWords } from '../../fields/index.ts';
import type { Output } from '../../transport/index.ts';
import { toMqtt } from '../crossing/mqtt.ts';
import {
  DUP,
  LAST_PACKET_ID,
  PUBLISH,
  QOS_1,
  RETAIN,
  setVarint,
  varintSize,
  writeMqttProperties,
  writeSized,
} from './codec/index.ts';
import type { Options } from './options.ts';
import type { PacketWriter } from './packet-writer.ts';
import { keptOf } from './stored-form.ts';
import type { Marks, Subscriptions } from './subscriptions.ts';

/** Properties of this size are the flags and at most a delivery mode or a priority. */
const BARE_PROPERTY_BYTES = 3;
const ALIAS_BYTES = 3;
/** So many deliveries that the client will not ack are settled before other clients get a turn. */
const SETTLED_PER_TURN = 4096;

const properties = new ByteWriter();

/** Makes a session's deliveries into PUBLISH packets, and its client's PUBACKs into settlements. */
export class Outbound {
  /** The client takes this many topic aliases. */
  mostAliases = 0;
  readonly #session: Session;
  readonly #options: Options;
  readonly #output: Output;
  readonly #writer: PacketWriter;
  readonly #subscriptions: Subscriptions;
  /** It gives the delivery tag of each packet identifier that is in flight. */
  readonly #tags = new Map<number, number>();
  #lastPacketId = 0;
  /** The client will send no PUBACK for these deliveries. A negative tag is one to reject. */
  #unanswered: number[] = [];
  #aliases: Map<string, number> | undefined;

  // Most messages have the address of the one before.
  readonly #lastAddress = new ByteWriter();
  readonly #topicBytes = new ByteWriter();
  #key = '';
  #topic = '';

  constructor(session: Session, options: Options, output: Output, writer: PacketWriter, subscriptions: Subscriptions) {
    this.#session = session;
    this.#options = options;
    this.#output = output;
    this.#writer = writer;
    this.#subscriptions = subscriptions;
  }

  /** A message goes at the lower of its own QoS and its subscription's, and QoS 0 means at most once. */
  deliver({ noAck }: Consumer, { deliveryTag, redelivered }: Entry, message: Message): void {
    const packetId = !noAck && message.persistent ? this.#nextPacketId() : 0;
    if (!noAck && packetId === 0 && redelivered) return this.#settleSoon(deliveryTag);
    this.#aim(message);
    const marks = this.#subscriptions.marksOf(this.#key, noAck ? 0 : 1);
    const isSent = this.#send(message, packetId, packetId !== 0 && redelivered ? DUP : 0, marks);
    if (packetId !== 0 && isSent) this.#tags.set(packetId, deliveryTag);
    else if (!noAck) this.#settleSoon(isSent ? deliveryTag : -deliveryTag);
  }

  /** It comes from no queue, so nothing waits for its PUBACK. */
  sendRetained(message: Message, qos: number, id: number | undefined): void {
    this.#aim(message);
    const marks = id === undefined ? undefined : { ids: [id], keepsRetain: true };
    this.#send(message, qos === 1 && message.persistent ? this.#nextPacketId() : 0, RETAIN, marks);
  }

  /** As in RabbitMQ, an unknown identifier is no error, and a failure's reason code rejects the message. */
  puback(packetId: number, reason: number): void {
    const tag = this.#tags.get(packetId);
    if (tag === undefined) return;
    this.#tags.delete(packetId);
    this.#session.deliveries.settle(tag, false, reason < 128 ? 'ack' : 'reject');
  }

  changes(message: Message): CrossingChange[] {
    const key = message.routingKey;
    const changes: CrossingChange[] = [
      { field: 'routing_key', value: key, becomes: 'topic', newValue: this.#options.topicOf(key) },
    ];
    if (this.#writer.version < 5) toMqtt(message, this.#options, ({ field }) => changes.push({ field, becomes: null }));
    else if (!(message.flags & MQTT)) toMqtt(message, this.#options, (change) => changes.push(change));
    return changes;
  }

  #nextPacketId(): number {
    do this.#lastPacketId = (this.#lastPacketId % LAST_PACKET_ID) + 1;
    while (this.#tags.has(this.#lastPacketId));
    return this.#lastPacketId;
  }

  #aim(message: Message): void {
    const { bytes, addressStart, addressEnd } = message;
    if (this.#lastAddress.equals(bytes, addressStart, addressEnd)) return;
    this.#lastAddress.length = this.#topicBytes.length = 0;
    this.#lastAddress.copy(bytes, addressStart, addressEnd);
    this.#topic = this.#options.topicOf((this.#key = message.routingKey));
    writeSized(this.#topicBytes, this.#topic);
  }

  /** Returns false if the packet would be larger than the client allows. */
  #send(message: Message, packetId: number, given: number, marks: Marks | undefined): boolean {
    const isFive = this.#writer.version === 5;
    const flags = (PUBLISH << 4) | given | (packetId === 0 ? 0 : QOS_1) | (isFive ? this.#encode(message, marks) : 0);
    const known = this.#aliases?.get(this.#topic);
    const alias = known ?? (this.mostAliases === 0 ? 0 : this.#freeAlias());
    if (alias !== 0) writeMqttProperties(properties, { topicAlias: alias });
    const payload = message.flags & AMQP10 ? message.basic() : message;
    const { bodySize } = payload;
    const topicSize = known === undefined ? this.#topicBytes.length : 2;
    const propertiesSize = isFive ? varintSize(properties.length) + properties.length : 0;
    const size = topicSize + (packetId === 0 ? 0 : 2) + propertiesSize + bodySize;
    if (!this.#writer.fits(size)) return false;
    if (alias !== 0 && known === undefined) (this.#aliases ??= new Map()).set(this.#topic, alias);

    const writer = this.#output.begin();
    const isCopied = bodySize <= LARGE_MESSAGE_BYTES;
    let at = writer.reserve(1 + varintSize(size) + size - (isCopied ? 0 : bodySize));
    const { words } = writer;
    words.setUint8(at, flags);
    at = setVarint(words, at + 1, size);
    if (known === undefined) copyWords(this.#topicBytes.words, 0, words, at, topicSize);
    else words.setUint16(at, 0);
    at += topicSize;
    if (packetId !== 0) words.setUint16((at += 2) - 2, packetId);
    if (isFive) copyWords(properties.words, 0, words, setVarint(words, at, properties.length), properties.length);
    if (isCopied) writer.put(at + propertiesSize, payload.bytes, payload.bodyStart, payload.bodyEnd);
    else {
      // Holding may move the message, so its place is read afterwards.
      const loan = payload.hold();
      this.#output.refer(payload.bytes.subarray(payload.bodyStart, payload.bodyEnd), loan);
    }
    this.#output.checkLevel();
    return true;
  }

  /** Leaves the message's MQTT 5 properties in `properties`, and returns `RETAIN` if the packet is to have that. */
  #encode(message: Message, marks: Marks | undefined): number {
    const { flags, propertiesStart, propertiesEnd } = message;
    properties.length = 0;
    if (marks) writeMqttProperties(properties, { subscriptionIds: marks.ids });
    if (!(flags & MQTT)) {
      if (flags & AMQP10 || propertiesEnd - propertiesStart > BARE_PROPERTY_BYTES)
        writeMqttProperties(properties, toMqtt(message, this.#options));
      return 0;
    }
    const { retain, secondsLeft, start } = keptOf(message);
    if (secondsLeft !== undefined) writeMqttProperties(properties, { messageExpiry: secondsLeft });
    properties.copy(message.bytes, start, propertiesEnd);
    return retain && marks?.keepsRetain ? RETAIN : 0;
  }

  /** As in RabbitMQ, an alias is never given a second topic, and none stands for a topic as short as itself. */
  #freeAlias(): number {
    const used = this.#aliases?.size ?? 0;
    return used < this.mostAliases && this.#topicBytes.length > ALIAS_BYTES ? used + 1 : 0;
  }

  /** A delivery cannot be settled until its queue has finished handing it over. */
  #settleSoon(tag: number): void {
    if (this.#unanswered.push(tag) === 1) setImmediate(() => this.#session.client.broker.guard(() => this.#settle()));
  }

  #settle(): void {
    const session = this.#session;
    // Each settlement makes room for a delivery, which joins the list.
    const tags = this.#unanswered;
    let done = 0;
    for (; done < tags.length && done < SETTLED_PER_TURN && !session.closed; done++) {
      const tag = tags[done] as number;
      session.deliveries.settle(Math.abs(tag), false, tag > 0 ? 'ack' : 'reject');
    }
    this.#unanswered = [];
    if (!session.closed) for (const tag of tags.slice(done)) this.#settleSoon(tag);
  }
}
