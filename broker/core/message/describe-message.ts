import { isUtf8 } from 'node:buffer';
import type { Json, MessageBody, MessageContent, MessageSummary } from '../../contract/index.ts';
import { type Properties, PROPERTY_LIST, tableFromJson, tableToJson, textToJson } from '../../fields/index.ts';
import { isTagged, writeValue } from '../../fields/json/value.ts';
import { typedField } from '../../routing/explain-headers.ts';
import { type Message, PRIORITISED } from './message.ts';

const PREVIEW_BYTES = 120;
/** A Java-serialised body names its class within this many bytes, or the name is cut there. */
export const JAVA_HEADER_BYTES = 8 + 255;
const JAVA_MAGIC = 0xaced0005;
const JAVA_CLASS_DESCRIPTOR = 0x72;
const JAVA_STRING = 0x74;

/** Reads the class of a Java-serialised body as bytes. Nothing is ever instantiated. */
export function javaClassOf(body: Buffer): string | null {
  if (body.length < 5 || body.readUInt32BE(0) !== JAVA_MAGIC) return null;
  if (body[4] === JAVA_STRING) return 'java.lang.String';
  if (body[5] !== JAVA_CLASS_DESCRIPTOR || body.length < 8) return 'java.lang.Object';
  return body.toString('utf8', 8, Math.min(JAVA_HEADER_BYTES, 8 + body.readUInt16BE(6)));
}

/** Returns null for bytes that are not UTF-8. The start of a longer body may end inside a character. */
export function textIn(bytes: Buffer, isCut: boolean): string | null {
  for (let spare = 0; spare <= (isCut ? 3 : 0); spare++) {
    const whole = bytes.subarray(0, bytes.length - spare);
    if (isUtf8(whole)) return whole.toString();
  }
  return null;
}

function bodyOf(start: Buffer, size: number): MessageBody {
  const truncated = start.length < size;
  const text = textIn(start, truncated);
  return {
    size,
    truncated,
    encoding: text === null ? 'base64' : 'utf8',
    data: text ?? start.toString('base64'),
    javaClass: javaClassOf(start),
  };
}

/** `start` is as much of a body of `size` bytes as is to be shown. */
export function contentOf(properties: Properties, start: Buffer, size: number): MessageContent {
  return {
    properties: propertiesToJson({ ...properties, headers: undefined }),
    headers: [...(properties.headers ?? [])].map(([name, field]) => typedField(name, field)),
    body: bodyOf(start, size),
  };
}

/** Returns what a summary says of the message itself, as against who sent it and how. */
export function summaryOf(message: Message): Omit<MessageSummary, 'id' | 'client' | 'clientName' | 'mandatory'> {
  const size = message.payloadSize;
  return {
    exchange: message.exchange,
    routingKey: message.routingKey,
    size,
    persistent: message.persistent,
    ...(message.retained ? { retained: true } : {}),
    priority: message.flags & PRIORITISED ? message.priority : null,
    contentType: message.property('contentType')?.toString() ?? null,
    preview: textIn(message.bodyUpTo(PREVIEW_BYTES), size > PREVIEW_BYTES),
  };
}

/** The properties get RabbitMQ's HTTP names. */
export function propertiesToJson(properties: Properties): Record<string, Json> {
  const entries = PROPERTY_LIST.flatMap(({ name, apiName }): [string, Json][] => {
    if (name === 'headers') return properties.headers ? [[apiName, tableToJson(properties.headers)]] : [];
    const value = properties[name];
    if (value === undefined) return [];
    if (typeof value === 'bigint') return [[apiName, writeValue({ type: 'timestamp', value })]];
    return [[apiName, typeof value === 'number' ? value : textToJson(value)]];
  });
  return Object.fromEntries(entries);
}

/** The properties have RabbitMQ's HTTP names, and a schema has checked each value's type. */
export function propertiesFromJson(json: Record<string, unknown>): Properties {
  const entries = PROPERTY_LIST.flatMap(({ name, kind, apiName }): [string, unknown][] => {
    const value = json[apiName];
    if (value === undefined) return [];
    if (kind === 'table') return [[name, tableFromJson(value as object)]];
    return [[name, isTagged(value) ? Buffer.from(value.value as string, 'base64') : value]];
  });
  return Object.fromEntries(entries);
}
