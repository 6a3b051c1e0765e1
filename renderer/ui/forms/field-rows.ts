import {
  isTagged,
  type Json,
  numberOfLiteral,
  parseValue,
  readValue,
  ValueError,
  valueLiteral,
  writeValue,
} from '#broker/contract';
import { t } from '../../i18n/index.ts';

/** JSON does not have these types. */
const NAMED_TYPES = ['decimal', 'float', 'timestamp', 'bytes'] as const;
export const FIELD_TYPES = ['string', 'number', 'boolean', 'json', ...NAMED_TYPES] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

/** One header or argument as it is typed. */
export interface FieldRow {
  name: string;
  type: FieldType;
  text: string;
}

export interface KnownField {
  name: string;
  type: FieldType;
  help: string;
  unit?: string;
  choices?: readonly string[];
}

const TYPED_NUMBER = /^(?:\+|(-))?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Picks the type whose field can hold the value exactly, and gives its text there. */
function typed(json: Json): Omit<FieldRow, 'name'> {
  // A one-line field drops line ends, so text that has any is edited with JSON's escapes.
  if (typeof json === 'string' && !/[\r\n]/.test(json)) return { type: 'string', text: json };
  if (typeof json === 'boolean') return { type: 'boolean', text: String(json) };
  const tag = isTagged(json) && typeof json.value !== 'object' ? { name: json['!'], value: json.value } : undefined;
  const type = NAMED_TYPES.find((named) => named === tag?.name);
  if (tag && type) return { type, text: String(tag.value) };
  const text = typeof json === 'number' || tag ? numberText(json) : undefined;
  return text === undefined ? { type: 'json', text: JSON.stringify(json) } : { type: 'number', text };
}

/** Gives undefined unless typing the text gives the same value back. */
function numberText(json: Json): string | undefined {
  try {
    const text = valueLiteral(json);
    return JSON.stringify(typedNumber(text)) === JSON.stringify(json) ? text : undefined;
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

export function toRows(table: Readonly<Record<string, unknown>> = {}): FieldRow[] {
  return Object.entries(table).map(([name, value]) => ({ name, ...typed(value as Json) }));
}

/** A point makes it a double, as in most languages. */
function typedNumber(text: string): Json {
  const [, sign = '', digits, exponent = ''] = TYPED_NUMBER.exec(text) ?? [];
  if (digits === undefined) throw new ValueError(`${text} is not a number`);
  const literal = sign + digits + exponent;
  const isInteger = !digits.includes('.') && Number.isSafeInteger(Number(literal));
  return writeValue(readValue(isInteger ? Number(literal) : numberOfLiteral(literal)));
}

function valueOf({ name, type, text }: FieldRow): Json {
  if (type === 'string') return text;
  if (type === 'boolean') return text === 'true';
  try {
    if (type === 'json') return parseValue(text);
    return type === 'number' ? typedNumber(text.trim()) : writeValue(readValue({ '!': type, value: text.trim() }));
  } catch (cause) {
    throw new Error(t(`ui.fields.invalid.${type}`, { name }), { cause });
  }
}

/** Blank rows are left out, and a wrong one throws an error that names it. */
export function toTable(rows: readonly FieldRow[]): Record<string, Json> {
  const table = new Map<string, Json>();
  for (const row of rows) {
    if (row.name === '' && row.text === '') continue;
    if (row.name === '') throw new Error(t('ui.fields.invalid.unnamed'));
    if (table.has(row.name)) throw new Error(t('ui.fields.invalid.twice', { name: row.name }));
    table.set(row.name, valueOf(row));
  }
  return Object.fromEntries(table);
}
