import { on } from 'svelte/events';
import { createSubscriber } from 'svelte/reactivity';
import { withQuery, type Query } from './http.ts';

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

/** The address after `#/`; reactive. */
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
