import { type Arguments, type Json, valueLiteral } from '#broker/contract';

/** Turns a field table into labels and values. Text has quotes, so that `5` and `"5"` look different. */
export function argumentFacts(table: Arguments): [string, string][] {
  return Object.entries(table).map(([name, value]) => [name, valueLiteral(value as Json)]);
}

export function argumentsLine(table: Arguments): string {
  return argumentFacts(table)
    .map((pair) => pair.join(' = '))
    .join(', ');
}
