import { isUtf8 } from 'node:buffer';
import type { WireField, WireFrame } from '../../contract/index.ts';
import type { Framing } from '../../core/index.ts';
import { unlessRefused } from '../../fields/index.ts';
import {
  DUP,
  type FieldListener,
  nameOf,
  PacketReader,
  PROPERTIES,
  type PropertyName,
  readConnect,
  readPublish,
  readReason,
  readSubscribe,
  readUnsubscribe,
  RETAIN,
  type Version,
} from './codec/index.ts';

const STAR = 0x2a;
const ANY_PROPERTY = Object.keys(PROPERTIES) as PropertyName[];
const SHOWN_AS: Record<string, string> = { user: 'user-property', subscriptionIds: 'subscription-identifier' };

function shown(value: unknown): string {
  if (Array.isArray(value)) return value.join(' = ');
  return Buffer.isBuffer(value) && !isUtf8(value) ? `0x${value.toString('hex')}` : String(value);
}

function readBody(reader: PacketReader, first: number): void {
  const name = nameOf(first);
  const rest = (): Buffer => reader.binary(reader.end - reader.position);
  if (name === 'CONNECT') readConnect(reader);
  else if (name === 'SUBSCRIBE') readSubscribe(reader);
  else if (name === 'UNSUBSCRIBE') readUnsubscribe(reader);
  else if (name === 'DISCONNECT') readReason(reader);
  else if (name === 'PUBLISH') {
    readPublish(reader, first, ANY_PROPERTY);
    if (!reader.done) reader.field('payload', rest);
  } else if (name === 'CONNACK') {
    reader.field('sessionPresent', () => reader.u8() === 1);
    reader.field(reader.version === 5 ? 'reasonCode' : 'returnCode', () => reader.u8());
    reader.properties();
  } else if (name.endsWith('SUBACK')) {
    reader.packetId();
    reader.properties();
    while (!reader.done) reader.field('reasonCode', () => reader.u8());
  } else if (!reader.done) {
    reader.packetId();
    readReason(reader);
  }
}

/** Reads MQTT's packets for Wire. It outlives its connection, and keeps only the version. */
export class PacketFraming implements Framing {
  readonly prefixBytes = 2;
  version: Version = 4;

  sizeAt(bytes: Buffer, at: number): number {
    const reader = new PacketReader(bytes, at + 1);
    return reader.varint() + reader.position - at;
  }

  kindAt(bytes: Buffer, at: number): 'body' | 'heartbeat' | 'other' {
    const name = nameOf(bytes[at] as number);
    return name === 'PUBLISH' ? 'body' : name.startsWith('PING') ? 'heartbeat' : 'other';
  }

  maskSecrets(frame: Buffer): Buffer {
    if (nameOf(frame[0] as number) !== 'CONNECT') return frame;
    const masked = Buffer.from(frame);
    let readUpTo = 0;
    this.#read(frame, (name, _value, start, end) => {
      if (name === 'password') masked.fill(STAR, start + 2, end);
      if (name === 'authenticationData') masked.fill(STAR, start + 3, end);
      readUpTo = end;
    });
    // In a packet that was cut short or is malformed, a secret could be anywhere in the rest.
    return masked.fill(STAR, readUpTo);
  }

  describe(frame: Buffer): Pick<WireFrame, 'name' | 'channel' | 'fields'> {
    const first = frame[0] as number;
    const name = nameOf(first);
    const fields: WireField[] = [];
    const add: FieldListener = (field, value, start, end) => {
      const dashed = SHOWN_AS[field] ?? field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      const text =
        field === 'connectFlags' || field === 'options' ? Number(value).toString(2).padStart(8, '0') : shown(value);
      fields.push({ name: dashed, value: text.replaceAll('\0', '\\0'), offset: start, length: end - start });
    };
    const flags = `, QoS ${(first >> 1) & 3}${first & RETAIN ? ', RETAIN' : ''}${first & DUP ? ', DUP' : ''}`;
    add('packetType', name === 'PUBLISH' ? name + flags : name, 0, 1);
    this.#read(frame, add);
    return { name, channel: 0, fields };
  }

  /** Tells of as many fields as can be read. */
  #read(frame: Buffer, listener: FieldListener): void {
    const reader = Object.assign(new PacketReader(frame, 1), { version: this.version, listener });
    unlessRefused(() => {
      reader.field('remainingLength', () => reader.varint());
      readBody(reader, frame[0] as number);
    });
  }
}
