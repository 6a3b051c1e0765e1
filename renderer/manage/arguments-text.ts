import type { Arguments } from '#broker/contract';

/** A field table as label and value pairs. Values are JSON, so that `5` and `"5"` look different. */
export function argumentFacts(table: Arguments): [string, string][] {
  return Object.entries(table).map(([name, value]) => [name, JSON.stringify(value, null, 1).replace(/\n */g, ' ')]);
}

export function argumentsLine(table: Arguments): string {
  return argumentFacts(table)
    .map((pair) => pair.join(' = '))
    .join(', ');
}
