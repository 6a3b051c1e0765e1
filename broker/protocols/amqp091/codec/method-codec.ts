import {
  ByteReader,
  type ByteWriter,
  EMPTY_TABLE,
  readTable,
  Refusal,
  type Table,
  writeTable,
} from '../../../fields/index.ts';
import { type Fields, type FieldValues, type Method, methodId, type MethodName, METHODS } from './methods.ts';

type Kind = keyof FieldValues;
type Value = FieldValues[Kind];

interface Slot {
  field: string;
  kind: Kind;
  /** Neighbouring bits share an octet. This is the bit's mask in it, so 1 opens a new octet. */
  mask: number;
}

interface Shape {
  name: MethodName;
  id: number;
  slots: Slot[];
  literal: Literal | undefined;
}

type Literal = (values: Value[]) => Record<string, Value | undefined>;

/** The methods that come once for every message. V8 makes a literal several times faster than it fills in names. */
const LITERALS: Partial<Record<MethodName, Literal>> = {
  'basic.publish': (values) => ({
    name: 'basic.publish',
    ticket: values[0],
    exchange: values[1],
    routingKey: values[2],
    mandatory: values[3],
    immediate: values[4],
  }),
  'basic.ack': (values) => ({ name: 'basic.ack', deliveryTag: values[0], multiple: values[1] }),
};

function named({ name, slots }: Shape, values: Value[]): Record<string, Value | undefined> {
  const method: Record<string, Value | undefined> = { name };
  slots.forEach(({ field }, place) => (method[field] = values[place]));
  return method;
}

function shapeOf(name: MethodName): Shape {
  let mask = 0;
  const slots = Object.entries<Kind>(METHODS[name][2]).map(([field, kind]) => {
    mask = kind === 'bit' ? Math.max(1, mask << 1) : 0;
    return { field, kind, mask };
  });
  return { name, id: methodId(name), slots, literal: LITERALS[name] };
}

const SHAPES = (Object.keys(METHODS) as MethodName[]).map(shapeOf);
const BY_ID = new Map(SHAPES.map((shape) => [shape.id, shape]));
const BY_NAME = Object.fromEntries(SHAPES.map((shape) => [shape.name, shape])) as Record<MethodName, Shape>;

function readValue(reader: ByteReader, { kind, mask }: Slot): Value {
  switch (kind) {
    case 'bit':
      if (mask === 1) reader.skip(1);
      return ((reader.bytes[reader.position - 1] as number) & mask) !== 0;
    case 'octet':
      return reader.u8();
    case 'short':
      return reader.u16();
    case 'long':
      return reader.u32();
    case 'longlong':
      return reader.u64();
    case 'longstr':
      return reader.binary(reader.u32());
    case 'table':
      return readTable(reader);
    case 'label':
      return reader.shortText().toString();
    case 'name': {
      const text = reader.shortText();
      if (typeof text !== 'string') throw new Refusal('FRAME_ERROR', 'Malformed UTF-8 in shortstr');
      return text;
    }
  }
}

/** Decodes the payload of a method frame. `onField` hears where each field lies, for showing it beside its bytes. */
export function decodeMethod(
  bytes: Buffer,
  start: number,
  end: number,
  onField?: (field: string, start: number, end: number) => void,
): Method {
  const reader = new ByteReader(bytes, start, end);
  const id = reader.u32();
  const shape = BY_ID.get(id);
  if (!shape) throw new Refusal('FRAME_ERROR', `unknown method id {${id >>> 16},${id & 0xffff}}`);
  const { slots } = shape;
  const values = new Array<Value>(slots.length);
  for (let place = 0; place < slots.length; place++) {
    const slot = slots[place] as Slot;
    const from = slot.mask > 1 ? reader.position - 1 : reader.position;
    values[place] = readValue(reader, slot);
    onField?.(slot.field, from, reader.position);
  }
  if (!reader.done) throw new Refusal('FRAME_ERROR', `'${shape.name}' has bytes after its last field`);
  return (shape.literal?.(values) ?? named(shape, values)) as Method;
}

function writeValue(writer: ByteWriter, { kind, mask }: Slot, value: Value | undefined): void {
  switch (kind) {
    case 'bit':
      if (mask === 1) writer.u8(0);
      if (value) writer.bytes[writer.length - 1] = (writer.bytes[writer.length - 1] as number) | mask;
      return;
    case 'octet':
      return writer.u8(Number(value ?? 0));
    case 'short':
      return writer.u16(Number(value ?? 0));
    case 'long':
      return writer.u32(Number(value ?? 0));
    case 'longlong':
      return writer.u64(Number(value ?? 0));
    case 'longstr':
      return writer.longText((value ?? '') as Buffer | string);
    case 'table':
      return writeTable(writer, (value ?? EMPTY_TABLE) as Table);
    default:
      return writer.shortText((value ?? '') as string);
  }
}

/** Writes the payload of a method frame. A field that is left out is zero or empty. */
export function writeMethod<N extends MethodName>(writer: ByteWriter, name: N, fields: Partial<Fields<N>>): void {
  const shape = BY_NAME[name];
  writer.u32(shape.id);
  for (const slot of shape.slots) writeValue(writer, slot, (fields as Record<string, Value | undefined>)[slot.field]);
}
