// Priorities, single active consumer, alternate exchanges, exchange bindings, CC and BCC, direct reply-to, consistent hashing.
const REPLY_TO = 'amq.rabbitmq.reply-to';

export default {
  async 'priority queues sort by priority, then by age'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q', { args: { 'x-max-priority': 5 } });
    const priorities = { none: undefined, one: 1, five: 5, zero: 0, nine: 9, three: 3, 'five again': 5 };
    for (const [body, priority] of Object.entries(priorities)) ch.publish('', q, body, { priority });
    return (await ch.drain(q)).map(({ body, properties }) => [body, properties]);
  },

  async 'an ordinary queue ignores priority'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q');
    for (const priority of [1, 9, 5]) ch.publish('', q, `p${priority}`, { priority });
    return t.bodies(await ch.drain(q));
  },

  async 'a lower-priority consumer gets only the overflow'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q');
    await ch.consume(q, 'low');
    await ch.qos(2);
    await ch.consume(q, 'high', { args: { 'x-priority': 10 } });
    ch.publishMany(q, 4);
    return t.brief(await ch.take(4));
  },

  async 'a single active consumer hands over on cancel'(t) {
    const ch = await t.channel();
    const queue = await ch.queue('q', { args: { 'x-single-active-consumer': true } });
    for (const tag of ['a', 'b']) await ch.consume(queue, tag, { noAck: true });
    ch.publishMany(queue, 3);
    const before = t.brief(await ch.take(3));
    const { consumerCount } = await ch.call('queue.declare', { queue, passive: true });
    await ch.cancel('a');
    ch.publishMany(queue, 2);
    return { before, consumerCount, after: t.brief(await ch.take(2)) };
  },

  async 'an alternate exchange takes what is unroutable'(t) {
    const ch = await t.channel();
    const ae = await ch.exchange('ae', 'fanout');
    const x = await ch.exchange('x', 'direct', { args: { 'alternate-exchange': ae } });
    const [main, rest] = [await ch.boundQueue('main', x, 'known'), await ch.boundQueue('rest', ae)];
    for (const key of ['known', 'unknown']) ch.publish(x, key, key, { mandatory: true });
    return { main: t.bodies(await ch.drain(main)), rest: await ch.drain(rest), returned: await ch.take(0) };
  },

  async 'a missing alternate exchange still returns, and must be equivalent'(t) {
    const ch = await t.channel();
    const exchange = await ch.exchange('x', 'direct', { args: { 'alternate-exchange': t.name('missing') } });
    ch.publish(exchange, 'k', 'm1', { mandatory: true });
    return { returned: await ch.take(1), redeclare: await t.try('exchange.declare', { exchange, type: 'direct' }) };
  },

  async 'exchange bindings route on and can be removed'(t) {
    const ch = await t.channel();
    const [source, destination] = [await ch.exchange('source', 'topic'), await ch.exchange('destination', 'direct')];
    const q = await ch.boundQueue('q', destination, 'a.b');
    const bind = await ch.call('exchange.bind', { source, destination, key: 'a.*' });
    for (const key of ['a.b', 'a.c']) ch.publish(source, key, key);
    const unbind = await ch.call('exchange.unbind', { source, destination, key: 'a.*' });
    ch.publish(source, 'a.b', 'too late');
    return { bind, unbind, queue: await ch.drain(q) };
  },

  async 'cycles and diamonds of exchanges deliver one copy'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q');
    for (const name of 'abc') await ch.bind(q, await ch.exchange(name, 'fanout'));
    for (const [from, to] of ['ab', 'ac', 'bc', 'ca', 'aa'])
      await ch.call('exchange.bind', { source: t.name(from), destination: t.name(to) });
    ch.publish(t.name('a'), '', 'once');
    return t.bodies(await ch.drain(q));
  },

  async 'an internal exchange is reachable only through another'(t) {
    const ch = await t.channel();
    const [source, destination] = [
      await ch.exchange('front', 'fanout'),
      await ch.exchange('inner', 'fanout', { internal: true }),
    ];
    const q = await ch.boundQueue('q', destination);
    await ch.call('exchange.bind', { source, destination });
    ch.publish(source, '', 'through the front');
    return { direct: await t.tryPublish(destination, '', 'direct'), queue: t.bodies(await ch.drain(q)) };
  },

  async 'CC and BCC add routing keys, and BCC is removed'(t) {
    const ch = await t.channel();
    const x = await ch.exchange('x', 'direct');
    const queues = await t.each(['to', 'cc', 'bcc', 'other'], (key) => ch.boundQueue(key, x, key));
    ch.publish(x, 'to', 'm1', { headers: { CC: ['cc', 'to'], BCC: ['bcc'] } });
    return t.each(queues, (q) => ch.drain(q));
  },

  'CC must be an array': async (t) => t.gist(await t.tryPublish('', t.name('q'), 'm', { headers: { CC: 'k' } }), ': '),

  async 'direct reply-to carries a reply without a queue'(t) {
    const [client, server] = [await t.channel(), await t.channel({})];
    const rpc = await server.queue('rpc');
    await client.consume(REPLY_TO, 'replies', { noAck: true });
    client.publish('', rpc, 'request', { replyTo: REPLY_TO });
    const { replyTo } = (await server.next(rpc)).properties;
    server.publish('', replyTo, 'reply', { correlationId: 'c' });
    const [{ key, ...reply }] = await client.take(1);
    return { rewritten: replyTo.startsWith(`${REPLY_TO}.`), keyIsReplyTo: key === replyTo, reply };
  },

  async 'direct reply-to needs an auto-ack consumer first'(t) {
    return {
      manualAck: await t.try('basic.consume', { queue: REPLY_TO }),
      noConsumer: await t.tryPublish('', t.name('rpc'), 'request', { replyTo: REPLY_TO }),
    };
  },

  async 'consistent hashing keeps a key on one queue'(t) {
    const ch = await t.channel();
    const x = await ch.exchange('x', 'x-consistent-hash');
    const queues = [await ch.boundQueue('a', x, '10'), await ch.boundQueue('b', x, '10')];
    for (let n = 0; n < 200; n += 1) ch.publish(x, `key-${n % 100}`, `key-${n % 100}`);
    const [a, b] = [t.bodies(await ch.drain(queues[0])), t.bodies(await ch.drain(queues[1]))];
    return {
      total: a.length + b.length,
      keysInBoth: a.filter((key) => b.includes(key)),
      bothUsed: Math.min(a.length, b.length) >= 30,
    };
  },

  async 'a consistent-hash binding key is a positive weight'(t) {
    const ch = await t.channel();
    const [exchange, queue] = [await ch.exchange('x', 'x-consistent-hash'), await ch.queue('q')];
    return t.each({ word: 'heavy', zero: '0' }, async (key) =>
      t.gist(await t.try('queue.bind', { queue, exchange, key }), ': '),
    );
  },
};
