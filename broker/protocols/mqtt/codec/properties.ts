import type { ByteWriter } from '../../../fields/index.ts';
import { writeSized, writeVarint } from './packet.ts';

/** Each of MQTT 5's properties has an identifier and a type. `user` and `subscriptionIds` may come more than once. */
export const PROPERTIES = {
  payloadFormat: [0x01, 'u8'],
  messageExpiry: [0x02, 'u32'],
  contentType: [0x03, 'text'],
  responseTopic: [0x08, 'text'],
  correlationData: [0x09, 'binary'],
  subscriptionIds: [0x0b, 'varints'],
  sessionExpiry: [0x11, 'u32'],
  assignedClientId: [0x12, 'text'],
  serverKeepAlive: [0x13, 'u16'],
  authenticationMethod: [0x15, 'text'],
  authenticationData: [0x16, 'binary'],
  requestProblemInformation: [0x17, 'u8'],
  willDelay: [0x18, 'u32'],
  requestResponseInformation: [0x19, 'u8'],
  responseInformation: [0x1a, 'text'],
  serverReference: [0x1c, 'text'],
  reasonString: [0x1f, 'text'],
  receiveMaximum: [0x21, 'u16'],
  topicAliasMaximum: [0x22, 'u16'],
  topicAlias: [0x23, 'u16'],
  maximumQos: [0x24, 'u8'],
  retainAvailable: [0x25, 'u8'],
  user: [0x26, 'pairs'],
  maximumPacketSize: [0x27, 'u32'],
  wildcardSubscriptionAvailable: [0x28, 'u8'],
  subscriptionIdsAvailable: [0x29, 'u8'],
  sharedSubscriptionAvailable: [0x2a, 'u8'],
} as const;

export type PropertyName = keyof typeof PROPERTIES;

interface Values {
  u8: number;
  u16: number;
  u32: number;
  text: string;
  binary: Buffer;
  varints: number[];
  pairs: [name: string, value: string][];
}

export type MqttProperties = { -readonly [Name in PropertyName]?: Values[(typeof PROPERTIES)[Name][1]] };

export const NAME_OF_ID = new Map<number, PropertyName>(
  Object.entries(PROPERTIES).map(([name, [id]]) => [id, name as PropertyName]),
);

/** Writes the properties without their length. */
export function writeMqttProperties(writer: ByteWriter, properties: MqttProperties): void {
  for (const name in properties) {
    const given = properties[name as PropertyName];
    const [id, type] = PROPERTIES[name as PropertyName];
    for (const value of Array.isArray(given) ? given : given === undefined ? [] : [given]) {
      writer.u8(id);
      if (type === 'pairs') for (const text of value as [string, string]) writeSized(writer, text);
      else if (type === 'text' || type === 'binary') writeSized(writer, value as string | Buffer);
      else if (type === 'varints') writeVarint(writer, value as number);
      else writer[type](value as number);
    }
  }
}
