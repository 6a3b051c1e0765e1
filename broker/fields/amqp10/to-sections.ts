import { isUtf8 } from 'node:buffer';
import type { Text } from '../byte-reader.ts';
import { type Properties, PROPERTY_LIST } from '../properties.ts';
import type { Field, Table } from '../table.ts';
import type { NoteChange } from '../json/change.ts';
import { deathsToAnnotation } from './deaths.ts';
import { noSections, type PropertyName, type Sections } from './sections.ts';
import { QUEUE_ADDRESS, shownValue } from './to-basic.ts';
import * as amqp from './value.ts';

const TYPES = { B: 'ubyte', u: 'ushort', i: 'uint', b: 'byte', s: 'short', I: 'int', f: 'float', d: 'double' } as const;
/** RabbitMQ takes a longer header for bytes, without looking. */
const LONGEST_STRING_BYTES = 4096;
const UUID_URN = /^urn:uuid:[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}$/;

const millis = (seconds: number | bigint): amqp.Value => amqp.timestamp(BigInt.asIntN(64, BigInt(seconds) * 1000n));

/** Returns undefined for a decimal, which AMQP 1.0 writes in quite another way. */
export function toValue(field: Field): amqp.Value | undefined {
  switch (field.type) {
    case 'V':
      return amqp.NULL;
    case 't':
      return amqp.boolean(field.value);
    case 'S': {
      const { value } = field;
      const isText = typeof value === 'string' || isUtf8(value);
      const isString = isText && !value.includes('\0') && Buffer.byteLength(value) <= LONGEST_STRING_BYTES;
      return isString ? amqp.string(value) : amqp.binary(Buffer.from(value));
    }
    case 'x':
      return amqp.binary(field.value);
    case 'l':
      return amqp.long(field.value);
    case 'T':
      return millis(field.value);
    case 'D':
      return undefined;
    case 'A':
      return amqp.list(field.value.flatMap((item) => toValue(item) ?? []));
    case 'F':
      return amqp.map(
        [...field.value].flatMap(([name, item]): amqp.Pair[] => {
          const value = toValue(item);
          return value ? [[amqp.symbol(name), value]] : [];
        }),
      );
    default:
      return { type: TYPES[field.type], value: field.value };
  }
}

/** Bytes that are not UTF-8 would make a string that clients fail to read. */
const stringOrBinary = (text: Text): amqp.Value => (typeof text === 'string' ? amqp.string(text) : amqp.binary(text));

function idValue(id: Text): amqp.Value {
  if (typeof id !== 'string' || !UUID_URN.test(id)) return stringOrBinary(id);
  return { type: 'uuid', value: Buffer.from(id.slice('urn:uuid:'.length).replaceAll('-', ''), 'hex') };
}

/** Escapes all but the characters that a URI never reserves. */
export function escapeSegment(text: Text): string {
  const escape = (byte: string): string => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return Buffer.from(text)
    .toString('latin1')
    .replace(/[^\w.~-]/g, escape);
}

const RULES: Partial<Record<keyof Properties, [name: PropertyName, convert: (value: never) => amqp.Value]>> = {
  messageId: ['message-id', idValue],
  userId: ['user-id', (name: Text) => amqp.binary(Buffer.from(name))],
  replyTo: ['reply-to', (queue: Text) => amqp.string(QUEUE_ADDRESS + escapeSegment(queue))],
  correlationId: ['correlation-id', idValue],
  contentType: ['content-type', amqp.symbol],
  contentEncoding: ['content-encoding', amqp.symbol],
  timestamp: ['creation-time', millis],
  appId: ['group-id', amqp.string],
};

/** `hasDied` says that the broker wrote `x-death`. */
export function addHeaderSections(sections: Sections, headers: Table, hasDied: boolean, note?: NoteChange): void {
  for (const [name, field] of headers) {
    const isDeaths = hasDied && name === 'x-death';
    const key = isDeaths ? 'x-opt-deaths' : name === 'CC' && field.type === 'A' ? 'x-cc' : name;
    const isAnnotation = key.startsWith('x-');
    // Application properties may hold only simple values.
    const isAllowed = isAnnotation || (field.type !== 'A' && field.type !== 'F');
    const value = isDeaths ? deathsToAnnotation(field) : isAllowed ? toValue(field) : undefined;
    if (value && isAnnotation) sections.annotations.push([amqp.symbol(key), value]);
    else if (value) sections.applicationProperties.push([amqp.string(key), value]);
    note?.({
      field: `headers.${name}`,
      becomes: value ? `${isAnnotation ? 'message-annotations' : 'application-properties'}.${key}` : null,
      ...(value && field.type === 'T' && { value: String(field.value), newValue: shownValue(value) }),
      ...(value?.type === 'binary' && field.type === 'S' && { value: 'longstr', newValue: 'binary' }),
    });
  }
}

/** Converts 0-9-1 properties by RabbitMQ's rules, all but the three that go in the header section. */
export function toSections(properties: Properties, hasDied: boolean, note?: NoteChange): Sections {
  const sections = noSections();
  for (const { name, apiName } of PROPERTY_LIST) {
    const [rule, original] = [RULES[name], properties[name] as Text | number | undefined];
    if (!rule || original === undefined) continue;
    const value = (sections.properties[rule[0]] = rule[1](original as never));
    note?.({ field: apiName, value: String(original), becomes: `properties.${rule[0]}`, newValue: shownValue(value) });
  }
  if (properties.type !== undefined) {
    sections.annotations.push([amqp.symbol('x-basic-type'), stringOrBinary(properties.type)]);
    note?.({ field: 'type', becomes: 'message-annotations.x-basic-type' });
  }
  if (properties.clusterId !== undefined) note?.({ field: 'cluster_id', becomes: null });
  if (properties.headers) addHeaderSections(sections, properties.headers, hasDied, note);
  return sections;
}
