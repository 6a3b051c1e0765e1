import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Spill } from './spill.ts';

function newSpill() {
  const dataDir = mkdtempSync(join(tmpdir(), 'warren-spill-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const warnings = [];
  const spill = new Spill(dataDir, { warn: (_, text) => warnings.push(text) }, () => false);
  const files = () => readdirSync(dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return { dataDir, spill, files, warnings };
}

test('gives back every block as it was written, whatever was removed around it, and leaves no file', async () => {
  const { spill, files } = newSpill();
  const round = fc.record({
    sizes: fc.array(fc.oneof(fc.integer({ min: 16_384, max: 70_000 }), fc.constant(3 * 2 ** 20)), { maxLength: 8 }),
    removals: fc.array(fc.nat(), { maxLength: 6 }),
  });
  const kept = [];
  let count = 0;
  for (const { sizes, removals } of fc.sample(round, { seed: 5, numRuns: 25 })) {
    const blocks = sizes.map((size) => Buffer.alloc(size, `block ${++count} `));
    kept.push(...blocks.map((bytes) => ({ bytes, spilled: spill.write(bytes) })));
    for (const place of removals) kept.splice(place % kept.length, 1)[0]?.spilled.remove();
    for (let looks = 0; looks < 3; looks++) spill.maintain();
  }
  expect(kept.length).toBeGreaterThan(5);
  for (const { bytes, spilled } of kept) {
    const read = Buffer.alloc(bytes.length);
    spilled.read(read);
    expect(read.equals(bytes)).toBe(true);
    spilled.remove();
  }
  await expect.poll(files).toEqual([]);
  await spill.clear();
});

test('a disk that refuses is reported once, and used when it works again', async () => {
  const { dataDir, spill, warnings } = newSpill();
  const block = Buffer.alloc(20_000);
  writeFileSync(join(dataDir, 'spill'), 'in the way');
  expect([spill.write(block), spill.write(block)]).toEqual([undefined, undefined]);
  expect(warnings.filter((text) => text.includes('stay in memory'))).toHaveLength(1);
  rmSync(join(dataDir, 'spill'));
  expect(spill.write(block)).toBeDefined();
  await spill.clear();
});
