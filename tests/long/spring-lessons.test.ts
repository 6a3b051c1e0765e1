// The Spring chapter's snippets, as the learner sees them, and its claims, on the real Spring Boot.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect, type GetMessage } from 'amqplib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { buildApps, launchApp, settings, snippet, SPRING_STEPS } from './spring-app.ts';

const java = (step: string) => snippet(step, 'java');
const sender = (method: string, args: string) => `void ${method}() { rabbitTemplate.convertAndSend(${args}); }\n`;
const typo = sender('typo', '"ordres", "Order 1"');
const object = sender('object', '"orders", new Order(42, "tea")');

const PROGRAMS = {
  Send: java('send') + java('defaults') + sender('three', '"orders", "", "Order 2"') + typo + object,
  Returns: java('returns') + typo,
  Confirms: java('confirms'),
  Converting: java('converter') + object,
  Listen: java('listen'),
  Declaring: java('listen').replace('queues = "orders"', 'queuesToDeclare = @Queue("orders")'),
  Direct: java('annotation'),
  Topic: java('annotation').replace('"sales"', '"sales", type = "topic"'),
  Named: java('instances'),
  Anonymous: java('instances').replace('@Queue("prices")', '@Queue'),
  Threads: java('concurrency'),
  Loop: java('loop'),
  Parking: java('loop') + java('reject'),
  Manual: java('manual'),
  Typed: java('unreadable') + java('converter'),
};

const dir = mkdtempSync(join(tmpdir(), 'warren-test-'));
let warren: ServedWarren;
let rabbit: Peer;
beforeAll(async () => {
  [warren, rabbit] = await Promise.all([serveWarren(), Peer.start('RabbitMQ 4')]);
});
afterAll(async () => {
  await Promise.all([warren?.stop(), rabbit?.stop()]);
  rmSync(dir, { recursive: true, force: true });
});

let built: Promise<void> | undefined;

/** Makes a fresh vhost with these queues. If `parked` is among them, `orders` dead-letters to it. */
async function vhostOn(broker: string, ...queues: string[]) {
  await (built ??= buildApps(dir, PROGRAMS));
  const { port, httpPort } =
    broker === 'Warren' ? { port: warren.ports.amqp, httpPort: warren.ports.http } : rabbit.ports;
  const vhost = randomUUID();
  const api = async (resource: string, rest = '', body?: object) => {
    const headers = { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' };
    const init = { method: body ? 'PUT' : 'GET', headers, body: body && JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${httpPort}/api/${resource}/${vhost}${rest}`, init);
    expect(response.ok).toBe(true);
    return body ?? response.json();
  };
  await api('vhosts', '', {});
  await api('permissions', '/guest', { configure: '.*', write: '.*', read: '.*' });
  const url = `amqp://guest:guest@127.0.0.1:${port}/${vhost}`;
  const connection = await connect(url);
  onTestFinished(() => connection.close());
  const channel = await connection.createConfirmChannel();
  const parking = queues.includes('parked') ? { deadLetterExchange: '', deadLetterRoutingKey: 'parked' } : {};
  for (const name of queues) await channel.assertQueue(name, name === 'orders' ? parking : {});
  const launch = (name: keyof typeof PROGRAMS, properties?: string[]) => launchApp(dir, url, name, properties);
  return {
    api,
    channel,
    launch,
    async start(...given: Parameters<typeof launch>) {
      const app = launch(...given);
      await app.prints('app is ready');
      return app;
    },
    async send(bodies: string[], { exchange = '', key = 'orders', contentType = 'text/plain' } = {}) {
      for (const body of bodies) channel.publish(exchange, key, Buffer.from(body), { contentType });
      await channel.waitForConfirms();
    },
    take: (queue: string) => vi.waitUntil(() => channel.get(queue, { noAck: true }), 15_000) as Promise<GetMessage>,
    ready: async (queue: string) => (await channel.checkQueue(queue)).messageCount,
    /** Ends the program as a crash would, and waits until the broker has noticed. */
    async crash(app: ReturnType<typeof launch>) {
      app.child.kill('SIGKILL');
      await expect.poll(async () => (await channel.checkQueue('orders')).consumerCount).toBe(0);
    },
  };
}

test('every Java snippet of the chapter is in a program', () => {
  const all = Object.values(PROGRAMS).join('');
  for (const { id, body } of SPRING_STEPS) if (body.includes('```java')) expect(all).toContain(java(id));
});

describe.for(['Warren', 'RabbitMQ'])('on %s', (broker) => {
  test('the template routes by its arguments, persists, serialises, and is silent about a typo', async () => {
    const { channel, start, take, api } = await vhostOn(broker, 'audit');
    await channel.assertExchange('orders', 'fanout');
    await channel.bindQueue('audit', 'orders', '');
    const app = await start('Send');
    for (const method of ['place', 'three', 'typo', 'object']) await app.call(method);
    expect(await take('orders')).toMatchObject({
      fields: { exchange: '' },
      properties: { deliveryMode: 2, contentType: 'text/plain' },
    });
    expect(String((await take('audit')).content)).toBe('Order 2');
    expect((await take('orders')).properties.contentType).toBe('application/x-java-serialized-object');
    expect((await api('queues', '/orders')).durable).toBe(true);
    expect(app.output).not.toContain('NO_ROUTE');
  });

  test('returns reach the callback', async () => {
    const app = await (await vhostOn(broker)).start('Returns', settings('returns'));
    await app.call('typo');
    await app.prints('NO_ROUTE');
  });

  test('the future acks an unroutable order, and nacks a refused one', async () => {
    const { channel, start } = await vhostOn(broker);
    const app = await start('Confirms', settings('confirms'));
    expect(await app.call('place')).toBe('true');
    await channel.assertQueue('orders', { maxLength: 1, arguments: { 'x-overflow': 'reject-publish' } });
    expect([await app.call('place'), await app.call('place')]).toEqual(['true', 'false']);
  });

  test('the converter bean makes JSON, and names the class', async () => {
    const { start, take } = await vhostOn(broker, 'orders');
    await (await start('Converting')).call('object');
    const { content, properties } = await take('orders');
    expect(String(content)).toBe('{"id":42,"item":"tea"}');
    expect(properties).toMatchObject({ contentType: 'application/json', headers: { __TypeId__: 'com.example.Order' } });
  });

  test('a listener with no queue stops the application, unless it declares it', async () => {
    const { launch, start, send } = await vhostOn(broker);
    const failing = launch('Listen');
    await failing.prints('Application run failed');
    expect(failing.output).toContain('NOT_FOUND');
    const app = await start('Declaring');
    await send(['Order 1']);
    await app.prints('ship Order 1');
  });

  test('an annotated exchange is direct, and a new type takes effect only once it is deleted', async () => {
    const { channel, launch, start, send, api, ready, crash } = await vhostOn(broker);
    await crash(await start('Direct'));
    await send(['Order 1'], { exchange: 'sales', key: 'order.paid' });
    expect(await ready('orders')).toBe(0);
    const refused = launch('Topic');
    await refused.prints('PRECONDITION_FAILED');
    await crash(refused);
    expect((await api('exchanges', '/sales')).type).toBe('direct');
    await channel.deleteExchange('sales');
    const app = await start('Topic');
    await send(['Order 2'], { exchange: 'sales', key: 'order.paid' });
    await app.prints('ship Order 2');
  });

  test.for([
    ['Named', 1],
    ['Anonymous', 2],
  ] as const)('two %s instances have %i queues', async ([name, count]) => {
    const { start, send, api } = await vhostOn(broker);
    const apps = [await start(name), await start(name)];
    await send(['Price 1'], { exchange: 'changes' });
    await expect.poll(() => apps.filter(({ output }) => output.includes('Price 1')).length).toBe(count);
    const flags = { exclusive: count === 2, auto_delete: count === 2 };
    expect(await api('queues')).toMatchObject(Array(count).fill(flags));
  });

  test.for([
    { name: 'Listen', properties: [], held: 250, threads: 1 },
    { name: 'Listen', properties: settings('prefetch'), held: 1, threads: 1 },
    { name: 'Threads', properties: [], held: 750, threads: 3 },
  ] as const)('a listener holds $held orders on $threads threads', async ({ name, properties, held, threads }) => {
    const { start, send, ready } = await vhostOn(broker, 'orders');
    await send(Array(800).fill('endless'));
    const app = await start(name, [...properties]);
    await expect.poll(() => ready('orders')).toBe(800 - held);
    await expect.poll(() => new Set(app.shipped().map(({ thread }) => thread)).size).toBe(threads);
    app.child.kill('SIGKILL');
  });

  test.for([
    { mode: 'the default', properties: [], left: 1 },
    { mode: 'AUTO', properties: settings('ack-modes'), left: 1 },
    { mode: 'NONE', properties: [settings('ack-modes').join().replace('=auto', '=none')], left: 0 },
  ])('a crash under $mode leaves $left', async ({ properties, left }) => {
    const { start, send, ready, crash } = await vhostOn(broker, 'orders');
    const app = await start('Listen', properties);
    await send(['Order 1', 'endless']);
    await app.prints('ship endless');
    await crash(app);
    expect(await ready('orders')).toBe(left);
  });

  test('an exception loops, unless it is the one that rejects', async () => {
    const { start, send, take, ready, crash } = await vhostOn(broker, 'orders', 'parked');
    const app = await start('Loop');
    await send(['hopeless', 'broken']);
    await expect.poll(() => app.shipped().length).toBeGreaterThan(50);
    await crash(app);
    expect(String((await take('parked')).content)).toBe('hopeless');
    expect(await ready('orders')).toBe(1);
  });

  test.for([
    ['Loop', 'orders', 0],
    ['Parking', 'parked', 1],
  ] as const)('without requeue, %s leaves in %s %i', async ([name, queue, left]) => {
    const { start, send, ready } = await vhostOn(broker, queue);
    const app = await start(name, settings('reject'));
    await send(['broken', 'Order 2']);
    await app.prints('ship Order 2');
    await expect.poll(() => ready(queue)).toBe(left);
    expect(app.shipped()).toHaveLength(2);
  });

  test('retries hold up the next order, and end in one rejection', async () => {
    const { start, send, take } = await vhostOn(broker, 'orders', 'parked');
    const app = await start('Loop', settings('retry'));
    await send(['broken', 'Order 2']);
    await app.prints('ship Order 2');
    expect(app.shipped().map(({ order }) => order)).toEqual(['broken', 'broken', 'broken', 'Order 2']);
    expect((await take('parked')).properties.headers?.['x-death']).toMatchObject([{ reason: 'rejected', count: 1 }]);
  });

  test('under MANUAL an exception leaves the order unacked, and uses up the prefetch', async () => {
    const { start, send, ready, crash } = await vhostOn(broker, 'orders', 'parked');
    const app = await start('Manual', settings('prefetch'));
    await send(['Order 1', 'broken', 'Order 3']);
    await app.prints('IllegalStateException');
    expect([await ready('orders'), await ready('parked')]).toEqual([1, 0]);
    await crash(app);
    expect(await ready('orders')).toBe(2);
    expect(app.shipped().map(({ order }) => order)).toEqual(['Order 1', 'broken']);
  });

  test('a body that cannot be converted is rejected before the method', async () => {
    const { start, send, take } = await vhostOn(broker, 'orders', 'parked');
    const app = await start('Typed');
    await send(['{"id": 42,', '{"id": 42, "item": "tea"}'], { contentType: 'application/json' });
    await app.prints('ship tea');
    expect(String((await take('parked')).content)).toBe('{"id": 42,');
    expect(app.shipped()).toHaveLength(1);
  });
});
