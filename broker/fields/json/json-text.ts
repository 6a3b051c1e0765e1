import { LosslessNumber, stringify } from 'lossless-json';
import { fromBase64, utf8Text } from './base64.ts';
import { parseWithExactNumbers } from './exact-numbers.ts';
import { fractionText } from './text.ts';
import { decimalText, isTable, type Json, mapTable, ownEntry, readValue } from './value.ts';

/*
 * JSON text as RabbitMQ reads and writes it, where a long has all its digits and `1.0` is a double. Both directions
 * leave the work to the runtime's own JSON unless the text shows that it holds such a value.
 */

/** The names under which a document holds field tables. Elsewhere a number is only a number. */
const TABLES = new Set<string | number>([
  'arguments',
  'headers',
  'properties',
  'client_properties',
  'definition',
  'effective_policy_definition',
]);

/** Stands beside `arguments`, with those of them whose type RabbitMQ's form loses. RabbitMQ ignores it. */
const EXACT_ARGUMENTS = 'warren_arguments';

/** RabbitMQ writes bytes that are not UTF-8 as this, and then base64 in lines of 76. */
export const NOT_UTF8 = 'Not UTF-8, base64 is: ';

/** Like `JSON.parse`, but every value in the document's field tables is exact. */
export function parseJson(text: string): unknown {
  const document = parseWithExactNumbers(text, TABLES);
  if (text.includes(`"${EXACT_ARGUMENTS}"`)) restoreArguments(document);
  return document;
}

/** Like `JSON.parse`, for the text of one field or of one table. */
export function parseValue(text: string): Json {
  return parseWithExactNumbers(text);
}

/** An argument that someone has edited since the export keeps the edit. */
function restoreArguments(item: unknown): void {
  if (typeof item !== 'object' || item === null) return;
  for (const [key, inner] of Object.entries(item)) if (!TABLES.has(key)) restoreArguments(inner);
  if (!isTable(item)) return;
  const { arguments: plain, [EXACT_ARGUMENTS]: exact } = item;
  if (!isTable(plain) || !isTable(exact)) return;
  item.arguments = mapTable(plain, (json, name) => {
    const original = ownEntry(exact, name) as Json | undefined;
    return original !== undefined && isFormOf(original, json) ? original : json;
  });
  Reflect.deleteProperty(item, EXACT_ARGUMENTS);
}

/** A tool that rewrote the file may have turned `1.0` into `1`, which is no edit. */
function isFormOf(original: Json, json: Json): boolean {
  const readings = [asRabbitReadsIt(original), JSON.parse(rabbitLiteral(original)) as Json];
  return readings.some((reading) => JSON.stringify(reading) === JSON.stringify(json));
}

function bytesText(base64: string): string {
  return utf8Text(fromBase64(base64)) ?? NOT_UTF8 + base64.replace(/.{76}(?=.)/g, '$&\n');
}

function rabbitForm(json: Json): unknown {
  if (typeof json !== 'object') return json;
  const { type, value } = readValue(json);
  switch (type) {
    case 'float':
    case 'double':
      return Number.isFinite(value)
        ? new LosslessNumber(fractionText(value).replace(/^(-?\d)e/, '$1.0e'))
        : String(value);
    case 'decimal':
      return new LosslessNumber(decimalText(value));
    case 'bytes':
    case 'bytestring':
      return bytesText(value);
    case 'array':
      return value.map(rabbitForm);
    case 'table':
      return mapTable(value, rabbitForm);
    default:
      return value;
  }
}

/** The JSON text that RabbitMQ has for a value. */
export function rabbitLiteral(json: Json): string {
  return stringify(rabbitForm(json)) as string;
}

/** What a value has become once it has been through RabbitMQ's JSON. */
export function asRabbitReadsIt(json: Json): Json {
  return parseValue(rabbitLiteral(json));
}

export function isAlteredByRabbit(json: Json): boolean {
  return typeof json === 'object' && JSON.stringify(asRabbitReadsIt(json)) !== JSON.stringify(json);
}

function rabbitDocument(item: unknown): unknown {
  if (Array.isArray(item)) return item.map(rabbitDocument);
  if (!isTable(item)) return item;
  const plain = mapTable(item, (inner, key) =>
    TABLES.has(key) && isTable(inner) ? mapTable(inner, rabbitForm) : rabbitDocument(inner),
  );
  const altered = Object.entries(isTable(item.arguments) ? item.arguments : {}).filter(([, json]) =>
    isAlteredByRabbit(json),
  );
  return altered.length === 0 ? plain : { ...plain, [EXACT_ARGUMENTS]: Object.fromEntries(altered) };
}

/** Like `JSON.stringify`, but field tables are in RabbitMQ's form. `parseJson` gets every argument back exactly. */
export function rabbitJson(document: unknown, indent?: number): string {
  const text = JSON.stringify(document, null, indent);
  return text.includes('"!":') ? (stringify(rabbitDocument(document), null, indent) as string) : text;
}
