import type { Text } from '../byte-reader.ts';
import { ByteWriter } from '../byte-writer.ts';
import { CODE, ENCODINGS, WIDE, widthOf } from './codes.ts';
import type { Value } from './value.ts';

/** A wide size and count take this many bytes more than narrow ones. */
const COMPOUND_SAVING = 6;

function writeCoded(writer: ByteWriter, code: number, octet: number): void {
  writer.u16((code << 8) | (octet & 0xff));
}

export function writeUint(writer: ByteWriter, value: number): void {
  if (value === 0) return writer.u8(CODE.uint0);
  if (value < 256) return writeCoded(writer, CODE.smallUint, value);
  writer.u8(CODE.uint);
  writer.u32(value);
}

export function writeBoolean(writer: ByteWriter, value: boolean): void {
  writer.u8(value ? CODE.true : CODE.false);
}

/** Writes what comes before the bytes of a binary, a string or a symbol. `narrowCode` is `CODE.binary8` or its like. */
export function writeSize(writer: ByteWriter, narrowCode: number, size: number): void {
  if (size < 256) return writeCoded(writer, narrowCode, size);
  writer.u8(narrowCode + WIDE);
  writer.u32(size);
}

export function writeText(writer: ByteWriter, narrowCode: number, text: Text): void {
  writeSize(writer, narrowCode, Buffer.byteLength(text));
  writer.text(text);
}

/** Starts a described value. The code is below 256, as all of the standard's are. */
export function writeDescriptor(writer: ByteWriter, code: number): void {
  writer.u8(CODE.described);
  writeCoded(writer, CODE.smallUlong, code);
}

/** Starts a list, a map or an array. Write its items, and then pass what this returns to `endCompound`. */
export function beginCompound(writer: ByteWriter): number {
  return writer.reserve(9);
}

/** `narrowCode` is `CODE.list8` or its like, and a map's `count` is that of its keys and values together. */
export function endCompound(writer: ByteWriter, at: number, narrowCode: number, count: number): void {
  const size = writer.length - at - 9;
  const { words } = writer;
  if (count === 0 && narrowCode === CODE.list8) {
    words.setUint8(at, CODE.list0);
    writer.length = at + 1;
  } else if (size < 255 && count < 256) {
    words.setUint8(at, narrowCode);
    words.setUint8(at + 1, size + 1);
    words.setUint8(at + 2, count);
    writer.bytes.copyWithin(at + 3, at + 9, writer.length);
    writer.length -= COMPOUND_SAVING;
  } else {
    words.setUint8(at, narrowCode + WIDE);
    writer.setSize(at + 1);
    writer.setU32(at + 5, count);
  }
}

type Compound = Extract<Value, { type: 'list' | 'map' | 'array' }>;

/** Returns their count. */
function writeItems(writer: ByteWriter, compound: Compound): number {
  if (compound.type === 'array') {
    if (compound.descriptor) {
      writer.u8(CODE.described);
      writeValue(writer, compound.descriptor);
    }
    writer.u8(ENCODINGS[compound.of][0]);
    for (const item of compound.value) writeWidest(writer, item);
    return compound.value.length;
  }
  const items = compound.type === 'map' ? compound.value.flat() : compound.value;
  for (const item of items) writeValue(writer, item);
  return items.length;
}

/** Writes what follows the first of a type's codes. */
function writeWidest(writer: ByteWriter, value: Value): void {
  switch (value.type) {
    case 'null':
      return;
    case 'described':
      throw new Error("an array's items are described by the array");
    case 'list':
    case 'map':
    case 'array': {
      const at = writer.reserve(8);
      writer.setU32(at + 4, writeItems(writer, value));
      return writer.setSize(at);
    }
    case 'binary':
    case 'string':
    case 'symbol':
      return writer.longText(value.value);
    case 'double':
      return writer.f64(value.value);
  }
  const content = value.value;
  if (typeof content === 'object') return writer.append(content);
  const width = widthOf(ENCODINGS[value.type][0]);
  const at = writer.reserve(width);
  if (typeof content === 'bigint') writer.words.setBigUint64(at, content);
  else if (value.type === 'float') writer.words.setFloat32(at, value.value);
  else if (width === 4) writer.words.setUint32(at, Number(content));
  else if (width === 2) writer.words.setUint16(at, Number(content));
  else writer.words.setUint8(at, Number(content));
}

/** Writes a value in its shortest encoding, except that an array's items take their widest. */
export function writeValue(writer: ByteWriter, value: Value): void {
  switch (value.type) {
    case 'described':
      writer.u8(CODE.described);
      writeValue(writer, value.descriptor);
      return writeValue(writer, value.value);
    case 'boolean':
      return writeBoolean(writer, value.value);
    case 'uint':
      return writeUint(writer, value.value);
    case 'binary':
    case 'string':
    case 'symbol':
      return writeText(writer, ENCODINGS[value.type][0] - WIDE, value.value);
    case 'list':
    case 'map':
    case 'array': {
      const at = beginCompound(writer);
      return endCompound(writer, at, ENCODINGS[value.type][0] - WIDE, writeItems(writer, value));
    }
    case 'ulong':
      if (value.value === 0n) return writer.u8(CODE.ulong0);
      if (value.value < 256n) return writeCoded(writer, CODE.smallUlong, Number(value.value));
      break;
    case 'int':
    case 'long':
      if (value.value >= -128 && value.value < 128)
        return writeCoded(writer, value.type === 'int' ? CODE.smallInt : CODE.smallLong, Number(value.value));
  }
  writer.u8(ENCODINGS[value.type][0]);
  writeWidest(writer, value);
}

export function encodeValue(value: Value): Buffer {
  const writer = new ByteWriter();
  writeValue(writer, value);
  return writer.view();
}
