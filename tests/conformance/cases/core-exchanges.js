// Declaring and deleting exchanges, and binding queues to them.
export default {
  'the standard exchanges exist': (t) =>
    t.each(
      {
        'amq.direct': 'direct',
        'amq.fanout': 'fanout',
        'amq.topic': 'topic',
        'amq.headers': 'headers',
        'amq.match': 'headers',
      },
      (type, exchange) => t.try('exchange.declare', { exchange, type, durable: true }),
    ),

  async 'redeclaring must be equivalent'(t) {
    const exchange = await (await t.channel()).exchange('x', 'direct');
    return t.each(
      {
        same: {},
        type: { type: 'topic' },
        durable: { durable: true },
        autoDelete: { autoDelete: true },
        internal: { internal: true },
      },
      (change) => t.try('exchange.declare', { exchange, type: 'direct', ...change }),
    );
  },

  async 'a passive declare checks only the name'(t) {
    const exchange = await (await t.channel()).exchange('x', 'direct');
    return {
      present: await t.try('exchange.declare', { exchange, type: 'nonsense', durable: true, passive: true }),
      missing: await t.try('exchange.declare', { exchange: t.name('missing'), type: 'direct', passive: true }),
    };
  },

  async 'the amq. prefix is reserved'(t) {
    return {
      declare: await t.try('exchange.declare', { exchange: `amq.${t.name('x')}`, type: 'direct' }),
      delete: await t.try('exchange.delete', { exchange: `amq.${t.name('x')}` }),
    };
  },

  async 'the default exchange cannot be declared, deleted or bound'(t) {
    const queue = await (await t.channel()).queue('q');
    return {
      declare: await t.try('exchange.declare', { exchange: '', type: 'direct', durable: true }),
      delete: await t.try('exchange.delete', { exchange: '' }),
      bind: await t.try('queue.bind', { queue, exchange: '', key: 'k' }),
    };
  },

  async 'an unknown type creates nothing'(t) {
    const exchange = t.name('x');
    const { text, classId, methodId } = await t.try('exchange.declare', { exchange, type: 'no-such-type' });
    return { reason: text?.split(' - ')[1], classId, methodId, exists: await t.exists('exchange', exchange) };
  },

  'deleting a missing exchange succeeds': (t) => t.try('exchange.delete', { exchange: t.name('missing') }),

  async 'delete if-unused looks at bindings'(t) {
    const ch = await t.channel();
    const exchange = await ch.exchange('x', 'direct');
    const queue = await ch.boundQueue('q', exchange, 'k');
    const bound = await t.try('exchange.delete', { exchange, ifUnused: true });
    await ch.call('queue.unbind', { queue, exchange, key: 'k' });
    return {
      bound,
      unbound: await t.try('exchange.delete', { exchange, ifUnused: true }),
      exists: await t.exists('exchange', exchange),
    };
  },

  async 'deleting an exchange removes its bindings'(t) {
    const ch = await t.channel();
    const exchange = await ch.exchange('x', 'fanout');
    const q = await ch.boundQueue('q', exchange);
    ch.publish(exchange, '', 'before');
    await ch.call('exchange.delete', { exchange });
    await ch.exchange('x', 'fanout');
    ch.publish(exchange, '', 'after');
    return t.bodies(await ch.drain(q));
  },

  async 'an auto-delete exchange goes with its last binding'(t) {
    const ch = await t.channel();
    const exchange = await ch.exchange('x', 'direct', { autoDelete: true });
    const neverBound = await t.exists('exchange', exchange);
    const queue = await ch.boundQueue('q', exchange, 'a');
    await ch.bind(queue, exchange, 'b');
    await ch.call('queue.unbind', { queue, exchange, key: 'a' });
    const oneLeft = await t.exists('exchange', exchange);
    await ch.call('queue.unbind', { queue, exchange, key: 'b' });
    return { neverBound, oneLeft, gone: await t.vanishes('exchange', exchange) };
  },

  async 'binding needs both ends'(t) {
    const queue = await (await t.channel()).queue('q');
    return {
      noExchange: await t.try('queue.bind', { queue, exchange: t.name('missing') }),
      noQueue: await t.try('queue.bind', { queue: t.name('missing'), exchange: 'amq.direct' }),
    };
  },

  async 'binding twice makes one binding'(t) {
    const ch = await t.channel();
    const exchange = await ch.exchange('x', 'direct');
    const queue = await ch.boundQueue('q', exchange, 'k');
    await ch.bind(queue, exchange, 'k');
    ch.publish(exchange, 'k', 'bound');
    await ch.call('queue.unbind', { queue, exchange, key: 'k' });
    ch.publish(exchange, 'k', 'unbound');
    return {
      queue: t.bodies(await ch.drain(queue)),
      unbindAgain: await ch.try('queue.unbind', { queue, exchange, key: 'k' }),
    };
  },

  async 'arguments are part of the identity of a binding'(t) {
    const ch = await t.channel();
    const exchange = await ch.exchange('x', 'direct');
    const queue = await ch.boundQueue('q', exchange, 'k', { a: 1, b: 2 });
    await ch.call('queue.unbind', { queue, exchange, key: 'k' });
    ch.publish(exchange, 'k', 'after unbind without arguments');
    await ch.call('queue.unbind', { queue, exchange, key: 'k', args: { b: 2, a: 1 } });
    ch.publish(exchange, 'k', 'after unbind with reordered arguments');
    return t.bodies(await ch.drain(queue));
  },

  async 'nowait methods get no reply'(t) {
    const ch = await t.channel();
    const [exchange, queue, nowait] = [t.name('x'), t.name('q'), true];
    ch.send('exchange.declare', { exchange, type: 'fanout', nowait });
    ch.send('queue.declare', { queue, nowait });
    ch.send('queue.bind', { queue, exchange, nowait });
    ch.publish(exchange, '', 'purged');
    ch.send('queue.purge', { queue, nowait });
    ch.publish(exchange, '', 'kept');
    ch.send('exchange.delete', { exchange, nowait });
    return { queue: t.bodies(await ch.drain(queue)), received: ch.log };
  },
};
