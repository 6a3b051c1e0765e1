// A packet-level MQTT client over mqtt-packet. It sends whatever it is told to and keeps whatever comes back.
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import mqttPacket from 'mqtt-packet';
import { HOST, poll } from './connection.js';

/** How long to listen for something that should not happen. */
const QUIET_MS = 60;

const shown = (bytes) =>
  Buffer.from(bytes.toString()).equals(bytes) ? bytes.toString() : { hex: bytes.toString('hex') };

/** Leaves out what is false, 0 or absent, and the identifier of a PUBLISH, which `puback` still finds. */
function view({ cmd, topic, payload, qos, retain, dup, sessionPresent, granted, messageId, ...packet }) {
  const { correlationData, ...rest } = packet.properties ?? {};
  const properties = packet.properties && {
    ...rest,
    ...(correlationData && { correlationData: shown(correlationData) }),
  };
  const code = packet.reasonCode ?? packet.returnCode;
  const fields = Object.entries({ cmd, topic, qos, retain, dup, sessionPresent, granted, code, properties });
  const seen = JSON.parse(JSON.stringify(Object.fromEntries(fields.filter(([, value]) => value))));
  if (cmd === 'publish') seen.payload = shown(payload);
  return Object.defineProperty(seen, 'messageId', { value: messageId });
}

export class MqttClient {
  closed = false;
  #inbox = [];
  #lastId = 0;

  constructor(socket, version) {
    this.socket = socket;
    this.version = version;
    const parser = mqttPacket.parser({ protocolVersion: version });
    parser.on('packet', (packet) => this.#inbox.push(view(packet)));
    parser.on('error', (error) => this.#inbox.push({ cmd: 'unreadable', error: error.message }));
    socket.on('data', (chunk) => parser.parse(chunk));
    socket.on('error', () => undefined).on('close', () => (this.closed = true));
  }

  static async dial(port, version = 5) {
    const socket = net.connect({ host: HOST, port, noDelay: true });
    await once(socket, 'connect');
    return new MqttClient(socket, version);
  }

  /** Sends a CONNECT, and keeps the answer as `connack`. */
  async connect({ password, ...fields } = {}) {
    const protocol = { protocolVersion: this.version, protocolId: this.version === 3 ? 'MQIsdp' : 'MQTT' };
    this.send({
      cmd: 'connect',
      ...protocol,
      clean: true,
      keepalive: 0,
      password: password && Buffer.from(password),
      ...fields,
    });
    this.connack = await this.next('connack');
    return this;
  }

  /** Takes a packet, or its bytes as a buffer or in hex. */
  send(packet) {
    if (typeof packet === 'string') this.socket.write(Buffer.from(packet.replaceAll(' ', ''), 'hex'));
    else this.socket.write(packet.cmd ? mqttPacket.generate(packet, { protocolVersion: this.version }) : packet);
  }

  /** Takes the first packet of a kind. */
  async next(cmd) {
    const place = await poll(
      () => this.#inbox.findIndex((packet) => packet.cmd === cmd),
      (found) => found >= 0 || this.closed,
      3,
    );
    if (place >= 0) return this.#inbox.splice(place, 1)[0];
    return this.closed ? 'closed' : 'no reply';
  }

  /** Each filter is a topic, or an object with the options. Returns the SUBACK's codes. */
  async subscribe(filters, qos = 1, properties) {
    const subscriptions = [filters].flat().map((filter) => ({ qos, ...(filter.topic ? filter : { topic: filter }) }));
    this.send({ cmd: 'subscribe', messageId: ++this.#lastId, subscriptions, properties });
    const reply = await this.next('suback');
    return reply.granted ?? reply;
  }

  async unsubscribe(...unsubscriptions) {
    this.send({ cmd: 'unsubscribe', messageId: ++this.#lastId, unsubscriptions });
    const reply = await this.next('unsuback');
    return reply.granted ?? reply;
  }

  /** Under QoS 1 it returns the PUBACK's code. */
  async publish(topic, payload = 'x', { qos = 1, ...fields } = {}) {
    this.send({ cmd: 'publish', topic, payload, qos, messageId: ++this.#lastId, ...fields });
    if (qos === 0) return undefined;
    const reply = await this.next('puback');
    return reply.cmd ? (reply.code ?? 0) : reply;
  }

  puback({ messageId }, reasonCode) {
    this.send({ cmd: 'puback', messageId, reasonCode });
  }

  /** Waits for `count` messages, and returns them with any more that follow closely. */
  async messages(count) {
    const isMessage = ({ cmd }) => cmd === 'publish';
    await poll(
      () => this.#inbox.filter(isMessage).length,
      (arrived) => arrived >= count || this.closed,
      3,
    );
    await sleep(QUIET_MS);
    if (!this.closed) await this.ping();
    const messages = this.#inbox.filter(isMessage);
    this.#inbox = this.#inbox.filter((packet) => !isMessage(packet));
    return messages;
  }

  async payloads(count) {
    return (await this.messages(count)).map(({ payload }) => payload);
  }

  async ping() {
    this.send({ cmd: 'pingreq' });
    const reply = await this.next('pingresp');
    return reply.cmd ?? reply;
  }

  /** Waits for the socket to close, and returns the packets that nobody has taken. */
  async ending() {
    return (await poll(() => this.closed, Boolean, 3)) ? [...this.#inbox, 'closed'] : 'still open';
  }

  disconnect(fields) {
    this.send({ cmd: 'disconnect', ...fields });
    return this.ending();
  }

  drop() {
    this.socket.destroy();
  }
}

/** Gives a case a vhost of its own, and returns the way to connect to it. */
export async function mqttIn(t) {
  const vhost = await t.vhost();
  let count = 0;
  async function connect({ version = 5, user = 'guest', password = 'guest', ...fields } = {}) {
    const client = t.adopt(await MqttClient.dial(t.ports.mqtt, version));
    return client.connect({ clientId: `c${++count}`, username: `${vhost}:${user}`, password, ...fields });
  }
  return Object.assign(connect, { vhost });
}
