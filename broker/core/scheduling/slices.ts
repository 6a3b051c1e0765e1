import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 15;
/** Deliveries and settlements each get this long at a time. It is less than a slice, since they often come together. */
export const TURN_MS = 8;
/** Work that may have been long counts as this many steps. With `Infinity`, V8 would count all steps in floats. */
export const LONG_WORK = 1_000_000;

// All calls share it, so that many short lists in a row are sliced like one long one.
let sliceEnd = 0;

async function giveWay(): Promise<void> {
  await nextTurn();
  sliceEnd = performance.now() + SLICE_MS;
}

/** Runs through a list of any length in slices, so that the broker's clients are served in between. */
export async function eachInSlices<T>(items: Iterable<T>, action: (item: T) => void): Promise<void> {
  for (const item of items) {
    action(item);
    if (performance.now() >= sliceEnd) await giveWay();
  }
}

export async function mapInSlices<T, R>(items: Iterable<T>, convert: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  await eachInSlices(items, (item) => results.push(convert(item)));
  return results;
}

/** Long work that yields wherever it may be interrupted. */
export type Steps<Result = void> = Generator<void, Result>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export async function inSlices<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() >= sliceEnd) await giveWay();
  }
}
