import type { Target } from '../../canvas/state.svelte.ts';

/** Reads what a link asks the workbench to show. */
export function targetOf(query: URLSearchParams): Target | undefined {
  if (query.has('map')) {
    const focus = { service: query.get('service') ?? undefined, flow: Number(query.get('flow')) || undefined };
    return { kind: 'map', focus };
  }
  if (query.has('message')) return { kind: 'message', id: Number(query.get('message')) };
  const kind = (['queue', 'exchange', 'client', 'consumer'] as const).find((name) => query.has(name));
  return kind && { kind, id: query.get(kind) ?? '' };
}
