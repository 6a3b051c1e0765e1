import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/broker.ts';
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
