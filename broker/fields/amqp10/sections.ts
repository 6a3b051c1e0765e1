import type { ByteWriter } from '../byte-writer.ts';
import { CODE, TYPE_OF_CODE } from './codes.ts';
import { malformed, ValueReader } from './value-reader.ts';
import { writeDescriptor, writeSize, writeValue } from './value-writer.ts';
import { list, map, NULL, type Pair, type Value } from './value.ts';

/** The descriptors of a message's sections, in the order in which they must come. */
export const SECTION = {
  header: 0x70,
  deliveryAnnotations: 0x71,
  annotations: 0x72,
  properties: 0x73,
  applicationProperties: 0x74,
  data: 0x75,
  sequence: 0x76,
  value: 0x77,
  footer: 0x78,
} as const;

/** Data sections are joined one by one for another protocol, so millions of empty ones would hold up every client. */
const MOST_SECTIONS = 10_000;

const SYMBOLS = [
  'amqp:header:list',
  'amqp:delivery-annotations:map',
  'amqp:message-annotations:map',
  'amqp:properties:list',
  'amqp:application-properties:map',
  'amqp:data:binary',
  'amqp:amqp-sequence:list',
  'amqp:amqp-value:*',
  'amqp:footer:map',
];

export const sectionName = (code: number): string => SYMBOLS[code - SECTION.header]?.split(':')[1] ?? '';

/** The fields of the properties section, in wire order. */
export const PROPERTY_NAMES = [
  'message-id',
  'user-id',
  'to',
  'subject',
  'reply-to',
  'correlation-id',
  'content-type',
  'content-encoding',
  'absolute-expiry-time',
  'creation-time',
  'group-id',
  'group-sequence',
  'reply-to-group-id',
] as const;

export type PropertyName = (typeof PROPERTY_NAMES)[number];
/** A field that is null is left out. */
export type MessageProperties = Partial<Record<PropertyName, Value>>;

/** The sections of a message that routing, filters and conversions read. */
export interface Sections {
  annotations: Pair[];
  properties: MessageProperties;
  applicationProperties: Pair[];
}

/** Reads the descriptor of a section, in either of its forms. */
export function readSectionCode(reader: ValueReader): number {
  const descriptor = reader.descriptor();
  const code = typeof descriptor === 'number' ? descriptor : SECTION.header + SYMBOLS.indexOf(descriptor);
  if (code < SECTION.header || code > SECTION.footer)
    throw malformed(`a message has no section with the descriptor ${String(descriptor).slice(0, 64)}`);
  return code;
}

const isBody = (code: number): boolean => code >= SECTION.data && code <= SECTION.value;

/**
 * Checks an encoded message and finds its sections, without decoding them. Whatever passes can be decoded later. Only
 * the size of an `amqp-value`, an `amqp-sequence` or a footer is looked at, since the broker never reads inside them.
 */
export class SectionIndex {
  bytes: Buffer = Buffer.alloc(0);
  start = 0;
  end = 0;
  durable: boolean | undefined;
  priority: number | undefined;
  ttlMs: number | undefined;
  /** The message annotations lie from here to `bareStart`, and take no bytes if there are none. */
  annotationsStart = 0;
  /** The bare message and the footer lie from here to the end. */
  bareStart = 0;
  /** The list of the properties section starts here, or it is -1. */
  propertiesAt = -1;
  bodyStart = 0;
  /** It is `SECTION.data`, `SECTION.sequence` or `SECTION.value`. */
  bodyCode = 0;

  scan(bytes: Buffer, start: number, end: number): this {
    const reader = new ValueReader(bytes, start, end);
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.durable = this.priority = this.ttlMs = undefined;
    this.annotationsStart = this.bareStart = this.bodyStart = start;
    this.propertiesAt = -1;
    this.bodyCode = 0;
    for (let last = 0, count = 1; !reader.done; count++) {
      if (count > MOST_SECTIONS) throw malformed(`a message has more than the limit of ${MOST_SECTIONS} sections`);
      const code = readSectionCode(reader);
      // RabbitMQ's Python client writes a null body first, and RabbitMQ reads nothing that follows a body.
      if (last === SECTION.value && code < SECTION.data) {
        reader.skipValue();
        continue;
      }
      const repeats = code === last && (code === SECTION.data || code === SECTION.sequence);
      if (!repeats && (code <= last || (isBody(code) && isBody(last))))
        throw malformed(`the section ${sectionName(code)} cannot follow ${sectionName(last)}`);
      this.#pass(reader, (last = code));
      if (isBody(code)) this.bodyCode = code;
      if (code < SECTION.annotations) this.annotationsStart = reader.position;
      if (code < SECTION.properties) this.bareStart = reader.position;
      if (code < SECTION.data) this.bodyStart = reader.position;
    }
    if (this.bodyCode === 0) throw malformed('missing_amqp_message_body');
    return this;
  }

  /** Decodes one field of the properties of the message last scanned. */
  property(name: PropertyName): Value | undefined {
    if (this.propertiesAt < 0) return undefined;
    const reader = new ValueReader(this.bytes, this.propertiesAt, this.bodyStart);
    const place = PROPERTY_NAMES.indexOf(name);
    if (reader.enterList() <= place) return undefined;
    for (let left = place; left > 0; left--) reader.skipValue();
    const value = reader.value();
    return value.type === 'null' ? undefined : value;
  }

  #pass(reader: ValueReader, code: number): void {
    if (code === SECTION.data) return void reader.skipBinary();
    if (code === SECTION.header) return this.#readHeader(reader);
    if (code > SECTION.data) return reader.skipValue();
    const at = reader.position;
    reader.check();
    const type = TYPE_OF_CODE[reader.bytes[at] as number];
    const expected = code === SECTION.properties ? 'list' : 'map';
    if (type !== expected && type !== 'null') throw malformed(`the section ${sectionName(code)} is not a ${expected}`);
    if (type === 'list') this.propertiesAt = at;
  }

  #readHeader(reader: ValueReader): void {
    const count = reader.enterList();
    const end = reader.compoundEnd;
    if (count > 0) this.durable = reader.boolean();
    if (count > 1) this.priority = reader.uint();
    if (count > 2) this.ttlMs = reader.uint();
    if (reader.position > end) throw malformed('the fields of the header do not match its size');
    if ((this.priority ?? 0) > 255) throw malformed('the priority in the header is not a ubyte');
    reader.position = end;
  }
}

/** Decodes what lies before the body of a message that has been checked, or of a run of its sections, into `sections`. */
export function readSections(reader: ValueReader, sections: Sections = noSections()): Sections {
  while (!reader.done) {
    const start = reader.position;
    const code = readSectionCode(reader);
    if (code >= SECTION.data) {
      reader.position = start;
      break;
    }
    if (code < SECTION.annotations) {
      reader.skipValue();
      continue;
    }
    const { type, value } = reader.value();
    if (type === 'map') sections[code === SECTION.annotations ? 'annotations' : 'applicationProperties'] = value;
    else if (type === 'list')
      PROPERTY_NAMES.forEach((name, place) => {
        if (value[place] && value[place].type !== 'null') sections.properties[name] = value[place];
      });
  }
  return sections;
}

export const noSections = (): Sections => ({ annotations: [], properties: {}, applicationProperties: [] });

/** Writes nothing if there are no pairs. */
export function writeMapSection(writer: ByteWriter, code: number, pairs: Pair[]): void {
  if (pairs.length === 0) return;
  writeDescriptor(writer, code);
  writeValue(writer, map(pairs));
}

/** Writes nothing if no field is set. */
export function writePropertiesSection(writer: ByteWriter, properties: MessageProperties): void {
  const fields = PROPERTY_NAMES.map((name) => properties[name] ?? NULL);
  while (fields.at(-1) === NULL) fields.pop();
  if (fields.length === 0) return;
  writeDescriptor(writer, SECTION.properties);
  writeValue(writer, list(fields));
}

export function writeDataSection(writer: ByteWriter, bytes: Buffer, start = 0, end = bytes.length): void {
  writeDescriptor(writer, SECTION.data);
  writeSize(writer, CODE.binary8, end - start);
  writer.copy(bytes, start, end);
}
