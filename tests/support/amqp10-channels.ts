// The part of amqplib's interface that the kill test and the model test use, spoken as AMQP 1.0.
import { encodeMessage } from '../conformance/client/amqp10-values.js';
import { Connection10 } from '../conformance/client/amqp10.js';

const PIECE_BYTES = 100_000;
const quote = encodeURIComponent;

class Channel {
  #session;
  #sender;
  #receiver;
  #onMessage;
  #prefetch = 1_000_000;
  /** These transfer frames wait for credit or for the window, from `#next` on. */
  #frames = [];
  #next = 0;
  #limits = { deliveries: 0, frames: 0 };
  #started = 0;
  #unconfirmed = new Map();

  constructor(session) {
    this.#session = session;
    // The session's own listener has run by then.
    session.connection.socket.on('data', () => this.#advance());
  }

  async checkQueue(queue) {
    const { status, body } = await this.#session.request('GET', `/queues/${quote(queue)}`);
    if (status !== '200') throw new Error(`GET ${queue} was answered with ${status}`);
    return { queue, messageCount: body.message_count.ulong };
  }

  async assertQueue(queue) {
    await this.#session.queue(queue);
    return this.checkQueue(queue);
  }

  prefetch(count) {
    this.#prefetch = count;
  }

  async consume(queue, onMessage, { arguments: args = {} } = {}) {
    const ulong = args['x-stream-offset'];
    const filter =
      ulong === undefined ? undefined : { ':offset': { described: ':rabbitmq:stream-offset-spec', value: { ulong } } };
    this.#onMessage = onMessage;
    this.#receiver = await this.#session.receiver(`/queues/${quote(queue)}`, {
      source: { filter },
      credit: this.#prefetch,
    });
    return {};
  }

  async cancel() {
    this.#receiver.flow(0, { echo: true });
    await this.#receiver.flowed();
  }

  ack(message, allUpTo) {
    this.#settle(message, allUpTo, 'accepted');
  }

  nack(message, allUpTo, requeue) {
    this.#settle(message, allUpTo, requeue ? 'released' : 'rejected');
  }

  ackAll() {
    this.#session.settle(0, 'accepted', { last: 2 ** 30 });
  }

  close() {
    return this.#session.end();
  }

  async enablePublishing() {
    this.#sender = await this.#session.sender(undefined);
    this.#allow(this.#sender.granted);
    return this;
  }

  sendToQueue(queue, ...rest) {
    this.publish('', queue, ...rest);
  }

  publish(exchange, key, content, { persistent, priority, messageId, headers = {} }, onConfirm) {
    const to = exchange === '' ? `/queues/${quote(key)}` : `/exchanges/${quote(exchange)}/${quote(key)}`;
    const annotations = Object.fromEntries(Object.entries(headers).map(([name, value]) => [`:${name}`, value]));
    const bytes = encodeMessage({
      header: { durable: persistent, priority },
      annotations,
      properties: { messageId, to },
      data: content.toString('latin1'),
    });
    const delivery = { onConfirm, isDelayed: exchange === 'later' };
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      this.#frames.push({
        piece: bytes.subarray(at, at + PIECE_BYTES),
        more: at + PIECE_BYTES < bytes.length,
        delivery: at === 0 && delivery,
      });
    this.#advance();
  }

  async waitForConfirms() {
    while (this.#frames.length + this.#unconfirmed.size > 0) {
      const ending = this.#sender.isOver();
      if (ending) throw new Error(`the link has ended: ${JSON.stringify(ending)}`);
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }

  #settle({ deliveryId }, allUpTo, outcome) {
    this.#session.settle(allUpTo ? 0 : deliveryId, outcome, { last: deliveryId });
  }

  #allow({ nextIncomingId, incomingWindow, deliveryCount, linkCredit }) {
    this.#limits.frames = Math.max(this.#limits.frames, nextIncomingId + incomingWindow);
    if (linkCredit !== undefined) this.#limits.deliveries = deliveryCount + linkCredit;
  }

  #advance() {
    if (this.#receiver) this.#deliver(this.#receiver);
    if (!this.#sender) return;
    const session = this.#session;
    for (const flow of [...session.frames.splice(0), ...this.#sender.frames.splice(0)]) this.#allow(flow);
    for (const [id, { $ }] of session.outcomes) {
      const { onConfirm, isDelayed } = this.#unconfirmed.get(id);
      this.#unconfirmed.delete(id);
      // A delayed message has reached no queue yet.
      onConfirm?.($ === (isDelayed ? 'released' : 'accepted') ? null : new Error($));
    }
    session.outcomes.clear();
    this.#sendFrames();
  }

  #deliver(link) {
    const transfers = link.frames.filter(({ message }) => message);
    link.frames = link.frames.filter(({ message }) => !message);
    for (const { deliveryId, message } of transfers) {
      const fields = { redelivered: !message.header.firstAcquirer };
      this.#onMessage({
        deliveryId,
        fields,
        properties: message.properties,
        content: Buffer.from(message.data, 'latin1'),
      });
    }
  }

  #sendFrames() {
    const [session, sender] = [this.#session, this.#sender];
    for (; this.#next < this.#frames.length && session.nextOutgoingId < this.#limits.frames; this.#next++) {
      const { piece, more, delivery } = this.#frames[this.#next];
      if (!delivery) session.send({ $: 'transfer', handle: sender.handle, more }, piece);
      else if (this.#started === this.#limits.deliveries) return;
      else {
        this.#started++;
        this.#unconfirmed.set(sender.transfer(piece, { more }), delivery);
      }
    }
    if (this.#next === this.#frames.length) this.#frames.length = this.#next = 0;
  }
}

export async function connectChannels10(port) {
  const connection = await (await Connection10.dial(port)).open();
  connection.socket.setMaxListeners(0);
  async function createChannel() {
    let number = 0;
    while (connection.sessions.has(number) && !connection.sessions.get(number).ending) number++;
    return new Channel(await connection.session({}, number));
  }
  return { createChannel, createConfirmChannel: async () => (await createChannel()).enablePublishing() };
}
