import type { HeaderChange } from '../../fields/index.ts';
import { EXTRA_KEYS, type Message } from './message.ts';

/**
 * A message as a client may see it: with the headers that its queue adds, and without `BCC`, which stays on it
 * until then so that dead lettering can route by it.
 */
export function withDeliveryHeaders(message: Message, added?: HeaderChange[]): Message {
  if (message.flags & EXTRA_KEYS) return message.withHeaders([...(added ?? []), ['BCC']]);
  return added ? message.withHeaders(added) : message;
}
