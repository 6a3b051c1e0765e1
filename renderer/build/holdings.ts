import type { VhostState } from '#broker/contract';
import type { Scene } from '#tutorials/contract';
import type { ObjectKind } from './topology.ts';

/** How many messages would go with an object. An exchange holds some only if it delays them. */
export function heldBy(state: VhostState | undefined, kind: ObjectKind, name: string): number {
  if (kind === 'exchange') return state?.exchanges.get(name)?.counts.delayed ?? 0;
  const counts = state?.queues.get(name)?.counts;
  return counts ? counts.ready + counts.unacked : 0;
}

/** The messages in the vhost's queues, but for those that a scene keeps as they are. */
export function messagesBeyond(state: VhostState | undefined, scene?: Scene): number {
  const kept = new Set(scene?.queues.map(({ name }) => name));
  const others = [...(state?.queues.keys() ?? [])].filter((name) => !kept.has(name));
  return others.reduce((sum, name) => sum + heldBy(state, 'queue', name), 0);
}
