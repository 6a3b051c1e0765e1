import * as amqp from '../../fields/amqp10/index.ts';
import {
  ByteWriter,
  type HeaderChange,
  type Properties,
  Refusal,
  type Table,
  unlessRefused,
  writeProperties,
} from '../../fields/index.ts';
import type { BufferPool } from './buffer-pool.ts';
import { AMQP10, DIED, Message } from './message.ts';

/** Consumers may add annotations each time they give a message back, so the sum has a limit. */
const MOST_ANNOTATION_BYTES = 64 * 1024;
/** Each is held against every header, of every message that one outcome settles. */
const MOST_ADDED_ANNOTATIONS = 100;

const head = new ByteWriter();
/** `head` still starts with this, so a run of messages to one address writes it once. */
let headAddress: Buffer | undefined;

function encodedEnvelope(properties: Properties): ByteWriter {
  const writer = new ByteWriter();
  writeProperties(writer, properties);
  return writer;
}

/** Most messages have one of these two envelopes. */
const TRANSIENT = encodedEnvelope({});
const DURABLE = encodedEnvelope({ deliveryMode: 2 });

function extraKeysIn(annotations: amqp.Pair[]): Table | undefined {
  const keys = amqp.lookUp(annotations, 'x-cc');
  if (!keys) return undefined;
  if (keys.type !== 'list' || keys.value.some(({ type }) => type !== 'string')) {
    const text = "bad value for 'x-cc' message-annotation: it must be a list of strings";
    throw new Refusal('PRECONDITION_FAILED', text, { rule: 'extra-keys', argument: 'x-cc' });
  }
  return new Map([['CC', amqp.toField(keys) ?? { type: 'A', value: [] }]]);
}

/** The standard reserves every other key, and RabbitMQ ends the session at one. */
function checkKeys(annotations: amqp.Pair[]): void {
  for (const [key] of annotations)
    if (key.type !== 'symbol' || !key.value.toString().startsWith('x-'))
      throw amqp.malformed(
        `the key of a message annotation must be a symbol that starts with 'x-', and '${amqp.shownValue(key)?.slice(0, 64)}' is not`,
      );
}

/** RabbitMQ 3 wrote these annotations in place of a header, and RabbitMQ 4 still reads them. */
function fromAnnotations(annotations: amqp.Pair[]): Properties {
  const [mode, priority, expiration] = ['delivery-mode', 'priority', 'expiration'].map((name) =>
    amqp.lookUp(annotations, `x-basic-${name}`),
  );
  const ttl = amqp.stringOf(expiration) ?? '';
  return {
    headers: extraKeysIn(annotations),
    deliveryMode: amqp.numberOf(mode) === 2 ? 2 : undefined,
    priority: priority?.type === 'ubyte' ? priority.value : undefined,
    expiration: /^\d{1,12}$/.test(ttl) ? ttl : undefined,
  };
}

function writeEnvelope(index: amqp.SectionIndex): void {
  const { bytes, annotationsStart, bareStart, durable, priority, ttlMs } = index;
  const user = index.property('user-id');
  const isAnnotated = annotationsStart < bareStart;
  if (!isAnnotated && priority === undefined && ttlMs === undefined && !user) {
    const usual = durable ? DURABLE : TRANSIENT;
    return head.include(usual);
  }
  const { annotations } = amqp.readSections(new amqp.ValueReader(bytes, annotationsStart, bareStart));
  checkKeys(annotations);
  const envelope = isAnnotated ? fromAnnotations(annotations) : {};
  if (durable !== undefined) envelope.deliveryMode = durable ? 2 : undefined;
  envelope.priority = priority ?? envelope.priority;
  envelope.expiration = ttlMs?.toString() ?? envelope.expiration;
  // No user has a longer name, so what is left of one is still refused.
  if (user) envelope.userId = Buffer.from(amqp.shownValue(user) ?? '').subarray(0, 255);
  writeProperties(head, envelope);
}

/** Makes a message of the AMQP 1.0 sections last scanned. It is good for the current event. Throws at a bad annotation. */
export function fromSections(pool: BufferPool, address: Buffer, index: amqp.SectionIndex): Message {
  const { bytes, start, bareStart, end } = index;
  head.length = address === headAddress ? address.length : 0;
  if (address !== headAddress) head.append((headAddress = address));
  writeEnvelope(index);
  head.copy(bytes, start, bareStart);
  const message = Message.assemble(pool, head, address.length, bytes, bareStart, end);
  message.flags = AMQP10;
  return message;
}

function annotationsOf(message: Message): amqp.Pair[] {
  return amqp.readSections(new amqp.ValueReader(message.bytes, message.nativeStart, message.propertiesEnd)).annotations;
}

/** An added annotation replaces any that has its key. */
export function mergeAnnotations(pairs: amqp.Pair[], added: amqp.Pair[]): amqp.Pair[] {
  const keys = new Set(added.map(([key]) => amqp.stringOf(key)));
  return [...added, ...pairs.filter(([key]) => !keys.has(amqp.stringOf(key)))];
}

/** Returns an AMQP 1.0 message's annotations, with those that stand for the headers in its envelope. */
export function deliveredAnnotations(message: Message, { headers }: Properties): amqp.Pair[] {
  const added = amqp.noSections();
  if (headers) amqp.addHeaderSections(added, headers, (message.flags & DIED) !== 0);
  const receivedAt = amqp.numberOf(amqp.lookUp(added.applicationProperties, 'timestamp_in_ms'));
  if (receivedAt !== undefined) added.annotations.push([amqp.symbol(amqp.RECEIVED_TIME), amqp.timestamp(receivedAt)]);
  return mergeAnnotations(annotationsOf(message), added.annotations);
}

/** Returns a message of any format as AMQP 1.0 sees it. */
export function sectionsOf(message: Message, note?: amqp.NoteChange): amqp.Sections {
  const { bytes, envelope, flags } = message;
  if (!(flags & AMQP10)) return amqp.toSections(envelope, (flags & DIED) !== 0, note);
  const sections = amqp.readSections(new amqp.ValueReader(bytes, message.bodyStart, message.bodyEnd));
  sections.annotations = deliveredAnnotations(message, envelope);
  return sections;
}

function withSection(message: Message, added: amqp.Pair[]): Message {
  const section = new ByteWriter();
  amqp.writeMapSection(section, amqp.SECTION.annotations, mergeAnnotations(annotationsOf(message), added));
  // Whatever is stored must be within the limits of those who read it.
  amqp.readSections(new amqp.ValueReader(section.view()));
  return message.rewritten(message.envelope, section.view());
}

/** Returns a copy with more annotations, whose keys start with `x-`, or undefined if that would pass a limit. */
export function withAnnotations(message: Message, added: amqp.Pair[]): Message | undefined {
  if (added.length > MOST_ADDED_ANNOTATIONS) return undefined;
  const changes = added.flatMap(([key, value]): HeaderChange[] => {
    const name = amqp.stringOf(key) ?? '';
    // The history of deaths is the broker's to write.
    if (name === 'x-death' || !/^x-[\x20-\x7e]{0,253}$/.test(name)) return [];
    return [[name, message.flags & AMQP10 ? undefined : amqp.toField(value)]];
  });
  const copy = unlessRefused(() =>
    (message.flags & AMQP10 ? withSection(message, added) : message).withHeaders(changes),
  );
  const sizeOf = ({ propertiesStart, propertiesEnd }: Message): number => propertiesEnd - propertiesStart;
  return copy && sizeOf(copy) <= Math.max(sizeOf(message), MOST_ANNOTATION_BYTES) ? copy : undefined;
}

/** Lists what a consumer of 0-9-1 gets differently from what was published by AMQP 1.0. */
export function basicChanges(message: Message): amqp.Change[] {
  const changes: amqp.Change[] = [];
  if (message.flags & AMQP10) noteBasicChanges(message, (change) => changes.push(change));
  return changes;
}

function noteBasicChanges(message: Message, note: amqp.NoteChange): void {
  const { bytes, bodyStart, bodyEnd, envelope } = message;
  const { code, dataSections, hasFooter } = amqp.payloadOf(bytes, bodyStart, bodyEnd);
  noteHeaderChanges(envelope, (property, value, field, newValue) =>
    note({ field, value: newValue, becomes: property, newValue: value }),
  );
  amqp.toProperties(message.sections, envelope, dataSections === 0, note);
  if (dataSections === 0)
    note({ field: amqp.sectionName(code), becomes: 'body', newValue: `type: ${amqp.ENCODED_TYPE}` });
  if (dataSections > 1) note({ field: `data × ${dataSections}`, becomes: 'body' });
  if (hasFooter) note({ field: 'footer', becomes: null });
}

/** Tells which of an envelope's properties are fields of the AMQP 1.0 header, with both names and both values. */
export function noteHeaderChanges(
  { deliveryMode, priority, expiration }: Properties,
  note: (property: string, value: string, field: string, fieldValue: string) => void,
): void {
  if (deliveryMode !== undefined)
    note('delivery_mode', String(deliveryMode), 'header.durable', String(deliveryMode === 2));
  if (priority !== undefined) note('priority', String(priority), 'header.priority', String(priority));
  if (expiration !== undefined)
    note('expiration', String(expiration), 'header.ttl', String(amqp.ttlOf(String(expiration))));
}
