import { isBase64 } from './base64.ts';

/*
 * The one JSON form of an AMQP field. Text, a boolean, null, an integer up to 2^53, a fraction, a list and a table are
 * themselves. Whatever JSON would alter names its type, as in `{ "!": "long", "value": "9007199254740993" }`. The form
 * is plain data, so it comes through `JSON.stringify`, `JSON.parse` and `structuredClone` unharmed.
 */

export type Json = string | number | boolean | null | Json[] | JsonTable;
export interface JsonTable {
  [name: string]: Json;
}

const INTEGER_RANGES = {
  byte: [-0x80n, 0x7fn],
  unsignedbyte: [0n, 0xffn],
  short: [-0x8000n, 0x7fffn],
  unsignedshort: [0n, 0xffffn],
  int: [-0x8000_0000n, 0x7fff_ffffn],
  unsignedint: [0n, 0xffff_ffffn],
  long: [-0x8000_0000_0000_0000n, 0x7fff_ffff_ffff_ffffn],
  timestamp: [0n, 0xffff_ffff_ffff_ffffn],
} as const;
export type IntegerType = keyof typeof INTEGER_RANGES;

export interface Decimal {
  scale: number;
  digits: number;
}

/** One level of a field, read. `bytes` and `bytestring`, which is text that is not UTF-8, hold base64. */
export type Value =
  | { type: IntegerType; value: bigint }
  | { type: 'float' | 'double'; value: number }
  | { type: 'decimal'; value: Decimal }
  | { type: 'string' | 'bytes' | 'bytestring'; value: string }
  | { type: 'boolean'; value: boolean }
  | { type: 'void'; value: null }
  | { type: 'array'; value: Json[] }
  | { type: 'table'; value: JsonTable };

/** A value that does not fit the type that it names. */
export class ValueError extends Error {}

/** amqplib's other names for the types, which scenes may use. */
const ALIASES: Partial<Record<string, string>> = {
  int8: 'byte',
  uint8: 'unsignedbyte',
  int16: 'short',
  uint16: 'unsignedshort',
  int32: 'int',
  uint32: 'unsignedint',
  int64: 'long',
  float64: 'double',
};
const UNTYPED = ['string', 'boolean', 'number', 'object'];
const TAGS = new Set([
  ...Object.keys(INTEGER_RANGES),
  ...Object.keys(ALIASES),
  ...UNTYPED,
  ...['float', 'double', 'decimal', 'bytes', 'bytestring', 'table'],
]);
const MAX_DECIMAL = { scale: 0xff, digits: 0xffff_ffff };
const NUMBER = /^(-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)$/i;
const NOT_FINITE = ['NaN', 'Infinity', '-Infinity'];

export function isTable(json: unknown): json is JsonTable {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

/** Whether it names a type. Any other object is a table, even with an entry named `!`. */
export function isTagged(json: unknown): json is { '!': string; value: Json } {
  return isTable(json) && TAGS.has(json['!'] as string) && 'value' in json && Object.keys(json).length === 2;
}

export function fitsType(type: IntegerType, value: bigint): boolean {
  return value >= INTEGER_RANGES[type][0] && value <= INTEGER_RANGES[type][1];
}

function misfit(given: Json, type: string, expected: string): ValueError {
  return new ValueError(`${JSON.stringify(given).slice(0, 60)} is not a valid ${type}: expected ${expected}`);
}

function readInteger(type: IntegerType, given: Json): bigint {
  const isWhole = typeof given === 'string' ? /^-?\d{1,20}$/.test(given) : Number.isInteger(given);
  const value = isWhole ? BigInt(given as string | number) : undefined;
  if (value !== undefined && fitsType(type, value)) return value;
  throw misfit(given, type, `a whole number from ${INTEGER_RANGES[type].join(' to ')}`);
}

function readFraction(type: 'float' | 'double', given: Json): number {
  if (typeof given === 'string' && NOT_FINITE.includes(given)) return Number(given);
  const isNumber = typeof given === 'number' || (typeof given === 'string' && given.length < 400 && NUMBER.test(given));
  const value = type === 'float' ? Math.fround(Number(given)) : Number(given);
  if (isNumber && Number.isFinite(value)) return value;
  throw misfit(given, type, 'a number within its range');
}

function readDecimal(given: Json): Decimal {
  const [, whole, fraction = ''] = /^(\d+)(?:\.(\d+))?$/.exec(typeof given === 'object' ? '' : String(given)) ?? [];
  // amqplib writes a decimal as its two parts.
  const [scale, digits] = isTable(given)
    ? [given.places, given.digits]
    : [fraction.length, Number(`${whole}${fraction}`)];
  const within = (part: unknown, most: number): part is number =>
    Number.isInteger(part) && (part as number) >= 0 && (part as number) <= most;
  if (within(scale, MAX_DECIMAL.scale) && within(digits, MAX_DECIMAL.digits)) return { scale, digits };
  const expected = `a number such as 19.90, not negative, whose digits come to at most ${MAX_DECIMAL.digits}`;
  throw misfit(given, 'decimal', expected);
}

function readPlain(json: Json): Value {
  if (typeof json === 'string') return { type: 'string', value: json };
  if (typeof json === 'boolean') return { type: 'boolean', value: json };
  if (typeof json === 'number') {
    const isLong = Number.isInteger(json) && Math.abs(json) < 2 ** 63;
    return isLong ? { type: 'long', value: BigInt(json) } : { type: 'double', value: json };
  }
  if (Array.isArray(json)) return { type: 'array', value: json };
  return isTable(json) ? { type: 'table', value: json } : { type: 'void', value: null };
}

/** What the JSON stands for. A plain whole number is a long, as in RabbitMQ's HTTP API. Throws `ValueError`. */
export function readValue(json: Json): Value {
  if (!isTagged(json)) return readPlain(json);
  const { '!': name, value: given } = json;
  const type = ALIASES[name] ?? name;
  if (UNTYPED.includes(type)) return readPlain(given);
  switch (type) {
    case 'float':
    case 'double':
      return { type, value: readFraction(type, given) };
    case 'decimal':
      return { type, value: readDecimal(given) };
    case 'bytes':
    case 'bytestring':
      if (typeof given === 'string' && isBase64(given)) return { type, value: given };
      throw misfit(given, `${type} value`, 'base64');
    case 'table':
      if (isTable(given)) return { type, value: given };
      throw misfit(given, type, 'an object');
    default:
      return { type: type as IntegerType, value: readInteger(type as IntegerType, given) };
  }
}

/** What is wrong with the first value in the table that does not fit its type, at any depth. */
export function tableProblem(table: JsonTable | Json[]): string | undefined {
  for (const [name, json] of Object.entries(table)) {
    try {
      const { type, value } = readValue(json);
      const problem = type === 'table' || type === 'array' ? tableProblem(value) : undefined;
      if (problem) return problem;
    } catch (error) {
      if (error instanceof ValueError) return `'${name}': ${error.message}`;
      throw error;
    }
  }
  return undefined;
}

/** The value of an integer of any size. Undefined for anything else. */
export function integerIn(json: Json | undefined): bigint | undefined {
  const { type, value } = readValue(json ?? null);
  return typeof value === 'bigint' && type !== 'timestamp' ? value : undefined;
}

export function decimalText({ scale, digits }: Decimal): string {
  const padded = String(digits).padStart(scale + 1, '0');
  return scale === 0 ? padded : `${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
}

/** The number with the fewest digits that is the same 32-bit float: 0.1, not 0.10000000149011612. */
export function shortestFloat(value: number): number {
  for (let digits = 1; digits <= 9 && value !== 0; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

/** JSON has no NaN and no infinities, and `JSON.stringify` drops the sign of a zero. */
function fractionJson(value: number): number | string {
  if (Object.is(value, -0)) return '-0';
  return Number.isFinite(value) ? value : String(value);
}

/** The JSON for a value. The width of an integer is left out, since no comparison in the broker looks at it. */
export function writeValue({ type, value }: Value): Json {
  switch (type) {
    case 'string':
    case 'boolean':
    case 'void':
    case 'array':
      return value;
    case 'table':
      return isTagged(value) ? { '!': type, value } : value;
    case 'bytes':
    case 'bytestring':
      return { '!': type, value };
    case 'decimal':
      return { '!': type, value: decimalText(value) };
    case 'float':
      return { '!': type, value: fractionJson(shortestFloat(value)) };
    case 'double':
      return Number.isFinite(value) && !Number.isInteger(value) ? value : { '!': type, value: fractionJson(value) };
    default: {
      const digits = Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
      return type === 'timestamp' || typeof digits === 'string' ? { '!': type, value: digits } : digits;
    }
  }
}

/** A copy with each value changed. Unlike assignment, it keeps an entry named `__proto__`. */
export function mapTable<T>(table: JsonTable, change: (json: Json, name: string) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(table).map(([name, json]) => [name, change(json, name)]));
}

export function ownEntry(holder: unknown, key: string | number): unknown {
  return typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key)
    ? (holder as JsonTable)[key]
    : undefined;
}
