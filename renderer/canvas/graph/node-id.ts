import type { DestinationKind, VhostState } from '#broker/contract';

/**
 * What a node stands for. `client` is an outside connection in the producers' column, `consumer` one outside
 * subscription, and `sender` and `worker` are the built-in producers and consumers, by name.
 */
export type NodeKind = 'client' | 'sender' | 'exchange' | 'queue' | 'consumer' | 'worker' | 'group';

/** Ids end up in the canvas library's CSS selectors, so a user's name is escaped. */
export function nodeId(kind: NodeKind, name: string): string {
  return `${kind}:${name.replace(/[^\w.-]/g, (unit) => `%${unit.charCodeAt(0)};`)}`;
}

export function parseNodeId(id: string): { kind: NodeKind; name: string } {
  const [kind, name = ''] = id.split(':');
  return {
    kind: kind as NodeKind,
    name: name.replace(/%(\d+);/g, (_all, code: string) => String.fromCharCode(Number(code))),
  };
}

export function linkId(from: string, to: string): string {
  return `${from}>${to}`;
}

export function destinationId(binding: { destinationKind: DestinationKind; destination: string }): string {
  return nodeId(binding.destinationKind, binding.destination);
}

/** Finds the connection behind a node, if it has one now. */
export function clientOf(state: VhostState, id: string): string | undefined {
  const { kind, name } = parseNodeId(id);
  if (kind === 'client') return name;
  if (kind === 'consumer') return state.consumers.get(name)?.client;
  if (kind !== 'sender' && kind !== 'worker') return undefined;
  return [...state.clients.values()].findLast((client) => client.actor === name)?.id;
}
