// Publishing and subscribing over the stream protocol, and the same streams as AMQP 0-9-1 sees them.
import { blob, list, subBatch, text, u8, u16 } from '../client/stream.js';

const GROUP = { 'single-active-consumer': 'true', name: 'app' };

/** A client with publisher 0 on the stream `s`, which holds each body in a chunk of its own. */
async function filled(t, bodies = [], reference) {
  await t.vhost();
  const client = await t.stream();
  await client.create('s');
  await client.declare(0, 's', reference);
  for (const [n, body] of bodies.entries()) await client.confirmed(0, [[n + 1, body]]);
  return client;
}

async function readFrom(t, from, count, properties) {
  const client = await t.stream();
  await client.subscribe(0, 's', from, 100, properties);
  return client.read(count);
}

async function readOverAmqp(t, count, args) {
  const ch = await t.channel();
  await ch.qos(100);
  await ch.consume('s', 'c', { args: { 'x-stream-offset': 'first', ...args } });
  return ch.take(count);
}

export default {
  async 'publishes are confirmed by their ids, whatever those are'(t) {
    const client = await filled(t);
    const ids = await client.confirmed(0, [
      [7, 'a'],
      [7, 'b'],
      [0, ''],
      [2n ** 62n + 1n, 'd'],
    ]);
    return { ids, read: await readFrom(t, 'first', 4) };
  },

  async 'bytes that are no AMQP message pass untouched'(t) {
    const client = await filled(t, [blob('plain'), blob(''), blob(Buffer.from([0, 0x53, 0x73, 0xff]))]);
    await client.subscribe(0, 's');
    return client.read(3);
  },

  async 'publishers need an id and a name of their own'(t) {
    const client = await filled(t, [], 'app');
    client.publish(9, [[5, 'a']]);
    return {
      unknown: await client.take('publishError'),
      sameId: await client.declare(0, 's'),
      sameName: await client.declare(1, 's', 'app'),
      longName: await client.declare(1, 's', 'x'.repeat(256)),
      elsewhere: await (await t.stream()).declare(0, 's', 'app'),
      deleted: await client.call('deletePublisher', u8(0)),
      reused: await client.declare(1, 's', 'app'),
    };
  },

  async 'a named publisher is deduplicated, and confirmed all the same'(t) {
    const client = await filled(t, [], 'app');
    const before = await client.sequence('app', 's');
    const ids = [];
    for (const id of [0, 0, 5, 3, 5, 6]) ids.push(...(await client.confirmed(0, [[id, `m${id}`]])));
    const again = await t.stream();
    await again.declare(4, 's', 'app');
    await again.declare(5, 's', 'other');
    await again.confirmed(4, [
      [6, 'old'],
      [8, 'm8'],
      [7, 'late'],
    ]);
    await again.confirmed(5, [[1, 'other']]);
    return { before, ids, after: await again.sequence('app', 's'), read: await readFrom(t, 'first', 5) };
  },

  async 'a sub-batch has one id and an offset for each message'(t) {
    const client = await filled(t, ['a', subBatch(['b', 'c']), subBatch(['d', 'e', 'f'], 1), 'g']);
    await client.subscribe(0, 's');
    const chunks = await client.take('deliver', 4);
    return {
      read: chunks.map(({ messages }) => messages.map(({ offset, body }) => `${offset} ${body}`)),
      compressed: chunks.flatMap(({ compressed }) => compressed),
      fromInside: await readFrom(t, 4, 4),
      overAmqp: (await readOverAmqp(t, 4)).map(({ body, properties }) => [body, properties.headers]),
    };
  },

  async 'every kind of offset'(t) {
    const client = await filled(t, ['a', 'b']);
    await t.sleep(20);
    const between = new Date();
    await t.sleep(20);
    await client.confirmed(0, [[3, 'c']]);
    const starts = { first: 'first', last: 'last', next: 'next', offset: 1, end: 3, beyond: 50, time: between };
    const all = { ...starts, past: new Date(0), future: new Date(Date.now() + 3_600_000) };
    const readers = await t.each(all, async (from) => {
      const reader = await t.stream();
      await reader.subscribe(0, 's', from);
      return reader;
    });
    await client.confirmed(0, [[4, 'd']]);
    return Promise.all(Object.entries(readers).map(async ([label, reader]) => [label, await reader.read(1)]));
  },

  async 'last on an empty stream waits for the first message'(t) {
    const client = await filled(t);
    await client.subscribe(0, 's', 'last');
    await client.confirmed(0, [[1, 'a']]);
    return client.read(1);
  },

  async 'credit counts chunks'(t) {
    const client = await filled(t, ['a', 'b', 'c', 'd']);
    await client.subscribe(0, 's', 'first', 0);
    const none = await client.read(0);
    client.credit(0, 1);
    const one = await client.read(1);
    client.credit(0, 2);
    const two = await client.read(2);
    client.credit(9, 1);
    return { none, one, two, unknown: await client.take('credit'), sameId: await client.subscribe(0, 's') };
  },

  async 'nothing comes after unsubscribing'(t) {
    const client = await filled(t);
    await client.subscribe(3, 's');
    const answer = await client.call('unsubscribe', u8(3));
    await client.confirmed(0, [[1, 'a']]);
    return [answer, await client.read(0)];
  },

  async 'version 2 of a delivery tells the newest chunk'(t) {
    const client = await filled(t, ['a', 'b', 'c']);
    await client.call(
      'commandVersions',
      list([8], (key) => [u16(key), u16(1), u16(2)]),
    );
    await client.subscribe(0, 's');
    return (await client.take('deliver', 3)).map(({ committed }) => committed);
  },

  async 'statistics give the first and the newest chunk'(t) {
    const client = await filled(t);
    const empty = await client.call('stats', text('s'));
    await client.confirmed(0, [[1, 'a']]);
    await client.confirmed(0, [[2, subBatch(['b', 'c'])]]);
    const view = ({ stats }) => t.pick(stats, 'first_chunk_id last_chunk_id committed_chunk_id');
    return [view(empty), view(await client.call('stats', text('s')))];
  },

  async 'offsets are stored by name, and go with their stream'(t) {
    const client = await filled(t, ['a']);
    const before = await client.offset('app', 's');
    const stored = [];
    for (const offset of [42, 0]) {
      client.store('app', 's', offset);
      const read = () => client.offset('app', 's');
      stored.push(await t.poll(read, ({ code, value }) => code === 'ok' && value === offset));
    }
    const other = await client.offset('other', 's');
    await client.call('delete', text('s'));
    await client.create('s');
    return { before, stored, other, afterwards: await client.offset('app', 's') };
  },

  async 'a filter passes over the chunks that cannot match'(t) {
    const client = await filled(t);
    for (const [n, value] of ['red', 'green', null, 'blue', 'red'].entries())
      await client.confirmed(0, [[n, `${value}`, value]]);
    const ch = await t.channel();
    await ch.call('confirm.select');
    ch.publish('', 's', 'amqp', { headers: { 'x-stream-filter-value': 'red' } });
    await ch.confirms(1);
    return {
      red: await readFrom(t, 'first', 3, { 'filter.0': 'red' }),
      two: await readFrom(t, 'first', 2, { 'filter.0': 'green', 'filter.1': 'blue' }),
      unfiltered: await readFrom(t, 'first', 2, { 'filter.0': 'blue', 'match-unfiltered': 'true' }),
      overAmqp: t.bodies(await readOverAmqp(t, 3, { 'x-stream-filter': 'red' })),
    };
  },

  async 'deleting a stream ends its publishers and subscriptions with one update'(t) {
    const client = await filled(t);
    await client.subscribe(0, 's');
    await client.subscribe(1, 's');
    const publisher = await t.stream();
    await publisher.declare(0, 's');
    await t.try('queue.delete', { queue: 's' });
    const updates = [await client.take('metadataUpdate'), await publisher.take('metadataUpdate')];
    publisher.publish(0, [[1, 'a']]);
    return [updates, await publisher.take('publishError'), await client.call('unsubscribe', u8(0))];
  },

  async 'a single active consumer says where to start, and the next takes over'(t) {
    const first = await filled(t, ['a', 'b', 'c']);
    const second = await t.stream();
    const nameless = await first.subscribe(0, 's', 'first', 10, { 'single-active-consumer': 'true' });
    await first.subscribe(0, 's', 'first', 10, GROUP);
    await second.subscribe(4, 's', 'next', 10, GROUP);
    const [update] = await first.take('consumerUpdate');
    const beforeAnswer = await first.read(0);
    first.answer(update, 'none');
    const firstRead = await first.read(3);
    second.credit(4, 1);
    const waiting = [await second.take('credit'), await second.take('consumerUpdate', 0), await second.read(0)];
    first.drop();
    const [takeover] = await second.take('consumerUpdate');
    second.answer(takeover, 2);
    const updates = t.pick([update, takeover], 'subscription active');
    return { nameless, updates, beforeAnswer, firstRead, waiting, secondRead: await second.read(1) };
  },

  async 'the partitions of a super stream are shared out, once the old consumer has stepped down'(t) {
    await t.vhost();
    const [first, second] = [await t.stream(), await t.stream()];
    await first.createSuper('x', ['x-0', 'x-1'], ['0', '1']);
    const join = async (client) => {
      for (const n of [0, 1]) await client.subscribe(n, `x-${n}`, 'first', 10, { ...GROUP, 'super-stream': 'x' });
    };
    const seen = [];
    const next = async (client, count) => {
      const updates = await client.take('consumerUpdate', count);
      seen.push(updates.map(({ subscription, active }) => `${subscription} ${active}`));
      return () => updates.forEach((update) => client.answer(update, 'none'));
    };
    await join(first);
    (await next(first, 2))();
    await join(second);
    const stepDown = await next(first, 1);
    await next(second, 0);
    stepDown();
    (await next(second, 1))();
    await second.call('unsubscribe', u8(1));
    await next(first, 1);
    return seen;
  },

  async 'messages cross between the stream protocol and AMQP 0-9-1'(t) {
    const client = await filled(t, ['from a stream client']);
    const ch = await t.channel();
    await ch.call('confirm.select');
    ch.publish('', 's', 'from amqp', { contentType: 'text/plain', messageId: 'm1', headers: { colour: 'red' } });
    await ch.confirms(1);
    await client.subscribe(0, 's', 1);
    const [{ messages }] = await client.take('deliver');
    const [first] = await readOverAmqp(t, 2);
    return { encoded: messages[0].bytes.toString('hex'), first: t.pick(first, 'exchange properties body') };
  },
};
