import { exchangeLabel } from '../ui/topology/names.ts';
import type { GraphNode } from './graph/graph.ts';

export function nodeLabel(node: GraphNode): string {
  return node.kind === 'exchange' ? exchangeLabel(node.name) : node.label;
}
