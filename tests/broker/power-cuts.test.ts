import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Broker, BROKER_ITSELF, declareQueue, Publisher, settle } from '../../broker/core/index.ts';
import { tableFromJson } from '../../broker/fields/index.ts';
import { openStore } from '../../broker/storage/index.ts';
import { startTestBroker } from '../support/broker.ts';
import { scratchDir } from '../support/scratch.ts';
import { FragileDisk } from '../support/fragile-disk.ts';
import { seededRandom } from '../support/random.ts';

const silent = { info() {}, warn() {}, error() {} };
const bodyOf = (number) => `${number} `.repeat(1 + ((number * 37) % 150));

function declare(vhost, name, args = {}) {
  const declaration = { name, durable: true, exclusive: false, autoDelete: false, arguments: tableFromJson(args) };
  return declareQueue(vhost, BROKER_ITSELF, declaration);
}

/** Publishes, acks, dead-letters, declares and compacts at random, and notes what a power cut at many moments would leave. */
async function liveThroughCuts(seed, fillsUp) {
  const random = seededRandom(seed);
  const [dataDir, images, disk] = [scratchDir(), scratchDir(), new FragileDisk()];
  const broker = await startTestBroker({ dataDir, storeOptions: { disk, segmentBytes: 4096 } });
  const { vhost } = broker;
  declare(vhost, 'dead');
  const work = declare(vhost, 'work', { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'dead' });
  const [owed, settledForGood, queues, cuts, held] = [new Set(), new Set(), [], [], []];
  const acked = new Set();
  const [numbers, added] = [[], []];
  let full = false;
  disk.before = (operation, path) => {
    // The small file of a compaction still fits.
    if (full && operation === 'write' && !path.endsWith('.tmp'))
      throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
    const compacting = path.endsWith('.tmp') || operation === 'rename' || operation === 'remove';
    if (operation !== 'rename' && !(full && operation === 'remove') && random() > 0.15) return;
    const directory = join(images, String(cuts.length));
    disk.cutPower(dataDir, directory, random);
    cuts.push({
      directory,
      compacting,
      full,
      owed: [...owed].filter((n) => !acked.has(n)),
      gone: [...settledForGood],
      queues: [...queues],
    });
  };
  for (let round = 0, last = 0; round < 40; round++) {
    full = fillsUp && round >= 20 && round < 35;
    for (let left = random.below(fillsUp && !full ? 24 : 12); left > 0; left--) {
      numbers.push(++last);
      new Publisher(vhost, BROKER_ITSELF).publish('', 'work', { deliveryMode: 2 }, Buffer.from(bodyOf(last)));
    }
    for (let left = random.below(12); left > 0 && work.ready > 0; left--) held.push(work.get(false));
    if (full) while (work.ready > 0) held.push(work.get(false));
    if (full && round === 20) {
      // The oldest files lose their messages to acks alone, so that there is always something to reclaim.
      await new Promise(setImmediate);
      const oldest = held.sort((a, b) => a.storeId - b.storeId).splice(0, held.length / 2);
      for (const { message } of oldest) acked.add(Number.parseInt(message.body.toString()));
      settle(oldest, 'ack');
      for (let looks = 0; looks < 3; looks++) await vhost.messages.maintain();
    }
    for (let left = random.below(full ? 40 : 12); left > 0 && held.length > 0; left--) {
      const [entry] = held.splice(random.below(Math.min(held.length, full ? 10 : Infinity)), 1);
      const verdict =
        full && random() < 0.7 ? 'ack' : random.pick(['ack', 'ack', 'ack', 'ack', 'ack', 'reject', 'requeue']);
      if (verdict === 'ack') acked.add(Number.parseInt(entry.message.body.toString()));
      if (full) await new Promise(setImmediate);
      settle([entry], verdict);
    }
    if (round % 8 === 0) added.push(declare(vhost, `extra-${round}`).name);
    const maintained = vhost.messages.maintain();
    await (full ? maintained : vhost.synced());
    if (full) continue;
    for (const n of numbers.splice(0)) owed.add(n);
    for (const n of acked) settledForGood.add(n);
    queues.push(...added.splice(0));
  }
  disk.before = () => undefined;
  await broker.stop();
  return cuts;
}

test.each([
  [1, false],
  [2, false],
  [3, false],
  [4, false],
  [5, true],
  [6, true],
])(
  'whatever a power cut leaves, what was confirmed is back whole and in order (seed %i, a spell of full disk: %s)',
  async (seed, fillsUp) => {
    const cuts = await liveThroughCuts(seed, fillsUp);
    expect(cuts.filter(({ compacting, full }) => compacting && full === fillsUp).length).toBeGreaterThan(0);
    for (const { directory, owed, gone, queues } of cuts) {
      const store = await openStore(directory, silent);
      const core = await Broker.open({ store, log: silent });
      const vhost = core.vhosts.get('/');
      const [work, dead] = ['work', 'dead'].map((name) => [...(vhost.queues.get(name)?.browse(0) ?? [])]);
      const texts = [...work, ...dead].map(({ message }) => message.body.toString());
      const numbers = texts.map((text) => Number.parseInt(text));
      expect(texts).toEqual(numbers.map(bodyOf));
      expect(owed.filter((n) => !numbers.includes(n))).toEqual([]);
      expect(gone.filter((n) => numbers.includes(n))).toEqual([]);
      expect(numbers.slice(0, work.length)).toEqual(numbers.slice(0, work.length).sort((a, b) => a - b));
      expect(work.every(({ redelivered }) => redelivered)).toBe(true);
      expect(queues.filter((name) => !vhost.queues.has(name))).toEqual([]);
      await core.stop();
      await store.close();
    }
  },
);
