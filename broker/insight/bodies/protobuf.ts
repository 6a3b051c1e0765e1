import { isUtf8 } from 'node:buffer';
import protobuf, { type Enum, type Field, type Reader, type Type } from 'protobufjs';
import { shortestFloat } from '../../fields/json/index.ts';
import { bufferOf, readableText } from './plain.ts';
import type { ProtoTypes } from './proto-files.ts';
import { TooManyValues, Work } from './work.ts';

const WIRE = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 };
/** Each level reads its bytes once more, so this also bounds the time. */
const DEEPEST = 32;
/** Filling in a default is this much quicker than reading a value. */
const DEFAULTS_PER_VALUE = 4;

/** It has the value of a varint, or the bytes of any other field. */
interface WireField {
  number: number;
  wire: number;
  value: bigint | Buffer;
}

function readVarint(reader: Reader): bigint {
  const { low, high } = reader.uint64();
  return high === 0 ? BigInt(low >>> 0) : (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}

function readValue(reader: Reader, wire: number): WireField['value'] {
  if (wire === WIRE.varint) return readVarint(reader);
  if (wire === WIRE.bytes) return bufferOf(reader.bytes());
  const start = reader.pos;
  reader.skip(wire === WIRE.fixed64 ? 8 : 4);
  return bufferOf(reader.buf.subarray(start, reader.pos));
}

/** It gives nothing unless all the bytes are fields. */
function fieldsIn(bytes: Buffer, work: Work): WireField[] | undefined {
  const fields: WireField[] = [];
  try {
    for (const reader = protobuf.Reader.create(bytes); reader.pos < reader.len;) {
      work.spend();
      const tag = reader.uint32();
      const [number, wire] = [tag >>> 3, tag & 7];
      if (number === 0 || (wire > WIRE.bytes && wire !== WIRE.fixed32)) return undefined;
      fields.push({ number, wire, value: readValue(reader, wire) });
    }
  } catch (error) {
    if (error instanceof TooManyValues) throw error;
    // The reader throws when a field runs past the end.
    return undefined;
  }
  return fields;
}

/** A float of everyday size is far likelier than the huge integer with the same bits. */
function fixedByWire(bytes: Buffer): unknown {
  const float = bytes.length === 8 ? bytes.readDoubleLE() : shortestFloat(bytes.readFloatLE());
  if (Math.abs(float) > 1e-9 && Math.abs(float) < 1e15) return float;
  return bytes.length === 8 ? bytes.readBigInt64LE() : bytes.readInt32LE();
}

function valueByWire({ wire, value }: WireField, depth: number, work: Work): unknown {
  if (typeof value === 'bigint') return BigInt.asIntN(64, value);
  if (wire !== WIRE.bytes) return fixedByWire(value);
  const text = readableText(value);
  // A message whose first field is a string starts with a line feed.
  if (text !== undefined && !text.startsWith('\n')) return text;
  const fields = depth < DEEPEST ? fieldsIn(value, work) : undefined;
  return fields ? byWire(fields, depth + 1, work) : value;
}

function byWire(
  fields: WireField[],
  depth: number,
  work: Work,
  into = new Map<string, unknown>(),
): Map<string, unknown> {
  for (const field of fields) {
    const [name, value] = [String(field.number), valueByWire(field, depth, work)];
    const earlier = into.get(name);
    if (Array.isArray(earlier)) earlier.push(value);
    else into.set(name, into.has(name) ? [earlier, value] : value);
  }
  return into;
}

function scalarOf(type: string, value: bigint | Buffer): unknown {
  if (typeof value === 'bigint') {
    if (type === 'bool') return value !== 0n;
    if (type.startsWith('sint')) return (value >> 1n) ^ -(value & 1n);
    return type.startsWith('uint') ? value : BigInt.asIntN(type === 'int64' ? 64 : 32, value);
  }
  if (type === 'double') return value.readDoubleLE();
  if (type === 'float') return shortestFloat(value.readFloatLE());
  if (type.endsWith('fixed32')) return type === 'fixed32' ? value.readUInt32LE() : value.readInt32LE();
  if (type.endsWith('fixed64')) return type === 'fixed64' ? value.readBigUInt64LE() : value.readBigInt64LE();
  return type === 'string' ? value.toString() : value;
}

const WIRE_OF_SCALARS = new Map<string, number>(Object.entries(protobuf.types.basic));

/** Reads fields by a type, and counts those that do not fit it, which are shown by their numbers. */
class TypedReading {
  misfits = 0;
  readonly #types: ProtoTypes;
  readonly #work: Work;

  constructor(types: ProtoTypes, work: Work) {
    this.#work = work;
    this.#types = types;
  }

  message(type: Type, fields: WireField[], depth: number): unknown {
    const message = new Map<string, unknown>();
    const strays: WireField[] = [];
    for (const found of fields) {
      const field = type.fieldsById[found.number];
      if (!field || !this.#set(message, field, found, depth)) strays.push(found);
    }
    this.misfits += strays.length;
    this.#work.spend(type.fieldsArray.length / DEFAULTS_PER_VALUE);
    // A field that has its default is not sent, unless it is one that may be absent.
    for (const field of type.fieldsArray) {
      const fallback =
        message.has(field.name) || field.partOf || this.#types.mayOmitAny(type) ? undefined : this.#defaultOf(field);
      if (fallback !== undefined) message.set(field.name, fallback);
    }
    return this.#meaningOf(type, byWire(strays, depth, this.#work, message), depth);
  }

  #defaultOf(field: Field): unknown {
    if (field.map) return new Map();
    if (field.repeated) return [];
    return this.#zeroOf(field.type, this.#innerOf(field));
  }

  #zeroOf(type: string, inner: Type | Enum | undefined): unknown {
    if (inner instanceof protobuf.Enum) return inner.valuesById[0];
    if (!WIRE_OF_SCALARS.has(type)) return undefined;
    return type === 'bool' ? false : type === 'string' || type === 'bytes' ? '' : 0;
  }

  #innerOf(field: Field): Type | Enum | undefined {
    return WIRE_OF_SCALARS.has(field.type) ? undefined : this.#types.typeOf(field);
  }

  #set(message: Map<string, unknown>, field: Field, found: WireField, depth: number): boolean {
    const { name, type } = field;
    const inner = this.#innerOf(field);
    if (field.map) {
      const entry = found.wire === WIRE.bytes ? fieldsIn(found.value as Buffer, this.#work) : undefined;
      if (!entry) return false;
      const part = (number: number, partType: string, of?: Type | Enum): unknown => {
        const sent = entry.find((each) => each.number === number);
        return sent ? this.#valuesOf(partType, of, sent, depth)?.[0] : this.#zeroOf(partType, of);
      };
      const map = (message.get(name) ?? new Map()) as Map<unknown, unknown>;
      message.set(name, map.set(part(1, 'keyType' in field ? String(field.keyType) : 'string'), part(2, type, inner)));
      return true;
    }
    const values = this.#valuesOf(type, inner, found, depth, field.repeated);
    if (!values) return false;
    const list = (message.get(name) ?? []) as unknown[];
    if (field.repeated) for (const value of values) list.push(value);
    message.set(name, field.repeated ? list : values[0]);
    return true;
  }

  #valuesOf(
    type: string,
    inner: Type | Enum | undefined,
    found: WireField,
    depth: number,
    mayBePacked = false,
  ): unknown[] | undefined {
    const { wire, value } = found;
    if (inner instanceof protobuf.Type) {
      const fields = wire === WIRE.bytes && depth < DEEPEST ? fieldsIn(value as Buffer, this.#work) : undefined;
      return fields && [this.message(inner, fields, depth + 1)];
    }
    const expected = inner ? WIRE.varint : WIRE_OF_SCALARS.get(type);
    if (expected === undefined) return [valueByWire(found, depth, this.#work)];
    const read = (raw: bigint | Buffer): unknown => {
      this.#work.spend(wire === expected ? 0 : 1);
      const scalar = scalarOf(inner ? 'int32' : type, raw);
      return inner?.valuesById[Number(scalar)] ?? scalar;
    };
    if (wire === expected) return type === 'string' && !isUtf8(value as Buffer) ? undefined : [read(value)];
    if (wire !== WIRE.bytes || !mayBePacked) return undefined;
    const values: unknown[] = [];
    try {
      for (const reader = protobuf.Reader.create(value as Buffer); reader.pos < reader.len;)
        values.push(read(readValue(reader, expected)));
    } catch (error) {
      if (error instanceof TooManyValues) throw error;
      // The reader throws when a value runs past the end.
      return undefined;
    }
    return values;
  }

  /** Google's own types are shown as Protobuf's JSON shows them. */
  #meaningOf({ fullName }: Type, message: Map<string, unknown>, depth: number): unknown {
    const name = /^\.google\.protobuf\.(\w+)$/.exec(fullName)?.[1];
    if (name === undefined) return message;
    const seconds = Number(message.get('seconds') ?? 0) + Number(message.get('nanos') ?? 0) / 1e9;
    if (name === 'Timestamp') return new Date(Math.round(seconds * 1000));
    if (name === 'Duration') return `${seconds}s`;
    if (name === 'Struct' || name.endsWith('Value'))
      return message.has('nullValue') ? null : ([...message.values()][0] ?? null);
    const [url, packed] = [message.get('type_url'), message.get('value')];
    const type = typeof url === 'string' ? this.#types.named(url) : undefined;
    const fields = Buffer.isBuffer(packed) && depth < DEEPEST ? fieldsIn(packed, this.#work) : undefined;
    return fields
      ? message.set('value', type ? this.message(type, fields, depth + 1) : byWire(fields, depth + 1, this.#work))
      : message;
  }
}

export interface Protobuf {
  value: unknown;
  type: Type | undefined;
}

/** All the tries share one allowance of work, and no type is taken if that runs out. */
function onlyFitting(fields: WireField[], types: ProtoTypes): Protobuf | undefined {
  const work = new Work();
  const numbers = [...new Set(fields.map(({ number }) => number))];
  let fitting: Protobuf | undefined;
  try {
    for (const type of types.all) {
      if (!numbers.every((number) => type.fieldsById[number])) continue;
      work.spend(fields.length);
      const reading = new TypedReading(types, work);
      const value = reading.message(type, fields, 0);
      if (reading.misfits > 0) continue;
      if (fitting) return undefined;
      fitting = { value, type };
    }
  } catch (error) {
    if (error instanceof TooManyValues) return undefined;
    throw error;
  }
  return fitting;
}

/** With no type given, it takes the only one that fits, and otherwise names the fields by their numbers. */
export function readProtobuf(bytes: Buffer, types: ProtoTypes, type: Type | undefined): Protobuf | undefined {
  const work = new Work();
  const fields = fieldsIn(bytes, work);
  if (!fields) return undefined;
  if (type) return { value: new TypedReading(types, work).message(type, fields, 0), type };
  return onlyFitting(fields, types) ?? { value: byWire(fields, 0, work), type: undefined };
}
