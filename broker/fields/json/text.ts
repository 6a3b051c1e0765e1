import { decimalText, type Json, type JsonTable, readValue, shortestFloat } from './value.ts';

/** With a point or an exponent, which is what tells a double from an integer. */
export function fractionText(value: number): string {
  const text = Object.is(value, -0) ? '-0' : String(value);
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}

/** A value as people write it: `"text"`, `9007199254740993`, `1.0`, `19.90`, `base64(//4B)`, `[1, {"a": true}]`. */
export function valueLiteral(json: Json): string {
  const { type, value } = readValue(json);
  switch (type) {
    case 'string':
      return JSON.stringify(value);
    case 'float':
      return fractionText(shortestFloat(value));
    case 'double':
      return fractionText(value);
    case 'decimal':
      return decimalText(value);
    case 'bytes':
    case 'bytestring':
      return `base64(${value})`;
    case 'array':
      return `[${value.map(valueLiteral).join(', ')}]`;
    case 'table':
      return tableLiteral(value);
    default:
      return String(value);
  }
}

export function tableLiteral(table: JsonTable): string {
  const entries = Object.entries(table).map(([name, json]) => `${JSON.stringify(name)}: ${valueLiteral(json)}`);
  return `{${entries.join(', ')}}`;
}

/** Like `valueLiteral`, but text stands without quotes. */
export function valueText(json: Json): string {
  return typeof json === 'string' ? json : valueLiteral(json);
}
