import type { Json, TypedField } from '#broker/contract';

export function headerTable(headers: readonly TypedField[]): Record<string, Json> {
  return Object.fromEntries(headers.map(({ name, value }) => [name, value]));
}
