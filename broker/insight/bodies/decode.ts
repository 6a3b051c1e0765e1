import type { BodyFormat, DecodedBody } from '../../contract/index.ts';
import { javaClassOf, textIn } from '../../core/index.ts';
import { isAmqpEncoded, readAmqp10, wrappedBytes } from './amqp10.ts';
import { readCbor } from './cbor.ts';
import { isObject, openEnvelope } from './envelopes.ts';
import type { Hints } from './hints.ts';
import { readJava } from './java-stream.ts';
import { readJson } from './json.ts';
import { readMsgpack } from './msgpack.ts';
import { isReadableText, plainOf, plainOfJson } from './plain.ts';
import type { ProtoTypes } from './proto-files.ts';
import { type Protobuf, readProtobuf } from './protobuf.ts';
import { unpack } from './unpack.ts';
import { TooManyValues } from './work.ts';

/** A proxy or a second library may compress what is compressed already. */
const MOST_LAYERS = 2;
const CBOR_MAGIC = Buffer.of(0xd9, 0xd9, 0xf7);
const READERS = { msgpack: readMsgpack, cbor: readCbor, java: readJava, amqp10: readAmqp10 };

function readAs(format: keyof typeof READERS, bytes: Buffer): DecodedBody {
  try {
    return { formats: [format], ...plainOf(READERS[format](bytes)) };
  } catch (error) {
    if (error instanceof TooManyValues) return { formats: [format], problem: 'too-large' };
    const isTooDeep = error instanceof RangeError && /stack|deep|ancestors/.test(error.message);
    return { formats: [format], problem: isTooDeep ? 'too-deep' : 'damaged' };
  }
}

function asProtobuf(bytes: Buffer, hints: Hints, types: ProtoTypes, isNamed: boolean): DecodedBody | undefined {
  const named = types.namedBy(hints);
  let read: Protobuf | undefined;
  try {
    read = readProtobuf(bytes, types, named);
  } catch (error) {
    if (error instanceof TooManyValues) return { formats: ['protobuf'], problem: 'too-large' };
    throw error;
  }
  if (!read) return isNamed ? { formats: ['protobuf'], problem: 'damaged' } : undefined;
  const isInferred = !named && (!isNamed || read.type !== undefined);
  return {
    formats: ['protobuf'],
    ...plainOf(read.value),
    ...(read.type && { typeName: read.type.fullName.slice(1) }),
    ...(isInferred && { isInferred }),
  };
}

/** Almost any short run of bytes is a value in these formats, so only a map or a list that fills the body counts. */
function inferred(bytes: Buffer): DecodedBody | undefined {
  const first = bytes[0] ?? 0;
  const mayBe = {
    msgpack: (first > 0x80 && first < 0xa0) || (first >= 0xdc && first < 0xe0),
    cbor: first > 0x80 && first < 0xc0,
  };
  const readings = (['msgpack', 'cbor'] as const)
    .filter((format) => mayBe[format])
    .map((format) => readAs(format, bytes));
  const best =
    readings.find(({ value }) => isObject(value)) ??
    readings.find(({ value }) => Array.isArray(value)) ??
    readings.find(({ problem }) => problem === 'too-large');
  return best && { ...best, isInferred: true };
}

function asText(text: string, isCut: boolean): DecodedBody {
  const json = isCut ? undefined : readJson(text);
  return json === undefined
    ? { formats: ['text'], value: text, text }
    : { formats: ['json'], ...plainOfJson(json), text };
}

function read(bytes: Buffer, isCut: boolean, hints: Hints, types: ProtoTypes): DecodedBody {
  const javaClass = javaClassOf(bytes);
  if (javaClass !== null) return { ...readAs('java', bytes), typeName: javaClass };
  const [mediaType = ''] = (hints.contentType ?? '').toLowerCase().split(';');
  const isProtobuf = mediaType.includes('proto');
  let named: DecodedBody | undefined;
  if (/msgpack|messagepack/.test(mediaType)) named = readAs('msgpack', bytes);
  else if (mediaType.includes('cbor') || bytes.subarray(0, 3).equals(CBOR_MAGIC)) named = readAs('cbor', bytes);
  else if (isProtobuf) named = asProtobuf(bytes, hints, types, true);
  if (named?.value !== undefined) return named;

  // A label may be wrong, and text needs none.
  const text = textIn(bytes, isCut);
  const isReadable = text !== null && isReadableText(text);
  if (isReadable && !(text.startsWith('\n') && types.namedBy(hints))) return asText(text, isCut);
  const found = named ?? (isCut ? undefined : (inferred(bytes) ?? asProtobuf(bytes, hints, types, false)));
  return found ?? (text === null ? { formats: [] } : asText(text, isCut));
}

interface Contents {
  layers: BodyFormat[];
  bytes: Buffer | undefined;
  problem: DecodedBody['problem'];
}

/** Takes off whatever wrapping and compression there is. `isCut` says that the bytes are only the start of the body. */
export function contentsOf(body: Buffer, isCut: boolean, hints: Hints): Contents {
  const contents: Contents = { layers: [], bytes: body, problem: isCut ? 'cut' : undefined };
  const { layers } = contents;
  const wrapped = isAmqpEncoded(hints) ? wrappedBytes(body) : undefined;
  if (wrapped) {
    layers.push('amqp10');
    contents.bytes = wrapped;
  }
  for (let depth = 0; contents.bytes && depth < MOST_LAYERS; depth++) {
    const unpacked = unpack(contents.bytes, contents.problem !== undefined, depth === 0 ? hints : undefined);
    if (!unpacked) break;
    layers.push(unpacked.format);
    contents.bytes = unpacked.bytes;
    contents.problem = unpacked.problem ?? contents.problem;
  }
  return contents;
}

export function decodeContents({ layers, bytes, problem }: Contents, hints: Hints, types: ProtoTypes): DecodedBody {
  if (!bytes) return { formats: layers, problem };
  const { text, ...decoded } =
    isAmqpEncoded(hints) && layers.length === 0
      ? readAs('amqp10', bytes)
      : read(bytes, problem !== undefined, hints, types);
  const opened = decoded.value === undefined ? undefined : openEnvelope(decoded.value, hints);
  return {
    ...decoded,
    formats: [...layers, ...decoded.formats, ...(opened ? [opened.format] : [])],
    ...(opened && { value: opened.value, typeName: opened.typeName }),
    ...(layers.length > 0 && text !== undefined && { text }),
    ...(problem && { problem }),
  };
}
