import { expect, test } from 'vitest';
import { exchange, open, queue, summary, useVhosts } from './support.ts';

const vhostWith = useVhosts();
const subscriber = { kind: 'consumer', name: 'c', subscribe: { exchange: 'x' }, ack: 'hand' };
const worker = { kind: 'consumer', name: 'c', queue: 'q', ack: 'hand' };
const producer = { kind: 'producer', name: 'p', exchange: 'x', ratePerSecond: 2000 };
const exchanges = [{ name: 'x', type: 'fanout' }];
const change = (actor: object) => ({ do: 'change-actor', actor });

test('a consumer that must connect anew says what its temporary queue holds, and one that need not loses nothing', async () => {
  const { plan, attempt, publish, holds, actor } = await vhostWith({ exchanges, actors: [subscriber] });
  await publish('x', '', 5);
  await holds('c', 1);
  expect((await attempt([change({ ...subscriber, workMs: 5 })])).status).toBe(200);

  for (const step of [
    change({ ...subscriber, prefetch: 2 }),
    { do: 'stop-actor', name: 'c' },
    { do: 'remove-actor', name: 'c' },
  ]) {
    expect(summary(await plan(step))).toMatchObject({ 'queue amq.gen owner-closed': { ready: 4, unacked: 1 } });
    expect((await attempt([step])).status).toBe(412);
  }
  expect(await actor('c')).toMatchObject({ state: 'running', actor: { prefetch: 1 }, held: [{}] });
});

test('what a consumer has taken under auto-ack is a loss when it is disconnected', async () => {
  const slow = { ...worker, ack: 'auto', workMs: 600_000 };
  const { warren, vhost, plan, publish, holds } = await vhostWith({ queues: [{ name: 'q' }], actors: [slow] });
  await publish('', 'q', 3);
  await holds('c', 3);
  expect(summary(await plan(change({ ...slow, ack: 'manual' })))).toEqual({ 'actor c replaced': { unfinished: 3 } });
  expect(summary(await plan(change({ ...slow, workMs: 1 })))).toEqual({ 'actor c replaced': {} });
  const [{ id }] = (await warren.api('GET', `/api/warren/snapshot/${vhost}`)).consumers;
  expect(summary(await plan({ do: 'cancel-consumer', id }))).toMatchObject({
    'actor c interrupted': { unfinished: 3 },
  });
  expect(summary(await plan({ do: 'redeclare', definition: queue('q') }))).toEqual({
    'queue q redeclared': {},
    'actor c interrupted': { unfinished: 3 },
  });
});

test('an auto-delete queue outlasts new settings of its consumer, and is a loss when that goes', async () => {
  const { plan, attempt, publish, holds, depth } = await vhostWith({
    queues: [{ name: 'q', autoDelete: true }],
    actors: [worker],
  });
  await publish('', 'q', 3);
  expect((await attempt([change({ ...worker, prefetch: 2 })])).status).toBe(200);
  await holds('c', 2);
  expect(await depth('q')).toBe(3);
  expect(summary(await plan({ do: 'remove-actor', name: 'c' }))).toMatchObject({
    'queue q auto-delete': { ready: 1, unacked: 2 },
  });
});

test('producers and consumers go on through a change of their exchange and their queue', async () => {
  const { edit, actor } = await vhostWith({
    exchanges,
    queues: [{ name: 'q', autoDelete: true }],
    bindings: [{ source: 'x', destination: 'q' }],
    actors: [producer, { ...worker, ack: 'manual' }],
  });
  for (const type of ['direct', 'topic', 'fanout'])
    await edit({ do: 'redeclare', definition: exchange('x', { type }) });
  await expect.poll(() => edit({ do: 'redeclare', definition: queue('q') }).then(() => true)).toBe(true);
  const { done } = (await actor('c')).counts;
  await expect.poll(async () => (await actor('c')).counts.done).toBeGreaterThan(done + 10);
  expect((await actor('p')).state).toBe('running');
});

test('undoing the deletion of an exchange starts its producer again, and binds a subscriber with its messages', async () => {
  const { edit, actor, publish, holds, warren, vhost } = await vhostWith({
    exchanges,
    actors: [
      { ...producer, ratePerSecond: 0 },
      { ...subscriber, prefetch: 9 },
    ],
  });
  const send = () =>
    warren.api('POST', `/api/warren/actors/${vhost}/commands`, { actor: 'p', command: { type: 'send' } });
  await publish('x', '', 2);
  const { undo } = await edit({ do: 'delete', kind: 'exchange', name: 'x' });
  await send();
  await expect.poll(async () => (await actor('p')).state).toBe('failed');
  expect((await edit(...undo)).plan.skippedBindings).toBe(0);
  await send();
  await holds('c', 3);
});

test('Replace takes a busy producer away before its exchange, so that the coach finds no mistake', async () => {
  const { edit, actor, warren, vhost } = await vhostWith({
    exchanges,
    actors: [{ ...producer, ratePerSecond: 5000 }],
  });
  await expect.poll(async () => (await actor('p')).counts.sent).toBeGreaterThan(0);
  await edit(open({}));
  const findings = await warren.api('GET', `/api/warren/findings?vhost=${vhost}`);
  expect(findings.filter(({ kind }) => kind === 'error')).toEqual([]);
});

test('a scene never overwrites an actor unless it replaces', async () => {
  const mine = { kind: 'producer', name: 'producer-1', body: 'mine' };
  const { edit, plan, scene, warren, vhost } = await vhostWith({ actors: [mine] });
  const theirs = { queues: [{ name: 'q' }], actors: [{ ...mine, body: 'theirs' }] };
  const before = await scene();
  const answer = await warren.request('POST', `/api/warren/scene/${vhost}`, { scene: { version: 1, ...theirs } });
  expect([answer.status, (await answer.json()).reason]).toEqual([409, expect.stringContaining("actor 'producer-1'")]);
  expect(await scene()).toEqual(before);
  expect((await plan(open(theirs))).losses).toMatchObject([{ name: 'producer-1', fate: 'replaced', isAsked: false }]);

  const { plan: opened, undo } = await edit(open(theirs, 'beside'));
  expect(opened.renamed).toEqual([{ from: 'producer-1', to: 'producer-2' }]);
  expect((await scene()).actors).toMatchObject([mine, { name: 'producer-2', body: 'theirs' }]);
  await edit(...undo);
  expect(await scene()).toEqual(before);
});

test('another user’s actor, or one too many, stops a scene before anything is deleted', async () => {
  const { as, attempt, scene } = await vhostWith({ queues: [{ name: 'q' }], actors: [worker] });
  const before = await scene();
  const asOther = await as({});
  expect((await asOther(open({ actors: [worker] }))).status).toBe(403);
  const crowd = Array.from({ length: 200 }, (_, index) => ({ kind: 'producer', name: `p${index}` }));
  expect((await attempt([open({ queues: [{ name: 'new' }], actors: crowd }, 'beside')])).status).toBe(409);
  expect(await scene()).toEqual(before);
});

test('deleting a vhost names its actors, stopped ones too, and takes them with it', async () => {
  const { edit, warren, vhost, scene } = await vhostWith({ actors: [{ ...worker, running: false }] });
  expect(summary((await edit({ do: 'delete-vhost' })).plan)).toMatchObject({ 'actor c deleted': {} });
  await warren.api('PUT', `/api/vhosts/${vhost}`);
  expect((await scene()).actors).toEqual([]);
});
