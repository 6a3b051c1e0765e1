import { ByteReader } from '../byte-reader.ts';
import { Refusal } from '../refusal.ts';
import { MAX_TABLE_DEPTH } from '../table.ts';
import { CODE, TYPE_OF_CODE, widthOf } from './codes.ts';
import { type BytesType, NULL, type Pair, type PrimitiveType, type Value } from './value.ts';

/** It is the depth of a 0-9-1 table, so that whatever is accepted can cross. */
export const MAX_DEPTH = MAX_TABLE_DEPTH;
/** One reader goes into lists, maps and arrays with at most this many items in all. */
export const MAX_ITEMS = 65_536;
/** An array's nulls, say, take no bytes, so a few bytes could otherwise ask for any amount of work. */
export const MAX_EMPTY_ITEMS = 256;

export const malformed = (text: string): Refusal => new Refusal('FRAME_ERROR', text);

const hex = (code: number): string => `0x${code.toString(16).padStart(2, '0')}`;

function typeOf(code: number): PrimitiveType {
  const type = TYPE_OF_CODE[code];
  if (!type) throw malformed(`${hex(code)} is not the code of an AMQP 1.0 type`);
  return type;
}

function unexpected(code: number, expected: string): Refusal {
  return malformed(`expected ${expected} but found ${code === CODE.described ? 'a described value' : typeOf(code)}`);
}

/** Reads AMQP 1.0 values, and throws a frame error at one that is malformed or past a limit. */
export class ValueReader extends ByteReader {
  /** This is where the list or map that was last entered ends. */
  compoundEnd = 0;
  #items = 0;
  #emptyItems = 0;

  value(): Value {
    return this.#value(0, true);
  }

  /** Steps over a value, and refuses whatever `value` would, without building it. */
  check(): void {
    this.#value(0, false);
  }

  /** Steps over a value by its size, and does not look inside. */
  skipValue(): void {
    for (let left = 1; left > 0; left--) {
      const code = this.u8();
      if (code === CODE.described) left += 2;
      else this.#skipContent(code);
    }
  }

  /** Reads the start of a described value, and returns its code or its name. */
  descriptor(): number | string {
    const code = this.u8();
    if (code !== CODE.described) throw unexpected(code, 'a described value');
    const kind = this.u8();
    if (kind === CODE.smallUlong) return this.u8();
    const type = TYPE_OF_CODE[kind];
    if (type === 'symbol') return this.text(this.#size(kind)).toString();
    if (type === 'ulong') return kind === CODE.ulong0 ? 0 : this.u64();
    throw unexpected(kind, 'a descriptor');
  }

  /** Reads the start of a list, and returns its count. Set `position` to `compoundEnd` to pass the unread items. */
  enterList(): number {
    const code = this.u8();
    if (TYPE_OF_CODE[code] !== 'list') throw unexpected(code, 'a list');
    return this.#enter(code);
  }

  /** Reads an unsigned integer of up to 32 bits, or a null. */
  uint(): number | undefined {
    const code = this.u8();
    if (code === CODE.smallUint || code === CODE.ubyte) return this.u8();
    if (code === CODE.uint) return this.u32();
    if (code === CODE.uint0) return 0;
    if (code === CODE.null) return undefined;
    if (code === CODE.ushort) return this.u16();
    throw unexpected(code, 'an unsigned integer');
  }

  /** Reads a boolean, or a null. */
  boolean(): boolean | undefined {
    const code = this.u8();
    if (code === CODE.true || code === CODE.false) return code === CODE.true;
    if (code === CODE.null) return undefined;
    if (code === CODE.boolean) return this.u8() !== 0;
    throw unexpected(code, 'a boolean');
  }

  /** Steps over a binary, and returns where its bytes start. They end at `position`. */
  skipBinary(): number {
    const code = this.u8();
    if (TYPE_OF_CODE[code] !== 'binary') throw unexpected(code, 'a binary');
    return this.skip(this.#size(code));
  }

  #size(code: number): number {
    const width = widthOf(code);
    if (code < CODE.binary8) return width;
    return width === 1 ? this.u8() : this.u32();
  }

  #skipContent(code: number): Value {
    typeOf(code);
    this.skip(this.#size(code));
    return NULL;
  }

  #enter(code: number): number {
    const size = this.#size(code);
    const start = this.skip(size);
    this.compoundEnd = this.position;
    if (code === CODE.list0) return 0;
    if (size < widthOf(code)) throw malformed(`a ${typeOf(code)} is too short to hold its count`);
    this.position = start;
    const count = this.#size(code);
    this.#items += count;
    if (this.#items > MAX_ITEMS)
      throw malformed(`lists, maps and arrays hold more than the limit of ${MAX_ITEMS} items`);
    return count;
  }

  /** Unless it `builds`, what this and the methods below return means nothing. */
  #value(depth: number, builds: boolean): Value {
    const code = this.u8();
    if (code !== CODE.described) return this.#content(code, depth, builds);
    const descriptor = this.#value(deeper(depth), builds);
    const value = this.#value(depth + 1, builds);
    return builds ? { type: 'described', descriptor, value } : NULL;
  }

  #content(code: number, depth: number, builds: boolean): Value {
    if (code >= CODE.list8 || code === CODE.list0) return this.#compound(code, deeper(depth), builds);
    return builds ? this.#scalar(code) : this.#skipContent(code);
  }

  #compound(code: number, depth: number, builds: boolean): Value {
    const type = typeOf(code);
    const count = this.#enter(code);
    const end = this.compoundEnd;
    if (type === 'map' && count % 2 !== 0) throw malformed('a map has a key with no value');
    const value = type === 'array' ? this.#array(count, depth, builds) : this.#listOrMap(type, count, depth, builds);
    if (this.position !== end) throw malformed(`the items of a ${type} do not match its size`);
    return value;
  }

  #listOrMap(type: PrimitiveType, count: number, depth: number, builds: boolean): Value {
    if (!builds) {
      for (let left = count; left > 0; left--) this.#value(depth, false);
      return NULL;
    }
    const items: Value[] = [];
    if (type === 'list') {
      while (items.length < count) items.push(this.#value(depth, true));
      return { type, value: items };
    }
    const pairs: Pair[] = [];
    while (2 * pairs.length < count) pairs.push([this.#value(depth, true), this.#value(depth, true)]);
    return { type: 'map', value: pairs };
  }

  #array(count: number, depth: number, builds: boolean): Value {
    // Some clients leave the items' type out of an empty array.
    if (count === 0 && this.position === this.compoundEnd) return { type: 'array', of: 'null', value: [] };
    let code = this.u8();
    const descriptor = code === CODE.described ? this.#value(depth, builds) : undefined;
    if (descriptor) code = this.u8();
    const of = typeOf(code);
    if (widthOf(code) === 0 && (this.#emptyItems += count) > MAX_EMPTY_ITEMS)
      throw malformed(`arrays hold more than the limit of ${MAX_EMPTY_ITEMS} items that take no bytes`);
    const value: Value[] = [];
    for (let left = count; left > 0; left--) {
      const item = this.#content(code, depth, builds);
      if (builds) value.push(item);
    }
    return descriptor ? { type: 'array', of, descriptor, value } : { type: 'array', of, value };
  }

  #scalar(code: number): Value {
    const type = typeOf(code);
    const size = this.#size(code);
    const { bytes } = this;
    switch (type) {
      case 'null':
        return NULL;
      case 'string':
      case 'symbol':
        return { type, value: this.text(size) };
      case 'boolean':
        return { type, value: size === 0 ? code === CODE.true : this.u8() !== 0 };
      case 'ubyte':
      case 'ushort':
      case 'uint':
      case 'char':
        return { type, value: size === 0 ? 0 : bytes.readUIntBE(this.skip(size), size) };
      case 'byte':
      case 'short':
      case 'int':
        return { type, value: bytes.readIntBE(this.skip(size), size) };
      case 'ulong':
        return { type, value: size === 8 ? bytes.readBigUInt64BE(this.skip(8)) : BigInt(size === 0 ? 0 : this.u8()) };
      case 'long':
      case 'timestamp':
        return { type, value: size === 8 ? bytes.readBigInt64BE(this.skip(8)) : BigInt(bytes.readInt8(this.skip(1))) };
      case 'float':
        return { type, value: bytes.readFloatBE(this.skip(4)) };
      case 'double':
        return { type, value: this.f64() };
      default:
        return { type: type as BytesType, value: this.binary(size) };
    }
  }
}

function deeper(depth: number): number {
  if (depth >= MAX_DEPTH) throw malformed(`values are nested deeper than the limit of ${MAX_DEPTH}`);
  return depth + 1;
}

export const decodeValue = (bytes: Buffer): Value => new ValueReader(bytes).value();
