import { AMQP10, type Message, sectionsOf } from '../../core/index.ts';
import { LONGEST_TTL_MS } from '../../contract/management/arguments.ts';
import * as amqp from '../../fields/amqp10/index.ts';
import { ByteReader, type Field, type Properties, PROPERTY_LIST, type Text, textField } from '../../fields/index.ts';

/** These are the properties of MQTT 5 that belong to a message. */
export interface MqttContent {
  payloadFormat?: number;
  messageExpiry?: number;
  contentType?: string;
  responseTopic?: string;
  correlationData?: Buffer;
  user?: [name: string, value: string][];
}

/** A response topic crosses as a routing key of the exchange that MQTT uses. */
export interface TopicSpace {
  readonly exchange: string;
  keyOf(topic: string): string;
  topicOf(key: string): string;
}

const REPLY_TOPIC = 'x-reply-to-topic';
const LONG_CORRELATION = 'x-correlation-id';
const ENCODED_CONTENT_TYPE = 'message/vnd.rabbitmq.amqp';

const isShort = (text: Text): boolean => Buffer.byteLength(text) <= 255;
const fitsMqtt = (text: Text): boolean => Buffer.byteLength(text) <= 65_535;
const isMqttString = (text: Text | undefined): text is string =>
  typeof text === 'string' && !text.includes('\0') && fitsMqtt(text);
const asText = (bytes: Buffer): Text => new ByteReader(bytes).text(bytes.length);

/** Converts an MQTT message's properties to those of 0-9-1, by RabbitMQ's rules. */
export function fromMqtt(content: MqttContent, isQos1: boolean, space: TopicSpace, note?: amqp.NoteChange): Properties {
  const { payloadFormat, messageExpiry, contentType, responseTopic, correlationData, user = [] } = content;
  const properties: Properties = { deliveryMode: isQos1 ? 2 : 1 };
  const headers = new Map<string, Field>();
  note?.({ field: 'QoS', value: isQos1 ? '1' : '0', becomes: 'delivery_mode', newValue: isQos1 ? '2' : '1' });
  if (payloadFormat !== undefined) note?.({ field: 'Payload Format Indicator', becomes: null });
  if (messageExpiry !== undefined) {
    const newValue = (properties.expiration = String(Math.min(messageExpiry * 1000, LONGEST_TTL_MS)));
    note?.({ field: 'Message Expiry Interval', value: String(messageExpiry), becomes: 'expiration', newValue });
  }
  if (contentType !== undefined) {
    if (/^[ -~]{0,255}$/.test(contentType)) properties.contentType = contentType;
    note?.({ field: 'Content Type', becomes: properties.contentType === undefined ? null : 'content_type' });
  }
  if (correlationData !== undefined) {
    const id = asText(correlationData);
    const isPlain = isMqttString(id) && isShort(id);
    if (isPlain) properties.correlationId = id;
    else headers.set(LONG_CORRELATION, textField(id));
    note?.({ field: 'Correlation Data', becomes: isPlain ? 'correlation_id' : `headers.${LONG_CORRELATION}` });
  }
  if (responseTopic !== undefined) {
    const newValue = space.keyOf(responseTopic);
    headers.set(REPLY_TOPIC, textField(newValue));
    note?.({ field: 'Response Topic', value: responseTopic, becomes: `headers.${REPLY_TOPIC}`, newValue });
  }
  for (const [name, value] of user) {
    // In 0-9-1, CC and BCC must be lists of routing keys.
    const isKept = isShort(name) && !headers.has(name) && name !== 'CC' && name !== 'BCC';
    if (isKept) headers.set(name, textField(value));
    note?.({ field: `User Property ${name}`, becomes: isKept ? `headers.${name}` : null });
  }
  if (headers.size > 0) properties.headers = headers;
  return properties;
}

/** Returns a message that came by MQTT as AMQP 1.0 sees it, which differs a little from its view in 0-9-1. */
export function sectionsOfMqtt(message: Message, note?: amqp.NoteChange): amqp.Sections {
  const { correlationId, headers } = message.envelope;
  const isSpecial = (name: string | undefined): boolean => name === REPLY_TOPIC || name === LONG_CORRELATION;
  const noteRest: amqp.NoteChange | undefined =
    note &&
    ((change) => isSpecial(change.field.slice('headers.'.length)) || change.value === 'longstr' || note(change));
  const sections = sectionsOf(message, noteRest);
  const { properties } = sections;
  sections.annotations = sections.annotations.filter(([key]) => !isSpecial(amqp.stringOf(key)));
  for (const pair of [...sections.annotations, ...sections.applicationProperties])
    if (pair[1].type === 'binary') pair[1] = amqp.string(pair[1].value);
  const [reply, longId] = [headers?.get(REPLY_TOPIC), headers?.get(LONG_CORRELATION)];
  const id = correlationId ?? (longId?.type === 'S' ? longId.value : undefined);
  if (id !== undefined && properties['correlation-id']?.type !== 'uuid')
    properties['correlation-id'] = amqp.binary(Buffer.from(id));
  if (id !== undefined && correlationId === undefined)
    note?.({ field: `headers.${LONG_CORRELATION}`, becomes: 'properties.correlation-id' });
  if (reply?.type !== 'S') return sections;
  const newValue = `/exchanges/${amqp.escapeSegment(message.exchange)}/${amqp.escapeSegment(reply.value)}`;
  properties['reply-to'] = amqp.string(newValue);
  note?.({ field: `headers.${REPLY_TOPIC}`, value: reply.value.toString(), becomes: 'properties.reply-to', newValue });
  return sections;
}

/** RabbitMQ writes a float as Erlang does, with 20 decimals and two digits of exponent. */
const floatText = (value: number): string => value.toExponential(20).replace(/e([+-])(\d)$/, 'e$10$2');

function textOfField({ type, value }: Field): Text | undefined {
  if (type === 'S') return value;
  if (type === 'f' || type === 'd') return floatText(value);
  if (type === 'V') return '';
  return typeof value === 'object' ? undefined : String(value);
}

function addUserProperty(
  content: MqttContent,
  field: string,
  [name, value]: [Text | undefined, Text | undefined],
  note?: amqp.NoteChange,
): void {
  const isKept = isMqttString(name) && isMqttString(value);
  if (isKept) (content.user ??= []).push([name, value]);
  note?.({ field, becomes: isKept ? `User Property ${name}` : null });
}

function fromBasic(properties: Properties, space: TopicSpace, note?: amqp.NoteChange): MqttContent {
  const { contentType, correlationId, headers = [] } = properties;
  const content: MqttContent = {};
  const kept: Partial<Record<keyof Properties, string>> = {};
  if (isMqttString(contentType)) [content.contentType, kept.contentType] = [contentType, 'Content Type'];
  if (correlationId !== undefined)
    [content.correlationData, kept.correlationId] = [Buffer.from(correlationId), 'Correlation Data'];
  for (const { name, apiName } of note ? PROPERTY_LIST : [])
    if (properties[name] !== undefined && name !== 'headers' && name !== 'deliveryMode')
      note?.({ field: apiName, becomes: kept[name] ?? null });
  for (const [name, header] of headers) {
    const field = `headers.${name}`;
    const text = header.type === 'S' ? header.value : undefined;
    if (name === REPLY_TOPIC && isMqttString(text)) {
      content.responseTopic = space.topicOf(text);
      note?.({ field, value: text, becomes: 'Response Topic', newValue: content.responseTopic });
    } else if (name === LONG_CORRELATION && !content.correlationData && text !== undefined && fitsMqtt(text)) {
      content.correlationData = Buffer.from(text);
      note?.({ field, becomes: 'Correlation Data' });
    } else addUserProperty(content, field, [name, textOfField(header)], note);
  }
  return content;
}

function textOfValue(value: amqp.Value): Text | undefined {
  if (value.type === 'ulong') return String(value.value);
  const field = value.type === 'binary' ? undefined : amqp.toField(value);
  return field && textOfField(field);
}

function responseKey(address: string | undefined, { exchange }: TopicSpace): string | undefined {
  const prefix = `/exchanges/${amqp.escapeSegment(exchange)}/`;
  try {
    return address?.startsWith(prefix) ? decodeURIComponent(address.slice(prefix.length)) : undefined;
  } catch {
    // As in RabbitMQ, an address that is wrongly escaped is left out.
    return undefined;
  }
}

function fromAmqp10(message: Message, space: TopicSpace, note?: amqp.NoteChange): MqttContent {
  const { annotations, properties, applicationProperties } = message.sections;
  const { code } = amqp.payloadOf(message.bytes, message.bodyStart, message.bodyEnd);
  const content: MqttContent = {};
  const kept: Partial<Record<amqp.PropertyName, string>> = {};
  const key = responseKey(amqp.stringOf(properties['reply-to']), space);
  if (isMqttString(key)) [content.responseTopic, kept['reply-to']] = [space.topicOf(key), 'Response Topic'];
  const correlation = properties['correlation-id'];
  const id = correlation?.type === 'binary' ? correlation.value : correlation && textOfValue(correlation);
  if (id !== undefined && fitsMqtt(id))
    [content.correlationData, kept['correlation-id']] = [Buffer.from(id), 'Correlation Data'];
  const contentType = amqp.stringOf(properties['content-type']);
  if (code !== amqp.SECTION.data) {
    content.contentType = ENCODED_CONTENT_TYPE;
    note?.({ field: amqp.sectionName(code), becomes: 'Content Type', newValue: ENCODED_CONTENT_TYPE });
  } else if (isMqttString(contentType)) [content.contentType, kept['content-type']] = [contentType, 'Content Type'];
  for (const name of note ? amqp.PROPERTY_NAMES : [])
    if (properties[name]) note?.({ field: `properties.${name}`, becomes: kept[name] ?? null });
  for (const [key, value] of annotations) {
    const name = amqp.stringOf(key);
    const text = name?.startsWith('x-') ? textOfValue(value) : undefined;
    addUserProperty(content, `message-annotations.${amqp.shownValue(key)}`, [name, text], note);
  }
  for (const [key, value] of applicationProperties) {
    const field = `application-properties.${amqp.shownValue(key)}`;
    addUserProperty(content, field, [amqp.stringOf(key), textOfValue(value)], note);
  }
  return content;
}

/** Converts the properties of a message that came by another protocol, by RabbitMQ's rules. */
export function toMqtt(message: Message, space: TopicSpace, note?: amqp.NoteChange): MqttContent {
  return message.flags & AMQP10 ? fromAmqp10(message, space, note) : fromBasic(message.properties, space, note);
}
