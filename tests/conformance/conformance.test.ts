import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, test, vi } from 'vitest';
import { PLUGINS } from '../../broker/plugins.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { loadSuites, observe } from './corpus.js';

// A case mostly waits, on connections and names of its own.
vi.setConfig({ maxConcurrency: 12 });

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren({ plugins: PLUGINS.map(({ name }) => name) });
});
afterAll(() => warren.stop());

describe.concurrent.for(await loadSuites())('as RabbitMQ 4.2: $name', ({ cases, recording }) => {
  const expected = JSON.parse(readFileSync(recording, 'utf8'));
  test.for(Object.keys(cases))('%s', async (title, { expect }) => {
    expect(await observe(cases[title], warren.ports)).toStrictEqual(expected[title]);
  });
});

describe.concurrent('unlike RabbitMQ 4.3, for older tutorials', () => {
  test('accepts a queue that is neither durable nor exclusive', async ({ expect }) => {
    const declare = (t) => t.try('queue.declare', { queue: t.name('q'), durable: false, exclusive: false });
    expect(await observe(declare, warren.ports)).toMatchObject({ method: 'queue.declare-ok', queue: 'q' });
  });

  test('shares a global prefetch among the consumers of a channel', async ({ expect }) => {
    async function readyAfterConsuming(t) {
      const channel = await t.channel();
      const queues = [await channel.queue('a'), await channel.queue('b')];
      await channel.try('basic.qos', { prefetchCount: 3, global: true });
      let ready = 0;
      for (const queue of queues) {
        for (let n = 0; n < 5; n++) channel.publish('', queue, 'x');
        await channel.consume(queue);
        ready += (await channel.try('queue.declare', { queue, passive: true })).messageCount;
      }
      return ready;
    }
    expect(await observe(readyAfterConsuming, warren.ports)).toBe(7);
  });

  test('accepts a frame_max of 4096, and keeps to it', async ({ expect }) => {
    async function receive(t) {
      const channel = await t.channel({ tune: { frameMax: 4096 } });
      const queue = await channel.queue('q');
      channel.publish('', queue, 'x'.repeat(20_000));
      const [{ body }] = await channel.drain(queue);
      return [body.length, channel.connection.largestFrame];
    }
    expect(await observe(receive, warren.ports)).toEqual([20_000, 4096]);
  });
});
