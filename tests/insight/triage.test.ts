import fc from 'fast-check';
import { expect } from 'vitest';
import { drain, send, test } from './support.ts';

const DEAD = 'dead-letters/%2F/dead';
const deadLettering = { deadLetterExchange: '', deadLetterRoutingKey: 'dead' };

async function shop(channel) {
  await channel.assertQueue('dead');
  await channel.assertExchange('shop', 'topic');
  for (const queue of ['billing', 'audit']) {
    await channel.assertQueue(queue, deadLettering);
    await channel.bindQueue(queue, 'shop', 'order.*');
  }
}

async function rejectAll(channel, queue) {
  for (let message; (message = await channel.get(queue));) channel.reject(message, false);
  await channel.checkQueue('dead');
}

const texts = async (channel, queue) => (await drain(channel, queue)).map(({ content }) => String(content));
const failedIn = (queue, error = 'boom') => ({ headers: { 'NServiceBus.FailedQ': queue, 'x-error': error } });

test('returns a dead letter to the queue it died in and no other, with its old address and its story', async ({
  channel,
  insight,
}) => {
  await shop(channel);
  for (const body of ['a', 'b', 'c']) await send(channel, 'shop', 'order.placed', body, { headers: { n: 1 } });
  await rejectAll(channel, 'billing');
  const letters = await insight.get(`${DEAD}/messages?origin=billing`);
  expect(letters).toMatchObject([1, 2, 3].map((id) => ({ id, reason: 'rejected', origin: 'billing' })));

  const chosen = { letters: [letters[1].letter] };
  expect(await insight.api('POST', `${DEAD}/return`, chosen)).toEqual({ done: 1, stayed: [], gone: 0 });
  expect(await insight.api('POST', `${DEAD}/return`, chosen)).toEqual({ done: 0, stayed: [], gone: 1 });
  const [back] = await drain(channel, 'billing');
  expect(back.fields).toMatchObject({ exchange: 'shop', routingKey: 'order.placed' });
  expect([String(back.content), back.properties.headers.n]).toEqual(['b', 1]);
  expect(await texts(channel, 'audit')).toEqual(['a', 'b', 'c']);
  expect(await texts(channel, 'dead')).toEqual(['a', 'c']);
  const { journey } = await insight.get('messages/%2F/2');
  expect(journey).toContainEqual(expect.objectContaining({ type: 'moved', queue: 'dead', to: 'billing' }));
});

test('reads the marks of frameworks', async ({ channel, insight }) => {
  await shop(channel);
  await channel.assertQueue('audit.dlq');
  await channel.assertQueue('ship it_skipped');
  const spring = {
    'x-original-exchange': 'shop',
    'x-original-routingKey': 'order.placed',
    'x-exception-message': 'no',
  };
  const massTransit = {
    'MT-Reason': 'fault',
    'MT-Fault-ExceptionType': 'System.Exception',
    'MT-Fault-Message': 'no\r\nmore',
    'MT-Fault-InputAddress': 'rabbitmq://host/vhost/ship%20it+1?durable=false',
  };
  const nServiceBus = {
    'NServiceBus.FailedQ': Buffer.from('Sales'),
    'NServiceBus.ExceptionInfo.ExceptionType': 'Timeout',
    'NServiceBus.ExceptionInfo.Message': 'slow',
  };
  const deaths = [
    { reason: 'expired', queue: 'wait' },
    { reason: 'rejected', queue: 'work' },
  ];
  for (const [queue, headers, ...expected] of [
    ['dead', { ...spring, 'x-original-exchange': '', 'x-original-routingKey': 'billing' }, 'failed', 'billing', 'no'],
    ['dead', spring, 'failed', '', 'no'],
    ['audit.dlq', spring, 'failed', 'audit', 'no'],
    ['dead', massTransit, 'failed', 'ship it+1', 'System.Exception: no'],
    ['ship it_skipped', { 'MT-Reason': 'dead-letter' }, 'skipped', 'ship it', ''],
    ['dead', nServiceBus, 'failed', 'Sales', 'Timeout: slow'],
    ['dead', { 'rbs2-source-queue': 'in', 'rbs2-error-details': '\n5 errors\n at' }, 'failed', 'in', '5 errors'],
    ['dead', { 'x-death': deaths, errorCode: 7, lastError: 'bad' }, 'rejected', 'work', 'bad'],
    ['dead', { 'x-death': 'odd', 'error-count': 3, 'NServiceBus.FailedQ': 'q'.repeat(300) }, '', '', ''],
  ]) {
    await send(channel, '', queue, 'x', { headers });
    const { groups } = await insight.get(`dead-letters/%2F/${queue}`);
    expect(groups.map(({ reason, origin, error }) => [reason, origin, error])).toEqual([expected]);
    await channel.purgeQueue(queue);
  }
});

test('groups errors as they are or with numbers masked, and spares what came after the look', async ({
  channel,
  insight,
}) => {
  await shop(channel);
  const feed = insight.watch();
  for (const error of ['No order 41', 'No order 420', 'Card refused'])
    await send(channel, '', 'dead', error, failedIn('billing', error));
  expect((await insight.get(DEAD)).groups).toHaveLength(3);
  const { groups, asOf, total } = await insight.get(`${DEAD}?maskNumbers=true`);
  expect([total, groups[0]]).toMatchObject([3, { error: 'No order #', errorHeader: 'x-error', count: 2 }]);

  await send(channel, '', 'dead', 'late', failedIn('billing', 'No order 43'));
  const choice = { groups: [{ error: 'No order #' }], maskNumbers: true, asOf };
  const lines = await (await insight.request('POST', `${DEAD}/export`, choice)).text();
  expect(lines.split('\n').map((line) => line && JSON.parse(line).body.data)).toEqual([
    'No order 41',
    'No order 420',
    '',
  ]);
  expect(await insight.api('POST', `${DEAD}/discard`, choice)).toMatchObject({ done: 2 });
  expect((await insight.get('messages/%2F?fate=discarded')).messages.map(({ id }) => id)).toEqual([2, 1]);
  await expect.poll(() => feed.ofType('discarded').map(({ message }) => message)).toEqual([1, 2]);
  expect(feed.state.queues.get('dead').counts).toMatchObject({ ready: 2, overflowed: 0 });
  expect(await texts(channel, 'dead')).toEqual(['Card refused', 'late']);
});

test('leaves in place what has nowhere to go, and says why', async ({ channel, insight }) => {
  await shop(channel);
  await channel.assertQueue('small', { maxLength: 1 });
  await channel.assertQueue('private', { exclusive: true });
  for (const origin of ['small', 'small', 'gone', 'private', ''])
    await send(channel, '', 'dead', origin, failedIn(origin));
  const { done, stayed } = await insight.api('POST', `${DEAD}/return`, { groups: [{}] });
  expect([done, ...stayed.map(({ cause }) => cause)]).toEqual([1, 'full', 'missing', 'refused', 'unknown']);
  expect(await insight.api('POST', `${DEAD}/return`, { groups: [{}], to: 'audit' })).toMatchObject({ done: 4 });
  expect(await texts(channel, 'audit')).toEqual(['small', 'gone', 'private', '']);
});

test('returns one message with edits, and keeps it if they are refused', async ({ channel, insight }) => {
  await shop(channel);
  await send(channel, '', 'dead', 'wrong', { ...failedIn('billing'), messageId: 'm' });
  const letters = (await insight.get(`${DEAD}/messages`)).map(({ letter }) => letter);
  const withEdits = (edits, choice: object = { letters }) =>
    insight.api('POST', `${DEAD}/return`, { ...choice, edits });
  await expect(withEdits({ properties: { user_id: 'admin' } })).rejects.toThrow(/user_id/);
  await expect(withEdits({ headers: {} }, { groups: [{}] })).rejects.toThrow(/400 'edits' are for one/);
  await withEdits({ body: { encoding: 'utf8', data: 'right' }, headers: { fixed: true } });
  const [{ content, properties }] = await drain(channel, 'billing');
  expect([String(content), properties.headers, properties.messageId]).toEqual(['right', { fixed: true }, 'm']);
});

test('an edited copy is a message of its own, whose readers see nothing that was edited out', async ({
  channel,
  insight,
}) => {
  await shop(channel);
  await channel.assertQueue('public');
  const { headers } = failedIn('billing');
  await send(channel, '', 'dead', 'card 4111', { headers: { ...headers, token: 'secret', CC: ['nowhere'] } });
  const letters = (await insight.get(`${DEAD}/messages`)).map(({ letter }) => letter);
  const edits = { body: { encoding: 'utf8', data: 'card hidden' }, headers: {} };
  await insight.api('POST', `${DEAD}/return`, { letters, edits, to: 'public' });

  const ann = insight.addUser('ann', { read: '^public$' });
  const found = async (text) => (await ann.get(`messages/%2F?text=${text}`)).messages.map(({ id }) => id);
  expect([await found('4111'), await found('secret'), await found('hidden')]).toEqual([[], [], [2]]);
  expect(await ann.get('flows/%2F/2')).toMatchObject({ messages: [{ id: 2, parent: null }], incomplete: ['hidden'] });
  const [original, copy] = (await insight.get('flows/%2F/1')).messages;
  expect(original.journey.at(-1)).toMatchObject({ type: 'discarded', queue: 'dead', reason: 'edited' });
  expect(copy).toMatchObject({ parent: 1, link: 'edit', copies: [{ queue: 'public', fate: 'waiting' }] });
  const [why] = (await ann.get('messages/%2F/2')).explanations;
  expect(why.bindings).toMatchObject([{ matched: true, routingKey: 'public', detail: { key: 'public' } }]);
});

test('refuses an empty, misspelt or stale choice, and a user without the rights', async ({ channel, insight }) => {
  await shop(channel);
  await send(channel, '', 'dead', 'old', failedIn('billing'));
  const [{ letter }] = await insight.get(`${DEAD}/messages`);
  await channel.deleteQueue('dead');
  await channel.assertQueue('dead');
  await send(channel, '', 'dead', 'new', failedIn('billing'));
  const statusOf = async (as, action, body) => (await as.request('POST', `${DEAD}/${action}`, body)).status;
  expect(await statusOf(insight, 'discard', { letters: [letter] })).toBe(409);
  for (const body of [{}, { groups: [] }, { groups: [{ queue: 'other' }] }])
    expect(await statusOf(insight, 'discard', body)).toBe(400);
  const blind = insight.addUser('blind', { read: '^billing$' });
  for (const action of ['return', 'discard', 'export'])
    expect(await statusOf(blind, action, { groups: [{}] })).toBe(401);
  for (const path of [DEAD, `${DEAD}/messages`]) await expect(blind.get(path)).rejects.toThrow(/^401/);
  expect(await statusOf(insight.addUser('reader', { write: '^$' }), 'return', { groups: [{}] })).toBe(401);
  expect(await texts(channel, 'dead')).toEqual(['new']);
});

test('keeps the order of the rest, whatever their priorities and whichever were requeued', async ({
  channel,
  insight,
}) => {
  await channel.assertQueue('dead', { maxPriority: 2 });
  const letter = fc.record({ priority: fc.nat(2), isChosen: fc.boolean() });
  const run = async (letters, requeued, looked) => {
    for (const [index, { priority, isChosen }] of letters.entries())
      channel.sendToQueue('dead', Buffer.from(`${index}`), { priority, ...failedIn('q', `${isChosen}`) });
    for (let count = 0; count < requeued; count++) await channel.get('dead');
    await channel.recover();
    await insight.get(`${DEAD}/messages?limit=${looked}`);
    await insight.api('POST', `${DEAD}/discard`, { groups: [{ error: 'true' }] });
    const rest = [...letters.entries()].filter(([, { isChosen }]) => !isChosen);
    rest.sort(([, a], [, b]) => b.priority - a.priority);
    expect(await texts(channel, 'dead')).toEqual(rest.map(([index]) => `${index}`));
  };
  const limit = fc.integer({ min: 1, max: 9 });
  await fc.assert(fc.asyncProperty(fc.array(letter), fc.nat(4), limit, run), { numRuns: 25, seed: 1 });
});

test('works through a long queue while it is being filled and read', async ({ broker, channel, insight }) => {
  await shop(channel);
  const count = 8000;
  for (let n = 0; n < count; n++)
    channel.sendToQueue('dead', Buffer.from(`${n}`), failedIn(n % 2 ? 'billing' : 'gone'));
  await channel.waitForConfirms();
  const reader = await broker.channel();
  const returning = insight.api('POST', `${DEAD}/return`, { groups: [{}] });
  await send(channel, '', 'dead', 'late', failedIn('billing'));
  reader.nack(await reader.get('dead'));
  expect(await returning).toMatchObject({ done: count / 2, stayed: [{ cause: 'missing' }] });
  await reader.checkQueue('dead');
  const queued = (name) =>
    Array.from(broker.core.vhosts.get('/').queue(name).browse(0), (one) => `${one.message.body}`);
  const numbers = (first) => Array.from({ length: count / 2 }, (_, n) => `${2 * n + first}`);
  expect(queued('billing')).toEqual(numbers(1));
  expect(queued('dead')).toEqual([...numbers(0), 'late']);
});
