// Declaring, purging and deleting queues; exclusive and auto-delete queues.
export default {
  async 'declare reports ready messages and consumers'(t) {
    const ch = await t.channel();
    const queue = await ch.filledQueue('q', 5);
    await ch.qos(2);
    await ch.consume(queue, 'c');
    await ch.take(2);
    return ch.call('queue.declare', { queue });
  },

  async 'an empty name gets a generated one'(t) {
    const ch = await t.channel();
    const [first, second] = [
      await ch.call('queue.declare', { exclusive: true }),
      await ch.call('queue.declare', { exclusive: true }),
    ];
    return {
      first,
      distinct: first.queue !== second.queue,
      passive: await t.try('queue.declare', { queue: first.queue, passive: true }),
      redeclare: await t.try('queue.declare', { queue: first.queue, exclusive: true }),
    };
  },

  async 'redeclaring must be equivalent'(t) {
    const queue = await (await t.channel()).queue('q');
    return t.each(
      { same: {}, durable: { durable: true }, autoDelete: { autoDelete: true }, exclusive: { exclusive: true } },
      (change) => t.try('queue.declare', { queue, ...change }),
    );
  },

  async 'a passive declare checks only the name'(t) {
    const queue = await (await t.channel()).queue('q');
    return {
      present: await t.try('queue.declare', {
        queue,
        passive: true,
        durable: true,
        exclusive: true,
        args: { 'x-max-length': 1 },
      }),
      missing: await t.try('queue.declare', { queue: t.name('missing'), passive: true }),
    };
  },

  async 'names may be Chinese and 255 bytes long'(t) {
    const ch = await t.channel();
    const queue = await ch.queue(`队列${'x'.repeat(238)}`);
    ch.publish('', queue, 'm1');
    return { bytes: Buffer.byteLength(queue), keyIntact: (await ch.get(queue, true)).key === queue };
  },

  'a long reply text is cut to fit': (t) => t.try('queue.declare', { queue: t.name('y'.repeat(240)), passive: true }),

  async 'an empty name means the last queue declared on the channel'(t) {
    const ch = await t.channel();
    await ch.filledQueue('first', 1);
    await ch.filledQueue('second', 3);
    return {
      get: await ch.try('basic.get', { noAck: true }),
      purge: await ch.try('queue.purge'),
      onAnotherChannel: await t.try('basic.get'),
    };
  },

  async 'an exclusive queue is locked against other connections'(t) {
    const owner = await t.channel({});
    const queue = await owner.queue('q', { exclusive: true });
    return {
      declare: await t.try('queue.declare', { queue, exclusive: true }),
      passive: await t.try('queue.declare', { queue, passive: true }),
      consume: await t.try('basic.consume', { queue }),
      delete: await t.try('queue.delete', { queue }),
    };
  },

  async 'an exclusive queue belongs to the connection, not the channel'(t) {
    const first = await t.channel({});
    const queue = await first.queue('q', { exclusive: true });
    await first.close();
    (await t.channel()).publish('', queue, 'from outside');
    const got = await (await first.connection.channel()).next(queue);
    await first.connection.close();
    return { got: got.body, gone: await t.vanishes('queue', queue) };
  },

  async 'an auto-delete queue goes with its last consumer'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q', { autoDelete: true });
    await ch.consume(q, 'a');
    await ch.consume(q, 'b');
    await ch.cancel('a');
    const oneLeft = await t.exists('queue', q);
    await ch.cancel('b');
    return { oneLeft, gone: await t.vanishes('queue', q) };
  },

  async 'delete reports the ready messages'(t) {
    const ch = await t.channel();
    const queue = await ch.filledQueue('q', 3);
    await ch.get(queue);
    return { first: await ch.try('queue.delete', { queue }), again: await ch.try('queue.delete', { queue }) };
  },

  async 'delete honours if-empty and if-unused'(t) {
    const ch = await t.channel();
    const [full, used] = [await ch.filledQueue('full', 1), await ch.queue('used')];
    await ch.consume(used, 'c');
    return {
      ifEmpty: await t.try('queue.delete', { queue: full, ifEmpty: true }),
      ifUnused: await t.try('queue.delete', { queue: used, ifUnused: true }),
      unusedButFull: await t.try('queue.delete', { queue: full, ifUnused: true }),
    };
  },

  async 'purge spares unacknowledged messages'(t) {
    const ch = await t.channel();
    const queue = await ch.filledQueue('q', 3);
    await ch.get(queue);
    const purge = await ch.call('queue.purge', { queue });
    ch.reject(1, true);
    return {
      purge,
      queue: t.brief(await ch.drain(queue, 1)),
      missing: await t.try('queue.purge', { queue: t.name('missing') }),
    };
  },

  async 'a redeclared queue does not inherit bindings or messages'(t) {
    const ch = await t.channel();
    const x = await ch.exchange('x', 'fanout');
    const queue = await ch.boundQueue('q', x);
    ch.publish(x, '', 'old');
    await ch.get(queue);
    await (await t.channel()).call('queue.delete', { queue });
    await ch.queue('q');
    ch.publish(x, '', 'through the old binding');
    await ch.close();
    const other = await t.channel();
    other.publish('', queue, 'new');
    return t.brief(await other.drain(queue));
  },
};
