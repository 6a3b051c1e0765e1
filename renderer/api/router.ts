import { untrack } from 'svelte';
import { on } from 'svelte/events';
import { createSubscriber } from 'svelte/reactivity';

export type Query = Record<string, string | number | boolean | undefined>;

export function withQuery(url: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return pairs.length === 0 ? url : `${url}?${new URLSearchParams(pairs).toString()}`;
}

const followHash = createSubscriber((update) => on(window, 'hashchange', update));

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    // A typed address may hold a bare percent sign, which then stands for itself.
    return segment;
  }
}

function hashParts(): string[] {
  followHash();
  return location.hash.replace(/^#\/?/, '').split('?');
}

/** Reading the address after `#/` subscribes to its changes. */
export const route = {
  get segments(): string[] {
    return (hashParts()[0] ?? '').split('/').map(decode);
  },
  get query(): URLSearchParams {
    return new URLSearchParams(hashParts()[1]);
  },
};

export function href(segments: readonly (string | number)[], query?: Query): string {
  return withQuery(`#/${segments.map(encodeURIComponent).join('/')}`, query);
}

export function navigate(segments: readonly (string | number)[], query?: Query): void {
  location.hash = href(segments, query);
}

/** Notes a page's state in the address, for a reload or a link, and adds no step to the browser's history. */
export function rememberQuery(page: string, query: Query): void {
  const segments = untrack(() => route.segments);
  // A page that is being left may still be mounted.
  if (segments[0] === page) history.replaceState(null, '', href(segments, query));
}
