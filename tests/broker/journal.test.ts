import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { incomingOf } from '../../broker/core/index.ts';
import { bodies, drain, test } from '../support/broker.ts';
import { seededRandom } from '../support/random.ts';

test('a large record that changes often does not swell the definitions on disk', async ({ broker }) => {
  for (let round = 0; round < 60; round++) {
    broker.core.store.definitions.put('test', 'large', { round, text: 'x'.repeat(100_000) });
    await broker.core.synced();
  }
  expect(statSync(join(broker.dataDir, 'definitions.log')).size).toBeLessThan(600_000);
});

test('changes to the same keys within one commit come back as they were left', async ({ broker }) => {
  const random = seededRandom('journal');
  const contents = () =>
    ['a', 'b'].map((section) => broker.core.store.definitions.values(section).map(JSON.stringify).sort());
  for (let round = 0; round < 15; round++) {
    const { definitions } = broker.core.store;
    for (let step = 0; step < 20; step++) {
      const [section, key, roll] = [random.pick(['a', 'b']), `${random.below(3)}`, random()];
      if (roll < 0.1) definitions.deleteSection(section);
      else if (roll < 0.3) definitions.delete(section, key);
      else definitions.put(section, key, { key, round, step });
    }
    const before = contents();
    await broker.restart();
    expect(contents()).toEqual(before);
  }
});

test('a long deletion spares what is put after it, and is read as done at once', async ({ broker }) => {
  const keys = Array.from({ length: 2000 }, (_, n) => `${n}`);
  const { definitions } = broker.core.store;
  for (const section of ['read', 'unread']) {
    for (const key of keys) definitions.put(section, key, { key });
    definitions.deleteEach(section, keys.slice(1), String);
    definitions.put(section, '1998', { key: 'again' });
    definitions.put(section, '1999', { key: 'again' });
    definitions.deleteEach(section, keys.slice(1, -1), String);
    if (section === 'read') expect(definitions.keys(section, 10)).toEqual(['0', '1999']);
  }
  await broker.restart();
  for (const section of ['read', 'unread'])
    expect(broker.core.store.definitions.values(section)).toEqual([{ key: '0' }, { key: 'again' }]);
});

test.for(['queue', 'exchange'])(
  'a deleted %s takes thousands of bindings with it, and no other',
  async (kind, { broker }) => {
    let channel = await broker.channel();
    for (const queue of ['wide', 'other']) await channel.assertQueue(queue);
    for (const exchange of ['wide', 'other']) await channel.assertExchange(exchange, 'topic');
    await channel.bindQueue('other', 'wide', 'a.1');
    await channel.bindQueue('wide', 'other', 'a.1');
    const vhost = () => broker.core.vhosts.get('/');
    const ends = [vhost().exchange('wide'), vhost().queue('wide')];
    for (let n = 0; n < 1500; n++) vhost().topology.addBinding(...ends, `a.${n}`, new Map(), {});
    await (kind === 'queue' ? channel.deleteQueue('wide') : channel.deleteExchange('wide'));
    await channel.assertQueue('wide');
    await channel.assertExchange('wide', 'topic');
    for (const round of ['before a restart', 'after it']) {
      channel = await broker.channel();
      for (const exchange of ['wide', 'other']) channel.publish(exchange, 'a.1', Buffer.from(exchange));
      const got = [bodies(await drain(channel, 'wide')), bodies(await drain(channel, 'other'))];
      expect(got, round).toEqual(kind === 'queue' ? [[], ['wide']] : [['other'], []]);
      expect(incomingOf(vhost().queue('wide')).size, round).toBe(kind === 'queue' ? 0 : 1);
      await broker.restart();
    }
  },
);
