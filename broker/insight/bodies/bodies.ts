import { ApiError, type DecodedBody, type ProtoFile } from '../../contract/index.ts';
import type { Message, Store } from '../../core/index.ts';
import { contentsOf, decodeContents } from './decode.ts';
import { type Hints, hintsOf } from './hints.ts';
import { decodedText, isJsonObject } from './packed.ts';
import { ProtoTypes } from './proto-files.ts';

const SECTION = 'proto-files';
/** All the files are parsed again at each change, on the broker's thread. */
const MOST_PROTO_CHARACTERS_IN_ALL = 2 ** 20;

interface StoredProto {
  name: string;
  source: string;
}

/** Decodes bodies, with the `.proto` files that the broker has been given. Load it only when a body is to be read. */
export class Bodies {
  /** It rises whenever a body may come to read differently. */
  version = 0;
  readonly #definitions: Store['definitions'];
  #sources: Map<string, string>;
  #types: ProtoTypes;

  constructor({ definitions }: Store) {
    this.#definitions = definitions;
    this.#sources = new Map((definitions.values(SECTION) as StoredProto[]).map(({ name, source }) => [name, source]));
    this.#types = new ProtoTypes(this.#sources);
  }

  get protoFiles(): ProtoFile[] {
    return this.#types.files;
  }

  decode(body: Buffer, isCut: boolean, hints: Hints): DecodedBody {
    return decodeContents(contentsOf(body, isCut, hints), hints, this.#types);
  }

  /** `size` is that of the whole body, of which the message may have only the start. */
  ofMessage({ body, properties }: Message, size: number): DecodedBody {
    return this.decode(body, body.length < size, hintsOf(properties));
  }

  /** Gives all that a message's body says, as UTF-8. JSON is searched as it stands, so it is only unpacked. */
  searchable({ body, properties }: Message, size: number): Pick<DecodedBody, 'problem'> & { bytes: Buffer } {
    const hints = hintsOf(properties);
    const contents = contentsOf(body, body.length < size, hints);
    if (contents.bytes && isJsonObject(contents.bytes, 0)) return { bytes: contents.bytes, problem: contents.problem };
    const decoded = decodeContents(contents, hints, this.#types);
    // What cannot be decoded may still have text among its unpacked bytes.
    const text = decodedText(decoded) ?? (contents.layers.length > 0 ? contents.bytes : undefined);
    return { bytes: Buffer.from(text ?? ''), problem: decoded.problem };
  }

  /** It replaces a file of the same name, and changes nothing if it throws. */
  putProto(name: string, source: string): ProtoFile {
    const sources = new Map(this.#sources);
    // The new file is read last, so that a clash of names is laid at its door.
    sources.delete(name);
    sources.set(name, source);
    if ([...sources.values()].reduce((sum, { length }) => sum + length, 0) > MOST_PROTO_CHARACTERS_IN_ALL)
      throw new ApiError(
        400,
        `the .proto files may have ${MOST_PROTO_CHARACTERS_IN_ALL} characters in all: remove some first`,
      );
    this.#use(sources);
    this.#definitions.put(SECTION, name, { name, source } satisfies StoredProto);
    return this.protoFiles.at(-1) as ProtoFile;
  }

  deleteProto(name: string): void {
    const sources = new Map(this.#sources);
    if (!sources.delete(name)) throw new ApiError(404, `there is no .proto file '${name}'`);
    this.#use(sources);
    this.#definitions.delete(SECTION, name);
  }

  #use(sources: Map<string, string>): void {
    this.#types = new ProtoTypes(sources);
    this.#sources = sources;
    this.version++;
  }
}
