import { expect } from 'vitest';
import { send, test } from './support.ts';

test('a user with no permission in a vhost gets nothing of it from any route or the feed', async ({
  insight,
  channel,
}) => {
  await channel.assertQueue('q');
  await send(channel, '', 'q');
  await send(channel, '', 'lost');
  const outsider = insight.addUser('outsider');
  const routes = [
    ...[
      'snapshot/%2F',
      'messages/%2F',
      'messages/%2F/1',
      'messages/%2F/export',
      'trace/%2F',
      'queues/%2F/q/messages',
      'allowed/%2F/guest',
    ].map((path) => ['GET', path]),
    ...['delayed/%2F/amq.topic', 'readiness/%2F', 'wire/%2F', 'wire/%2F/1', 'faults/%2F', 'faults/%2F/restart'].map(
      (path) => ['GET', path],
    ),
    ['POST', 'explain/%2F/amq.topic', { routing_key: '' }],
    ['POST', 'messages/%2F/1/republish', {}],
    ['POST', 'queues/%2F/q/move', { to: 'r' }],
    ['POST', 'watches/%2F', { kind: 'key', value: '#' }],
    ['POST', 'step/%2F'],
    ['PUT', 'pause/%2F'],
    ['PATCH', 'faults/%2F', { memoryAlarm: true }],
    ['POST', 'faults/%2F/cut', { client: 'app' }],
    ['POST', 'faults/%2F/cancel', { consumer: '1' }],
    ['POST', 'faults/%2F/restart', { mode: 'crash' }],
  ];

  for (const route of routes) expect([route[1], (await outsider.request(...route)).status]).toEqual([route[1], 403]);
  expect(await outsider.get('findings')).toEqual([]);
  expect((await outsider.request('PUT', `findings/${insight.findings()[0].id}/mute`)).status).toBe(404);
  expect(outsider.watch().messages).toEqual([{ type: 'unavailable', reason: 'forbidden' }]);
});

test('a user is told why their own client was refused a queue that they may not read', async ({ broker, insight }) => {
  const [clerk, colleague] = ['clerk', 'colleague'].map((name) =>
    insight.addUser(name, { configure: '^app', read: '^app' }),
  );
  const channel = await broker.channel({ username: 'clerk', password: 'clerk' });
  await expect(channel.assertQueue('billing')).rejects.toThrow('403');

  expect(await clerk.get('findings')).toMatchObject([{ code: 'permission-denied', queue: 'billing' }]);
  expect(await colleague.get('findings')).toEqual([]);
});

test('a user sees only the messages of queues they may read, and only their own connections’ frames', async ({
  insight,
  channel,
}) => {
  const reader = insight.addUser('reader', { read: '^open$', write: '', configure: '' });
  const feed = reader.watch();
  for (const queue of ['secret', 'open']) {
    await channel.assertQueue(queue);
    await send(channel, '', queue, `for ${queue}`);
  }

  await expect.poll(() => feed.state.queues.get('open')?.counts.ready).toBe(1);
  expect(feed.state.queues.get('secret').counts.ready).toBe(1);
  expect(JSON.stringify(feed.messages)).toContain('for open');
  expect(JSON.stringify(feed.messages)).not.toMatch(/for secret|127\.0\.0\.1/);
  expect((await reader.get('messages/%2F')).messages).toMatchObject([{ preview: 'for open' }]);
  expect(await reader.get('wire/%2F')).toEqual([]);
  for (const [method, path, body] of [
    ['GET', 'messages/%2F/1'],
    ['GET', 'queues/%2F/secret/messages'],
    ['POST', 'messages/%2F/2/republish', {}],
    ['POST', 'queues/%2F/open/move', { to: 'secret' }],
    ['POST', 'faults/%2F/cut', { client: 'app' }],
    ['PUT', 'pause/%2F'],
  ]) {
    await expect(reader.api(method, path, body)).rejects.toThrow(/^40[13]/);
  }
});

test('taking a permission away ends a feed that is open', async ({ broker, insight }) => {
  const feed = insight.addUser('reader', {}).watch();
  broker.core.users.setPermission(broker.core.users.get('reader'), '/', undefined);

  await expect.poll(() => feed.messages.at(-1)).toEqual({ type: 'unavailable', reason: 'forbidden' });
});

test('only a user who owns the vhost can mute, dismiss or watch, since that affects everyone', async ({
  insight,
  channel,
}) => {
  await send(channel, 'amq.topic', 'lost');
  const looker = insight.addUser('looker', { configure: '', write: '' });
  const [{ id }] = await looker.get('findings');
  const routes = [
    ['PUT', `findings/${id}/mute`],
    ['DELETE', `findings/${id}`],
    ['POST', 'watches/%2F', { kind: 'key', value: '#' }],
    ['DELETE', 'watches/%2F/1'],
  ];
  for (const route of routes) expect((await looker.request(...route)).status).toBe(403);
});

test('BCC is shown only to those who see everything', async ({ insight, channel }) => {
  await channel.assertQueue('q');
  await channel.bindQueue('q', 'amq.direct', 'k');
  await send(channel, 'amq.direct', 'k', 'hello', { BCC: 'hidden' });
  const reader = insight.addUser('reader', { read: '^q$' });
  expect(JSON.stringify(await reader.get('messages/%2F/1'))).not.toContain('hidden');
  expect(JSON.stringify(await insight.get('messages/%2F/1'))).toContain('hidden');
});
