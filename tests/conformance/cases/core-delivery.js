// Get, consume, acknowledgements, requeueing and prefetch.

/** A channel that holds the first `held` of `count` messages unacknowledged, as tags 1, 2, ... */
async function holding(t, count, held = count) {
  const ch = await t.channel();
  const q = await ch.filledQueue('q', count);
  for (let n = 0; n < held; n += 1) await ch.get(q);
  return { ch, q };
}

/** What the queue holds after the channel closes. */
async function leftAfterClose(t, ch, q, count) {
  await ch.close();
  return t.brief(await (await t.channel()).drain(q, count));
}

export default {
  async 'get counts down to empty'(t) {
    const { ch, q } = await holding(t, 2, 0);
    return [await ch.get(q), await ch.get(q, true), await ch.get(q)];
  },

  async 'consume-ok precedes the backlog'(t) {
    const { ch, q } = await holding(t, 2, 0);
    ch.log.length = 0;
    const reply = await ch.consume(q, '');
    const deliveries = await ch.take(2);
    return {
      reply,
      deliveries,
      sameTag: deliveries[0]?.consumerTag === reply.consumerTag,
      received: ch.log.slice(0, 3),
    };
  },

  'consuming from a missing queue': (t) => t.try('basic.consume', { queue: t.name('missing') }),

  async 'a consumer tag is unique per channel'(t) {
    const ch = await t.channel();
    const queue = await ch.queue('q');
    await ch.consume(queue, 'c');
    return {
      otherChannel: await t.try('basic.consume', { queue, consumerTag: 'c' }),
      sameChannel: await ch.try('basic.consume', { queue, consumerTag: 'c' }),
    };
  },

  async 'an exclusive consumer shuts others out until it cancels'(t) {
    const ch = await t.channel();
    const queue = await ch.queue('q');
    await ch.consume(queue, 'a', { exclusive: true });
    const during = await t.try('basic.consume', { queue, consumerTag: 'b' });
    await ch.cancel('a');
    return { during, after: await t.try('basic.consume', { queue, consumerTag: 'b' }) };
  },

  async 'cancel stops deliveries but does not requeue'(t) {
    const { ch, q } = await holding(t, 2, 0);
    await ch.consume(q, 'c');
    await ch.take(2);
    const cancel = await ch.cancel('c');
    ch.publish('', q, 'later');
    const ready = t.brief(await ch.drain(q));
    ch.ack(1);
    return { cancel, ready, unknown: await ch.cancel('never'), afterClose: await leftAfterClose(t, ch, q, 1) };
  },

  async 'get and consume share one sequence of delivery tags'(t) {
    const ch = await t.channel();
    const [a, b] = [await ch.filledQueue('a', 2), await ch.filledQueue('b', 2)];
    const first = await ch.get(a, true);
    await ch.consume(b, 'c', { noAck: true });
    return t.brief([first, ...(await ch.take(2)), await ch.get(a)]);
  },

  async 'consumers take turns'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q');
    for (const tag of ['a', 'b', 'c']) await ch.consume(q, tag, { noAck: true });
    ch.publishMany(q, 7);
    return t.brief(await ch.take(7));
  },

  async 'ack multiple settles everything up to the tag'(t) {
    const { ch, q } = await holding(t, 5);
    ch.ack(2);
    ch.ack(3, true);
    ch.ack(5);
    return leftAfterClose(t, ch, q, 1);
  },

  async 'ack multiple with tag zero settles everything'(t) {
    const { ch, q } = await holding(t, 4, 3);
    ch.ack(0, true);
    return leftAfterClose(t, ch, q, 1);
  },

  async 'a double ack closes the channel and requeues the rest'(t) {
    const { ch, q } = await holding(t, 2);
    ch.ack(1);
    ch.ack(1);
    return { ending: await ch.status(), queue: t.brief(await (await t.channel()).drain(q, 1)) };
  },

  async 'an auto-acknowledged delivery cannot be acknowledged'(t) {
    const { ch, q } = await holding(t, 1, 0);
    await ch.consume(q, 'c', { noAck: true });
    await ch.take(1);
    ch.ack(1);
    return ch.status();
  },

  async 'delivery tags belong to their channel'(t) {
    await holding(t, 1);
    const other = await t.channel();
    other.reject(1, true);
    return other.status();
  },

  async 'requeued messages return to their old places'(t) {
    const { ch, q } = await holding(t, 5, 4);
    ch.reject(3, true);
    ch.reject(1, true);
    ch.reject(2, false);
    ch.reject(4, true);
    await ch.depth(q, 4);
    return t.brief(await ch.drain(q));
  },

  async 'nack multiple requeues or drops a range'(t) {
    const { ch, q } = await holding(t, 5);
    ch.send('basic.nack', { tag: 2, multiple: true, requeue: false });
    ch.send('basic.nack', { tag: 4, multiple: true, requeue: true });
    return t.brief(await ch.drain(q, 2));
  },

  async 'recover redelivers under new tags'(t) {
    const { ch, q } = await holding(t, 2, 0);
    await ch.consume(q, 'c');
    await ch.take(2);
    const reply = await ch.call('basic.recover', { requeue: true });
    const again = t.brief(await ch.take(2));
    ch.ack(1);
    return { reply, again, oldTag: await ch.status() };
  },

  'recover without requeue is not implemented': (t) => t.try('basic.recover', { requeue: false }),

  async "a crashed consumer's messages go to the next one"(t) {
    const { ch, q } = await holding(t, 3, 0);
    const crashing = await t.channel({});
    await crashing.consume(q, 'a');
    await crashing.take(3);
    await ch.consume(q, 'b');
    crashing.connection.drop();
    return t.brief(await ch.take(3));
  },

  async 'prefetch is a window that acks slide'(t) {
    const { ch, q } = await holding(t, 6, 0);
    await ch.qos(2);
    await ch.consume(q, 'c');
    const first = t.brief(await ch.take(2));
    ch.ack(2);
    const afterOne = t.brief(await ch.take(1));
    ch.ack(3, true);
    return { first, afterOne, afterTwo: t.brief(await ch.take(2)) };
  },

  async 'prefetch is per consumer and fixed when it starts'(t) {
    const { ch, q } = await holding(t, 8, 0);
    await ch.qos(1);
    await ch.consume(q, 'a');
    await ch.qos(3);
    await ch.consume(q, 'b');
    return t.brief(await ch.take(4));
  },

  async 'global prefetch is shared by the channel'(t) {
    const ch = await t.channel();
    const [a, b] = [await ch.filledQueue('a', 2), await ch.filledQueue('b', 4)];
    await ch.qos(3, true);
    await ch.consume(a, 'a');
    const fromA = t.brief(await ch.take(2));
    await ch.consume(b, 'b');
    const fromB = t.brief(await ch.take(1));
    ch.ack(1);
    return { fromA, fromB, afterAck: t.brief(await ch.take(1)) };
  },

  async 'prefetch does not limit auto-ack consumers'(t) {
    const { ch, q } = await holding(t, 4, 0);
    await ch.qos(1);
    await ch.consume(q, 'c', { noAck: true });
    return t.brief(await ch.take(4));
  },

  async 'a busy consumer is skipped'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q');
    await ch.qos(1);
    await ch.consume(q, 'busy');
    await ch.qos(0);
    await ch.consume(q, 'free');
    ch.publishMany(q, 4);
    return t.brief(await ch.take(4));
  },

  'a prefetch size is not implemented': (t) => t.try('basic.qos', { prefetchSize: 1024 }),
};
