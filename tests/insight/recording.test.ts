import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { encodePreamble, encodeRecord, Recording } from '#broker/contract';
import { flood, send, test } from './support.ts';

const FIXTURE = readFileSync(join(import.meta.dirname, '../fixtures/recording-1.warren'));

function fileOf(bytes, chunkSize = 65_536) {
  return {
    read: async (offset, size) => bytes.subarray(offset, offset + size),
    async *chunks() {
      for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
    },
  };
}

/** Nothing is read until the recording is stopped, as with the slowest of readers. */
async function record(as, query = '') {
  const response = await as.request('GET', `record/%2F?${query}`);
  return async () => {
    await as.request('DELETE', response.headers.get('location').slice('/warren/'.length));
    return Recording.open(fileOf(Buffer.from(await response.arrayBuffer())));
  };
}

const headsOf = async (recording) => {
  const ids = (await recording.flows()).flows.flatMap(({ id }) => recording.flowOf(id));
  return Promise.all(ids.map(async (id) => (await recording.message(id)).head));
};

test('records the chosen messages and, if asked, what they cause, with their ends', async ({
  broker,
  channel,
  insight,
}) => {
  for (const queue of ['orders', 'parcels', 'noise']) await channel.assertQueue(queue);
  const stops = await Promise.all(
    ['queue=orders&flows=true', 'key=parcels', 'count=1'].map((query) => record(insight, query)),
  );
  await send(channel, '', 'orders');
  await send(channel, '', 'noise');
  const billing = await broker.channel({ confirm: true });
  const order = await billing.get('orders');
  await send(billing, '', 'parcels');
  billing.ack(order);
  billing.reject(await billing.get('parcels'), false);
  await billing.checkQueue('parcels');

  const [whole, part, first] = await Promise.all(stops.map((stop) => stop()));
  expect(await headsOf(whole)).toMatchObject([
    { routingKey: 'orders', fate: 'acked', parent: null },
    { routingKey: 'parcels', fate: 'rejected', parent: 1, link: 'held' },
  ]);
  expect([(await whole.flows()).flows, whole.end.incomplete]).toEqual([[{ id: 1, messages: 2, failures: 1 }], {}]);
  expect(await headsOf(part)).toMatchObject([{ routingKey: 'parcels', parent: null, link: null }]);
  expect([first.size, first.isNarrowed, part.isNarrowed]).toEqual([1, false, true]);
});

test('follows a message that it has written already to its end', async ({ channel, insight }) => {
  for (const queue of ['acked', 'requeued']) await channel.assertQueue(queue);
  const response = await insight.request('GET', 'record/%2F');
  const chunks = [];
  const reading = response.body.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
  for (const queue of ['acked', 'requeued']) await send(channel, '', queue, `body of ${queue}`);
  await expect.poll(() => Buffer.concat(chunks).includes('body of requeued')).toBe(true);
  channel.ack(await channel.get('acked'));
  channel.nack(await channel.get('requeued'));
  await channel.checkQueue('acked');
  await insight.request('DELETE', response.headers.get('location').slice('/warren/'.length));
  await reading;
  const heads = await headsOf(await Recording.open(fileOf(Buffer.concat(chunks))));
  expect(heads.map(({ fate, journey }) => `${fate} ${journey.at(-1).type}`)).toEqual([
    'acked acked',
    'waiting requeued',
  ]);
});

test('leaves out what the user may not read, and BCC, and says so', async ({ channel, insight }) => {
  for (const queue of ['open', 'secret']) await channel.assertQueue(queue);
  const stop = await record(insight.addUser('reader', { read: '^open$' }));
  await send(channel, '', 'secret');
  await send(channel, '', 'open', 'x', { BCC: ['elsewhere'] });
  const recording = await stop();
  expect([recording.size, recording.end.incomplete]).toEqual([1, { hidden: 1 }]);
  expect(await recording.flows('elsewhere')).toEqual({ flows: [], partlySearched: 0 });
  expect((await insight.addUser('stranger').request('GET', 'record/%2F')).status).toBe(403);
});

test('has all of a flood, and counts what a reader that falls far behind has lost', async ({ channel, insight }) => {
  const stop = await record(insight);
  await flood(channel, '', 'nowhere', 4000);
  for (let sent = 0; sent < 5; sent++) await send(channel, '', 'nowhere', Buffer.alloc(10 * 2 ** 20));
  const { size, end } = await stop();
  expect([size, end.incomplete.skipped]).toEqual([4003, 2]);
});

test('opens a file however it is cut into chunks, and finds any tear or changed byte', async () => {
  const place = fc.nat(FIXTURE.length - 1);
  const check = async (chunkSize, at, bits) => {
    expect((await Recording.open(fileOf(FIXTURE, chunkSize))).size).toBe(3);
    const torn = Recording.open(fileOf(FIXTURE.subarray(0, at), chunkSize));
    await expect(torn).rejects.toMatchObject({ code: at === 0 ? 'empty' : 'torn' });
    const changed = Buffer.from(FIXTURE);
    changed[at] ^= bits;
    await expect(Recording.open(fileOf(changed, chunkSize))).rejects.toThrow(at < 13 ? /recording/ : /damaged/);
  };
  const parts = [fc.integer({ min: 1, max: 999 }), place, fc.integer({ min: 1, max: 255 })] as const;
  await fc.assert(fc.asyncProperty(...parts, check), {
    numRuns: 60,
    seed: 1,
    examples: [
      [9, 0, 1],
      [9, 12, 1],
    ],
  });
});

test('names what is wrong with a file, and salvages the whole messages of a torn one', async () => {
  const start = encodeRecord({ type: 'start', json: { vhost: '/', at: 0, choice: {} } });
  for (const [code, bytes] of [
    ['foreign', Buffer.from('{"queues": []}')],
    ['altered', Buffer.from(FIXTURE.toString())],
    ['altered', Buffer.from(FIXTURE.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')],
    ['version', Buffer.from(FIXTURE).fill(2, 12, 13)],
    ['damaged', Buffer.concat([FIXTURE, FIXTURE])],
    ['damaged', Buffer.concat([encodePreamble(), start, encodeRecord({ type: 'message', json: { id: 'one' } })])],
  ])
    await expect(Recording.open(fileOf(bytes))).rejects.toMatchObject({ code });
  const salvaged = await Recording.open(fileOf(FIXTURE.subarray(0, -5)), { salvages: true });
  expect([salvaged.size, salvaged.problem.code]).toEqual([3, 'torn']);
});
