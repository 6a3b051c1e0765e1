import { describe, expect } from 'vitest';
import { flowTree, visitsOf } from '#broker/contract';
import { flood, send, stopClock, test as base } from './support.ts';

const traced = (trace: number, span: number) => ({
  headers: { traceparent: `00-${String(trace).padStart(32, '0')}-${String(span).padStart(16, '0')}-01` },
});

const test = base.extend({
  /** Queues `a` to `e`, and services that name each message by its body. */
  async shop({ broker, insight, channel }, use) {
    for (const queue of 'abcde') await channel.assertQueue(queue);
    const idOf = async (body) => (await insight.get(`messages/%2F?text=<${body}>`)).messages[0].id;
    const flowOf = async (body, user = insight) => user.get(`flows/%2F/${await idOf(body)}`);
    const nameOf = (message) => message.body.data.slice(1, -1);
    const wrap = (own) => ({
      channel: own,
      send: (queue, body, options?) => send(own, '', queue, `<${body}>`, options),
      take: (queue, noAck = false) => own.get(queue, { noAck }),
      async consume(queue, options?) {
        const got = [];
        await own.consume(queue, (message) => got.push(message), options);
        return got;
      },
    });
    await use({
      ...wrap(channel),
      flowOf,
      async service(name = 'service') {
        const connection = await broker.connect({ clientProperties: { connection_name: name } });
        const another = async () => wrap(await connection.createConfirmChannel());
        return { ...(await another()), another, connection };
      },
      /** Such as `order by held`, or `root`. */
      async origin(body) {
        const { messages } = await flowOf(body);
        const { parent, link } = messages.find((message) => nameOf(message) === body);
        return parent === null ? 'root' : `${nameOf(messages.find(({ id }) => id === parent))} by ${link}`;
      },
    });
  },
});

test('answers the same flow for any member, in order of publishing', async ({ shop, insight }) => {
  const [billing, mail] = [await shop.service('billing'), await shop.service('mail')];
  await shop.send('a', 'order');
  await shop.send('e', 'unrelated');
  await billing.take('a');
  await billing.send('b', 'paid');
  await billing.send('c', 'invoice');
  await mail.take('b');
  await mail.send('nowhere', 'receipt');

  const flow = await shop.flowOf('order');
  expect(flow).toEqual({
    messages: [
      expect.objectContaining({
        id: 1,
        routingKey: 'a',
        parent: null,
        link: null,
        copies: [{ queue: 'a', fate: 'held' }],
      }),
      expect.objectContaining({ id: 3, parent: 1, link: 'held' }),
      expect.objectContaining({ id: 4, parent: 1 }),
      expect.objectContaining({ id: 5, parent: 3, fate: 'dropped' }),
    ],
  });
  expect(await shop.flowOf('receipt')).toEqual(flow);
  expect(flowTree(flow.messages).map(({ message, continues }) => [message.id, ...continues])).toEqual([
    [1],
    [3, true],
    [5, true, false],
    [4, false],
  ]);
  await expect(insight.get('flows/%2F/99')).rejects.toThrow('404 message 99 is not in the history');
});

describe('the one message held', () => {
  test('is counted over all channels, and only until its ack', async ({ shop }) => {
    const first = await shop.service();
    const second = await first.another();
    await shop.send('a', 'one');
    await shop.send('a', 'two');
    const one = await first.take('a');
    await second.send('e', 'while one');
    await second.take('a');
    await second.send('e', 'while both');
    first.channel.ack(one);
    await first.send('e', 'while two');
    second.channel.ackAll();
    await second.send('e', 'while none');
    expect(await Promise.all(['one', 'both', 'two', 'none'].map((held) => shop.origin(`while ${held}`)))).toEqual([
      'one by held',
      'root',
      'two by held',
      'root',
    ]);
  });

  test('is no parent beside an untraced one, and the flow says that it may be incomplete', async ({
    shop,
    broker,
    insight,
  }) => {
    const service = await shop.service();
    await shop.send('a', 'order', traced(1, 1));
    const noisy = await broker.channel({ confirm: true });
    // The sampler may pick any one message of a flood.
    do {
      await noisy.purgeQueue('b');
      await Promise.all([flood(noisy, '', 'nowhere'), send(noisy, '', 'b', 'untraced', traced(1, 2))]);
    } while ((await insight.get('queues/%2F/b/messages')).messages[0].id !== null);
    await service.take('a');
    await service.take('b');
    await service.send('e', 'plain');
    await service.send('e', 'in the trace', traced(1, 3));
    expect([await shop.origin('plain'), await shop.origin('in the trace')]).toEqual(['root', 'root']);
    expect((await shop.flowOf('order')).incomplete).toContain('untraced');
  });

  test('is no parent once a consumer has had something under auto-ack', async ({ shop }) => {
    const service = await shop.service();
    await service.consume('b', { noAck: true });
    await shop.send('a', 'order');
    await service.take('a');
    await service.send('e', 'before');
    await shop.send('b', 'tick');
    await service.send('e', 'after');
    expect([await shop.origin('before'), await shop.origin('after')]).toEqual(['order by held', 'root']);
  });

  test('stays the parent through a call by direct reply-to', async ({ shop }) => {
    const [service, stock] = [await shop.service(), await shop.service()];
    const replies = await service.consume('amq.rabbitmq.reply-to', { noAck: true });
    await shop.send('a', 'order');
    await service.take('a');
    await service.send('b', 'ask', { replyTo: 'amq.rabbitmq.reply-to', correlationId: '1' });
    await stock.send((await stock.take('b', true)).properties.replyTo, 'answer', { correlationId: '1' });
    await expect.poll(() => replies.length).toBe(1);
    await service.send('e', 'done');
    expect([await shop.origin('answer'), await shop.origin('done')]).toEqual(['ask by reply', 'order by held']);
  });

  test('is not the next one, for a consumer that acks and then publishes', async ({ shop }) => {
    for (const body of ['one', 'two', 'three']) await shop.send('a', body);
    const { channel, connection, consume } = await shop.service();
    await channel.prefetch(1);
    const got = await consume('a');
    for (const [place, body] of ['of one', 'of two'].entries()) {
      await expect.poll(() => got.length).toBe(place + 1);
      // The ack and the publish leave in one packet.
      const { stream } = connection.connection;
      stream.cork();
      channel.ack(got[place]);
      const sent = send(channel, '', 'e', `<${body}>`);
      setImmediate(() => setImmediate(() => stream.uncork()));
      await sent;
      expect(await shop.origin(body)).toBe('root');
    }
  });

  test.for([1, 3])('is taken back once a consumer is seen to ack first (prefetch %i)', async (prefetch, { shop }) => {
    const { channel, consume, send: sendOwn } = await shop.service();
    await channel.prefetch(prefetch);
    const got = await consume('a');
    async function workOff(...bodies) {
      for (const body of bodies) await shop.send('a', body);
      for (const body of bodies) {
        await expect.poll(() => got.length).toBeGreaterThan(0);
        channel.ack(got.shift());
        await channel.checkQueue('a');
        await sendOwn('e', `of ${body}`);
        if (body === 'five') expect(await shop.origin('of five')).toBe('root');
      }
    }
    await workOff('one', 'two', 'three');
    for (const body of ['one', 'two', 'three']) expect(await shop.origin(`of ${body}`)).toBe('root');
    await workOff('four', 'five', 'six');
  });

  test('is not one that came between an ack and its publish, once a consumer is seen to ack first', async ({
    shop,
  }) => {
    const service = await shop.service();
    const got = await service.consume('a');
    async function ack() {
      service.channel.ack(got.shift());
      await service.channel.checkQueue('a');
    }
    async function arrive(body) {
      await shop.send('a', body);
      await expect.poll(() => got.length).toBe(1);
    }
    for (const [first, second] of [
      ['one', 'two'],
      ['three', 'four'],
    ]) {
      await arrive(first);
      await ack();
      await service.send('e', `of ${first}`);
      await arrive(second);
      await ack();
      await arrive(`after ${second}`);
      await service.send('e', `of ${second}`);
      await ack();
      expect(await shop.origin(`of ${second}`)).toBe('root');
    }
  });

  test('is taken back from a timer, with all that it caused, and not from the work beside it', async ({ shop }) => {
    const [service, monitor] = [await shop.service(), await shop.service()];
    const got = await service.consume('a');
    async function work(order) {
      await shop.send('a', order);
      await expect.poll(() => got.length).toBe(1);
      await service.send('d', `beat in ${order}`);
      await service.send('e', `of ${order}`);
      service.channel.ack(got.pop());
      await service.channel.checkQueue('a');
    }
    await work('one');
    await monitor.take('d');
    await monitor.send('c', 'alert');
    for (let beat = 0; beat < 3; beat++) {
      expect(await shop.origin('beat in one')).toBe('one by held');
      stopClock(1000);
      await service.send('d', 'idle beat');
    }
    await work('two');
    expect(await Promise.all(['beat in one', 'alert', 'of one', 'beat in two', 'of two'].map(shop.origin))).toEqual([
      'root',
      'beat in one by held',
      'one by held',
      'root',
      'two by held',
    ]);
    expect((await shop.flowOf('one')).messages).toHaveLength(2);
  });

  test('is still held when a transaction acks it, and is no parent of what was published before it came', async ({
    shop,
  }) => {
    const channel = await (await shop.service()).connection.createChannel();
    // amqplib has no calls for transactions, so these are the numbers of the methods.
    const [TX_SELECT, TX_COMMIT] = [10, 20].map((method) => (90 << 16) + method);
    const call = (method) => channel.rpc(method, {}, method + 1);
    await shop.send('a', 'one');
    await shop.send('a', 'two');
    await call(TX_SELECT);
    const one = await channel.get('a');
    channel.sendToQueue('e', Buffer.from('<result>'));
    channel.ack(one);
    await call(TX_COMMIT);
    channel.sendToQueue('e', Buffer.from('<early>'));
    await channel.get('a');
    await call(TX_COMMIT);
    expect([await shop.origin('result'), await shop.origin('early')]).toEqual(['one by held', 'root']);
  });

  test('is no parent of a message of another trace', async ({ shop }) => {
    const service = await shop.service();
    await shop.send('a', 'order', traced(1, 1));
    await service.take('a');
    await service.send('e', 'other', traced(2, 2));
    expect(await shop.origin('other')).toBe('root');
  });
});

describe('traceparent', () => {
  test.for([false, true])('tells apart what one consumer has (auto-ack: %s)', async (noAck, { shop }) => {
    const service = await shop.service();
    await shop.send('a', 'one', traced(1, 1));
    await shop.send('a', 'two', traced(2, 2));
    await service.consume('a', { noAck });
    await service.send('e', 'of two', traced(2, 3));
    await service.send('e', 'of one', { headers: { traceparent: Buffer.from(traced(1, 4).headers.traceparent) } });
    expect([await shop.origin('of one'), await shop.origin('of two')]).toEqual([
      'one by traceparent',
      'two by traceparent',
    ]);
  });

  test('that is copied along makes a chain, and not a star', async ({ shop }) => {
    const [first, second] = [await shop.service(), await shop.service()];
    await shop.send('a', 'order', traced(1, 1));
    await first.take('a', true);
    await first.send('b', 'paid', traced(1, 1));
    await second.take('b', true);
    await second.send('e', 'shipped', traced(1, 1));
    await first.send('e', 'invoice', traced(1, 1));
    expect([await shop.origin('shipped'), await shop.origin('invoice')]).toEqual([
      'paid by traceparent',
      'order by traceparent',
    ]);
  });

  test('does not choose among siblings, unless it is a copy of one', async ({ shop }) => {
    const service = await shop.service();
    await service.consume('a');
    await shop.send('a', 'one', traced(1, 1));
    await shop.send('a', 'two', traced(1, 2));
    await service.send('e', 'new span', traced(1, 3));
    await service.send('e', 'copy', traced(1, 1));
    expect(await Promise.all(['two', 'new span', 'copy'].map(shop.origin))).toEqual([
      'root',
      'root',
      'one by traceparent',
    ]);
  });

  test('follows a service that publishes on another connection', async ({ shop }) => {
    const [consuming, publishing] = [await shop.service(), await shop.service()];
    await shop.send('a', 'order', traced(1, 1));
    await consuming.take('a');
    await publishing.send('e', 'paid', traced(1, 3));
    expect(await shop.origin('paid')).toBe('order by traceparent');
  });

  test.for(['junk', traced(0, 1).headers.traceparent, 7])('is ignored if it is %s', async (traceparent, { shop }) => {
    const service = await shop.service();
    await shop.send('a', 'order', { headers: { traceparent } });
    await service.take('a', true);
    await service.send('e', 'paid', { headers: { traceparent } });
    expect(await shop.origin('paid')).toBe('root');
  });
});

describe('a reply', () => {
  const asking = (replyTo, correlationId) => ({ replyTo, correlationId });

  test('needs both the address and the id', async ({ shop }) => {
    const service = await shop.service();
    await shop.send('a', 'from b', asking('b', '1'));
    await shop.send('a', 'from c', asking('c', '1'));
    await service.consume('a');
    await service.send('c', 'to c', { correlationId: '1' });
    await service.send('d', 'wrong address', { correlationId: '1' });
    await service.send('b', 'wrong id', { correlationId: '2' });
    expect(await Promise.all(['to c', 'wrong address', 'wrong id'].map(shop.origin))).toEqual([
      'from c by reply',
      'root',
      'root',
    ]);
  });

  test('may reuse an id once it is answered, but not while two are open', async ({ shop }) => {
    const service = await shop.service();
    await service.consume('a', { noAck: true });
    for (const round of ['first', 'second']) {
      await shop.send('a', round, asking('b', '1'));
      await service.send('b', `to ${round}`, { correlationId: '1' });
      expect(await shop.origin(`to ${round}`)).toBe(`${round} by reply`);
    }
    await shop.send('a', 'third', asking('b', '1'));
    await shop.send('a', 'fourth', asking('b', '1'));
    await service.send('b', 'to either', { correlationId: '1' });
    expect(await shop.origin('to either')).toBe('root');
  });
});

test('follows Celery’s chains, retries and results, and no task id that was sent twice', async ({ shop }) => {
  const [worker, child] = [await shop.service(), await shop.service()];
  async function task(sender, body, id, headers = {}) {
    await sender.send('a', body, { correlationId: id, replyTo: 'e', headers: { task: 'work', id, ...headers } });
    await worker.take('a', true);
  }
  await task(shop, 'first', 'A');
  await task(child, 'second', 'B', { parent_id: 'A' });
  await task(child, 'retry', 'B', { parent_id: 'A', retries: 1 });
  await task(child, 'third', 'C', { parent_id: 'B' });
  await child.send('e', 'result', { correlationId: 'B' });
  await task(shop, 'again', 'A');
  await task(child, 'whose', 'D', { parent_id: 'A' });
  expect(await Promise.all(['second', 'retry', 'third', 'result', 'whose'].map(shop.origin))).toEqual([
    'first by celery',
    'second by celery',
    'retry by celery',
    'second by reply',
    'root',
  ]);
});

test('shows a user only the members that they may read, and names no other', async ({ shop, insight }) => {
  const [first, second] = [await shop.service(), await shop.service()];
  await shop.send('a', 'order', { BCC: ['secret'] });
  await first.take('a');
  await first.send('b', 'card');
  await second.take('b');
  await second.send('c', 'receipt');
  const ann = insight.addUser('ann', { read: '^[ac]$' });

  const flow = await shop.flowOf('receipt', ann);
  expect(flow).toMatchObject({
    messages: [
      { id: 1, parent: null },
      { id: 3, parent: null, link: null },
    ],
    incomplete: ['hidden'],
  });
  expect(JSON.stringify(flow)).not.toMatch(/card|secret/);
  await expect(shop.flowOf('card', ann)).rejects.toThrow('403');
  await expect(shop.flowOf('order', insight.addUser('bob'))).rejects.toThrow('403');
});

test('says when members have left the history', async ({ shop, insight }) => {
  const service = await shop.service();
  await shop.send('a', 'order');
  await service.take('a');
  await service.send('e', 'paid');
  insight.historyLimits.messages = 200;
  await flood(shop.channel, '', 'nowhere', 400);
  expect(await shop.flowOf('paid')).toMatchObject({ messages: [{ id: 2, parent: null }], incomplete: ['forgotten'] });
});

test('reads waits, work and retries from a journey', async ({ shop }) => {
  const service = await shop.service('billing');
  await shop.channel.assertQueue('work', { deadLetterExchange: '', deadLetterRoutingKey: 'd' });
  await shop.send('work', 'order');
  service.channel.nack(await service.take('work'));
  service.channel.reject(await service.take('work'), false);
  await service.channel.checkQueue('work');

  const [message] = (await shop.flowOf('order')).messages;
  const journey = message.journey.filter(({ type }) => type !== 'confirmed');
  const times = [0, 1, 11, 13, 33, 33];
  expect(
    visitsOf({ ...message, journey: journey.map((step, place) => ({ ...step, at: times[place] })) }),
  ).toMatchObject([
    { place: 'work', service: 'billing', waitedMs: 3, workedMs: 30, retries: 1, outcome: 'rejected' },
    { place: 'd', service: null, waitedMs: null, workedMs: null, retries: 0, outcome: 'waiting' },
  ]);
});
