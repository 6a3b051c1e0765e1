import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

let warren: ServedWarren;
let vhosts = 0;
beforeAll(async () => {
  warren = await serveWarren();
});
afterAll(() => warren.stop());

const EVERYTHING = { configure: '.*', write: '.*', read: '.*' };

async function playground(scene = {}) {
  const vhost = `play-${++vhosts}`;
  await warren.api('PUT', `/api/vhosts/${vhost}`);
  await warren.api('PUT', `/api/permissions/${vhost}/guest`, EVERYTHING);
  const apply = (parts, replace = false) =>
    warren.request('POST', `/api/warren/scene/${vhost}`, { scene: { version: 1, ...parts }, replace });
  expect((await apply(scene)).status).toBe(204);
  const list = async () => (await warren.api('GET', `/api/warren/actors/${vhost}`)).actors;
  return {
    vhost,
    apply,
    list,
    read: () => warren.api('GET', `/api/warren/scene/${vhost}`),
    put: (actor) => warren.api('POST', `/api/warren/actors/${vhost}`, actor),
    command: (actor, command) => warren.api('POST', `/api/warren/actors/${vhost}/commands`, { actor, command }),
    status: async (name) => (await list()).find(({ actor }) => actor.name === name),
    queue: (name = 'q') => warren.api('GET', `/api/queues/${vhost}/${name}`),
  };
}

const producer = (settings = {}) => ({ kind: 'producer', name: 'p', routingKeys: ['q'], ...settings });
const consumer = (settings = {}) => ({ kind: 'consumer', name: 'c', queue: 'q', ...settings });
const queues = [{ name: 'q' }];

test('a producer sends its keys in turn, with typed headers and properties', async () => {
  const headers = JSON.parse('{"text":"1","whole":1,"half":0.5,"on":true,"when":{"!":"timestamp","value":5}}');
  const { vhost, command, status } = await playground({
    queues: [{ name: 'a' }, { name: 'b' }],
    actors: [
      producer({
        routingKeys: ['a', 'b'],
        body: '{key} {n} $&',
        headers,
        priority: 2,
        persistent: true,
        confirms: 'batch',
      }),
    ],
  });
  await command('p', { type: 'send', count: 3 });
  await expect.poll(async () => (await status('p')).counts).toMatchObject({ sent: 3, confirmed: 3 });

  const connection = await connect(warren.amqpUrl(vhost));
  onTestFinished(() => connection.close());
  const channel = await connection.createChannel();
  const messages = [await channel.get('a'), await channel.get('b'), await channel.get('a')];
  expect(messages.map(({ content }) => String(content))).toEqual(['a 1 $&', 'b 2 $&', 'a 3 $&']);
  expect(messages[0].properties).toMatchObject({ headers, priority: 2, deliveryMode: 2 });
});

test('a producer with a rate keeps sending until the rate is 0', async () => {
  const { put, status, queue } = await playground({ queues, actors: [producer({ ratePerSecond: 500 })] });
  await expect.poll(async () => (await queue()).messages).toBeGreaterThan(20);
  await put(producer());
  const { sent } = (await status('p')).counts;
  await expect.poll(async () => (await queue()).messages).toBe(sent);
});

test('a consumer worked by hand acks, requeues and rejects, and gives back what it holds when killed', async () => {
  const { command, status, queue } = await playground({
    queues,
    actors: [producer(), consumer({ ack: 'hand', prefetch: 3 })],
  });
  const held = async () =>
    (await status('c')).held.map(({ preview, redelivered }) => preview + (redelivered ? ' again' : ''));
  await command('p', { type: 'send', count: 3 });
  await expect.poll(held).toEqual(['Message 1', 'Message 2', 'Message 3']);

  await command('c', { type: 'settle', how: 'ack', deliveryTag: 2 });
  await command('c', { type: 'settle', how: 'nack', requeue: true });
  await command('c', { type: 'settle', how: 'reject', deliveryTag: 3 });
  await expect.poll(held).toEqual(['Message 1 again']);
  await expect(command('c', { type: 'settle', how: 'ack', deliveryTag: 2 })).rejects.toThrow('holds no delivery 2');

  await command('c', { type: 'kill' });
  await expect.poll(queue).toMatchObject({ messages_ready: 1, messages_unacknowledged: 0, consumers: 0 });
  expect(await status('c')).toMatchObject({ state: 'killed', held: [] });
});

test('a consumer that always fails rejects every message', async () => {
  const { command, status, queue } = await playground({
    queues,
    actors: [producer(), consumer({ failureRate: 1, onFailure: 'reject' })],
  });
  await command('p', { type: 'send', count: 5 });
  await expect.poll(async () => (await status('c')).counts).toMatchObject({ received: 5, failed: 5, done: 0 });
  await expect.poll(queue).toMatchObject({ messages: 0 });
});

test("an actor that the broker refuses fails alone, with the broker's words, and can start again", async () => {
  const { apply, command, status } = await playground({ actors: [producer({ exchange: 'nowhere' }), consumer()] });
  expect(await status('c')).toMatchObject({
    state: 'failed',
    error: expect.stringContaining("NOT_FOUND - no queue 'q'"),
  });
  await command('p', { type: 'send', count: 1000 });
  await expect
    .poll(() => status('p'))
    .toMatchObject({ state: 'failed', error: expect.stringContaining("no exchange 'nowhere'") });

  await apply({ queues });
  await command('c', { type: 'start' });
  expect((await status('c')).state).toBe('running');
});

test('a waiting request is answered by the next change', async () => {
  const { vhost, put } = await playground({ queues });
  const { revision } = await warren.api('GET', `/api/warren/actors/${vhost}`);
  const waiting = warren.api('GET', `/api/warren/actors/${vhost}?after=${revision}`);
  await put(consumer());
  expect((await waiting).actors).toHaveLength(1);
});

test('actors have the rights of the user who starts them, and other users cannot borrow them', async () => {
  const { vhost, status, queue } = await playground({ queues, actors: [producer({ name: 'owned' })] });
  await warren.api('PUT', '/api/users/reader', { password: 'secret', tags: 'management' });
  await warren.api('PUT', `/api/permissions/${vhost}/reader`, { configure: '', write: '', read: '.*' });
  const asReader = (path, body?) =>
    fetch(`${warren.httpUrl}/api/warren/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Basic ${btoa('reader:secret')}` },
      body: JSON.stringify(body),
    });

  await asReader(`actors/${vhost}`, producer());
  await asReader(`actors/${vhost}/commands`, { actor: 'p', command: { type: 'send' } });
  await expect
    .poll(() => status('p'))
    .toMatchObject({ state: 'failed', error: expect.stringContaining('ACCESS_REFUSED') });
  expect((await asReader(`actors/${vhost}/commands`, { actor: 'owned', command: { type: 'send' } })).status).toBe(403);
  expect((await asReader(`actors/${vhost}`, producer({ name: 'owned' }))).status).toBe(403);
  expect((await (await asReader(`actors/${vhost}`)).json()).actors.map(({ actor }) => actor.name)).toEqual(['p']);
  expect(await (await asReader(`scene/${vhost}`, { scene: { version: 1 }, replace: true })).text()).toContain(
    'ACCESS_REFUSED',
  );
  expect(await queue()).toMatchObject({ messages: 0 });

  expect((await asReader('actors/%2F', producer())).status).toBe(403);
  expect((await asReader('actors/made-up')).status).toBeOneOf([403, 404]);
  expect((await asReader('code/%2F')).status).toBe(403);
});

test('each ready-made scene applies, and reads back as it was', async () => {
  const scenes = await warren.api('GET', '/api/warren/scenes');
  expect(scenes).toHaveLength(5);
  const { apply, read, list } = await playground();
  const sorted = (scene) =>
    Object.entries(scene).map(([name, items]) => [
      name,
      Array.isArray(items) ? items.map((item) => JSON.stringify(item)).sort() : items,
    ]);
  for (const { scene } of scenes) {
    expect((await apply(scene, true)).status).toBe(204);
    expect(sorted(await read())).toEqual(sorted(scene));
    expect((await list()).filter(({ state }) => state !== 'running')).toEqual([]);
  }
});

test('a scene keeps odd names and arguments', async () => {
  const table = JSON.parse('{"x-match":"all","__proto__":"kept","订单":1}');
  const { read } = await playground({
    exchanges: [{ name: '..', type: 'headers' }],
    queues: [{ name: '__proto__' }],
    bindings: [{ source: '..', destination: '__proto__', arguments: table }],
    actors: [consumer({ name: '__proto__', queue: '__proto__' })],
  });
  const { bindings, actors } = await read();
  expect(bindings.map((binding) => [binding.source, binding.destination, Object.entries(binding.arguments)])).toEqual([
    ['..', '__proto__', Object.entries(table)],
  ]);
  expect(actors).toMatchObject([{ name: '__proto__' }]);
});

test('a scene that cannot be applied says why, and costs no message', async () => {
  const { apply, command, queue } = await playground({ queues, actors: [producer()] });
  await command('p', { type: 'send' });
  await expect.poll(queue).toMatchObject({ messages: 1 });
  const refusal = async (...args) => (await (await apply(...args)).json()).reason;

  expect(await refusal({ version: 2 })).toContain('a newer Warren');
  expect(await refusal({ actors: [consumer({ prefetch: -1 })] })).toContain('actors[0].prefetch');
  expect(await refusal({ queues: [{ name: 'q', durable: false }] })).toContain("declares queue 'q' differently");
  expect(await refusal({ exchanges: [{ name: 'x', type: 'Topic' }] }, true)).toContain("unknown exchange type 'Topic'");
  expect(await refusal({ bindings: [{ source: 'amq.topic', destination: 'absent' }] }, true)).toContain(
    "queue 'absent'",
  );
  expect(await queue()).toMatchObject({ messages: 1 });
});

test('actors go with their vhost', async () => {
  const { vhost, list } = await playground({ queues, actors: [consumer({ reconnect: true })] });
  await warren.api('DELETE', `/api/vhosts/${vhost}`);
  await expect.poll(list).toEqual([]);
});

test('generated code warns of what RabbitMQ 4.3 refuses, and knows which lines are about what', async () => {
  const { vhost } = await playground({
    queues: [{ name: 'q', durable: false }, { name: 'other' }],
    actors: [consumer()],
  });
  for (const client of ['amqplib', 'pika', 'java', 'spring']) {
    const { files } = await warren.api('GET', `/api/warren/code/${vhost}?client=${client}`);
    const about = (subject) =>
      files
        .flatMap(({ code, lines }) => (new Map(lines).get(subject) ?? []).map((number) => code.split('\n')[number - 1]))
        .join('\n');
    expect(about('queue:q')).toContain('RabbitMQ 4.3 refuses');
    expect(about('queue:other')).toContain('"other"');
    expect(about('queue:other')).not.toMatch(/refuses|"q"/);
    expect(about('actor:c')).toContain('Received:');
  }
});

test('a scene that the broker refuses deletes nothing', async () => {
  const { apply, read } = await playground({ queues: [{ name: 'q' }, { name: 'surplus' }] });
  const before = await read();
  expect((await apply({ queues: [{ name: 'q', arguments: { 'x-max-length': 'ten' } }] }, true)).status).toBe(409);
  expect(await read()).toEqual(before);
});

test('a scene means the same in a vhost whose default type is quorum', async () => {
  const { vhost, apply, queue } = await playground();
  await warren.api('PUT', `/api/vhosts/${vhost}`, { default_queue_type: 'quorum' });
  for (let times = 2; times > 0; times--)
    expect((await apply({ queues: [{ name: 'q', durable: true }] })).status).toBe(204);
  expect((await queue()).type).toBe('classic');
});

test('built-in clients that were saved in format 1 come back whole, and stopped', async () => {
  const own = await serveWarren();
  onTestFinished(() => own.stop());
  const saved = readFileSync(new URL('fixtures/format-1.actors.json', import.meta.url), 'utf8');
  writeFileSync(join(own.dataDir, 'actors.json'), saved);
  await own.restart();

  const { actors } = await own.api('GET', '/api/warren/actors/%2F');
  expect(actors).toHaveLength(3);
  expect(actors).toMatchObject(
    JSON.parse(saved).actors.map(({ actor }) => ({ actor: { ...actor, running: false }, state: 'stopped' })),
  );
});
