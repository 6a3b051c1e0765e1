import type { Text } from '../byte-reader.ts';

export type NumberType = 'ubyte' | 'ushort' | 'uint' | 'byte' | 'short' | 'int' | 'float' | 'double' | 'char';
export type BytesType = 'binary' | 'uuid' | 'decimal32' | 'decimal64' | 'decimal128';

/** An AMQP 1.0 value with its type. Which of a type's encodings carried it is not kept. */
export type Value =
  | { type: 'null'; value: null }
  | { type: 'boolean'; value: boolean }
  | { type: NumberType; value: number }
  | { type: 'ulong' | 'long' | 'timestamp'; value: bigint }
  | { type: 'string' | 'symbol'; value: Text }
  | { type: BytesType; value: Buffer }
  | { type: 'list'; value: Value[] }
  | { type: 'map'; value: Pair[] }
  | ArrayValue
  | { type: 'described'; descriptor: Value; value: Value };

export type Pair = [key: Value, value: Value];
export type PrimitiveType = Exclude<Value['type'], 'described'>;

/** Every item has the type `of`. If the items are described, they share the one `descriptor` and come without it. */
export interface ArrayValue {
  type: 'array';
  of: PrimitiveType;
  descriptor?: Value;
  value: Value[];
}

export const NULL: Value = { type: 'null', value: null };

export const boolean = (value: boolean): Value => ({ type: 'boolean', value });
export const ubyte = (value: number): Value => ({ type: 'ubyte', value });
export const uint = (value: number): Value => ({ type: 'uint', value });
export const int = (value: number): Value => ({ type: 'int', value });
export const ulong = (value: number | bigint): Value => ({ type: 'ulong', value: BigInt(value) });
export const long = (value: number | bigint): Value => ({ type: 'long', value: BigInt(value) });
export const timestamp = (ms: number | bigint): Value => ({ type: 'timestamp', value: BigInt(ms) });
export const string = (value: Text): Value => ({ type: 'string', value });
export const symbol = (value: Text): Value => ({ type: 'symbol', value });
export const binary = (value: Buffer): Value => ({ type: 'binary', value });
export const list = (value: Value[]): Value => ({ type: 'list', value });
export const map = (value: Pair[]): Value => ({ type: 'map', value });
export const array = (of: PrimitiveType, value: Value[]): Value => ({ type: 'array', of, value });

export function described(descriptor: number | string, value: Value): Value {
  return {
    type: 'described',
    descriptor: typeof descriptor === 'number' ? ulong(descriptor) : symbol(descriptor),
    value,
  };
}

/** The text of a string or a symbol. */
export function stringOf(value: Value | undefined): string | undefined {
  return value?.type === 'string' || value?.type === 'symbol' ? value.value.toString() : undefined;
}

const INTEGERS: readonly string[] = ['ubyte', 'ushort', 'uint', 'ulong', 'byte', 'short', 'int', 'long'];

export const isInteger = (value: Value): boolean => INTEGERS.includes(value.type);

/** The value of an integer of any width, which is exact up to 2^53. */
export function numberOf(value: Value | undefined): number | undefined {
  return value && isInteger(value) ? Number(value.value) : undefined;
}

/** Finds the first value whose key is this string or symbol. */
export function lookUp(pairs: readonly Pair[] | undefined, key: string): Value | undefined {
  return pairs?.find(([name]) => stringOf(name) === key)?.[1];
}
