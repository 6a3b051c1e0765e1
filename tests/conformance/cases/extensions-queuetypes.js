// Quorum queues and streams, as one node shows them over AMQP 0-9-1.
const ofType = (type, args = {}) => ({ durable: true, args: { 'x-queue-type': type, ...args } });

/** A confirm-mode channel and a queue of this type that holds m1, m2, ... */
async function filled(t, type, count, args) {
  const ch = await t.channel();
  const q = await ch.queue('q', ofType(type, args));
  await ch.call('confirm.select');
  ch.publishMany(q, count);
  return { ch, q, confirms: await ch.confirms(count) };
}

/** Reads `count` messages from a stream on a new channel and returns "offset body" lines. */
async function read(t, q, offset, count) {
  const ch = await t.channel();
  await ch.qos(100);
  await ch.consume(q, 'c', { args: { 'x-stream-offset': offset } });
  const messages = await ch.take(count);
  if (messages.length) ch.ack(messages.at(-1).tag, true);
  await ch.close();
  return messages.map(({ properties, body }) => `${properties.headers?.['x-stream-offset']?.value} ${body}`);
}

export default {
  'a quorum queue must be durable, shared and permanent': (t) =>
    t.each(
      { transient: { durable: false }, exclusive: { exclusive: true }, autoDelete: { autoDelete: true } },
      (flags, label) => t.try('queue.declare', { queue: t.name(label), ...ofType('quorum'), ...flags }),
    ),

  async 'the type of a queue cannot change'(t) {
    const { q } = await filled(t, 'quorum', 0);
    return t.try('queue.declare', { queue: q, ...ofType('classic') });
  },

  async 'a quorum queue confirms, delivers in order and obeys prefetch'(t) {
    const { ch, q, confirms } = await filled(t, 'quorum', 4);
    await ch.qos(2);
    await ch.consume(q, 'c');
    const first = t.brief(await ch.take(2));
    ch.ack(2, true);
    return { confirms, first, second: t.brief(await ch.take(2)) };
  },

  async 'a quorum queue counts rejected deliveries up to its limit'(t) {
    const dead = await (await t.channel()).queue('dead');
    const { ch, q } = await filled(t, 'quorum', 1, {
      'x-delivery-limit': 2,
      'x-dead-letter-exchange': '',
      'x-dead-letter-routing-key': dead,
    });
    await ch.consume(q, 'c');
    const attempts = [];
    for (let n = 0; n < 3; n += 1) {
      const [{ tag, redelivered, properties }] = await ch.take(1);
      attempts.push({ redelivered, count: redelivered ? properties.headers?.['x-delivery-count'] : undefined });
      ch.reject(tag, true);
    }
    const [{ properties }] = await ch.drain(dead, 1);
    return { attempts, death: properties.headers?.['x-death'], more: await ch.take(0) };
  },

  async 'a quorum queue refuses conditional deletes'(t) {
    const { q } = await filled(t, 'quorum', 0);
    return t.try('queue.delete', { queue: q, ifEmpty: true });
  },

  async 'a stream can be read again and from any offset'(t) {
    const { q, confirms } = await filled(t, 'stream', 4);
    return {
      confirms,
      first: await read(t, q, 'first', 4),
      again: await read(t, q, 'first', 4),
      fromTwo: await read(t, q, t.typed('l', 2), 2),
    };
  },

  async 'a stream consumer starts at the next message by default'(t) {
    const { ch, q } = await filled(t, 'stream', 2);
    const reader = await t.channel();
    await reader.qos(10);
    await reader.consume(q, 'c');
    await reader.status();
    ch.publish('', q, 'new');
    return (await reader.take(1)).map(({ body, properties }) => [body, properties.headers?.['x-stream-offset']]);
  },

  async 'a stream consumer needs prefetch and manual acks'(t) {
    const { ch, q } = await filled(t, 'stream', 0);
    const noPrefetch = await t.try('basic.consume', { queue: q });
    await ch.qos(1);
    return {
      noPrefetch: t.gist(noPrefetch, ' for '),
      autoAck: t.gist(await ch.try('basic.consume', { queue: q, noAck: true }), ' by '),
    };
  },

  async 'a stream has no basic.get'(t) {
    const { q } = await filled(t, 'stream', 1);
    return t.try('basic.get', { queue: q });
  },
};
