// Time to live, length limits, dead lettering and argument validation.

/** A queue `work` with these arguments that dead-letters through the fanout exchange `dlx` into the queue `dead`. */
async function deadLettering(t, args = {}) {
  const ch = await t.channel();
  const dlx = await ch.exchange('dlx', 'fanout');
  const dead = await ch.boundQueue('dead', dlx);
  return { ch, dlx, dead, q: await ch.queue('work', { args: { 'x-dead-letter-exchange': dlx, ...args } }) };
}

const deaths = (message) =>
  message.properties.headers?.['x-death']?.value.map(
    ({ value }) => `${value.queue?.value} ${value.reason?.value} ${value.count?.value}`,
  );
const declareWith = (t, variants) =>
  t.each(variants, (args, label) => t.try('queue.declare', { queue: t.name(label), args }));

export default {
  async 'a queue TTL expires messages unasked'(t) {
    const { ch, q, dead } = await deadLettering(t, { 'x-message-ttl': 50 });
    ch.publish('', q, 'm1');
    return { dead: await ch.drain(dead, 1), work: await ch.drain(q) };
  },

  async 'an expired message loses its expiration'(t) {
    const { ch, q, dead } = await deadLettering(t);
    ch.publish('', q, 'm1', { expiration: '50', messageId: 'id' });
    return ch.drain(dead, 1);
  },

  async 'a message expires only at the head of the queue'(t) {
    const { ch, q, dead } = await deadLettering(t);
    ch.publish('', q, 'slow', { expiration: '60000' });
    ch.publish('', q, 'quick', { expiration: '20' });
    await t.sleep(300);
    const blocked = { depth: await ch.depth(q, 2), dead: t.bodies(await ch.drain(dead)) };
    return { blocked, work: t.bodies(await ch.drain(q)), dead: t.bodies(await ch.drain(dead, 1)) };
  },

  async 'a TTL of zero delivers only to a waiting consumer'(t) {
    const { ch, q, dead } = await deadLettering(t, { 'x-message-ttl': 0 });
    ch.publish('', q, 'nobody there');
    const expired = t.bodies(await ch.drain(dead, 1));
    await ch.consume(q, 'c', { noAck: true });
    ch.publish('', q, 'consumer waiting');
    return { expired, delivered: t.bodies(await ch.take(1)) };
  },

  'a malformed expiration is refused': (t) =>
    t.each({ word: 'soon', negative: '-1', fraction: '1.5' }, async (expiration) =>
      t.gist(await t.tryPublish('', t.name('q'), 'm', { expiration }), ': '),
    ),

  async 'x-expires removes a queue once it has no consumer'(t) {
    const ch = await t.channel();
    const queue = t.name('q');
    ch.send('queue.declare', { queue, nowait: true, args: { 'x-expires': 700 } });
    await ch.consume(queue, 'c');
    await t.sleep(1200);
    const whileConsumed = await t.exists('queue', queue);
    await ch.cancel('c');
    await t.sleep(2000); // polling with a passive declare would renew the lease
    return { whileConsumed, afterwards: await t.exists('queue', queue) };
  },

  async 'max-length drops the oldest'(t) {
    const { ch, q, dead } = await deadLettering(t, { 'x-max-length': 2 });
    ch.publishMany(q, 4);
    const dropped = await ch.drain(dead, 2);
    return { work: t.bodies(await ch.drain(q)), dead: t.bodies(dropped), deaths: deaths(dropped[0]) };
  },

  async 'max-length-bytes counts bodies only'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q', { args: { 'x-max-length-bytes': 10 } });
    for (const body of ['aaaa', 'bbbb', 'cc', 'dddd'])
      ch.publish('', q, body, { headers: { padding: 'x'.repeat(50) } });
    return t.bodies(await ch.drain(q));
  },

  async 'max-length does not count unacknowledged messages'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q', { args: { 'x-max-length': 1 } });
    await ch.qos(2);
    await ch.consume(q, 'c');
    ch.publishMany(q, 5);
    return { delivered: t.bodies(await ch.take(2)), ready: t.bodies(await ch.drain(q)) };
  },

  async 'reject-publish nacks the newest'(t) {
    const { ch, q, dead } = await deadLettering(t, { 'x-max-length': 2, 'x-overflow': 'reject-publish' });
    await ch.call('confirm.select');
    ch.publishMany(q, 4);
    return { confirms: await ch.confirms(4), work: t.bodies(await ch.drain(q)), dead: t.bodies(await ch.drain(dead)) };
  },

  async 'reject-publish-dlx also dead-letters the newest'(t) {
    const { ch, q, dead } = await deadLettering(t, { 'x-max-length': 1, 'x-overflow': 'reject-publish-dlx' });
    await ch.call('confirm.select');
    ch.publishMany(q, 2);
    const confirms = await ch.confirms(2);
    const [refused] = await ch.drain(dead, 1);
    return { confirms, work: t.bodies(await ch.drain(q)), dead: refused.body, deaths: deaths(refused) };
  },

  async 'a rejected message is dead-lettered with its history'(t) {
    const { ch, q, dead } = await deadLettering(t);
    const x = await ch.exchange('x', 'topic');
    await ch.bind(q, x, '#');
    ch.publish(x, 'a.b', 'm1', { headers: { mine: 1 }, deliveryMode: 2, correlationId: 'c' });
    ch.reject((await ch.get(q)).tag, false);
    return ch.drain(dead, 1);
  },

  async 'a dead-letter routing key replaces the original'(t) {
    const ch = await t.channel();
    const dead = await ch.queue('dead');
    const q = await ch.filledQueue('work', 1, {
      args: { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': dead },
    });
    ch.send('basic.nack', { tag: (await ch.get(q)).tag });
    return ch.drain(dead, 1);
  },

  async 'a retry loop counts its deaths'(t) {
    const ch = await t.channel();
    const to = (name) => ({ 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': t.name(name) });
    const work = await ch.filledQueue('work', 1, { args: to('wait') });
    await ch.queue('wait', { args: { ...to('work'), 'x-message-ttl': 10 } });
    for (let round = 0; round < 3; round += 1) ch.reject((await ch.next(work)).tag, false);
    const message = await ch.next(work);
    return {
      deaths: deaths(message),
      first: t.pick(message.properties.headers, 'x-first-death-queue x-first-death-reason'),
      redelivered: message.redelivered,
    };
  },

  async 'a cycle without a reject is broken'(t) {
    const { ch, dlx, q, dead } = await deadLettering(t, { 'x-message-ttl': 10 });
    await ch.bind(q, dlx);
    ch.publish('', q, 'm1');
    const first = await ch.drain(dead, 1);
    await t.sleep(200);
    return { first: first.map(deaths), later: await ch.drain(dead), work: await ch.drain(q) };
  },

  async 'a missing dead-letter exchange drops silently'(t) {
    const ch = await t.channel();
    const q = await ch.filledQueue('q', 2, { args: { 'x-dead-letter-exchange': t.name('missing') } });
    ch.reject((await ch.get(q)).tag, false);
    return { queue: t.brief(await ch.drain(q)), channel: await ch.status() };
  },

  'out-of-range arguments are refused': (t) =>
    declareWith(t, {
      ttl: { 'x-message-ttl': -1 },
      expires: { 'x-expires': 0 },
      length: { 'x-max-length': -1 },
      overflow: { 'x-overflow': 'explode' },
      key: { 'x-dead-letter-routing-key': 'k' },
    }),

  'a number sent as a string is refused': (t) =>
    declareWith(t, { ttl: { 'x-message-ttl': '1000' }, length: { 'x-max-length': '5' } }),

  async 'known arguments must be equivalent'(t) {
    const queue = await (await t.channel()).queue('q', { args: { 'x-message-ttl': 60000 } });
    return t.each(
      {
        widerInteger: { 'x-message-ttl': t.typed('l', 60000) },
        otherValue: { 'x-message-ttl': 5 },
        left: {},
        added: { 'x-message-ttl': 60000, 'x-dead-letter-exchange': 'dlx' },
      },
      (args) => t.try('queue.declare', { queue, args }),
    );
  },
};
