import { isUtf8 } from 'node:buffer';
import { tableLiteral, valueText, type WireField, type WireFrame } from '../../../contract/index.ts';
import {
  decodeProperties,
  PROPERTY_LIST,
  PropertyIndex,
  type Table,
  tableToJson,
  textToJson,
  unlessRefused,
} from '../../../fields/index.ts';
import {
  CONTENT_PREFIX_BYTES,
  decodeMethod,
  FRAME_BODY,
  FRAME_HEADER,
  FRAME_HEARTBEAT,
  FRAME_METHOD,
  FRAME_PREFIX_BYTES,
  methodId,
  type MethodName,
  METHODS,
} from '../codec/index.ts';

type Described = Pick<WireFrame, 'name' | 'channel' | 'fields'>;

const PAYLOAD = FRAME_PREFIX_BYTES;
const METHOD_NAMES = new Map((Object.keys(METHODS) as MethodName[]).map((name) => [methodId(name), name]));
const FRAME_NAMES = new Map([
  [FRAME_HEADER, 'content-header'],
  [FRAME_BODY, 'content-body'],
  [FRAME_HEARTBEAT, 'heartbeat'],
]);

function textOf(value: unknown): string {
  if (value instanceof Map) return tableLiteral(tableToJson(value as Table));
  return Buffer.isBuffer(value) && !isUtf8(value) ? valueText(textToJson(value)) : String(value);
}

function field(name: string, value: unknown, start: number, end: number): WireField {
  const text = textOf(value);
  // Fields are shown under the specification's names.
  const dashed = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return { name: dashed, value: text.replaceAll('\0', '\\0'), offset: start, length: end - start };
}

export function describeProtocolHeader(bytes: Buffer): Described {
  const fields = [
    field('protocol', bytes.toString('latin1', 0, 4), 0, 4),
    field('version', [...bytes.subarray(4)].join('-'), 4, bytes.length),
  ];
  return { name: 'protocol-header', channel: 0, fields };
}

/** Decodes the kept start of a frame. One that was cut short, or is malformed, shows its payload undecoded. */
export function describeFrame(bytes: Buffer): Described {
  const type = bytes.readUInt8(0);
  const channel = bytes.readUInt16BE(1);
  const size = bytes.readUInt32BE(3);
  const end = PAYLOAD + size;
  const isWhole = bytes.length > end;
  const method = type === FRAME_METHOD && bytes.length >= PAYLOAD + 4 && METHOD_NAMES.get(bytes.readInt32BE(PAYLOAD));
  const fields = [
    field('frameType', type, 0, 1),
    field('channel', channel, 1, 3),
    field('frameSize', size, 3, PAYLOAD),
  ];
  const kept = Math.min(end, bytes.length);
  const decoded = isWhole ? unlessRefused(() => decodePayload(type, bytes, end)) : undefined;
  if (decoded) fields.push(...decoded);
  else if (kept > PAYLOAD) fields.push(field('payload', bytes.toString('utf8', PAYLOAD, kept), PAYLOAD, kept));
  if (isWhole) fields.push(field('frameEnd', `0x${bytes.toString('hex', end, end + 1)}`, end, end + 1));
  return { name: method || (FRAME_NAMES.get(type) ?? 'unknown'), channel, fields };
}

function decodePayload(type: number, bytes: Buffer, end: number): WireField[] | undefined {
  if (type === FRAME_METHOD) return methodFields(bytes, end);
  return type === FRAME_HEADER && end > PAYLOAD + CONTENT_PREFIX_BYTES ? headerFields(bytes, end) : undefined;
}

function methodFields(bytes: Buffer, end: number): WireField[] {
  const places: [string, number, number][] = [];
  const method: Record<string, unknown> = decodeMethod(bytes, PAYLOAD, end, (...place) => places.push(place));
  return [
    field('method', `${bytes.readUInt16BE(PAYLOAD)}, ${bytes.readUInt16BE(PAYLOAD + 2)}`, PAYLOAD, PAYLOAD + 4),
    ...places.map(([name, from, to]) => field(name, method[name], from, to)),
  ];
}

function headerFields(bytes: Buffer, end: number): WireField[] {
  const flagsAt = PAYLOAD + CONTENT_PREFIX_BYTES;
  const properties = decodeProperties(bytes, flagsAt, end);
  const index = new PropertyIndex();
  index.scan(bytes, flagsAt, end);
  const present = PROPERTY_LIST.flatMap(({ name }, place) =>
    index.has(place) ? [{ name, start: index.startOf(place) }] : [],
  );
  return [
    field('class', bytes.readUInt16BE(PAYLOAD), PAYLOAD, PAYLOAD + 2),
    field('weight', bytes.readUInt16BE(PAYLOAD + 2), PAYLOAD + 2, PAYLOAD + 4),
    field('bodySize', bytes.readBigUInt64BE(PAYLOAD + 4), PAYLOAD + 4, flagsAt),
    field('propertyFlags', bytes.readUInt16BE(flagsAt).toString(2).padStart(16, '0'), flagsAt, flagsAt + 2),
    ...present.map(({ name, start }, place) =>
      field(name === 'type' ? 'messageType' : name, properties[name], start, present[place + 1]?.start ?? end),
    ),
  ];
}
