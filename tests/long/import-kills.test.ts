import { expect, test } from 'vitest';
import { killDuringImport } from '../support/killed-import.ts';

test('a kill at any point of an import of 10,000 of everything leaves all of it or nothing', async () => {
  const outcomes = new Set();
  for (let share = 0.02; share < 1; share += 0.08) outcomes.add(await killDuringImport(10_000, share));
  expect([...outcomes].sort()).toEqual(['all', 'nothing']);
});
