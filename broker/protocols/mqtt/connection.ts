import { Client, type ClientSink, type CloseCause } from '../../core/index.ts';
import { Refusal, u16At } from '../../fields/index.ts';
import type { ByteStream, StreamHandler } from '../../transport/index.ts';
import {
  type Connect,
  malformed,
  nameOf,
  type PacketName,
  PacketParser,
  PacketReader,
  PUBACK,
  PUBLISH,
  QOS_1,
  readConnect,
  readReason,
  readSubscribe,
  readUnsubscribe,
} from './codec/index.ts';
import { logIn } from './login.ts';
import { MqttSession } from './mqtt-session.ts';
import type { Options } from './options.ts';
import { PacketWriter } from './packet-writer.ts';
import { CodedRefusal, earnsDisconnect, REASON, reasonOf, returnCodeOf } from './reasons.ts';
import { PacketFraming } from './wire.ts';

const VERSION_NAMES = { 3: '3-1', 4: '3-1-1', 5: '5-0' };

export const isConnect = (firstBytes: Buffer): boolean => firstBytes[0] === 0x10;

/** Every MQTT connection shares this, whichever listener it came by. */
interface Plugin {
  options: Options;
  /** The key is a vhost and a client id. */
  connections: Map<string, Connection>;
}

/** One client's packets, from its CONNECT to its end. Nearly every error ends it, as MQTT has no smaller reach. */
export class Connection implements ClientSink, StreamHandler {
  readonly framing = new PacketFraming();
  readonly silentIntervals = 1.5;
  readonly stream: ByteStream;
  readonly writer: PacketWriter;
  readonly parser: PacketParser;
  readonly client: Client;
  readonly #plugin: Plugin;
  #mqtt: MqttSession | undefined;
  #place: string | undefined;
  /** A CONNECT has been read, and a refusal of it is told by a CONNACK. */
  #isConnecting = false;
  #putOff = false;

  constructor(stream: ByteStream, plugin: Plugin) {
    this.stream = stream;
    this.#plugin = plugin;
    this.writer = new PacketWriter(stream.output);
    this.parser = new PacketParser(this, plugin.options.maxConnectBytes);
    this.client = new Client(stream.broker, stream, this);
  }

  get protocol(): string {
    return `${this.stream.endpoints.isWebSocket ? 'Web ' : ''}MQTT ${VERSION_NAMES[this.writer.version]}`;
  }

  greet(bytes: Buffer): void {
    if (isConnect(bytes)) return this.stream.input.push(bytes);
    const { client } = this;
    client.broker.guard(() => client.broker.observer.wrongProtocol?.(client, bytes.subarray(0, 8)));
    this.hangUp('error');
  }

  packet(bytes: Buffer, at: number, start: number, end: number): boolean {
    if (!this.stream.input.proceed()) return false;
    // A packet that was put off comes again, and has been shown already.
    if (!this.#putOff) this.client.tap?.incoming(bytes, at, end, end - at);
    const first = bytes[at] as number;
    try {
      this.#putOff = !this.#handle(first, bytes, start, end);
    } catch (error) {
      this.#putOff = false;
      this.#refuse(error, first);
    }
    return !this.#putOff;
  }

  leaveChunk(): void {
    // Every message has been copied out of its chunk.
  }

  broken(error: unknown): void {
    this.fail(error);
  }

  heartbeat(): void {
    // An MQTT server only answers pings.
  }

  timedOut(): void {
    this.writer.disconnect(REASON.keepAliveTimeout);
    this.hangUp('heartbeat');
  }

  blocked(): void {
    // MQTT has no word for it.
  }

  unblocked(): void {
    // MQTT has no word for it.
  }

  released(): void {
    if (this.#place !== undefined) this.#plugin.connections.delete(this.#place);
    if (this.client.vhost?.running) this.#mqtt?.publishWill();
  }

  /** A vhost that stops cleanly still stores a will. One that crashes never comes here, and one that is deleted has gone. */
  closed(): void {
    const { broker, vhost } = this.client;
    if (vhost && broker.vhosts.get(vhost.name) === vhost) broker.guard(() => this.#mqtt?.publishWill());
    this.hangUp('forced');
  }

  hangUp(cause: CloseCause): void {
    this.client.release(cause);
    this.stream.input.stop();
    this.stream.end();
  }

  fail(cause: unknown, request?: PacketName): void {
    const error = this.client.refusalFor(cause);
    if (!error) return;
    const reason = reasonOf(error);
    const code = this.#isConnecting && this.writer.version < 5 ? returnCodeOf(reason) : reason;
    this.#report(error, request, code, true);
    if (this.#isConnecting) this.writer.connack(false, code);
    else if (this.#mqtt && earnsDisconnect(error)) this.writer.disconnect(code);
    this.hangUp('error');
  }

  /** Reports the refusal of a request that has an answer of its own, and returns whether the connection may go on. */
  survives(cause: unknown, request: PacketName, reason: number, always = false): boolean {
    const stays = always || (reason === REASON.notAuthorized && !this.#plugin.options.disconnectOnUnauthorized);
    const error = this.client.refusalFor(cause);
    if (error) this.#report(error, request, this.writer.version < 5 ? Math.min(reason, 128) : reason, !stays);
    return stays;
  }

  #report(error: Refusal, method: PacketName | undefined, code: number, endsConnection: boolean): void {
    const reply = { code, text: error.message, endsConnection };
    this.client.report({ session: this.#mqtt?.session, error, reply, method });
  }

  #refuse(error: unknown, first: number): void {
    const mayStay = first >> 4 === PUBLISH && !this.#plugin.options.disconnectOnUnauthorized;
    if (mayStay && error instanceof Refusal && reasonOf(error) === REASON.notAuthorized) {
      this.survives(error, 'PUBLISH', REASON.notAuthorized);
      this.#mqtt?.inbound.refused(first, REASON.notAuthorized);
    } else this.fail(error, nameOf(first));
  }

  /** Returns false if the packet must wait. */
  #handle(first: number, bytes: Buffer, start: number, end: number): boolean {
    const mqtt = this.#mqtt;
    if (mqtt?.session.waiting) return false;
    if (mqtt && first >> 4 === PUBACK && end - start === 2) mqtt.outbound.puback(u16At(bytes, start), 0);
    else if (this.stream.overfull) return false;
    else if (mqtt && first >> 4 === PUBLISH) return mqtt.inbound.publish(first & 15, bytes, start, end);
    else {
      const reader = new PacketReader(bytes, start, end);
      reader.version = this.writer.version;
      if (mqtt) this.#request(mqtt, first, reader);
      else this.#connect(readConnect(reader));
    }
    return true;
  }

  #request(mqtt: MqttSession, first: number, reader: PacketReader): void {
    const name = nameOf(first);
    if (name.endsWith('SUBSCRIBE') && (first & 6) !== QOS_1) throw malformed(`the flags of a ${name} are wrong`);
    switch (name) {
      case 'PUBACK':
        return mqtt.outbound.puback(reader.u16(), readReason(reader).code);
      case 'SUBSCRIBE':
        return mqtt.subscribe(readSubscribe(reader));
      case 'UNSUBSCRIBE':
        return mqtt.unsubscribe(readUnsubscribe(reader));
      case 'PINGREQ':
        reader.finish();
        return this.writer.pingresp();
      case 'DISCONNECT': {
        const { code, properties } = readReason(reader);
        this.client.flush();
        mqtt.disconnect(code, properties.sessionExpiry);
        return this.hangUp('clean');
      }
      default:
        throw malformed(`a ${name} is not expected from a client that is connected`);
    }
  }

  #connect(connect: Connect): void {
    const { client, writer } = this;
    const { options, connections } = this.#plugin;
    this.#isConnecting = true;
    this.framing.version = writer.version = connect.version;
    writer.maxBytes = Math.min(writer.maxBytes, connect.properties.maximumPacketSize ?? Infinity);
    if (connections.size >= options.maxConnections) {
      const facts = {
        rule: 'configured-limit',
        argument: 'mqtt.max_connections',
        value: options.maxConnections,
      } as const;
      throw new Refusal('NOT_ALLOWED', `the limit of ${facts.value} MQTT connections is reached`, facts);
    }
    logIn(client, connect, options);
    const place = JSON.stringify([client.vhost?.name, client.clientId]);
    const earlier = connections.get(place);
    if (earlier) earlier.#giveWay(client, !connect.cleanStart && (connect.will?.properties.willDelay ?? 0) > 0);
    connections.set((this.#place = place), this);
    this.parser.maxBodyBytes = options.maxPacketBytes;
    (this.#mqtt = new MqttSession(this, options, connect)).open(connect);
    this.#isConnecting = false;
  }

  /** Another connection has come with this one's client id. */
  #giveWay({ name }: Client, dropsWill: boolean): void {
    const { clientId } = this.client;
    if (dropsWill && this.#mqtt) this.#mqtt.will = undefined;
    const facts = { rule: 'client-id-taken', name: clientId?.slice(0, 100), value: name } as const;
    this.fail(new CodedRefusal(REASON.sessionTakenOver, `connection ${name} has taken over the client id`, facts));
  }
}
