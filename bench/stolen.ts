import { readFileSync } from 'node:fs';

/** The place of `steal` among the first eight figures of `/proc/stat`, which together are all the cores' time. */
const STEAL = 7;

function ticks(): { stolen: number; all: number } {
  const figures = readFileSync('/proc/stat', 'utf8').split(/\s+/, 9).slice(1).map(Number);
  return { stolen: figures[STEAL] ?? 0, all: figures.reduce((sum, figure) => sum + figure) };
}

/** Also gives the share of processor time that a virtual machine's host took meanwhile. Past a few percent, a figure is the host's. */
export async function withStolen<T>(measure: () => Promise<T>): Promise<{ result: T; stolenPercent: number }> {
  const before = ticks();
  const result = await measure();
  const after = ticks();
  return { result, stolenPercent: Math.round((100 * (after.stolen - before.stolen)) / (after.all - before.all || 1)) };
}
