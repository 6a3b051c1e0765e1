import { decode, Tokenizer } from 'cborg';
import { decimalOf, integerIn, uuidOf } from './numbers.ts';
import { Work } from './work.ts';

const TAG = { epoch: 1, positive: 2, negative: 3, decimal: 4, uuid: 37 };

/** A tag that is not one of these says nothing that its content does not show. */
function tagged(tag: number, value: unknown): unknown {
  if (tag === TAG.epoch && typeof value === 'number') return new Date(value * 1000);
  if (tag === TAG.decimal && Array.isArray(value)) return decimalOf(value[1], -Number(value[0])) ?? value;
  if (!(value instanceof Uint8Array)) return value;
  if (tag === TAG.positive || tag === TAG.negative) return integerIn(value, tag === TAG.negative, 1n);
  return tag === TAG.uuid ? uuidOf(value) : value;
}

const tags = new Proxy({}, { get: (_, tag) => (content: () => unknown) => tagged(Number(tag), content()) });

/** Throws unless the bytes are exactly one value. */
export function readCbor(bytes: Buffer): unknown {
  const work = new Work();
  const options = { useMaps: true, allowBigInt: true, tags };
  const tokens = new Tokenizer(bytes, options);
  function next(): ReturnType<typeof tokens.next> {
    work.spend();
    return tokens.next();
  }
  return decode(bytes, { ...options, tokenizer: { done: () => tokens.done(), pos: () => tokens.pos(), next } });
}
