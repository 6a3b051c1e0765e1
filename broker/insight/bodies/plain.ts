import { isUtf8 } from 'node:buffer';
import type { DecodedBody, Json } from '../../contract/index.ts';
import { MOST_VALUES } from './work.ts';

export const DEEPEST = 100;
/** Java's references let a few bytes stand for any number of values, and for one long string any number of times. */
const MOST_CHARACTERS = 4 * 2 ** 20;
const LEFT_OUT = '…';
// eslint-disable-next-line no-control-regex -- Text has no control character but the white space.
const CONTROL = /[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]/;

export const isReadableText = (text: string): boolean => !CONTROL.test(text);

/** It gives nothing for bytes that no one would read as text. */
export function readableText(bytes: Buffer): string | undefined {
  const text = isUtf8(bytes) ? bytes.toString() : undefined;
  return text !== undefined && isReadableText(text) ? text : undefined;
}

export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return (
    depth < DEEPEST && (Array.isArray(value) ? value : Object.values(value)).every((item) => isShallow(item, depth + 1))
  );
}

/** What JSON gave is plain already, and need only be cut if it is too deep. */
export function plainOfJson(json: unknown): Pick<DecodedBody, 'value' | 'problem'> {
  return isShallow(json, 0) ? { value: json as Json } : plainOf(json);
}

/** Makes plain JSON of whatever a decoder gave, within the limits of depth and size. */
export function plainOf(decoded: unknown): Pick<DecodedBody, 'value' | 'problem'> {
  let problem: DecodedBody['problem'];
  let values = 0;
  let characters = 0;
  const above: unknown[] = [];

  function counted(text: string): string {
    characters += text.length;
    return text;
  }

  function scalarOf(value: unknown): Json | undefined {
    if (typeof value === 'string') return counted(value);
    if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    if (typeof value === 'boolean') return value;
    if (typeof value !== 'object' || value === null) return null;
    if (value instanceof Date) return value.toJSON();
    if (!(value instanceof Uint8Array)) return undefined;
    return counted(readableText(bufferOf(value)) ?? `base64(${bufferOf(value).toString('base64')})`);
  }

  function isFull(): boolean {
    if (values <= MOST_VALUES && characters <= MOST_CHARACTERS) return false;
    problem = 'too-large';
    return true;
  }

  function contentsOf(value: object): Json {
    if (Array.isArray(value)) {
      const items: Json[] = [];
      for (let index = 0; index < value.length && !isFull(); index++) items.push(plain(value[index]));
      return items;
    }
    const entries: [string, Json][] = [];
    for (const [key, item] of value instanceof Map ? (value as Map<unknown, unknown>) : Object.entries(value)) {
      if (isFull()) break;
      // A key that is a map in its turn would be quoted once for each level, and double in size each time.
      const name = scalarOf(key);
      entries.push([
        typeof name === 'object' || name === undefined ? `(key ${entries.length})` : String(name),
        plain(item),
      ]);
    }
    return Object.fromEntries(entries);
  }

  function plain(value: unknown): Json {
    values++;
    const scalar = scalarOf(value);
    if (scalar !== undefined) return scalar;
    if (above.includes(value)) return '(circular)';
    if (above.length === DEEPEST) {
      problem ??= 'too-deep';
      return LEFT_OUT;
    }
    above.push(value);
    const contents = contentsOf(value as object);
    above.pop();
    return contents;
  }

  const value = plain(decoded);
  return problem ? { value, problem } : { value };
}
