import { ownEntry } from '../../contract/index.ts';

/** `name,message_stats.ack` becomes a tree, in which a null branch keeps all below it. */
export type Columns = Map<string, Columns | null>;

export function parseColumns(list: string | undefined): Columns | null {
  if (!list) return null;
  const root: Columns = new Map();
  for (const path of list.split(',')) addPath(root, path.trim().split('.'));
  return root;
}

function addPath(columns: Columns, [field = '', ...below]: string[]): void {
  const branch = columns.get(field);
  if (branch === null) return;
  const next = below.length === 0 ? null : (branch ?? (new Map() as Columns));
  columns.set(field, next);
  if (next) addPath(next, below);
}

export function keepColumns(value: unknown, columns: Columns | null): unknown {
  if (columns === null || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => keepColumns(item, columns));
  const kept = Object.create(null) as Record<string, unknown>;
  for (const [field, below] of columns) kept[field] = keepColumns(ownEntry(value, field), below);
  return kept;
}
