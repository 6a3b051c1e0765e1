import { erlangTerm, textField } from '../../../fields/index.ts';
import { Violation } from '../errors.ts';

const QUEUES = '/queues/';
const EXCHANGES = '/exchanges/';
/** RabbitMQ takes only what a segment of a URL's path may hold. */
const MUST_BE_ENCODED = /[^\w.~!$&'()*+,;=:@%-]/;

export interface TargetAddress {
  exchange: string;
  routingKey: string;
}

/** Returns undefined for text that is not percent-encoded UTF-8. As in RabbitMQ, a plus sign is itself. */
export function unquote(text: string): string | undefined {
  if (MUST_BE_ENCODED.test(text)) return undefined;
  try {
    return decodeURIComponent(text);
  } catch {
    // The only error here is a bad escape.
    return undefined;
  }
}

export const quote = (name: string): string =>
  encodeURIComponent(name).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

export const queueAddress = (name: string): string => QUEUES + quote(name);

export const queueNameOf = (address: string): string | undefined =>
  address.startsWith(QUEUES) ? unquote(address.slice(QUEUES.length)) : undefined;

/** Reads `/queues/Q`, `/exchanges/X` and `/exchanges/X/KEY`. The default exchange is reached only as `/queues`. */
export function parseTarget(address: string): TargetAddress | undefined {
  const queue = queueNameOf(address);
  if (queue) return { exchange: '', routingKey: queue };
  if (!address.startsWith(EXCHANGES)) return undefined;
  const parts = address.slice(EXCHANGES.length).split('/', 3);
  const [exchange, routingKey] = [unquote(parts[0] ?? ''), unquote(parts[1] ?? '')];
  if (!exchange || exchange === 'amq.default' || routingKey === undefined || parts.length > 2) return undefined;
  return { exchange, routingKey };
}

export const binaryTerm = (text: string): string => erlangTerm(textField(text));

/** RabbitMQ takes whatever does not start as a v2 address for a v1 address, which 4.3 no longer permits. */
export function badAddress(end: 'source' | 'target', address: string | undefined): Violation {
  const term = binaryTerm(address ?? '');
  let problem = `{amqp_address_v1_not_permitted,{utf8,${term}}}`;
  if (address === undefined) problem = '{bad_address,undefined}';
  else if (end === 'source' && address.startsWith(QUEUES)) problem = `{bad_address,{utf8,${term}}}`;
  else if (end === 'target' && (address.startsWith(QUEUES) || address.startsWith(EXCHANGES)))
    problem = `{bad_address_string,${term}}`;
  const facts = { rule: 'address', argument: end, value: address?.slice(0, 1024) } as const;
  return new Violation('link', 'invalid-field', `Attach refused: ${problem}`, facts);
}
