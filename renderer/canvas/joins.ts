import type { Catalogue } from '../i18n/index.ts';
import { parseNodeId, type NodeKind } from './graph/node-id.ts';

export type Join = keyof Catalogue['build']['join']['effects'];

const JOINS: Partial<Record<NodeKind, Partial<Record<NodeKind, Join>>>> = {
  sender: { exchange: 'publish', queue: 'sendToQueue' },
  exchange: { queue: 'bind', exchange: 'bind', worker: 'subscribe' },
  queue: { worker: 'consume', exchange: 'deadLetter' },
};

export function startsJoins(kind: NodeKind): boolean {
  return kind in JOINS;
}

/** A join means the same whether it is made by dragging or by keyboard. */
export function joinOf(fromId: string, toId: string): Join | undefined {
  const [from, to] = [parseNodeId(fromId), parseNodeId(toId)];
  const touchesDefault = from.kind === 'exchange' && (from.name === '' || to.name === '');
  return fromId === toId || touchesDefault ? undefined : JOINS[from.kind]?.[to.kind];
}
