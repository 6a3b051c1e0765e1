export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function byName<T extends { name: string }>(items: Iterable<T>): T[] {
  return [...items].sort((a, b) => compareText(a.name, b.name));
}

/** Any two values of one field: what is missing comes first, and numbers go by size. */
export function compareValues(a: unknown, b: unknown): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  const text = (value: unknown): string =>
    typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
  return compareText(text(a), text(b));
}
