export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function byName<T extends { name: string }>(items: Iterable<T>): T[] {
  return [...items].sort((a, b) => compareText(a.name, b.name));
}

/** Numbers sort by size, and what is missing comes first. */
export function sortKey(value: unknown): string | number {
  if (typeof value === 'number' || typeof value === 'string') return value;
  return value === undefined || value === null ? '' : JSON.stringify(value);
}

export function compareKeys(a: string | number, b: string | number): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : compareText(String(a), String(b));
}
