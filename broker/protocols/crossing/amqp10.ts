import {
  AMQP10,
  deliveredAnnotations,
  DIED,
  type Entry,
  mergeAnnotations,
  type Message,
  MQTT,
  noteHeaderChanges,
  sectionsOf,
} from '../../core/index.ts';
import * as amqp from '../../fields/amqp10/index.ts';
import { ByteWriter, type Properties } from '../../fields/index.ts';
import { sectionsOfMqtt } from './mqtt.ts';

type Delivery = Pick<Entry, 'redelivered' | 'failures'>;

const FIRST_DELIVERY: Delivery = { redelivered: false, failures: 0 };
/** A longer head is not worth keeping for the next message. */
const MOST_KEPT_BYTES = 4096;

/** A run of messages mostly has one address and one set of properties, so the last head is kept with what it was made from. */
const last = { flags: -1, failures: 0, redelivered: false, isData: false };
const lastAddress = new ByteWriter();
const lastProperties = new ByteWriter();
const lastHead = new ByteWriter();

const convert = (message: Message, note?: amqp.NoteChange): amqp.Sections =>
  message.flags & MQTT ? sectionsOfMqtt(message, note) : sectionsOf(message, note);

/** RabbitMQ counts the rejection that made a dead letter as a failed delivery. */
function wasRejected({ flags }: Message, { headers }: Properties): boolean {
  return (flags & DIED) !== 0 && headers?.get('x-last-death-reason')?.value === 'rejected';
}

function writeHeader(writer: ByteWriter, message: Message, envelope: Properties, delivery: Delivery): void {
  const { deliveryMode, priority, expiration } = envelope;
  amqp.writeDescriptor(writer, amqp.SECTION.header);
  const at = amqp.beginCompound(writer);
  amqp.writeBoolean(writer, deliveryMode === 2);
  amqp.writeValue(writer, priority === undefined ? amqp.NULL : amqp.ubyte(priority));
  amqp.writeValue(writer, expiration === undefined ? amqp.NULL : amqp.uint(amqp.ttlOf(expiration.toString())));
  amqp.writeBoolean(writer, !delivery.redelivered && delivery.failures === 0 && !(message.flags & DIED));
  amqp.writeUint(writer, delivery.failures || Number(wasRejected(message, envelope)));
  amqp.endCompound(writer, at, amqp.CODE.list8, 5);
}

function writeSections(writer: ByteWriter, message: Message, delivery: Delivery): void {
  const { envelope } = message;
  const converted = message.flags & AMQP10 ? undefined : convert(message);
  const annotations = mergeAnnotations(converted?.annotations ?? deliveredAnnotations(message, envelope), [
    [amqp.symbol('x-exchange'), amqp.string(message.exchange)],
    [amqp.symbol('x-routing-key'), amqp.string(message.routingKey)],
  ]);
  writeHeader(writer, message, envelope, delivery);
  amqp.writeMapSection(writer, amqp.SECTION.annotations, annotations);
  if (!converted) return;
  amqp.writePropertiesSection(writer, converted.properties);
  amqp.writeMapSection(writer, amqp.SECTION.applicationProperties, converted.applicationProperties);
}

/** Whether a message of another format says that its body is AMQP 1.0 sections. */
const claimsSections = (message: Message): boolean => message.envelope.type === amqp.ENCODED_TYPE;

function isAsLast(message: Message, { redelivered, failures }: Delivery): boolean {
  const { bytes } = message;
  return (
    message.flags === last.flags &&
    redelivered === last.redelivered &&
    failures === last.failures &&
    lastAddress.equals(bytes, message.addressStart, message.addressEnd) &&
    lastProperties.equals(bytes, message.propertiesStart, message.propertiesEnd)
  );
}

function remember(message: Message, delivery: Delivery): void {
  const { bytes, flags } = message;
  last.flags = -1;
  lastAddress.length = lastProperties.length = lastHead.length = 0;
  lastAddress.copy(bytes, message.addressStart, message.addressEnd);
  lastProperties.copy(bytes, message.propertiesStart, message.propertiesEnd);
  writeSections(lastHead, message, delivery);
  last.isData = !claimsSections(message);
  last.redelivered = delivery.redelivered;
  last.failures = delivery.failures;
  last.flags = flags;
}

/**
 * Writes the start of a message of any format as AMQP 1.0. The rest is the message's own bytes from `bodyStart` to
 * `bodyEnd`, which for one that came by AMQP 1.0 are the bare message and the footer, untouched.
 */
export function writeAmqp10Head(writer: ByteWriter, message: Message, delivery = FIRST_DELIVERY): void {
  const isKept = message.propertiesEnd - message.propertiesStart <= MOST_KEPT_BYTES;
  if (isKept) {
    if (!isAsLast(message, delivery)) remember(message, delivery);
    writer.include(lastHead);
  } else writeSections(writer, message, delivery);
  if (message.flags & AMQP10) return;
  const isData = isKept ? last.isData : !claimsSections(message);
  if (!isData && amqp.isEncodedBody(message.bytes, message.bodyStart, message.bodyEnd)) return;
  amqp.writeDescriptor(writer, amqp.SECTION.data);
  amqp.writeSize(writer, amqp.CODE.binary8, message.bodySize);
}

/** Lists what a consumer of AMQP 1.0 gets differently from what was published. */
export function amqp10Changes(message: Message): amqp.Change[] {
  const changes: amqp.Change[] = [];
  if (message.flags & AMQP10) return changes;
  noteHeaderChanges(message.envelope, (field, value, becomes, newValue) =>
    changes.push({ field, value, becomes, newValue }),
  );
  convert(message, (change) => changes.push(change));
  return changes;
}
