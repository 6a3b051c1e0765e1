import { isUtf8 } from 'node:buffer';
import { numberOf, stringOf, type Value } from '../../../fields/amqp10/index.ts';
import { COMPOSITES, nameOf } from '../codec/index.ts';

/** Fields are shown under the standard's names. */
export const dashed = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function bytesText(bytes: Buffer): string {
  const text = bytes.toString();
  return isUtf8(bytes) && !/\p{Cc}/u.test(text.replace(/[\t\n\r]/g, ''))
    ? JSON.stringify(text)
    : `0x${bytes.toString('hex')}`;
}

function describedText(descriptor: Value, value: Value): string {
  const name = nameOf(numberOf(descriptor) ?? stringOf(descriptor));
  if (!name || value.type !== 'list') return `${valueText(descriptor)}(${valueText(value)})`;
  const fields = Object.keys(COMPOSITES[name][1]).flatMap((field, place) => {
    const item = value.value[place];
    return item && item.type !== 'null' ? `${dashed(field)}: ${valueText(item)}` : [];
  });
  return fields.length === 0 ? name : `${name}(${fields.join(', ')})`;
}

/** A value as a person reads it. A string is quoted, and a symbol is bare. */
export function valueText(value: Value): string {
  switch (value.type) {
    case 'described':
      return describedText(value.descriptor, value.value);
    case 'list':
    case 'array':
      return `[${value.value.map(valueText).join(', ')}]`;
    case 'map':
      return `{${value.value.map(([key, item]) => `${valueText(key)}: ${valueText(item)}`).join(', ')}}`;
    case 'string':
      return JSON.stringify(value.value.toString());
    case 'binary':
      return bytesText(value.value);
    case 'symbol':
      return value.value.toString();
    default:
      return Buffer.isBuffer(value.value) ? `0x${value.value.toString('hex')}` : String(value.value);
  }
}
