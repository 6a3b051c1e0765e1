import { expect } from 'vitest';
import { bodies, collect, drain, flood, send, test } from './support.ts';

test('gives each message its fate, and finds messages by fate, key, exchange, queue and text', async ({
  insight,
  channel,
}) => {
  await channel.assertQueue('dead');
  await channel.assertQueue('work', { deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  await channel.bindQueue('work', 'amq.topic', 'job.*');
  for (const job of ['ack', 'reject', 'hold', 'wait'])
    await send(channel, 'amq.topic', `job.${job}`, `Do ${job} 任务`, { headers: { job } });
  await send(channel, 'amq.direct', 'lost');
  await send(channel, 'amq.direct', 'back', 'x', { mandatory: true });
  channel.ack(await channel.get('work'));
  channel.reject(await channel.get('work'), false);
  await channel.get('work');
  const ids = async (query) => (await insight.get(`messages/%2F?${query}`)).messages.map(({ id }) => id);

  const { messages } = await insight.get('messages/%2F');
  expect(messages.map(({ fate }) => fate)).toEqual([
    'returned',
    'dropped',
    'waiting',
    'held',
    'dead-lettered',
    'acked',
  ]);
  expect(await ids('fate=waiting')).toEqual([4, 2]);
  expect(await ids('fate=waiting&queue=work')).toEqual([4]);
  expect(await ids('key=*.hold')).toEqual([3]);
  expect(await ids('exchange=amq.direct')).toEqual([6, 5]);
  expect(await ids(`text=${encodeURIComponent('do ACK 任')}`)).toEqual([1]);
  expect(await ids('before=5&limit=2')).toEqual([4, 3]);
  await expect(ids('fate=odd')).rejects.toThrow("400 'fate'");

  const lines = (await (await insight.request('GET', 'messages/%2F/export?queue=dead')).text()).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).journey.map(({ type }) => type))).toEqual([
    ['published', 'confirmed', 'delivered', 'rejected', 'dead-lettered'],
  ]);
});

test('shows a body as text or bytes, labels a Java object, and cuts a large one', async ({ insight, channel }) => {
  const java = Buffer.concat([Buffer.from('aced00057372000a', 'hex'), Buffer.from('shop.Order')]);
  await send(channel, '', 'q', java, {
    contentType: 'application/x-java-serialized-object',
    headers: { tries: { '!': 'short', value: 2 } },
  });
  await send(channel, '', 'q', '文'.repeat(100_000));

  expect(await insight.get('messages/%2F/1')).toMatchObject({
    preview: null,
    properties: { content_type: 'application/x-java-serialized-object' },
    headers: [{ name: 'tries', type: 'short', value: 2 }],
    body: { encoding: 'base64', data: java.toString('base64'), javaClass: 'shop.Order' },
  });
  expect((await insight.get('messages/%2F/2')).body).toMatchObject({
    encoding: 'utf8',
    size: 300_000,
    truncated: true,
  });
  await expect(insight.api('POST', 'messages/%2F/2/republish', {})).rejects.toThrow('409 only the first');
});

test('sends an edited message again, keeping the types of the headers that were not edited', async ({
  insight,
  channel,
}) => {
  await channel.assertQueue('right');
  await send(channel, '', 'wrong', 'old', {
    correlationId: 'c',
    headers: { kept: { '!': 'short', value: 2 }, edited: 'a' },
  });

  const edits = { routingKey: 'right', headers: { kept: 2, edited: 'b' }, body: { encoding: 'utf8', data: 'new' } };
  expect(await insight.api('POST', 'messages/%2F/1/republish', edits)).toEqual({ id: 2, routed: true });
  expect((await insight.get('messages/%2F/2')).headers).toMatchObject([{ type: 'short' }, { value: 'b' }]);
  expect(await drain(channel, 'right')).toMatchObject([
    { content: Buffer.from('new'), properties: { correlationId: 'c' } },
  ]);
});

test('keeps the ends of a journey that never stops', async ({ insight, channel }) => {
  await channel.assertQueue('q');
  await send(channel, '', 'q');
  for (let round = 0; round < 150; round++) channel.nack(await channel.get('q'));
  channel.ack(await channel.get('q'));
  await channel.checkQueue('q');

  const { journey, omittedSteps } = await insight.get('messages/%2F/1');
  expect([journey[0].type, journey.at(-1).type, journey.length, omittedSteps]).toEqual(['published', 'acked', 50, 254]);
});

test('a watch traces every message of its queue, and a full history gives up the flood before the single message', async ({
  broker,
  insight,
  channel,
}) => {
  await channel.assertQueue('busy');
  await send(await broker.channel({ confirm: true }), '', 'busy', 'single');
  const watch = await insight.api('POST', 'watches/%2F', { kind: 'queue', value: 'busy' });
  insight.historyLimits.messages = 6000;
  await flood(channel, '', 'busy');

  const { untraced, forgotten, total } = await insight.get('messages/%2F');
  expect([untraced, forgotten + total]).toEqual([0, 24_001]);
  expect(forgotten).toBeGreaterThan(0);
  expect((await insight.get('messages/%2F/1')).preview).toBe('single');
  await expect(insight.get('messages/%2F/100')).rejects.toThrow('404 message 100 is not in the history');

  await insight.api('DELETE', `watches/%2F/${watch.id}`);
  await flood(channel, '', 'busy');
  expect((await insight.get('messages/%2F')).untraced).toBeGreaterThan(0);
});

test('a watch on a dead-letter queue traces what may end up there', async ({ insight, channel }) => {
  await channel.assertQueue('dead');
  await channel.assertQueue('work', { deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  await insight.api('POST', 'watches/%2F', { kind: 'queue', value: 'dead' });
  await flood(channel, '', 'work');

  expect((await insight.get('messages/%2F')).untraced).toBe(0);
});

test('browses ready, unacked and delayed messages by pages, and changes nothing', async ({ insight, channel }) => {
  await channel.assertQueue('q');
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'direct' } });
  await send(channel, 'later', 'q', 'soon', { headers: { 'x-delay': 3_600_000 } });
  for (const body of 'abcde') await send(channel, '', 'q', body);
  await channel.prefetch(1);
  await collect(channel, 'q');

  expect(await insight.get('queues/%2F/q/messages?offset=1&limit=2')).toMatchObject({
    total: 4,
    messages: [{ body: { data: 'c' } }, { body: { data: 'd' } }],
  });
  expect((await insight.get('queues/%2F/q/messages?state=unacked')).messages).toMatchObject([
    { body: { data: 'a' }, holder: { clientName: 'app', since: expect.any(Number) } },
  ]);
  expect((await insight.get('delayed/%2F/later')).messages[0].dueAt).toBeGreaterThan(Date.now() + 3_000_000);
  const left = await drain(channel, 'q');
  expect([bodies(left).join(''), left.some(({ fields }) => fields.redelivered)]).toEqual(['bcde', false]);
});

test('moves messages in order, stops at a full queue, and loses none in a crash', async ({
  broker,
  insight,
  channel,
}) => {
  await channel.assertQueue('dead');
  await channel.assertQueue('work', { maxLength: 3, overflow: 'reject-publish' });
  for (const body of 'abcde') await send(channel, '', 'dead', body, { persistent: true });

  expect(await insight.api('POST', 'queues/%2F/dead/move', { to: 'work', count: 1 })).toEqual({ moved: 1 });
  expect(await insight.api('POST', 'queues/%2F/dead/move', { to: 'work' })).toEqual({ moved: 2, stayed: 2 });
  await expect(insight.api('POST', 'queues/%2F/dead/move', { to: 'dead' })).rejects.toThrow('another queue');
  await expect(insight.api('POST', 'queues/%2F/dead/move', { to: 'none' })).rejects.toThrow('404');
  await insight.api('POST', 'faults/%2F/restart', { mode: 'crash' });
  const after = await broker.channel();
  expect([bodies(await drain(after, 'work')), bodies(await drain(after, 'dead'))]).toEqual([
    ['a', 'b', 'c'],
    ['d', 'e'],
  ]);
});

test('a move stops when the target is full, though it would drop its oldest for a publish', async ({
  broker,
  insight,
  channel,
}) => {
  await channel.assertQueue('from');
  await channel.assertQueue('to', { maxLength: 2 });
  for (let left = 5; left > 0; left--) await send(channel, '', 'from');
  expect(await insight.api('POST', 'queues/%2F/from/move', { to: 'to' })).toEqual({ moved: 2, stayed: 3 });
  expect(broker.vhost.queue('from').ready).toBe(3);
});

test('sending again says so when a queue refuses the message', async ({ insight, channel }) => {
  await channel.assertQueue('q', { maxLength: 1, overflow: 'reject-publish' });
  await send(channel, '', 'q');
  await expect(insight.api('POST', 'messages/%2F/1/republish', {})).rejects.toThrow('400 rejected');
});
