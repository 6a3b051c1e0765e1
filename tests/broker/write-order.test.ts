import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { changeSchema } from '../../broker/contract/edits.ts';
import { Planner } from '../../broker/core/edits/planner.ts';
import { incomingOf } from '../../broker/core/topology/exchange.ts';
import { startTestBroker } from '../support/broker.ts';
import { FragileDisk } from '../support/fragile-disk.ts';
import { seededRandom } from '../support/random.ts';
import { scratchDir } from '../support/scratch.ts';

const TEXTS = ['one', 'two', 'three'];
const CUTS_AT_EACH_MOMENT = 3;

const held = (vhost, name) => Array.from(vhost.queues.get(name)?.browse(0) ?? [], ({ message }) => `${message.body}`);

/** What `look` finds after a power cut at each moment of `act`, on a disk that is slow to take definitions. */
async function outcomesOfCuts(act, look) {
  const [dataDir, images, disk, random] = [scratchDir(), scratchDir(), new FragileDisk(), seededRandom(1)];
  const broker = await startTestBroker({ dataDir, storeOptions: { disk } });
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('dead');
  await channel.assertQueue('work', { deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  for (const key of ['a', 'b']) await channel.bindQueue('work', 'amq.direct', key);
  for (const name of ['work', 'dead']) {
    for (const text of TEXTS) channel.sendToQueue(name, Buffer.from(`${name} ${text}`), { persistent: true });
  }
  await channel.waitForConfirms();
  const cuts = [];
  const cut = () => {
    for (let left = CUTS_AT_EACH_MOMENT; left > 0; left--) {
      cuts.push(join(images, String(cuts.length)));
      disk.cutPower(dataDir, cuts.at(-1), random);
    }
  };
  disk.before = async (operation, path) => {
    if (operation === 'write' && path.includes('definitions')) await sleep(100);
    cut();
  };
  await act(broker, channel);
  await broker.vhost.synced();
  cut();
  disk.before = () => undefined;
  await broker.stop();
  const outcomes = new Set();
  for (const directory of cuts) {
    const recovered = await startTestBroker({ dataDir: directory });
    outcomes.add(look(recovered.vhost));
    await recovered.stop();
  }
  return [...outcomes].sort();
}

test('a power cut leaves all of an edit that declares a queue again, or nothing of it', async () => {
  const definition = { kind: 'queue', name: 'work', arguments: { 'x-queue-type': 'quorum' } };
  const changes = [changeSchema.parse({ do: 'redeclare', definition })];
  const outcomes = await outcomesOfCuts(
    ({ core }) => new Planner(core).draft(core.users.get('guest'), '/', changes, new Set()).carryOut(),
    (vhost) => {
      const queue = vhost.queue('work');
      return `${queue.type}, ${queue.ready} messages, ${incomingOf(queue).size} bindings`;
    },
  );
  expect(outcomes).toEqual(['classic, 3 messages, 2 bindings', 'quorum, 0 messages, 2 bindings']);
});

test.for([
  ['purged', (channel) => [channel.purgeQueue('dead')]],
  ['declared', (channel, other) => [channel.deleteQueue('dead'), other.assertQueue('dead')]],
])('a power cut does not lose a dead letter whose queue was %s a moment before', async ([, change]) => {
  const outcomes = await outcomesOfCuts(
    async (broker, channel) => {
      const others = [await broker.channel(), await broker.channel()];
      const delivery = await channel.get('work');
      const { ownerId } = broker.vhost.queue('dead');
      const changes = change(...others);
      await expect.poll(() => broker.vhost.queue('dead').ownerId, { interval: 1 }).not.toBe(ownerId);
      channel.reject(delivery, false);
      await Promise.all([channel.checkQueue('work'), ...changes]);
    },
    (vhost) => [...held(vhost, 'work'), ...held(vhost, 'dead')].includes('work one'),
  );
  expect(outcomes).toEqual([true]);
});
