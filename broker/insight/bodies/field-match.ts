import type { FieldFilter } from '../../contract/index.ts';
import { DEEPEST } from './plain.ts';

const NUMBER = /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/i;
const INTEGER = /^-?\d{1,400}$/;

function numberIn(value: unknown): number {
  if (typeof value === 'number') return Number.isFinite(value) ? value : NaN;
  return typeof value === 'string' && NUMBER.test(value) ? Number(value) : NaN;
}

/** Numbers compare as numbers, also when one is written as a string, as ids and prices often are. */
function comparing(wanted: string, isQuoted: boolean): (value: unknown) => number {
  const number = numberIn(wanted);
  return (value) => {
    if (isQuoted && typeof value === 'string') return value === wanted ? 0 : value < wanted ? -1 : 1;
    const found = numberIn(value);
    const order = Math.sign(found - number);
    if (order === 1 || order === -1) return order;
    const text = String(value);
    if (text === wanted) return 0;
    // Long integers that differ may be the same float.
    if (INTEGER.test(text) && INTEGER.test(wanted)) return Math.sign(Number(BigInt(text) - BigInt(wanted)));
    return Number.isNaN(found) && Number.isNaN(number) ? (text < wanted ? -1 : 1) : order;
  };
}

const ACCEPTS: Record<FieldFilter['operator'], (order: number) => boolean> = {
  '=': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/** It gives nothing if the value does not fit as far as it was looked into, and goes deeper than that. */
export type FieldTest = (value: unknown) => boolean | undefined;

export function fieldTest({ path, isFromTop, operator, value: wanted, isQuoted }: FieldFilter): FieldTest {
  const accepts = ACCEPTS[operator];
  const compare = comparing(wanted, isQuoted);
  let deepest = 0;

  function isBeyondReach(depth: number): boolean {
    deepest = Math.max(deepest, depth);
    return depth > DEEPEST;
  }

  function leadsToIt(value: unknown, step: number, depth: number): boolean {
    const name = path[step];
    if (typeof value !== 'object' || value === null) return name === undefined && accepts(compare(value));
    if (isBeyondReach(depth)) return false;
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
    if (typeof value !== 'object' || value === null || isBeyondReach(depth)) return false;
    if (!Array.isArray(value) && leadsToIt(value, 0, depth)) return true;
    for (const key in value) if (isAnywhereIn((value as never)[key], depth + 1)) return true;
    return false;
  }

  return (value) => {
    deepest = 0;
    const fits =
      ((isFromTop || Array.isArray(value)) && leadsToIt(value, 0, 0)) || (!isFromTop && isAnywhereIn(value, 0));
    return fits || (deepest > DEEPEST ? undefined : false);
  };
}
