import protobuf, { type Enum, type Field, type NamespaceBase, type Root, type Type } from 'protobufjs';
import { ApiError, type ProtoFile } from '../../contract/index.ts';
import type { Hints } from './hints.ts';

const WELL_KNOWN = ['any', 'duration', 'empty', 'field_mask', 'struct', 'timestamp', 'wrappers'];

const nameOf = ({ fullName }: Type): string => fullName.slice(1);

function* typesIn(namespace: NamespaceBase): Generator<Type> {
  if (namespace instanceof protobuf.Type && !namespace.fullName.startsWith('.google.protobuf.')) yield namespace;
  for (const inner of namespace.nestedArray) if (inner instanceof protobuf.Namespace) yield* typesIn(inner);
}

function parseInto(root: Root, name: string, source: string): void {
  try {
    protobuf.parse(source.replace(/^\ufeff/, ''), root, { keepCase: true });
  } catch (error) {
    throw new ApiError(400, `${name} cannot be used as a .proto file: ${(error as Error).message}`);
  }
}

/**
 * The messages that the user's `.proto` files describe. The library only parses them: its own decoders are made by
 * generating code from a file's names, and are never asked for.
 */
export class ProtoTypes {
  readonly all: Type[];
  readonly files: ProtoFile[] = [];
  readonly #root = new protobuf.Root();
  /** A short name is here only while one type has it. */
  readonly #byName = new Map<string, Type | undefined>();
  readonly #notProto3 = new Set<Type>();
  readonly #ofFields = new Map<Field, Type | Enum | undefined>();

  /** An import is not followed, since all the files are read together. */
  constructor(sources: Iterable<[name: string, source: string]>) {
    const root = this.#root;
    for (const name of WELL_KNOWN) root.addJSON(protobuf.common.get(`google/protobuf/${name}.proto`)?.nested ?? {});
    const seen = new Set<Type>();
    const byFile = Array.from(sources, ([name, source]) => {
      parseInto(root, name, source);
      const types = [...typesIn(root)].filter((type) => !seen.has(type) && seen.add(type));
      if (!/\bsyntax\s*=\s*["']proto3/.test(source)) for (const type of types) this.#notProto3.add(type);
      return { name, types };
    });
    this.all = [...seen];
    for (const type of this.all) this.#byName.set(type.name, this.#byName.has(type.name) ? undefined : type);
    for (const type of this.all) this.#byName.set(nameOf(type), type);
    for (const { name, types } of byFile) {
      const unknown = types
        .flatMap(({ fieldsArray }) => fieldsArray)
        .filter((field) => !Object.hasOwn(protobuf.types.basic, field.type) && !this.typeOf(field));
      this.files.push({ name, types: types.map(nameOf), missing: [...new Set(unknown.map(({ type }) => type))] });
    }
  }

  /** Only in proto3 does a field that was not sent have a value. */
  mayOmitAny(type: Type): boolean {
    return this.#notProto3.has(type);
  }

  /** Gives the message or the enum that a field holds, if a file defines it. */
  typeOf(field: Field): Type | Enum | undefined {
    if (!this.#ofFields.has(field)) {
      const found = (field.declaringField ?? field).parent?.lookup(field.type, [protobuf.Type, protobuf.Enum]);
      this.#ofFields.set(field, (found as Type | Enum | null) ?? undefined);
    }
    return this.#ofFields.get(field);
  }

  /** It takes a full name, a type URL, or a class of the same short name, such as `com.shop.Protos$Order`. */
  named(name: string): Type | undefined {
    const full = name.slice(name.lastIndexOf('/') + 1);
    return this.#byName.get(full) ?? this.#byName.get(full.split(/[.$+:]/).at(-1) ?? '');
  }

  /** No standard says where a message names its type, so each usual place is tried. */
  namedBy({ contentType = '', type = '', headers }: Hints): Type | undefined {
    if (this.all.length === 0) return undefined;
    const parameters = Array.from(contentType.matchAll(/=\s*"?([^";\s]+)/g), ([, value = '']) => value);
    const inHeaders = [...headers].filter(([name]) => /type|proto|schema|class/i.test(name)).map(([, value]) => value);
    return [...parameters, type, ...inHeaders].map((name) => this.named(name)).find((found) => found !== undefined);
  }
}
