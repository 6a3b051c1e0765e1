import { rabbitJson } from '../../contract/index.ts';
import { mapInSlices } from '../../core/index.ts';

const ROWS_AT_ONCE = 32;

export async function jsonArray<T>(items: readonly T[], view: (item: T) => unknown): Promise<Buffer[]> {
  const starts = Array.from({ length: Math.ceil(items.length / ROWS_AT_ONCE) }, (_, index) => index * ROWS_AT_ONCE);
  const pieces = await mapInSlices(starts, (start) => {
    const rows = rabbitJson(items.slice(start, start + ROWS_AT_ONCE).map(view)).slice(1, -1);
    return Buffer.from(start === 0 ? rows : `,${rows}`);
  });
  return [Buffer.from('['), ...pieces, Buffer.from(']')];
}

export function jsonResponse(pieces: Buffer[], headers?: Record<string, string>): Response {
  return new Response(Buffer.concat(pieces), { headers: { 'content-type': 'application/json', ...headers } });
}
