import { ByteReader } from '../../fields/index.ts';
import { shortestFloat } from '../../fields/json/index.ts';
import { type JavaObject, meaningOf } from './java-classes.ts';
import { DEEPEST } from './plain.ts';
import { Work } from './work.ts';

const TC = {
  null: 0x70,
  reference: 0x71,
  classDesc: 0x72,
  object: 0x73,
  string: 0x74,
  array: 0x75,
  class: 0x76,
  blockData: 0x77,
  endBlockData: 0x78,
  blockDataLong: 0x7a,
  longString: 0x7c,
  proxyClassDesc: 0x7d,
  enum: 0x7e,
};
const SC = { writeMethod: 1, externalizable: 4, blockData: 8 };
const FIRST_HANDLE = 0x7e0000;
const HEADER_BYTES = 4;
/** A class that is its own ancestor, or has thousands of them, would make each of its objects slow to read. */
const MOST_ANCESTORS = 32;

class ClassDesc {
  name = '';
  flags = 0;
  readonly fields: { type: string; name: string }[] = [];
  /** The topmost ancestor comes first, and the class itself last. */
  lineage: ClassDesc[] = [this];
}

/** Java writes a character beyond 16 bits as two surrogates of three bytes each, and NUL as two bytes. */
function modifiedUtf8(bytes: Buffer): string {
  if (!bytes.includes(0xed) && !bytes.includes(0xc0)) return bytes.toString();
  return bytes.toString('latin1').replace(/[\xc0-\xdf].|[\xe0-\xef]../gs, (run) => {
    const [first = 0, ...rest] = Buffer.from(run, 'latin1');
    return String.fromCharCode(rest.reduce((code, byte) => (code << 6) | (byte & 0x3f), first & (0x3f >> rest.length)));
  });
}

/** Reads the grammar of Java's object serialisation as data. No class is looked up, and nothing is made or run. */
class JavaStream {
  readonly #reader: ByteReader;
  readonly #handles: unknown[] = [];
  readonly #work = new Work();
  #depth = 0;

  constructor(bytes: Buffer) {
    this.#reader = new ByteReader(bytes, HEADER_BYTES);
  }

  all(): unknown[] {
    const contents: unknown[] = [];
    while (!this.#reader.done) contents.push(this.#content());
    return contents;
  }

  #content(): unknown {
    if (++this.#depth > 4 * DEEPEST) throw new RangeError('the objects are nested too deeply');
    this.#work.spend();
    const content = this.#contentOf(this.#reader.u8());
    this.#depth--;
    return content;
  }

  #contentOf(code: number): unknown {
    const reader = this.#reader;
    switch (code) {
      case TC.null:
        return null;
      case TC.reference:
        return this.#handles[reader.u32() - FIRST_HANDLE];
      case TC.string:
        return this.#handled(this.#text(reader.u16()));
      case TC.longString:
        return this.#handled(this.#text(reader.u64()));
      case TC.blockData:
        return new Block(reader.binary(reader.u8()));
      case TC.blockDataLong:
        return new Block(reader.binary(reader.u32()));
      case TC.classDesc:
      case TC.proxyClassDesc:
        return this.#newClass(code === TC.proxyClassDesc);
      case TC.class:
        return this.#handled(this.#class().name);
      case TC.enum: {
        this.#class();
        const handle = this.#handles.push(null) - 1;
        return (this.#handles[handle] = this.#content());
      }
      case TC.array:
        return this.#array(this.#class());
      case TC.object:
        return this.#object(this.#class());
      default:
        throw new Error(`${code} is no code of Java serialisation`);
    }
  }

  #handled<Value>(value: Value): Value {
    this.#handles.push(value);
    return value;
  }

  #text(size: number): string {
    const start = this.#reader.skip(size);
    return modifiedUtf8(this.#reader.bytes.subarray(start, start + size));
  }

  #class(): ClassDesc {
    const desc = this.#content();
    if (desc instanceof ClassDesc) return desc;
    throw new Error('a class is missing');
  }

  #newClass(isProxy: boolean): ClassDesc {
    const reader = this.#reader;
    const desc = this.#handled(new ClassDesc());
    if (isProxy) for (let left = reader.u32(); left > 0; left--) desc.name = this.#text(reader.u16());
    else {
      desc.name = this.#text(reader.u16());
      reader.skip(8);
      desc.flags = reader.u8();
      for (let left = reader.u16(); left > 0; left--) {
        const type = String.fromCharCode(reader.u8());
        desc.fields.push({ type, name: this.#text(reader.u16()) });
        if (type === 'L' || type === '[') this.#content();
      }
    }
    this.#extras([], []);
    const parent = this.#content();
    if (parent instanceof ClassDesc) desc.lineage = [...parent.lineage, desc];
    if (desc.lineage.length > MOST_ANCESTORS) throw new RangeError('a class has too many ancestors');
    return desc;
  }

  /** Reads what a class has written beside its fields. */
  #extras(objects: unknown[], blocks: Buffer[]): void {
    const reader = this.#reader;
    while (reader.bytes[reader.position] !== TC.endBlockData) {
      const content = this.#content();
      if (content instanceof Block) blocks.push(content.bytes);
      else objects.push(content);
    }
    reader.skip(1);
  }

  #value(type: string): unknown {
    const reader = this.#reader;
    const { bytes } = reader;
    if (type !== 'L') this.#work.spend();
    switch (type) {
      case 'B':
        return bytes.readInt8(reader.skip(1));
      case 'C':
        return String.fromCharCode(reader.u16());
      case 'D':
        return reader.f64();
      case 'F':
        return shortestFloat(bytes.readFloatBE(reader.skip(4)));
      case 'I':
        return reader.u32() | 0;
      case 'J':
        return bytes.readBigInt64BE(reader.skip(8));
      case 'S':
        return bytes.readInt16BE(reader.skip(2));
      case 'Z':
        return reader.u8() !== 0;
      default:
        return this.#content();
    }
  }

  #array({ name }: ClassDesc): unknown {
    const type = name.charAt(1);
    const size = this.#reader.u32();
    if (type === 'B') return this.#handled(this.#reader.binary(size));
    const items = this.#handled<unknown[]>([]);
    while (items.length < size) items.push(this.#value(type));
    return items;
  }

  #object({ name, flags, lineage }: ClassDesc): unknown {
    const fields = new Map<string, unknown>([['@class', name]]);
    const handle = this.#handles.push(fields) - 1;
    this.#work.spend(lineage.length);
    const objects: unknown[] = [];
    const blocks: Buffer[] = [];
    if (flags & SC.externalizable) {
      if (!(flags & SC.blockData)) throw new Error('only its own class can read this object');
      this.#extras(objects, blocks);
    } else
      for (const desc of lineage) {
        for (const field of desc.fields) fields.set(field.name, this.#value(field.type));
        if (desc.flags & SC.writeMethod) this.#extras(objects, blocks);
      }
    const object: JavaObject = {
      classes: lineage.map((desc) => desc.name),
      fields,
      objects,
      data: Buffer.concat(blocks),
    };
    return (this.#handles[handle] = meaningOf(object));
  }
}

class Block {
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }
}

/** Throws if the bytes are not a whole stream. */
export function readJava(bytes: Buffer): unknown {
  const contents = new JavaStream(bytes).all();
  return contents.length === 1 ? contents[0] : contents;
}
