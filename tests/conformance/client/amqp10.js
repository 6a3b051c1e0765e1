// A frame-level AMQP 1.0 client. It sends whatever it is told to and keeps whatever comes back.
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { decode, decodeMessage, encode, encodeMessage } from './amqp10-values.js';
import { HOST, poll } from './connection.js';

export const SASL_HEADER = Buffer.from('AMQP\x03\x01\x00\x00', 'latin1');
export const AMQP_HEADER = Buffer.from('AMQP\x00\x01\x00\x00', 'latin1');
export const SETTLED = { sndSettleMode: 1 };

/** How long to listen for something that should not happen. */
const QUIET_MS = 30;
const NO_BYTES = Buffer.alloc(0);
const WIDE = 1_000_000;

export function frame(channel, performative, payload = NO_BYTES, type = 0) {
  const body = Buffer.isBuffer(performative) ? performative : encode(performative);
  const bytes = Buffer.concat([Buffer.from([0, 0, 0, 0, 2, type, channel >> 8, channel & 255]), body, payload]);
  bytes.writeUInt32BE(bytes.length);
  return bytes;
}

/** The frames that have come for a connection, a session or a link, and that nobody has taken yet. */
class Inbox {
  frames = [];

  constructor(isOver) {
    this.isOver = isOver;
  }

  /** Takes the first frame that is `wanted`, once it has come. */
  async next(wanted = () => true) {
    const ending = () => this.isOver();
    await poll(() => this.frames.some(wanted) || ending(), Boolean, 1);
    const place = this.frames.findIndex(wanted);
    return place < 0 ? (ending() ?? 'no reply') : this.frames.splice(place, 1)[0];
  }

  /** Waits for so many frames and then a little longer, and takes all that are there. */
  async take(count, wanted = () => true) {
    await poll(() => this.frames.filter(wanted).length >= count || this.isOver(), Boolean, 1);
    await sleep(QUIET_MS);
    const taken = this.frames.filter(wanted);
    this.frames = this.frames.filter((each) => !wanted(each));
    return taken;
  }
}

const is = (name) => (each) => each.$ === name;

export class Connection10 extends Inbox {
  sessions = new Map();
  heartbeats = 0;
  largestFrame = 0;
  /** The close or the hang-up that ended it. */
  ending;
  #input = NO_BYTES;

  static async dial(port) {
    const socket = net.connect({ host: HOST, port, noDelay: true });
    await once(socket, 'connect');
    return new Connection10(socket);
  }

  constructor(socket) {
    super(() => this.ending);
    this.socket = socket;
    // A close follows every error.
    socket.on('error', () => {});
    socket.on('close', () => (this.ending ??= 'socket closed'));
    socket.on('data', (data) => this.#receive(data));
  }

  write(...parts) {
    this.socket.write(Buffer.concat(parts));
  }

  /** Runs the handshake as far as the broker allows, and returns the broker's last word. */
  async handshake({ user = 'guest', password = 'guest', vhost = '/', login, open } = {}) {
    const init = { $: 'sasl-init', mechanism: ':PLAIN', response: Buffer.from(`\0${user}\0${password}`), ...login };
    this.write(SASL_HEADER, frame(0, init, NO_BYTES, 1));
    const outcome = await this.next(is('sasl-outcome'));
    if (outcome.code !== 0) return outcome;
    this.write(AMQP_HEADER, frame(0, { $: 'open', containerId: 'conformance', hostname: `vhost:${vhost}`, ...open }));
    return this.next(is('open'));
  }

  async open(options) {
    this.opened = await this.handshake(options);
    if (this.opened.$ !== 'open') throw new Error(`the handshake was answered with ${JSON.stringify(this.opened)}`);
    return this;
  }

  async session(fields, channel = this.sessions.size) {
    const session = new Session10(this, channel, { incomingWindow: WIDE, nextOutgoingId: 0, ...fields });
    this.sessions.set(channel, session);
    session.begun = await session.next(is('begin'));
    return session;
  }

  close() {
    this.write(frame(0, { $: 'close' }));
    return this.ended();
  }

  ended() {
    return this.next(() => false);
  }

  drop() {
    this.socket.destroy();
  }

  #receive(data) {
    let input = Buffer.concat([this.#input, data]);
    while (input.length >= 8) {
      const isHeader = input.toString('latin1', 0, 4) === 'AMQP';
      const size = isHeader ? 8 : input.readUInt32BE(0);
      if (input.length < size) break;
      this.largestFrame = Math.max(this.largestFrame, size);
      if (isHeader) this.frames.push({ $: 'header', version: [...input.subarray(4, 8)].join('.') });
      else if (size === 8) this.heartbeats++;
      else this.#dispatch(input.readUInt16BE(6), ...decode(input.subarray(4 * input[4], size)));
      input = input.subarray(size);
    }
    this.#input = input;
  }

  #dispatch(channel, performative, payload) {
    if (performative.$ === 'close') {
      this.ending ??= performative;
      this.socket.end();
    } else if (/^(open|sasl)/.test(performative.$)) this.frames.push(performative);
    else this.sessions.get(channel).receive(performative, payload);
  }
}

class Session10 extends Inbox {
  links = new Map();
  ending;
  nextIncomingId = 0;
  nextDeliveryId = 0;
  /** This is the outcome of each of its own deliveries, by id. */
  outcomes = new Map();
  #management;

  constructor(connection, channel, begin) {
    super(() => this.ending ?? connection.ending);
    Object.assign(this, { connection, channel }, begin);
    this.send({ $: 'begin', outgoingWindow: WIDE, ...begin });
  }

  send(performative, payload) {
    if (performative.$ === 'transfer') this.nextOutgoingId = (this.nextOutgoingId + 1) >>> 0;
    this.connection.write(frame(this.channel, performative, payload));
  }

  flow(fields) {
    const { nextIncomingId, incomingWindow, nextOutgoingId } = this;
    this.send({ $: 'flow', nextIncomingId, incomingWindow, nextOutgoingId, outgoingWindow: WIDE, ...fields });
  }

  receive(performative, payload) {
    const { $, first, last = first } = performative;
    if ($ === 'transfer') this.nextIncomingId++;
    if ($ === 'end') this.ending = performative;
    else if ($ === 'disposition' && performative.role) {
      for (let id = first; id !== (last + 1) >>> 0; id = (id + 1) >>> 0) this.outcomes.set(id, performative.state);
    } else (this.links.get(performative.handle) ?? this).receiveOwn(performative, payload);
  }

  receiveOwn(performative) {
    this.frames.push(performative);
  }

  async attach(fields) {
    const link = new Link10(this, fields.handle ?? this.links.size);
    this.links.set(link.handle, link);
    this.send({ $: 'attach', name: `link-${link.handle}`, handle: link.handle, ...fields });
    link.attached = await link.next(is('attach'));
    return link;
  }

  /** Attaches a link to send on, and waits for its credit or its end. */
  async sender(address, { target, ...fields } = {}) {
    const ends = { source: { $: 'source' }, target: { $: 'target', address, ...target } };
    const link = await this.attach({ role: false, initialDeliveryCount: 0, ...ends, ...fields });
    link.granted = await link.next(is('flow'));
    return link;
  }

  async receiver(address, { source, credit, ...fields } = {}) {
    const ends = { source: { $: 'source', address, ...source }, target: { $: 'target' } };
    const link = await this.attach({ role: true, ...ends, ...fields });
    if (!link.attached.source) await link.ended();
    else if (credit) link.flow(credit);
    return link;
  }

  settle(first, state, fields) {
    this.send({
      $: 'disposition',
      role: true,
      first,
      settled: true,
      state: typeof state === 'string' ? { $: state } : state,
      ...fields,
    });
  }

  /** Attaches the pair of links to `/management`. */
  async management(credit = WIDE) {
    const pair = { name: 'pair', ...SETTLED, properties: { ':paired': true } };
    const requests = await this.sender('/management', pair);
    return { requests, replies: await this.receiver('/management', { ...pair, credit }) };
  }

  /** Asks `/management`, and returns the status and the body, or what ended instead. */
  async request(method, path, value = null) {
    const { requests, replies } = await (this.#management ??= this.management());
    requests.transfer(
      { properties: { messageId: 'id', to: path, subject: method, replyTo: '$me' }, value },
      { settled: true },
    );
    const reply = await replies.next(is('transfer'));
    return reply.message ? { status: reply.message.properties.subject, body: reply.message.value } : reply;
  }

  /** Declares a queue, and returns its address. */
  async queue(name, args = {}, fields = {}) {
    const address = `/queues/${encodeURIComponent(name)}`;
    const { status, ...reply } = await this.request('PUT', address, { durable: true, arguments: args, ...fields });
    if (!/^20/.test(status)) throw new Error(`PUT ${address} was answered with ${JSON.stringify(reply)}`);
    return address;
  }

  /** Publishes each message on a link of its own, and returns their outcomes. */
  async publish(address, ...messages) {
    const link = await this.sender(address);
    const outcomes = [];
    for (const message of messages) outcomes.push(await link.send(message));
    return outcomes;
  }

  async ready(address) {
    return (await this.request('GET', address)).body.message_count.ulong;
  }

  end() {
    this.send({ $: 'end' });
    return this.ended();
  }

  ended() {
    return this.next(() => false);
  }
}

class Link10 extends Inbox {
  ending;
  deliveryCount = 0;
  #pieces = [];

  constructor(session, handle) {
    super(() => this.ending ?? session.isOver());
    Object.assign(this, { session, handle });
  }

  receiveOwn(performative, payload) {
    if (performative.$ === 'detach') this.ending = performative;
    else if (performative.$ !== 'transfer') {
      if (performative.drain) this.deliveryCount = performative.deliveryCount;
      this.frames.push(performative);
    } else if (this.#pieces.push({ performative, payload }) && !performative.more) {
      const pieces = this.#pieces.splice(0);
      const bytes = Buffer.concat(pieces.map((piece) => piece.payload));
      this.deliveryCount++;
      this.frames.push({ ...pieces[0].performative, frames: pieces.length, bytes, message: decodeMessage(bytes) });
    }
  }

  flow(linkCredit, fields) {
    this.session.flow({ handle: this.handle, deliveryCount: this.deliveryCount, linkCredit, ...fields });
  }

  /** Sends one frame of a new delivery, and returns its id. A `Buffer` goes as it is. */
  transfer(message, fields) {
    const { session, handle } = this;
    const deliveryId = session.nextDeliveryId;
    session.nextDeliveryId = (deliveryId + 1) >>> 0;
    const bytes = Buffer.isBuffer(message) ? message : encodeMessage(message);
    session.send(
      { $: 'transfer', handle, deliveryId, deliveryTag: { binary: `t${deliveryId}` }, messageFormat: 0, ...fields },
      bytes,
    );
    return deliveryId;
  }

  /** Returns a delivery's outcome, or what ended instead. */
  async outcome(id) {
    return (await poll(() => this.session.outcomes.get(id) ?? this.isOver(), Boolean, 1)) ?? 'no reply';
  }

  send(message, fields) {
    return this.outcome(this.transfer(message, fields));
  }

  delivery() {
    return this.next(is('transfer'));
  }

  deliveries(count) {
    return this.take(count, is('transfer'));
  }

  async bodies(count) {
    return (await this.deliveries(count)).map(({ message }) => message.data ?? message.value);
  }

  /** Returns what the broker's next flow says of this link. */
  async flowed() {
    const flow = await this.next(is('flow'));
    const { deliveryCount, linkCredit, available, drain } = flow;
    return flow.$ === 'flow' ? { deliveryCount, linkCredit, available, drain } : flow;
  }

  detach(fields) {
    this.session.send({ $: 'detach', handle: this.handle, closed: true, ...fields });
    return this.ended();
  }

  ended() {
    return this.next(() => false);
  }
}
