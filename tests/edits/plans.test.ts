import { expect, test } from 'vitest';
import { exchange, open, queue, summary, useVhosts } from './support.ts';

const vhostWith = useVhosts();
const limited = { arguments: { 'x-max-length': 9 } };
const deleteQueue = (name: string) => ({ do: 'delete', kind: 'queue', name });
const policy = (definition: object, settings = {}) => ({
  do: 'change-policy',
  name: 'p',
  policy: { pattern: '.*', definition, ...settings },
});

test('counts all that goes with a queue, along a chain of auto-delete exchanges', async () => {
  const { plan, edit, client, publish, scene } = await vhostWith({
    exchanges: [
      { name: 'inner', autoDelete: true },
      { name: 'outer', type: 'x-delayed-message', autoDelete: true, arguments: { 'x-delayed-type': 'fanout' } },
    ],
    queues: [{ name: 'q' }],
    bindings: [
      { source: 'inner', destination: 'q' },
      { source: 'outer', destination: 'inner', destinationType: 'exchange' },
    ],
  });
  const before = await scene();
  await publish('inner', '', 3);
  await publish('outer', '', 4, { headers: { 'x-delay': 600_000 } });
  const channel = await client();
  await channel.prefetch(1);
  await new Promise((resolve) => void channel.consume('q', resolve));

  expect(summary(await plan(deleteQueue('q')))).toEqual({
    'queue q deleted': { ready: 2, unacked: 1, consumers: 1, bindings: 1 },
    'exchange inner auto-delete': { bindings: 1 },
    'exchange outer auto-delete': { delayed: 4 },
  });
  expect(await scene()).toEqual(before);
  const { undo } = await edit(deleteQueue('q'));
  expect(await scene()).toMatchObject({ exchanges: [], queues: [] });
  await edit(...undo);
  expect(await scene()).toEqual(before);
});

test('a redeclared queue keeps its exact bindings and arguments, and its auto-delete exchange', async () => {
  const { warren, vhost, edit, client, publish, depth } = await vhostWith({
    exchanges: [{ name: 'x', type: 'headers', autoDelete: true }],
  });
  const values = [
    { '!': 'long', value: 9007199254740993n },
    Buffer.from([0xff, 0xfe, 0x01]),
    { '!': 'decimal', value: { places: 2, digits: 1990 } },
  ];
  const channel = await client();
  await channel.assertQueue('q', { arguments: { values } });
  for (const value of values) await channel.bindQueue('q', 'x', '', { value });
  const declared = async () => (await warren.api('GET', `/api/warren/scene/${vhost}`)).queues[0].arguments;
  const table = await declared();

  const { plan, undo } = await edit({ do: 'redeclare', definition: queue('q', { arguments: { ...table, more: 1 } }) });
  expect(summary(plan)).toEqual({ 'queue q redeclared': {} });
  expect(await declared()).toEqual({ ...table, more: 1 });
  await edit(...undo);
  await edit(...(await edit(deleteQueue('q'))).undo);
  expect(await declared()).toEqual(table);
  for (const value of [...values, 9007199254740992, 19.9]) await publish('x', '', 1, { headers: { value } });
  expect(await depth('q')).toBe(3);
});

test('a publisher misses nothing while its exchange is declared again, and an exclusive queue stays bound', async () => {
  const { edit, client, publish, depth } = await vhostWith({ exchanges: [{ name: 'x' }] });
  const channel = await client();
  await channel.assertQueue('own', { exclusive: true });
  await channel.bindQueue('own', 'x', 'k');
  const progress = { sent: 0, isDone: false };
  const sending = (async () => {
    for (; !progress.isDone; progress.sent += 20) await publish('x', 'k', 20);
  })();
  for (const type of ['topic', 'fanout', 'direct', 'topic'])
    await edit({ do: 'redeclare', definition: exchange('x', { type }) });
  progress.isDone = true;
  await sending;
  expect(await depth('own')).toBe(progress.sent);
});

test('a queue that is declared again is among the losses of Replace, and one that stays is not', async () => {
  const { plan, publish } = await vhostWith({
    queues: [{ name: 'same' }, { name: 'changed' }, { name: 'surplus' }],
    bindings: ['same', 'changed', 'surplus'].map((destination) => ({ source: 'amq.fanout', destination })),
  });
  await publish('amq.fanout', '', 5);
  expect(summary(await plan(open({ queues: [{ name: 'same' }, { name: 'changed', ...limited }] })))).toEqual({
    'queue changed redeclared': { ready: 5 },
    'queue surplus deleted': { ready: 5, bindings: 1 },
    'binding amq.fanout → same deleted': {},
    'binding amq.fanout → changed deleted': {},
  });
});

test('undo leaves alone what was made since, and asks before it takes any of that', async () => {
  const { edit, attempt, client, scene, publish, plan } = await vhostWith({ queues: [{ name: 'app' }] });
  const channel = await client();
  const first = await edit(
    open({ queues: [{ name: 'q' }], actors: [{ kind: 'consumer', name: 'c', queue: 'q' }] }, 'beside'),
  );
  await channel.bindQueue('app', 'amq.topic', '#');
  await edit({ do: 'add-actor', actor: { kind: 'producer', name: 'later' } });
  expect((await attempt(first.undo)).status).toBe(200);
  expect(await scene()).toMatchObject({ queues: [{ name: 'app' }], bindings: [{}], actors: [{ name: 'later' }] });

  const second = await edit({ do: 'create', definition: exchange('ex') });
  await channel.bindQueue('app', 'ex', '');
  const refusal = await attempt(second.undo);
  expect(refusal.status).toBe(412);
  expect(summary((await refusal.json()).plan)).toEqual({ 'exchange ex deleted': { bindings: 1 } });

  const third = await edit(open({ queues: [{ name: 'app', ...limited }] }));
  await publish('', 'app', 7);
  expect((await attempt(third.undo)).status).toBe(412);
  expect(summary(await plan(...third.undo))).toEqual({ 'queue app redeclared': { ready: 7 } });

  const fourth = await edit({ do: 'create', definition: queue('reused') });
  await channel.deleteQueue('reused');
  await channel.assertQueue('reused', { durable: false });
  expect((await attempt(fourth.undo)).status).toBe(412);
});

test('refuses an edit that has come to lose more than was shown, or to mean another object', async () => {
  const { plan, attempt, publish, client, depth } = await vhostWith({ queues: [{ name: 'q' }] });
  const channel = await client();
  const changes = [deleteQueue('q')];
  const empty = await plan(...changes);
  await channel.deleteQueue('q');
  await channel.assertQueue('q');
  expect((await attempt(changes, empty.losses)).status).toBe(412);

  await publish('', 'q', 2);
  const two = await plan(...changes);
  await publish('', 'q');
  expect((await attempt(changes, two.losses)).status).toBe(412);
  expect(await depth('q')).toBe(3);

  const three = await plan(...changes);
  await channel.get('q');
  await channel.get('q', { noAck: true });
  expect((await attempt(changes, three.losses)).status).toBe(200);
});

test('says when messages keep arriving, and then takes those too', async () => {
  const { plan, attempt, publish } = await vhostWith({ queues: [{ name: 'q' }] });
  const changes = [{ do: 'purge', name: 'q' }];
  const next = async () => {
    await publish('', 'q');
    return (await plan(...changes)).losses;
  };
  expect((await next())[0].isGrowing).toBeUndefined();
  let shown = await next();
  expect(shown[0].isGrowing).toBeUndefined();
  await expect.poll(async () => (shown = await next())[0].isGrowing).toBe(true);
  await publish('', 'q', 10);
  expect((await attempt(changes, shown)).status).toBe(200);
});

test('checks every permission first, under the real names', async () => {
  const { as, scene, publish, depth } = await vhostWith({
    exchanges: [{ name: 'events' }],
    queues: [{ name: 'app.jobs' }],
    bindings: [{ source: 'events', destination: 'app.jobs' }],
  });
  const before = await scene();
  await publish('events', '');
  const change = { do: 'redeclare', definition: queue('app.jobs', limited) };
  const narrow = await as({ configure: '^app', write: '^app', read: '^app' });
  const reason = async (...changes) => (await (await narrow(...changes)).json()).reason;
  expect(await reason(change)).toContain("read access to exchange 'events'");
  expect(
    await reason({ do: 'create', definition: queue('app.new', { arguments: { 'x-dead-letter-exchange': 'dlx' } }) }),
  ).toContain("write access to exchange 'dlx'");
  expect(await reason(open({ queues: [{ name: 'app.new' }] }))).toContain("configure access to exchange 'events'");
  expect(await reason(policy({ 'max-length': 0 }))).toContain('policymaker');
  expect(await reason({ do: 'delete-vhost' })).toContain('administrator');
  expect([await scene(), await depth('app.jobs')]).toEqual([before, 1]);

  const exact = await as({ configure: '^app\\.jobs$' });
  expect((await exact(change)).status).toBe(200);
  expect((await scene()).bindings).toEqual(before.bindings);
});

test.each([
  ['a bad argument', { queues: [{ name: 'new', arguments: { 'x-message-ttl': '5s' } }] }, 'x-message-ttl'],
  ['a reserved name', { queues: [{ name: 'amq.mine' }] }, 'reserved prefix'],
  [
    'a binding to what it deletes',
    { bindings: [{ source: 'amq.topic', destination: 'precious' }] },
    "no queue 'precious'",
  ],
  [
    'a binding from nowhere',
    { bindings: [{ source: 'amq.none', destination: 'amq.topic', destinationType: 'exchange' }] },
    "no exchange 'amq.none'",
  ],
  [
    'a bad binding',
    {
      queues: [{ name: 'q' }],
      bindings: [{ source: 'amq.match', destination: 'q', arguments: { 'x-match': 'some' } }],
    },
    'x-match',
  ],
  ['too many queues', { queues: ['a', 'b', 'c'].map((name) => ({ name })) }, 'queue limit'],
])('a scene with %s changes nothing', async (_, parts, reason) => {
  const { warren, vhost, scene } = await vhostWith({
    queues: [{ name: 'precious' }],
    actors: [{ kind: 'producer', name: 'p' }],
  });
  await warren.api('PUT', `/api/vhost-limits/${vhost}/max-queues`, { value: 2 });
  const before = await scene();
  const wanted = { version: 1, exchanges: [{ name: 'sales' }], ...parts };
  const answer = await warren.request('POST', `/api/warren/scene/${vhost}`, { scene: wanted, replace: true });
  expect((await answer.json()).reason).toContain(reason);
  expect(await scene()).toEqual(before);
});

test('an exchange is not given a type that its bindings cannot have', async () => {
  const { attempt, scene } = await vhostWith({
    exchanges: [{ name: 'x' }],
    queues: [{ name: 'q' }],
    bindings: [{ source: 'x', destination: 'q', routingKey: 'no weight' }],
  });
  const before = await scene();
  expect((await attempt([{ do: 'redeclare', definition: exchange('x', { type: 'x-consistent-hash' }) }])).status).toBe(
    409,
  );
  expect(await scene()).toEqual(before);
});

test.each([
  ['a length', {}, { 'max-length': 3 }, 7],
  ['a size', {}, { 'max-length-bytes': 45 }, 6],
  ['a limit that refuses instead', {}, { 'max-length': 3, overflow: 'reject-publish' }, 0],
  ['a TTL', {}, { 'message-ttl': 0 }, 0],
  ['a length, in a quorum queue', { 'x-queue-type': 'quorum' }, { 'max-length': 3 }, 7],
  [
    'a size, in a stream',
    { 'x-queue-type': 'stream', 'x-stream-max-segment-size-bytes': 1 },
    { 'max-length-bytes': 1 },
    9,
  ],
])('a policy with %s trims what its plan says', async (_, table, definition, trimmed) => {
  const { edit, publish, depth } = await vhostWith({ queues: [{ name: 'q', arguments: table }] });
  await publish('', 'q', 10);
  const { plan } = await edit(policy(definition));
  expect(summary(plan)).toEqual(trimmed > 0 ? { 'queue q trimmed': { ready: trimmed } } : {});
  expect(await depth('q')).toBe(10 - trimmed);
});

test('deleting a policy says what the next one trims, and a lease what it puts at risk', async () => {
  const { edit, plan, publish } = await vhostWith({
    exchanges: [{ name: 'dlx' }],
    queues: [{ name: 'q' }, { name: 'dead' }],
  });
  await edit(policy({ 'max-length': 100 }, { priority: 1 }));
  await edit({ ...policy({ 'max-length': 1, 'dead-letter-exchange': 'dlx' }), name: 'shadowed' });
  await publish('', 'q', 5);
  expect((await plan({ do: 'delete-policy', name: 'p' })).losses[1].deadLetterExchange).toBeUndefined();
  await edit({ do: 'bind', binding: { source: 'dlx', destination: 'dead', routingKey: 'q' } });
  expect((await plan({ do: 'delete-policy', name: 'p' })).losses).toMatchObject([
    { kind: 'policy' },
    { name: 'q', fate: 'trimmed', counts: { ready: 4 }, deadLetterExchange: 'dlx' },
  ]);
  expect(
    (await plan(policy({ expires: 60_000, 'max-length': 3 }, { pattern: '^q', priority: 1 }))).losses,
  ).toMatchObject([
    { kind: 'policy' },
    { name: 'q', fate: 'trimmed', counts: { ready: 2 } },
    { name: 'q', fate: 'expiring', counts: { ready: 3 }, expiresMs: 60_000 },
  ]);
});

test('counts the dead letters that a quorum queue has yet to pass on', async () => {
  const table = {
    'x-queue-type': 'quorum',
    'x-overflow': 'reject-publish',
    'x-dead-letter-strategy': 'at-least-once',
    'x-dead-letter-exchange': 'missing',
  };
  const { plan, publish, client } = await vhostWith({ queues: [{ name: 'q', arguments: table }] });
  await publish('', 'q', 2);
  const channel = await client();
  channel.reject(await channel.get('q'), false);
  await channel.checkQueue('q');
  expect(summary(await plan({ do: 'purge', name: 'q' }))).toEqual({ 'queue q purged': { ready: 1, retained: 1 } });
});

test('closing a connection, cancelling a consumer and deleting a vhost say what goes with them', async () => {
  const { warren, vhost, plan, edit, client, publish, scene } = await vhostWith({
    queues: [
      { name: 'fleeting', autoDelete: true },
      { name: 'shared', autoDelete: true },
    ],
  });
  const [channel, other] = [await client(), await client()];
  await channel.assertQueue('own', { exclusive: true });
  for (const name of ['fleeting', 'shared']) await channel.consume(name, () => undefined, { consumerTag: name });
  await other.consume('shared', () => undefined);
  await publish('', 'own', 2);
  await publish('', 'fleeting');
  const { consumers, clients } = await warren.api('GET', `/api/warren/snapshot/${vhost}`);
  const [fleeting, shared] = ['fleeting', 'shared'].map((name) => consumers.find(({ tag }) => tag === name));

  expect(summary(await plan({ do: 'cancel-consumer', id: shared.id }))).toEqual({ 'consumer shared deleted': {} });
  expect(summary(await plan({ do: 'cancel-consumer', id: fleeting.id }))).toMatchObject({
    'queue fleeting auto-delete': { unacked: 1 },
  });
  expect(summary(await plan({ do: 'delete-vhost' }))).toEqual({
    [`vhost ${vhost} deleted`]: { queues: 3, ready: 2, unacked: 1, connections: 3, permissions: 1 },
  });
  const name = clients.find(({ id }) => id === fleeting.client).connection;
  expect(summary((await edit({ do: 'close-connection', name })).plan)).toEqual({
    [`connection ${name} deleted`]: {},
    'queue own owner-closed': { ready: 2 },
    'queue fleeting auto-delete': { unacked: 1 },
  });
  await expect.poll(scene).toMatchObject({ queues: [{ name: 'shared' }] });
});

test('a vhost that is protected from deletion is not deleted', async () => {
  const { warren, vhost, plan } = await vhostWith();
  await warren.api('POST', `/api/vhosts/${vhost}/deletion/protection`);
  await expect(plan({ do: 'delete-vhost' })).rejects.toThrow('protected from deletion');
});

test('an edit that has been answered outlives a kill', async () => {
  const { warren, edit, scene } = await vhostWith({ queues: [{ name: 'q' }, { name: 'surplus' }] });
  await edit(open({ queues: [{ name: 'q', ...limited }], bindings: [{ source: 'amq.topic', destination: 'q' }] }));
  const after = await scene();
  await warren.restart('SIGKILL');
  expect(await scene()).toEqual(after);
});
