import type { CrossingChange } from '../../contract/index.ts';
import { type ConfirmRun, Message, type Session } from '../../core/index.ts';
import { ByteWriter, u16At } from '../../fields/index.ts';
import { fromMqtt, type MqttContent } from '../crossing/mqtt.ts';
import { DUP, LAST_PACKET_ID, PacketReader, QOS_1, QOS_2, readPublish, RETAIN } from './codec/index.ts';
import type { Options } from './options.ts';
import type { PacketWriter } from './packet-writer.ts';
import { CodedRefusal, REASON } from './reasons.ts';
import { routingKeyOf, writeStoredForm } from './stored-form.ts';

const NEVER = -1;
const BAD_PACKET = { rule: 'mqtt-packet' } as const;

/** Makes a client's PUBLISH packets into messages, and its session's confirms into PUBACKs. */
export class Inbound {
  readonly #session: Session;
  readonly #options: Options;
  readonly #writer: PacketWriter;
  #aliases: Map<number, string> | undefined;

  // Most packets have the flags, the topic and the properties of the one before, and then none is decoded again.
  #lastFlags = NEVER;
  readonly #lastTopic = new ByteWriter();
  readonly #lastProperties = new ByteWriter();
  /** This holds the address and the properties that those come to. */
  readonly #front = new ByteWriter();
  #addressSize = 0;
  #messageFlags = 0;
  #topic = '';
  #content: MqttContent = {};

  /** Each publish that awaits its PUBACK is here, at its number modulo the length, as its id and its reason << 16. */
  #waiting = new Int32Array(16);
  #published = 0;
  #oldest = 1;

  constructor(session: Session, options: Options, writer: PacketWriter) {
    this.#session = session;
    this.#options = options;
    this.#writer = writer;
  }

  /** Returns false if the packet must wait. */
  publish(flags: number, bytes: Buffer, start: number, end: number): boolean {
    const session = this.#session;
    const isQos1 = (flags & (QOS_1 | QOS_2)) !== 0;
    if (!session.client.admitsPublish(session)) return false;
    if (isQos1 && this.#published - this.#oldest >= LAST_PACKET_ID) return false;
    let idAt = start + this.#lastTopic.length;
    if (!this.#repeats(flags, bytes, start, idAt, end)) idAt = this.#prepare(flags, bytes, start, end);
    const bodyStart = idAt + (isQos1 ? 2 : 0) + this.#lastProperties.length;
    if (isQos1 && !this.#awaitConfirm(u16At(bytes, idAt), flags)) return true;
    const message = Message.assemble(session.client.broker.pool, this.#front, this.#addressSize, bytes, bodyStart, end);
    message.flags = this.#messageFlags;
    // Only version 5 can tell a client that nobody was subscribed.
    const mandatory = isQos1 && this.#writer.version === 5;
    const limits = flags & RETAIN ? this.#options.retained : undefined;
    if (limits) session.publishing.publishRetained(message, mandatory, isQos1, limits);
    else session.publishing.publish(message, mandatory, isQos1);
    return true;
  }

  /** The session has refused the last publish, and the connection stays. */
  refused(flags: number, reason: number): void {
    if (!(flags & (QOS_1 | QOS_2))) return;
    const packetId = (this.#waiting[this.#placeOf(this.#published--)] as number) & LAST_PACKET_ID;
    this.#writer.puback(packetId, this.#writer.version === 5 ? reason : 0);
  }

  /** The publish that is being routed has reached no queue. */
  unroutable(): void {
    (this.#waiting[this.#placeOf(this.#published)] as number) |= REASON.noMatchingSubscribers << 16;
  }

  confirmed(runs: readonly ConfirmRun[], oldestWaiting: number): void {
    const writer = this.#writer;
    const { client, publishing } = this.#session;
    const wasFull = this.#published - this.#oldest >= LAST_PACKET_ID;
    const refusal = publishing.refusedBy === undefined ? REASON.implementationSpecificError : REASON.quotaExceeded;
    for (const { from, upTo, ack } of runs) {
      for (let number = from; number <= upTo; number++) {
        const place = this.#placeOf(number);
        const waiting = this.#waiting[place] as number;
        this.#waiting[place] = 0;
        // Before version 5 a PUBACK cannot say no, so a refused publish gets none.
        if (ack || writer.version === 5) writer.puback(waiting & LAST_PACKET_ID, ack ? waiting >> 16 : refusal);
      }
    }
    this.#oldest = Math.min(oldestWaiting, this.#published + 1);
    if (wasFull) setImmediate(() => client.stream.input.resume());
  }

  /** Says what the publish that is being routed has become. */
  changes(message: Message): CrossingChange[] {
    const changes: CrossingChange[] = [
      { field: 'topic', value: this.#topic, becomes: 'routing_key', newValue: message.routingKey },
    ];
    if (this.#lastFlags !== NEVER && this.#lastFlags & QOS_2)
      changes.push({ field: 'QoS', value: '2', becomes: 'QoS', newValue: '1' });
    fromMqtt(this.#content, message.persistent, this.#options, (change) => {
      // What 0-9-1 lacks is still kept for MQTT subscribers.
      if (change.becomes !== null) changes.push(change);
    });
    return changes;
  }

  #repeats(flags: number, bytes: Buffer, start: number, idAt: number, end: number): boolean {
    const hasId = (flags & (QOS_1 | QOS_2)) !== 0;
    const propertiesAt = hasId ? idAt + 2 : idAt;
    const size = this.#lastProperties.length;
    return (
      (flags & ~DUP) === this.#lastFlags &&
      propertiesAt + size <= end &&
      this.#lastTopic.equals(bytes, start, idAt) &&
      (size === 0 || this.#lastProperties.equals(bytes, propertiesAt, propertiesAt + size)) &&
      (!hasId || u16At(bytes, idAt) !== 0)
    );
  }

  /** Decodes a packet that differs from the last, and returns where its topic ends. */
  #prepare(flags: number, bytes: Buffer, start: number, end: number): number {
    const options = this.#options;
    const reader = new PacketReader(bytes, start, end);
    reader.version = this.#writer.version;
    this.#lastFlags = NEVER;
    const { topic, packetId, properties } = readPublish(reader, flags);
    if (flags & QOS_2 && reader.version === 5)
      throw new CodedRefusal(REASON.qosNotSupported, 'QoS 2 is not supported', { rule: 'mqtt-qos' });
    this.#topic = properties.topicAlias === undefined ? topic : this.#resolve(topic, properties.topicAlias);
    this.#content = properties;
    const key = routingKeyOf(this.#topic, options);
    const front = this.#front;
    front.length = 0;
    front.shortText(options.exchange);
    front.shortText(key);
    this.#addressSize = front.length;
    const publication = { isQos1: packetId !== 0, retain: (flags & RETAIN) !== 0, content: properties };
    this.#messageFlags = writeStoredForm(front, publication, options);
    const { publisher, client } = this.#session;
    publisher.aim(options.exchange, key);
    if (flags & QOS_2 || this.#topic.includes('.'))
      client.broker.observer.mqttAsked?.(client, {
        action: 'publish',
        exchange: options.exchange,
        topic: this.#topic,
        key,
        qos: (flags >> 1) & 3,
      });

    const idAt = start + 2 + u16At(bytes, start);
    this.#lastTopic.length = this.#lastProperties.length = 0;
    this.#lastTopic.copy(bytes, start, idAt);
    this.#lastProperties.copy(bytes, packetId === 0 ? idAt : idAt + 2, reader.position);
    // A message that expires keeps the time when it does, which differs for each.
    if (properties.messageExpiry === undefined) this.#lastFlags = flags & ~DUP;
    return idAt;
  }

  #resolve(topic: string, alias: number): string {
    const most = this.#options.topicAliasMaximum;
    if (alias === 0 || alias > most)
      throw new CodedRefusal(REASON.topicAliasInvalid, `topic alias ${alias} is not from 1 to ${most}`, BAD_PACKET);
    if (topic !== '') (this.#aliases ??= new Map()).set(alias, topic);
    const known = this.#aliases?.get(alias);
    if (known === undefined)
      throw new CodedRefusal(REASON.protocolError, `topic alias ${alias} is not set`, BAD_PACKET);
    return known;
  }

  /** Returns false for a packet that is sent again while the first still awaits its PUBACK. */
  #awaitConfirm(packetId: number, flags: number): boolean {
    if (flags & DUP && this.#isWaiting(packetId)) return false;
    if (this.#published + 1 - this.#oldest === this.#waiting.length) {
      // In twice the length, each number's place is one of the two that have its old contents.
      const old = this.#waiting;
      this.#waiting = new Int32Array(2 * old.length);
      this.#waiting.set(old);
      this.#waiting.set(old, old.length);
    }
    this.#waiting[this.#placeOf(++this.#published)] = packetId;
    return true;
  }

  #isWaiting(packetId: number): boolean {
    this.#session.client.stream.input.spend((this.#published - this.#oldest) >> 6);
    for (let number = this.#oldest; number <= this.#published; number++)
      if (((this.#waiting[this.#placeOf(number)] as number) & LAST_PACKET_ID) === packetId) return true;
    return false;
  }

  #placeOf(number: number): number {
    return number & (this.#waiting.length - 1);
  }
}
