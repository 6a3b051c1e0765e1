import { cpSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { realDisk } from '../../broker/storage/disk.ts';
import { bodies, collect, drain, startTestBroker } from '../support/broker.ts';
import { bytesUnder } from '../support/files.ts';
import { scratchDir } from '../support/scratch.ts';

// The fixture was written by the first release and must never be regenerated: every later one has to open it.
const FIXTURE = new URL('../fixtures/format-1', import.meta.url);

function copyOf(directory) {
  const dataDir = scratchDir();
  cpSync(directory, dataDir, { recursive: true });
  return dataDir;
}

const versionOf = (dataDir) => readFileSync(join(dataDir, 'format-version'), 'utf8');

async function expectWhole(dataDir) {
  const broker = await startTestBroker({ dataDir });
  onTestFinished(() => broker.stop());
  expect(versionOf(dataDir)).toBe('2\n');
  const channel = await broker.channel({ username: 'ann', password: 'secret', vhost: encodeURIComponent('商店') });
  const vhost = broker.core.vhosts.get('商店');
  expect(broker.core.store.damage).toEqual([]);
  expect(vhost.options).toMatchObject({ description: 'A shop', limits: { 'max-queues': 50 } });
  expect(broker.core.users.get('ann').topicPermissions.get('商店').get('orders')).toEqual({ write: '^eu', read: '.*' });
  expect(vhost.queue('audit').settings.maxLength).toBe(100);
  await expect.poll(() => vhost.queue('reminders').ready).toBe(1);

  channel.publish('orders', 'eu.new', Buffer.from('today'));
  const work = await drain(channel, 'work');
  expect(work.map(({ content, fields }) => [content.toString(), fields.redelivered])).toEqual([
    ['held', true],
    ['waiting', false],
    ['today', false],
  ]);
  expect(work[0].properties).toMatchObject({ contentType: 'text/plain', headers: { n: 7, 名: '值' } });
  expect(bodies(await drain(channel, 'audit'))).toEqual(['acked', 'held', 'waiting', 'today']);
  expect((await channel.get('quorum')).properties.headers).toMatchObject({ 'x-delivery-count': 1 });
  await channel.prefetch(5);
  const events = await collect(channel, 'stream', { arguments: { 'x-stream-offset': 1 } });
  await expect.poll(() => bodies(events)).toEqual(['second']);
}

test('a data directory of format 1 opens whole', () => expectWhole(copyOf(FIXTURE)));

test('it opens whole after a kill at any step of the upgrade', async () => {
  const dataDir = copyOf(FIXTURE);
  const leftBehind = [];
  const noting =
    (step) =>
    async (...args) => {
      const result = await step(...args);
      leftBehind.push(copyOf(dataDir));
      return result;
    };
  const isVersion = (path) => basename(path).startsWith('format-version');
  const disk = {
    ...realDisk,
    rename: (from, to) => (isVersion(to) ? noting(realDisk.rename) : realDisk.rename)(from, to),
    async create(path) {
      if (!isVersion(path)) return realDisk.create(path);
      const file = await noting(realDisk.create)(path);
      return { ...file, write: noting(file.write) };
    },
  };
  await (await startTestBroker({ dataDir, storeOptions: { disk } })).stop();
  expect(leftBehind.map(versionOf)).toEqual(['1\n', '1\n', '2\n']);
  for (const directory of leftBehind) await expectWhole(directory);
});

test('no log is written while the upgrade waits for room', async () => {
  const dataDir = copyOf(FIXTURE);
  let attempts = 0;
  let hasRoom = false;
  const create = (path) => {
    if (hasRoom || !basename(path).startsWith('format-version')) return realDisk.create(path);
    attempts++;
    throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
  };
  const logBytes = () => bytesUnder(join(dataDir, 'messages'));
  const before = logBytes();
  const broker = await startTestBroker({ dataDir, storeOptions: { disk: { ...realDisk, create } } });
  onTestFinished(() => broker.stop());
  const channel = await broker.channel({ username: 'ann', password: 'secret', vhost: encodeURIComponent('商店') });
  await drain(channel, 'work');
  const seen = attempts;
  await expect.poll(() => attempts).toBeGreaterThan(seen);
  expect([versionOf(dataDir), logBytes()]).toEqual(['1\n', before]);
  hasRoom = true;
  await expect.poll(logBytes).not.toBe(before);
  expect(versionOf(dataDir)).toBe('2\n');
});

test("policies of format 1 cost no stored message under today's rules", async () => {
  const dataDir = copyOf(new URL('../fixtures/format-1-policies', import.meta.url));
  const broker = await startTestBroker({ dataDir });
  onTestFinished(() => broker.stop());
  const depths = () => ['tied.1', 'capped', 'mixed', 'log'].map((name) => broker.vhost.queue(name).ready);
  const kept = () => broker.vhost.policies.all().filter(([, { name }]) => name.startsWith('kept-'));
  expect(depths()).toEqual([5, 5, 5, 5]);
  expect(broker.vhost.queue('tied.1').settings.maxLength).toBe(100);
  expect(broker.vhost.queue('tied.empty').policy.name).toBe('alpha');
  expect(kept()).toHaveLength(4);

  await broker.restart();
  expect(depths()).toEqual([5, 5, 5, 5]);
  for (const [kind, { name }] of kept()) broker.vhost.policies.delete(kind, name);
  await broker.restart();
  expect([depths(), kept()]).toEqual([[2, 2, 2, 1], []]);
});
