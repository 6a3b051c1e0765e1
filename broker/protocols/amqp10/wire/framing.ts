import type { WireField, WireFrame } from '../../../contract/index.ts';
import type { Framing } from '../../../core/index.ts';
import {
  readSectionCode,
  SECTION,
  sectionName,
  PROPERTY_NAMES,
  type Value,
  ValueReader,
} from '../../../fields/amqp10/index.ts';
import { unlessRefused } from '../../../fields/index.ts';
import { COMPOSITES, FRAME_HEADER_BYTES, FRAME_SASL, nameOf, SETTLE_MODES } from '../codec/index.ts';
import { dashed, valueText } from './value-text.ts';

type Described = Pick<WireFrame, 'name' | 'channel' | 'fields'>;

const STAR = 0x2a;
const HEADER_FIELDS = ['durable', 'priority', 'ttl', 'first-acquirer', 'delivery-count'];
/** The values of these fields stand for words. */
const WORDS: Record<string, readonly string[]> = {
  role: ['sender', 'receiver'],
  'snd-settle-mode': SETTLE_MODES,
  'rcv-settle-mode': ['first', 'second'],
  code: ['ok', 'auth', 'sys', 'sys-perm', 'sys-temp'],
};

/** No frame is as large as these four letters would make it. */
const isHeaderAt = (bytes: Buffer, at: number): boolean => bytes.toString('latin1', at, at + 4) === 'AMQP';

const bodyOf = (frame: Buffer): ValueReader => new ValueReader(frame, Math.min(4 * (frame[4] ?? 0), frame.length));

function field(name: string, value: unknown, start: number, end: number): WireField {
  return { name, value: String(value).replaceAll('\0', '\\0'), offset: start, length: end - start };
}

function textOf(name: string, value: Value): string {
  return WORDS[name]?.[Number(value.value)] ?? (value.type === 'string' ? value.value.toString() : valueText(value));
}

/** Adds the items of a list that are not null. */
function addItems(reader: ValueReader, names: readonly string[], fields: WireField[]): void {
  const count = reader.enterList();
  const end = reader.compoundEnd;
  for (const name of names.slice(0, count)) {
    const start = reader.position;
    const value = reader.value();
    if (value.type !== 'null') fields.push(field(name, textOf(name, value), start, reader.position));
  }
  reader.position = end;
}

function addSection(reader: ValueReader, fields: WireField[]): void {
  const start = reader.position;
  const code = readSectionCode(reader);
  if (code === SECTION.header) return addItems(reader, HEADER_FIELDS, fields);
  if (code === SECTION.properties) return addItems(reader, PROPERTY_NAMES, fields);
  const text = valueText(reader.value());
  fields.push(field(sectionName(code), text, start, reader.position));
}

function describeHeader(bytes: Buffer): Described {
  const fields = [
    field('protocol', bytes.toString('latin1', 0, 4), 0, 4),
    field('protocol-id', ['AMQP', undefined, 'TLS', 'SASL'][bytes[4] ?? 0] ?? bytes[4], 4, 5),
    field('version', bytes.subarray(5).join('.'), 5, bytes.length),
  ];
  return { name: 'protocol-header', channel: 0, fields };
}

/** Decodes the kept start of a frame. Whatever was cut short, or is malformed, shows as a payload. */
function describe(frame: Buffer): Described {
  if (isHeaderAt(frame, 0)) return describeHeader(frame);
  const channel = frame.readUInt16BE(6);
  const fields = [
    field('frame-size', frame.readUInt32BE(0), 0, 4),
    field('data-offset', frame[4], 4, 5),
    field('frame-type', frame[5], 5, 6),
    field('channel', channel, 6, 8),
  ];
  const reader = bodyOf(frame);
  if (reader.done) return { name: 'heartbeat', channel, fields };
  let decodedTo = reader.position;
  const name = nameOf(unlessRefused(() => reader.descriptor()));
  if (name)
    unlessRefused(() => {
      fields.push(field('performative', name, decodedTo, (decodedTo = reader.position)));
      addItems(reader, Object.keys(COMPOSITES[name][1]).map(dashed), fields);
      for (decodedTo = reader.position; !reader.done; decodedTo = reader.position) addSection(reader, fields);
    });
  const decoded = fields.filter(({ offset }) => offset < decodedTo);
  if (decodedTo < frame.length)
    decoded.push(field('payload', frame.toString('utf8', decodedTo), decodedTo, frame.length));
  return { name: name ?? 'unknown', channel, fields: decoded };
}

/** Returns where the password lies in a SASL frame, which is nowhere in those of the broker. */
function secretIn(frame: Buffer): [start: number, end: number] | undefined {
  const reader = bodyOf(frame);
  const name = nameOf(reader.descriptor());
  if (name === 'sasl-mechanisms' || name === 'sasl-outcome') return [0, 0];
  if (name !== 'sasl-init') return undefined;
  const count = reader.enterList();
  const isPlain = reader.value().value === 'PLAIN';
  if (count < 2) return [0, 0];
  const start = reader.skipBinary();
  // PLAIN is an identity, NUL, the user's name, NUL, the password.
  const second = frame.indexOf(0, frame.indexOf(0, start) + 1);
  return [isPlain && second > start && second < reader.position ? second + 1 : start, reader.position];
}

const TOKEN_PATH = '/auth/tokens';

function maskSecrets(frame: Buffer): Buffer {
  if (isHeaderAt(frame, 0)) return frame;
  const tokenAt = frame.indexOf(TOKEN_PATH);
  if (frame[5] !== FRAME_SASL) return tokenAt < 0 ? frame : Buffer.from(frame).fill(STAR, tokenAt + TOKEN_PATH.length);
  // In a frame that was cut short or is malformed, the secret could be anywhere.
  const [start, end] = unlessRefused(() => secretIn(frame)) ?? [FRAME_HEADER_BYTES, frame.length];
  return Buffer.from(frame).fill(STAR, start, end);
}

export const FRAMING: Framing = {
  prefixBytes: FRAME_HEADER_BYTES,
  sizeAt: (bytes, at) => (isHeaderAt(bytes, at) ? FRAME_HEADER_BYTES : bytes.readUInt32BE(at)),
  kindAt: (bytes, at) => (bytes.readUInt32BE(at) === FRAME_HEADER_BYTES ? 'heartbeat' : 'other'),
  maskSecrets,
  describe,
};
