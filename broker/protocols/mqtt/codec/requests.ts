import { Refusal } from '../../../fields/index.ts';
import { malformed, overLimit, QOS_1, QOS_2, type Version } from './packet.ts';
import type { MqttProperties, PropertyName } from './properties.ts';
import type { PacketReader } from './reader.ts';

/** One packet's filters are all bound in one turn. */
const MOST_FILTERS = 10_000;

const OF_MESSAGE = [
  'payloadFormat',
  'messageExpiry',
  'contentType',
  'responseTopic',
  'correlationData',
  'user',
] as const;
const OF_PUBLISH: PropertyName[] = [...OF_MESSAGE, 'topicAlias'];
const OF_CONNECT: PropertyName[] = [
  'sessionExpiry',
  'receiveMaximum',
  'maximumPacketSize',
  'topicAliasMaximum',
  'requestResponseInformation',
  'requestProblemInformation',
  'authenticationMethod',
  'authenticationData',
  'user',
];
const PROTOCOL_NAMES: Record<number, string> = { 3: 'MQIsdp', 4: 'MQTT', 5: 'MQTT' };

export interface Will {
  topic: string;
  payload: Buffer;
  qos: number;
  retain: boolean;
  properties: MqttProperties;
}

export interface Connect {
  version: Version;
  cleanStart: boolean;
  keepAliveSeconds: number;
  properties: MqttProperties;
  clientId: string;
  will: Will | undefined;
  username: string | undefined;
  password: Buffer | undefined;
}

export interface SubscriptionOptions {
  qos: number;
  noLocal: boolean;
  retainAsPublished: boolean;
  /** A retained message is sent always for 0, to a new subscription for 1, and never for 2. */
  retainHandling: number;
  id: number | undefined;
}

export interface Subscribe {
  packetId: number;
  filters: [filter: string, options: SubscriptionOptions][];
}

function readWill(reader: PacketReader, flags: number): Will {
  const qos = (flags >> 3) & 3;
  if (qos === 3) throw malformed("a will's QoS is 3");
  const properties = reader.properties([...OF_MESSAGE, 'willDelay']);
  const topic = reader.field('willTopic', () => reader.string());
  return { topic, payload: reader.field('willPayload', () => reader.data()), qos, retain: !!(flags & 32), properties };
}

export function readConnect(reader: PacketReader): Connect {
  const name = reader.field('protocolName', () => reader.string());
  const level = reader.field('protocolLevel', () => reader.u8());
  if (PROTOCOL_NAMES[level] !== name) {
    const text = `protocol '${name.slice(0, 20)}' level ${level} is not MQTT 3.1, 3.1.1 or 5`;
    throw new Refusal('NOT_IMPLEMENTED', text, { rule: 'mqtt-packet' });
  }
  const version = (reader.version = level as Version);
  const flags = reader.field('connectFlags', () => reader.u8());
  const keepAliveSeconds = reader.field('keepAlive', () => reader.u16());
  const properties = reader.properties(OF_CONNECT);
  if (properties.receiveMaximum === 0 || properties.maximumPacketSize === 0)
    throw malformed('a Receive Maximum or a Maximum Packet Size is 0');
  const clientId = reader.field('clientId', () => reader.string());
  const will = flags & 4 ? readWill(reader, flags) : undefined;
  const username = flags & 128 ? reader.field('username', () => reader.string()) : undefined;
  const password = flags & 64 ? reader.field('password', () => reader.data()) : undefined;
  reader.finish();
  return { version, cleanStart: !!(flags & 2), keepAliveSeconds, properties, clientId, will, username, password };
}

/** Reads up to the payload. The packet identifier is 0 under QoS 0. */
export function readPublish(
  reader: PacketReader,
  flags: number,
  allowed: readonly PropertyName[] | undefined = OF_PUBLISH,
): { topic: string; packetId: number; properties: MqttProperties } {
  if (flags & QOS_1 && flags & QOS_2) throw malformed("a PUBLISH's QoS is 3");
  const topic = reader.field('topic', () => reader.string());
  const packetId = flags & (QOS_1 | QOS_2) ? reader.packetId() : 0;
  return { topic, packetId, properties: reader.properties(allowed) };
}

/** Reads the end of a PUBACK or a DISCONNECT, of which version 5 may leave out any part. */
export function readReason(reader: PacketReader): { code: number; properties: MqttProperties } {
  const code = reader.version === 5 && !reader.done ? reader.field('reasonCode', () => reader.u8()) : 0;
  const properties = reader.done ? {} : reader.properties(['reasonString', 'user', 'sessionExpiry', 'serverReference']);
  reader.finish();
  return { code, properties };
}

function readFilters<Item>(reader: PacketReader, withRest: (filter: string) => Item): Item[] {
  const items: Item[] = [];
  while (!reader.done) {
    if (items.length === MOST_FILTERS) throw overLimit('the topic filters in one packet', MOST_FILTERS);
    items.push(withRest(reader.field('topicFilter', () => reader.string())));
  }
  if (items.length === 0) throw malformed('a packet has no topic filter');
  return items;
}

export function readSubscribe(reader: PacketReader): Subscribe {
  const packetId = reader.packetId();
  const [id, ...others] = reader.properties(['subscriptionIds', 'user']).subscriptionIds ?? [];
  if (id === 0 || others.length > 0) throw malformed('a subscription identifier is 0, or comes twice');
  const filters = readFilters(reader, (filter): Subscribe['filters'][number] => {
    const bits = reader.field('options', () => reader.u8()) & (reader.version === 5 ? 63 : 3);
    const [qos, retainHandling] = [bits & 3, bits >> 4];
    if (qos === 3 || retainHandling === 3) throw malformed("a subscription's QoS or Retain Handling is 3");
    return [filter, { qos, noLocal: !!(bits & 4), retainAsPublished: !!(bits & 8), retainHandling, id }];
  });
  return { packetId, filters };
}

export function readUnsubscribe(reader: PacketReader): { packetId: number; filters: string[] } {
  const packetId = reader.packetId();
  reader.properties(['user']);
  return { packetId, filters: readFilters(reader, (filter) => filter) };
}
