import { type ByteWriter, Refusal } from '../../../fields/index.ts';

/** The protocol's levels: 3 is MQTT 3.1, and 4 is MQTT 3.1.1. */
export type Version = 3 | 4 | 5;

/** A packet's type is its place in this list. */
export const PACKET_NAMES = [
  'reserved',
  'CONNECT',
  'CONNACK',
  'PUBLISH',
  'PUBACK',
  'PUBREC',
  'PUBREL',
  'PUBCOMP',
  'SUBSCRIBE',
  'SUBACK',
  'UNSUBSCRIBE',
  'UNSUBACK',
  'PINGREQ',
  'PINGRESP',
  'DISCONNECT',
  'AUTH',
] as const;

export type PacketName = (typeof PACKET_NAMES)[number];

export const PUBLISH = 3;
export const PUBACK = 4;

/** These are the flags in a PUBLISH's first byte. */
export const RETAIN = 1;
export const QOS_1 = 2;
export const QOS_2 = 4;
export const DUP = 8;

/** The largest number that a variable byte integer holds. */
export const LARGEST_VARINT = 2 ** 28 - 1;
export const LAST_PACKET_ID = 65_535;

export const nameOf = (firstByte: number): PacketName => PACKET_NAMES[firstByte >> 4] as PacketName;

export const malformed = (text: string): Refusal => new Refusal('FRAME_ERROR', text, { rule: 'mqtt-packet' });

export const PACKET_BYTES = 'the bytes of a packet';
export const TOPIC_BYTES = 'the bytes of a topic';

/** `what` completes the phrase "the limit on". */
export const overLimit = (what: string, limit: number): Refusal =>
  new Refusal('RESOURCE_ERROR', `the limit on ${what} is ${limit}`, {
    rule: 'mqtt-limit',
    argument: what,
    value: limit,
  });

export const varintSize = (value: number): number => (value < 128 ? 1 : value < 2 ** 14 ? 2 : value < 2 ** 21 ? 3 : 4);

/** Fills room that has been reserved, and returns where the number ends. */
export function setVarint(words: DataView, start: number, value: number): number {
  let at = start;
  let left = value;
  for (; left > 127; left >>>= 7) words.setUint8(at++, (left & 127) | 128);
  words.setUint8(at, left);
  return at + 1;
}

export function writeVarint(writer: ByteWriter, value: number): void {
  const at = writer.reserve(varintSize(value));
  setVarint(writer.words, at, value);
}

/** Writes a string or binary data, after its length in two bytes. */
export function writeSized(writer: ByteWriter, value: string | Buffer): void {
  writer.u16(Buffer.byteLength(value));
  writer.text(value);
}
