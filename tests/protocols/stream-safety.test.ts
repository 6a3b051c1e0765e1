import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { MOST_TRACKED_NAMES } from '../../broker/core/queue/streams/tracking.ts';
import { subBatch, text } from '../conformance/client/stream.js';
import { startTestBroker, test as base } from '../support/broker.ts';
import { FragileDisk } from '../support/fragile-disk.ts';
import { seededRandom } from '../support/random.ts';
import { scratchDir } from '../support/scratch.ts';
import { numbered, openStreams, publishing, readStream, STREAM_PLUGIN } from '../support/stream-client.ts';

const test = base.extend({ brokerOptions: STREAM_PLUGIN });
const SMALL_SEGMENTS = { 'max-length-bytes': '2000', 'stream-max-segment-size-bytes': '500' };
const idsOf = (messages) => messages.map(({ body }) => Number(body));

describe.for(['clean', 'crash'])('after a %s restart', (how) => {
  const restart = (broker) => (how === 'clean' ? broker.restart() : broker.core.restartVhost('/', 'crash'));

  test('chunks, offsets, filter values and sequences are as they were', async ({ broker }) => {
    const client = await publishing(broker, { reference: 'app' });
    await client.confirmed(0, numbered(1, 3));
    await client.confirmed(0, [[4, subBatch(['4', '5'], 1)]]);
    await client.confirmed(0, [[2n ** 63n, '6', 'red']]);
    client.store('reader', 's', 4);
    await client.offset('reader', 's');
    await restart(broker);

    const again = await publishing(broker, { reference: 'app' });
    expect(await again.offset('reader', 's')).toEqual({ code: 'ok', value: 4 });
    await again.confirmed(0, [[2n ** 63n, 'repeat']]);
    await again.subscribe(0, 's');
    const chunks = await again.take('deliver', 3);
    expect(chunks.map(({ messages }) => messages.map(({ offset, body }) => `${offset} ${body}`))).toEqual([
      ['0 1', '1 2', '2 3'],
      ['3 4', '4 5'],
      ['5 6'],
    ]);
    await again.subscribe(1, 's', 'first', 10, { 'filter.0': 'red' });
    expect(await again.take('deliver')).toMatchObject([{ messages: [{ offset: 5 }] }]);
    expect(broker.vhost.queue('s').ready).toBe(6);
  });

  test('a sequence outlives the messages that retention took', async ({ broker }) => {
    const client = await publishing(broker, { reference: 'early', args: SMALL_SEGMENTS });
    await client.confirmed(0, numbered(1, 7));
    await client.declare(1, 's');
    await client.confirmed(1, numbered(100, 50, 200));
    await restart(broker);
    expect(idsOf(await readStream(broker, 1))[0]).toBeGreaterThan(100);
    expect((await (await openStreams(broker)).sequence('early', 's')).value).toBe(7);
  });

  test('a stream that was deleted leaves nothing to the next of its name', async ({ broker }) => {
    const client = await publishing(broker, { reference: 'app', args: SMALL_SEGMENTS });
    await client.confirmed(0, numbered(1, 50, 200));
    client.store('saved', 's', 1);
    await client.offset('saved', 's');
    client.store('unsaved', 's', 1);
    await client.call('delete', text('s'));
    await client.create('s');
    await restart(broker);
    const again = await openStreams(broker);
    expect((await again.sequence('app', 's')).value).toBe(0);
    for (const name of ['saved', 'unsaved']) expect((await again.offset(name, 's')).code).toBe('no-offset');
  });
});

test('a confirm, that of a repeat and a stored offset each wait for the sync', async () => {
  const disk = new FragileDisk();
  const broker = await startTestBroker({ ...STREAM_PLUGIN, storeOptions: { disk } });
  const [first, second] = [await publishing(broker, { reference: 'a' }), await publishing(broker, { reference: 'a' })];
  let finishSync;
  const held = new Promise((resolve) => (finishSync = resolve));
  disk.before = (operation) => (operation === 'sync' ? held : undefined);
  first.publish(0, numbered(1, 1));
  await first.call('stats', text('s'));
  second.publish(0, numbered(1, 1));
  await second.call('stats', text('s'));
  const answers = [];
  first.store('reader', 's', 0);
  const queries = [first.offset('reader', 's'), second.sequence('a', 's')].map((one) =>
    one.then((answer) => answers.push(answer)),
  );
  await (await openStreams(broker)).call('stats', text('s'));
  expect([first.events, second.events, answers]).toEqual([[], [], []]);
  finishSync();
  await Promise.all(queries);
  for (const client of [first, second]) expect(await client.take('confirm')).toEqual([{ publisher: 0, ids: [1] }]);
  await broker.stop();
});

test('after a power cut at any moment, sending everything again leaves each message once', async () => {
  const [random, dataDir, images, disk] = [seededRandom(7), scratchDir(), scratchDir(), new FragileDisk()];
  const broker = await startTestBroker({ ...STREAM_PLUGIN, dataDir, storeOptions: { disk, segmentBytes: 4096 } });
  const client = await publishing(broker, { reference: 'app' });
  const cuts = [];
  let [confirmed, stored] = [0, -1];
  disk.before = (operation) => {
    if (operation !== 'sync' || random() > 0.4) return;
    cuts.push({ directory: join(images, String(cuts.length)), confirmed, stored });
    disk.cutPower(dataDir, cuts.at(-1).directory, random);
  };
  for (let from = 1; from <= 60; from += 6) {
    const sending = client.confirmed(0, numbered(from, 6, 40));
    client.store('reader', 's', from + 4);
    confirmed = (await sending).at(-1);
    stored = (await client.offset('reader', 's')).value;
  }
  await broker.stop();
  expect(cuts.length).toBeGreaterThan(3);
  for (const cut of cuts) {
    const after = await startTestBroker({ ...STREAM_PLUGIN, dataDir: cut.directory });
    const again = await publishing(after, { reference: 'app' });
    const [sequence, { code, value }] = [await again.sequence('app', 's'), await again.offset('reader', 's')];
    const offset = code === 'ok' ? value : -1;
    expect(sequence.value).toBeGreaterThanOrEqual(cut.confirmed);
    expect(offset).toBeGreaterThanOrEqual(cut.stored);
    expect(offset).toBeLessThan(after.vhost.queue('s').nextOffset);
    await again.confirmed(0, numbered(1, 60, 40));
    expect(idsOf(await readStream(after, after.vhost.queue('s').ready))).toEqual(numbered(1, 60).map(([id]) => id));
    await after.stop();
  }
});

test('past the limit of names, the offset that was stored longest ago goes', async ({ broker }) => {
  const client = await publishing(broker);
  const { tracking } = broker.vhost.queue('s');
  for (let name = 0; name < MOST_TRACKED_NAMES; name++) tracking.storeOffset(String(name), 1n);
  client.store('0', 's', 2);
  client.store('one more', 's', 3);
  const codes = [];
  for (const name of ['0', '1', '2', 'one more']) codes.push((await client.offset(name, 's')).code);
  expect(codes).toEqual(['ok', 'no-offset', 'ok', 'ok']);
});
