import type { Text } from './byte-reader.ts';
import { TYPE_NAMES } from './field.ts';
import type { Field } from './table.ts';

function binary(text: Text): string {
  const bytes = Buffer.from(text);
  if (bytes.length === 0) return '<<>>';
  const read = bytes.toString();
  if (/[\p{Cc}\ufffd]/u.test(read.replace(/[\t\n\r]/g, ''))) return `<<${bytes.join(',')}>>`;
  return `<<${JSON.stringify(read)}${read.length === bytes.length ? '' : '/utf8'}>>`;
}

const typeAndValue = (field: Field): string => `${TYPE_NAMES[field.type]},${erlangTerm(field)}`;

/** A value as RabbitMQ prints it in a reply text, which is how people find that text on the web. */
export function erlangTerm(field: Field): string {
  switch (field.type) {
    case 'S':
    case 'x':
      return binary(field.value);
    case 'f':
    case 'd':
      return Number.isInteger(field.value) ? field.value.toFixed(1) : String(field.value);
    case 'D':
      return `{${field.value.scale},${field.value.digits}}`;
    case 'A':
      return `[${field.value.map((item) => `{${typeAndValue(item)}}`).join(',')}]`;
    case 'F':
      return `[${Array.from(field.value, ([name, item]) => `{${binary(name)},${typeAndValue(item)}}`).join(',')}]`;
    case 'V':
      return 'undefined';
    default:
      return String(field.value);
  }
}
