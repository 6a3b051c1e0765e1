import type { Section } from './sections.ts';

/** These pages have the same name here, and name an object by the same segments. */
const SAME = ['queues', 'exchanges', 'connections', 'channels', 'users', 'vhosts', 'policies'] as const;

/** What Manage has no page for: the HTTP API alone has it, or Warren lacks it. */
export type Absence = 'limits' | 'features' | 'shovels' | 'federation' | 'processes';

export interface Destination {
  /** They follow `#/manage`. */
  segments: [Section, ...string[]];
  absence?: Absence;
}

const OTHERS = new Map<string, [Section, Absence?]>([
  ['nodes', ['overview']],
  ['cluster-name', ['overview']],
  // The password in `#/login/USER/PASSWORD` is not used, and leaves the address.
  ['login', ['overview']],
  ['traces', ['tracing']],
  ['limits', ['vhosts', 'limits']],
  ['feature-flags', ['overview', 'features']],
  ['deprecated-features', ['overview', 'features']],
  ['shovels', ['overview', 'shovels']],
  ['dynamic-shovels', ['overview', 'shovels']],
  ['federation', ['overview', 'federation']],
  ['federation-upstreams', ['overview', 'federation']],
  ['stream', ['connections']],
  ['top', ['overview', 'processes']],
  ['process', ['overview', 'processes']],
]);

/** Says where in Manage an address of RabbitMQ's management UI leads, if it is one. */
export function fromConsole([page = '', ...names]: readonly string[]): Destination | undefined {
  const same = SAME.find((section) => section === page);
  if (same) return { segments: [same, ...names] };
  const other = OTHERS.get(page);
  return other && { segments: [other[0]], absence: other[1] };
}
