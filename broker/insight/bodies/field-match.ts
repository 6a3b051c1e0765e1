import type { FieldFilter } from '../../contract/index.ts';
import { DEEPEST } from './plain.ts';

const NUMBER = /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/i;
const INTEGER = /^-?\d{1,400}$/;

/** Numbers compare as numbers, also when one is written as a string, as ids and prices often are. */
function compare(found: string, wanted: string): number {
  if (found === wanted) return 0;
  if (INTEGER.test(found) && INTEGER.test(wanted)) return Math.sign(Number(BigInt(found) - BigInt(wanted)));
  const numbers = Number(NUMBER.test(found)) + Number(NUMBER.test(wanted));
  if (numbers === 2) return Math.sign(Number(found) - Number(wanted));
  return numbers === 1 ? NaN : found < wanted ? -1 : 1;
}

const ACCEPTS: Record<FieldFilter['operator'], (order: number) => boolean> = {
  '=': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

export function fieldTest({ path, isFromTop, operator, value: wanted }: FieldFilter): (value: unknown) => boolean {
  const accepts = ACCEPTS[operator];

  function leadsToIt(value: unknown, step: number, depth: number): boolean {
    const name = path[step];
    if (typeof value !== 'object' || value === null)
      return name === undefined && accepts(compare(String(value), wanted));
    if (depth > DEEPEST) return false;
    if (Array.isArray(value)) {
      if (name !== undefined && INTEGER.test(name) && leadsToIt(value[Number(name)] ?? {}, step + 1, depth + 1))
        return true;
      return value.some((item) => leadsToIt(item, step, depth + 1));
    }
    for (const key in value)
      if (
        key.length === name?.length &&
        key.toLowerCase() === name &&
        leadsToIt((value as never)[key], step + 1, depth + 1)
      )
        return true;
    return false;
  }

  function isAnywhereIn(value: unknown, depth: number): boolean {
    if (typeof value !== 'object' || value === null || depth > DEEPEST) return false;
    if (!Array.isArray(value) && leadsToIt(value, 0, depth)) return true;
    for (const key in value) if (isAnywhereIn((value as never)[key], depth + 1)) return true;
    return false;
  }

  return (value) =>
    (isFromTop || Array.isArray(value) ? leadsToIt(value, 0, 0) : false) || (!isFromTop && isAnywhereIn(value, 0));
}
