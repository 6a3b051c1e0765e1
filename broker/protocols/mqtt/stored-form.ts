import { DIED, type Message, MQTT } from '../../core/index.ts';
import { ByteReader, type ByteWriter, writeProperties } from '../../fields/index.ts';
import { fromMqtt, type MqttContent, type TopicSpace } from '../crossing/mqtt.ts';
import { overLimit, TOPIC_BYTES, writeMqttProperties } from './codec/index.ts';

/** A routing key is a short string. */
const LONGEST_KEY_BYTES = 255;

export interface Publication {
  isQos1: boolean;
  retain: boolean;
  content: MqttContent;
  /** Its expiry counts from this much later. */
  delayMs?: number;
}

export function routingKeyOf(topic: string, space: TopicSpace): string {
  const key = space.keyOf(topic);
  if (key.length > LONGEST_KEY_BYTES / 3 && Buffer.byteLength(key) > LONGEST_KEY_BYTES)
    throw overLimit(TOPIC_BYTES, LONGEST_KEY_BYTES);
  return key;
}

/**
 * Writes an MQTT message's properties as the broker keeps them, and returns the message's flags. They are those of
 * 0-9-1. One that is retained or has properties also keeps bytes of its own: the retain flag, when it expires, and
 * the rest of its properties as an MQTT 5 subscriber gets them.
 */
export function writeStoredForm(writer: ByteWriter, publication: Publication, space: TopicSpace): number {
  const { isQos1, retain, content, delayMs = 0 } = publication;
  const { payloadFormat, messageExpiry, contentType, responseTopic, correlationData, user } = content;
  writeProperties(writer, fromMqtt(content, isQos1, space));
  const forwarded = { payloadFormat, contentType, responseTopic, correlationData, user };
  const isPlain =
    (payloadFormat ?? messageExpiry ?? contentType ?? responseTopic ?? correlationData ?? user) === undefined;
  // A delayed will gains death headers, which are not to become user properties.
  if (isPlain && !retain && delayMs === 0) return 0;
  writer.u8(retain ? 1 : 0);
  writer.f64(messageExpiry === undefined ? 0 : Date.now() + delayMs + messageExpiry * 1000);
  writeMqttProperties(writer, forwarded);
  return MQTT;
}

/** What a message with the `MQTT` flag keeps. Its properties lie from `start` to the message's `propertiesEnd`. */
export interface Kept {
  retain: boolean;
  secondsLeft: number | undefined;
  start: number;
}

export function keptOf(message: Message): Kept {
  const reader = new ByteReader(message.bytes, message.nativeStart, message.propertiesEnd);
  const retain = reader.u8() === 1;
  const expiresAt = reader.f64();
  const left = Math.min(Math.max(0, Math.ceil((expiresAt - Date.now()) / 1000)), 2 ** 32 - 1);
  // A dead letter no longer expires, but a delayed will is one too.
  const expires = expiresAt !== 0 && (left > 0 || !(message.flags & DIED));
  return { retain, secondsLeft: expires ? left : undefined, start: reader.position };
}
