import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { englishFindingWords } from '#broker/contract';
import { chineseFindingWords } from '../../renderer/i18n/zh-CN/findings.ts';
import { attach, collect, drain, send, test } from './support.ts';

const alertsOf = (insight) => insight.findings().filter(({ kind }) => kind !== 'note');

test('counts a mistake over several runs of a program, tells of it once, and keeps it after they exit', async ({
  broker,
  insight,
}) => {
  const feed = insight.watch();
  for (let run = 0; run < 3; run++) {
    const channel = await broker.channel();
    await expect(collect(channel, 'absent')).rejects.toThrow('NOT_FOUND');
    await channel.model.close();
  }

  await expect.poll(() => [...feed.state.findings.values()]).toMatchObject([{ count: 3 }]);
  expect(insight.alerts).toHaveLength(1);
  expect(await insight.get('findings?vhost=%2F')).toMatchObject([
    { kind: 'error', vhost: '/', count: 3, text: { title: "There is no queue 'absent'" } },
  ]);
});

test('makes the fix that it offers', async ({ insight, channel }) => {
  await channel.assertQueue('errors');
  await channel.bindQueue('errors', 'amq.direct', 'error');
  await channel.assertQueue('work', { deadLetterExchange: 'dlx' });
  await send(channel, 'amq.direct', 'errors');
  await send(channel, '', 'absent');

  for (const { id } of insight.findings().filter(({ fix }) => fix)) await insight.api('POST', `findings/${id}/fix`);
  await send(channel, 'amq.direct', 'errors');
  await send(channel, '', 'absent');
  await channel.checkExchange('dlx');
  expect(alertsOf(insight)).toEqual([]);
});

test('a mute lasts through a restart of the broker, which also tells what the restart lost', async ({
  broker,
  insight,
  channel,
}) => {
  await channel.assertQueue('q');
  await send(channel, '', 'q');
  await send(channel, 'amq.topic', 'key');
  await insight.api('PUT', `findings/${alertsOf(insight)[0].id}/mute`);
  await broker.restart();
  const after = await attach(broker);
  await send(await broker.channel({ confirm: true }), 'amq.topic', 'key');

  expect(alertsOf(after)).toMatchObject([
    { code: 'lost-in-restart', queue: 'q', muted: false },
    { code: 'unroutable', muted: true },
  ]);
  await expect.poll(() => after.alerts.map(({ code }) => code)).toEqual(['lost-in-restart']);
  after.stop();
});

test('tells the user what a damaged file lost, and where it was put', async ({ broker, channel }) => {
  await channel.assertQueue('q');
  for (let sent = 0; sent < 50; sent++) await send(channel, '', 'q', Buffer.alloc(2000, sent), { persistent: true });
  await broker.restart(() => {
    const files = readdirSync(broker.dataDir, { recursive: true }).map((name) => join(broker.dataDir, name));
    const [log] = files.filter((name) => name.endsWith('.log')).sort((a, b) => statSync(b).size - statSync(a).size);
    writeFileSync(log, readFileSync(log).fill(0xff, 40_000, 40_100));
  });
  const after = await attach(broker);

  expect(alertsOf(after)).toMatchObject([{ code: 'storage-damage', vhost: '/', hints: [{ code: 'set-aside' }] }]);

  // The advice says that everything readable was recovered, and to publish again whatever is missing.
  const again = await broker.channel({ confirm: true });
  const recovered = (await drain(again, 'q')).map(({ content }) => content[0]);
  const missing = Array.from({ length: 50 }, (_, sent) => sent).filter((sent) => !recovered.includes(sent));
  expect(missing).toHaveLength(1);
  for (const sent of missing) await send(again, '', 'q', Buffer.alloc(2000, sent), { persistent: true });
  after.stop();
  await broker.restart();
  const mended = await attach(broker);
  expect([alertsOf(mended), broker.vhost.queue('q').ready]).toEqual([[], 1]);
  mended.stop();
});

test('stays bounded and exact when every message goes to another missing queue', async ({ insight, channel }) => {
  await Promise.all(Array.from({ length: 5000 }, (_, index) => send(channel, '', `missing-${index}`)));

  const losses = alertsOf(insight);
  expect(losses.length).toBeLessThan(25);
  expect(losses.reduce((sum, { count }) => sum + count, 0)).toBe(5000);
});

test('stops following the copies of a dead letter that multiplies, and still counts them', async ({
  broker,
  insight,
  channel,
}) => {
  for (const queue of 'abcdefg') {
    await channel.assertQueue(queue, { maxLength: 0, deadLetterExchange: 'amq.fanout' });
    await channel.bindQueue(queue, 'amq.fanout', '');
  }
  const feed = insight.watch();
  await send(channel, 'amq.fanout', '');
  await expect.poll(() => broker.vhost.deadLetters.idle).toBe(true);

  // Each of the 7! orders of the queues ends in a cycle.
  expect(alertsOf(insight).reduce((sum, { count }) => sum + count, 0)).toBe(5040);
  await insight.get('snapshot/%2F');
  expect(feed.ofType('dead-lettered').length).toBeLessThan(2000);
});

test('lists what RabbitMQ would refuse, even after the client has gone', async ({ broker, insight, channel }) => {
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'direct' } });
  await channel.assertQueue('fine');
  await channel.assertQueue('old', { durable: false });
  const legacy = await broker.channel({ frameMax: 4096, clientProperties: { connection_name: 'legacy' } });
  await legacy.assertQueue('brief', { durable: false, autoDelete: true });
  await legacy.prefetch(1, true);
  await collect(legacy, 'brief');
  await legacy.model.close();

  const { items } = await insight.get('readiness/%2F');
  expect(items.map(({ severity, code, subject }) => `${severity} ${code} ${subject.name}`).sort()).toEqual([
    'differs global-prefetch legacy',
    'differs guest-login app',
    'differs guest-login legacy',
    'refused delayed-exchange later',
    'refused small-frame-max legacy',
    'refused transient-queue brief',
    'refused transient-queue old',
  ]);
});

test('the Chinese words use the same facts as the English', () => {
  const factsIn = (words) => [...new Set(JSON.stringify(words).match(/(?<=\{)\w+/g))].sort();
  for (const part of ['findings', 'hints']) {
    for (const [code, english] of Object.entries(englishFindingWords[part])) {
      expect([code, factsIn(chineseFindingWords[part][code])]).toEqual([code, factsIn(english)]);
    }
  }
});
