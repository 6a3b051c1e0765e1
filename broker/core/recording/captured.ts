import type { MessageContent } from '../../contract/index.ts';
import { joined, type MessageHead, type MessageParts } from '../../contract/recording/index.ts';
import { ApiError } from '../../contract/request.ts';
import { contentOf } from '../message/describe-message.ts';
import { AMQP10, encodeAddress, FOREIGN, Message, MQTT } from '../message/message.ts';

/** A recording names a message's format, so that the file does not depend on how the broker flags it. */
const FORMATS = new Map([
  ['amqp091', 0],
  ['amqp10', AMQP10],
  ['mqtt', MQTT],
]);

export interface Captured extends Pick<MessageHead, 'format' | 'keySize' | 'propertiesSize'> {
  content: Uint8Array;
}

/** Copies a message's bytes as they are, whatever its format. */
export function capture(message: Message): Captured {
  const { bytes, flags } = message;
  const key = Buffer.from(message.rawRoutingKey);
  const properties = bytes.subarray(message.propertiesStart, message.propertiesEnd);
  const [format] = [...FORMATS].find(([, flag]) => flag === (flags & FOREIGN)) as [string, number];
  const content = Buffer.concat([key, properties, bytes.subarray(message.bodyStart, message.bodyEnd)]);
  return { format, keySize: key.length, propertiesSize: properties.length, content };
}

/** Gives a recorded message as a 0-9-1 consumer would have had it. Throws if its bytes are not of that format. */
export function restore(format: string, exchange: string, { key, properties, body }: MessageParts): Message {
  const flags = FORMATS.get(format);
  if (flags === undefined) throw new ApiError(400, `a message has the format '${format}', which takes a newer Warren`);
  const address = encodeAddress(exchange, Buffer.from(key));
  const bytes = Buffer.from(joined([address, properties, body]).buffer);
  const message = new Message(bytes, undefined, 0, address.length, properties.length, body.length);
  message.flags = flags;
  return message.basic();
}

/** `parts` may have only the start of a body of `size` bytes, unless its format is `amqp10`. */
export function describeRecorded(
  { format, size }: Pick<MessageHead, 'format' | 'size'>,
  parts: MessageParts,
  mostBodyBytes: number,
): MessageContent {
  const message = restore(format, '', parts);
  return contentOf(message.properties, message.bodyUpTo(mostBodyBytes), size);
}
