import { isUtf8 } from 'node:buffer';
import type { Text } from '../byte-reader.ts';
import { textField } from '../field.ts';
import type { Properties } from '../properties.ts';
import type { Field } from '../table.ts';
import { ENCODED_TYPE } from './body.ts';
import type { NoteChange } from '../json/change.ts';
import { deathsFromAnnotation, withoutExactTimes } from './deaths.ts';
import { PROPERTY_NAMES, type PropertyName, type Sections } from './sections.ts';
import { lookUp, type Pair, stringOf, type Value } from './value.ts';

export const RECEIVED_TIME = 'x-opt-rabbitmq-received-time';
export const QUEUE_ADDRESS = '/queues/';

const LETTERS = {
  ubyte: 'B',
  ushort: 'u',
  uint: 'i',
  byte: 'b',
  short: 's',
  int: 'I',
  float: 'f',
  double: 'd',
} as const;
/** These are the broker's own, and say again what a 0-9-1 delivery says elsewhere. */
const INTERNAL_ANNOTATION = /^x-(?:basic-|(?:routing-key|exchange|death)$)/;

const fitsShortString = (text: Text): boolean => Buffer.byteLength(text) <= 255;

export function uuidText(bytes: Buffer): string {
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** Returns undefined for what 0-9-1 has no type for. */
export function toField(value: Value): Field | undefined {
  switch (value.type) {
    case 'null':
      return { type: 'V', value: null };
    case 'boolean':
      return { type: 't', value: value.value };
    case 'string':
    case 'symbol':
    case 'binary':
      return textField(value.value);
    case 'long':
    case 'ulong':
      return { type: 'l', value: BigInt.asIntN(64, value.value) };
    case 'timestamp':
      return { type: 'T', value: BigInt.asUintN(64, value.value / 1000n) };
    // RabbitMQ fails the consumer at these two.
    case 'uuid':
      return textField(`urn:uuid:${uuidText(value.value)}`);
    case 'char':
      return value.value <= 0x10ffff ? textField(String.fromCodePoint(value.value)) : undefined;
    case 'list':
    case 'array':
      return { type: 'A', value: value.value.flatMap((item) => toField(item) ?? []) };
    case 'map':
      return { type: 'F', value: addHeaders(new Map(), value.value) };
    case 'described':
    case 'decimal32':
    case 'decimal64':
    case 'decimal128':
      return undefined;
    default:
      return Number.isFinite(value.value) ? { type: LETTERS[value.type], value: value.value } : undefined;
  }
}

/** Shows a value in a story, unless it is one that a line cannot hold. */
export function shownValue(value: Value): string | undefined {
  if (value.type === 'uuid') return uuidText(value.value);
  const content = value.value;
  if (Buffer.isBuffer(content)) return isUtf8(content) ? content.toString() : `0x${content.toString('hex')}`;
  return typeof content === 'object' ? undefined : String(content);
}

/** These lose their type, or part of their value, in a header. */
const RETYPED: Partial<Record<Value['type'], string>> = {
  symbol: 'longstr',
  binary: 'longstr',
  uuid: 'longstr',
  char: 'longstr',
  ulong: 'long',
};

function addHeaders(headers: Map<string, Field>, pairs: Pair[], note?: NoteChange, section = ''): Map<string, Field> {
  for (const [key, value] of pairs) {
    const name = stringOf(key);
    const field = name !== undefined && fitsShortString(name) && !headers.has(name) ? toField(value) : undefined;
    if (field) headers.set(name as string, field);
    if (!note) continue;
    const change = { field: `${section}.${shownValue(key)}`, value: shownValue(value), becomes: `headers.${name}` };
    if (!field) note({ ...change, becomes: null });
    else if (field.type === 'T') note({ ...change, newValue: String(field.value) });
    else if (RETYPED[value.type]) note({ ...change, value: value.type, newValue: RETYPED[value.type] });
    else note({ field: change.field, becomes: change.becomes });
  }
  return headers;
}

function addAnnotations(headers: Map<string, Field>, annotations: Pair[], note?: NoteChange): void {
  for (const pair of annotations) {
    const [key, value] = pair;
    const name = stringOf(key) ?? '';
    const set = (header: string, field: Field | undefined): void => {
      if (field) headers.set(header, field);
      note?.({ field: `message-annotations.${shownValue(key)}`, becomes: field ? `headers.${header}` : null });
    };
    if (name === 'x-cc') set('CC', toField(value));
    else if (name === RECEIVED_TIME && value.type === 'timestamp') set('timestamp_in_ms', { ...value, type: 'l' });
    else if (name === 'x-opt-deaths') set('x-death', deathsFromAnnotation(value));
    else if (!INTERNAL_ANNOTATION.test(name)) addHeaders(headers, [pair], note, 'message-annotations');
  }
}

function shortText(value: Value | undefined): Text | undefined {
  const isText = value?.type === 'string' || value?.type === 'symbol';
  return isText && fitsShortString(value.value) ? value.value : undefined;
}

function idText(value: Value): Text | undefined {
  if (value.type === 'uuid') return `urn:uuid:${uuidText(value.value)}`;
  return value.type === 'ulong' ? String(value.value) : shortText(value);
}

function userText({ value }: Value): Text | undefined {
  const isName = Buffer.isBuffer(value) && fitsShortString(value) && isUtf8(value) && !value.includes(0);
  return isName ? value.toString() : undefined;
}

function replyText(value: Value): Text | undefined {
  const address = shortText(value);
  if (typeof address !== 'string' || !address.startsWith(QUEUE_ADDRESS)) return address;
  try {
    return decodeURIComponent(address.slice(QUEUE_ADDRESS.length));
  } catch {
    // As in RabbitMQ, an address that is wrongly escaped is left out.
    return undefined;
  }
}

function seconds(value: Value): number | undefined {
  return value.type === 'timestamp' && value.value >= 0n ? Number(value.value / 1000n) : undefined;
}

type Rule = [name: keyof Properties, apiName: string, convert: (value: Value) => Text | number | undefined];

/** The other properties have no counterpart. */
const RULES: Partial<Record<PropertyName, Rule>> = {
  'message-id': ['messageId', 'message_id', idText],
  'user-id': ['userId', 'user_id', userText],
  'reply-to': ['replyTo', 'reply_to', replyText],
  'correlation-id': ['correlationId', 'correlation_id', idText],
  'content-type': ['contentType', 'content_type', shortText],
  'content-encoding': ['contentEncoding', 'content_encoding', shortText],
  'creation-time': ['timestamp', 'timestamp', seconds],
  'group-id': ['appId', 'app_id', shortText],
};

function convertProperties({ properties }: Sections, headers: Map<string, Field>, note?: NoteChange): Properties {
  const converted: Record<string, Text | number> = {};
  for (const name of PROPERTY_NAMES) {
    const value = properties[name];
    if (!value) continue;
    const [key = '', apiName = null, convert] = RULES[name] ?? [];
    const result = convert?.(value);
    let becomes = result === undefined ? null : apiName;
    if (result !== undefined) converted[key] = result;
    else if (convert === idText && (value.type === 'binary' || value.type === 'string')) {
      // An id that a short string cannot hold goes in a header.
      headers.set(`x-${name}`, value.type === 'binary' ? { type: 'x', value: value.value } : textField(value.value));
      becomes = `headers.x-${name}`;
    }
    note?.({ field: `properties.${name}`, value: shownValue(value), becomes, newValue: result?.toString() });
  }
  return converted;
}

/**
 * Converts an AMQP 1.0 message's sections to 0-9-1 properties, by RabbitMQ's rules. What the broker keeps in the
 * message's `envelope` wins. `isEncoded` says that the body is not data.
 */
export function toProperties(
  sections: Sections,
  envelope: Properties,
  isEncoded: boolean,
  note?: NoteChange,
): Properties {
  const headers = new Map<string, Field>();
  addAnnotations(headers, sections.annotations, note);
  const properties = convertProperties(sections, headers, note);
  addHeaders(headers, sections.applicationProperties, note, 'application-properties');
  for (const [name, field] of envelope.headers ?? [])
    headers.set(name, name === 'x-death' ? withoutExactTimes(field) : field);
  const { deliveryMode, priority, expiration, timestamp = properties.timestamp } = envelope;
  const type = isEncoded ? ENCODED_TYPE : shortText(lookUp(sections.annotations, 'x-basic-type'));
  if (deliveryMode !== undefined) properties.deliveryMode = deliveryMode;
  if (priority !== undefined) properties.priority = priority;
  if (expiration !== undefined) properties.expiration = expiration;
  if (timestamp !== undefined) properties.timestamp = timestamp;
  if (type !== undefined) properties.type = type;
  if (headers.size > 0) properties.headers = headers;
  return properties;
}
