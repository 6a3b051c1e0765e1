import type { Field } from '../protocol/index.ts';
import { EXTRA_KEYS, type Message } from './message.ts';

/**
 * A message as a client may see it: with the headers that its queue adds, and without `BCC`, which stays on it
 * until then so that dead lettering can route by it.
 */
export function withDeliveryHeaders(message: Message, added?: [string, Field][]): Message {
  if (!added && !(message.flags & EXTRA_KEYS && message.properties.headers?.has('BCC'))) return message;
  const { properties } = message;
  const headers = new Map([...(properties.headers ?? []), ...(added ?? [])]);
  headers.delete('BCC');
  return message.rewritten({ ...properties, headers });
}
