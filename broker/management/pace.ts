import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 15;
const CHECK_EVERY = 64;

/** Runs through a list of any length in slices, so that the broker's clients are served in between. */
export async function paced<T>(items: Iterable<T>, action: (item: T) => void): Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  let done = 0;
  for (const item of items) {
    action(item);
    if (++done % CHECK_EVERY !== 0 || performance.now() < sliceEnd) continue;
    await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }
}

export async function pacedMap<T, R>(items: Iterable<T>, convert: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  await paced(items, (item) => results.push(convert(item)));
  return results;
}

const ROWS_AT_ONCE = 32;

/** A JSON array of any length, as bytes in pieces. */
export async function jsonArray<T>(items: readonly T[], view: (item: T) => unknown): Promise<Buffer[]> {
  const starts = Array.from({ length: Math.ceil(items.length / ROWS_AT_ONCE) }, (_, index) => index * ROWS_AT_ONCE);
  const pieces = await pacedMap(starts, (start) => {
    const rows = JSON.stringify(items.slice(start, start + ROWS_AT_ONCE).map(view)).slice(1, -1);
    return Buffer.from(start === 0 ? rows : `,${rows}`);
  });
  return [Buffer.from('['), ...pieces, Buffer.from(']')];
}

export function jsonResponse(pieces: Buffer[], headers?: Record<string, string>): Response {
  return new Response(Buffer.concat(pieces), { headers: { 'content-type': 'application/json', ...headers } });
}
