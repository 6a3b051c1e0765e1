import { ApiError } from '../request.ts';

const DEFAULT_EXCHANGE_ALIAS = 'amq.default';

export function exchangeAlias(name: string): string {
  return name === '' ? DEFAULT_EXCHANGE_ALIAS : name;
}

export const exchangeOfAlias = (alias: string): string => (alias === DEFAULT_EXCHANGE_ALIAS ? '' : alias);

/** Escapes every name of a path below `/api`: `apiPath('queues', '/', 'a b')` is `queues/%2F/a%20b`. */
export function apiPath(...segments: string[]): string {
  // A URL resolves these away even when they are escaped, which would aim the request at another object.
  const lost = segments.find((segment) => ['', '.', '..'].includes(segment));
  if (lost !== undefined) throw new ApiError(400, `the name '${lost}' cannot be written in a URL`);
  return segments.map(encodeURIComponent).join('/');
}
