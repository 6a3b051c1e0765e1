import { createHash, randomBytes } from 'node:crypto';
import type { Requests, Vhost } from '../../core/index.ts';
import { type Field, longField, type Table, textField } from '../../fields/index.ts';
import type { StompHeaders } from '../crossing/stomp.ts';
import type { Destination } from './destination.ts';
import { integerIn } from './errors.ts';
import { decoded, encoded, flagOf } from './frame.ts';

const TEXT_ARGUMENTS = ['x-dead-letter-exchange', 'x-dead-letter-routing-key', 'x-max-age', 'x-queue-type'];
const NUMBER_ARGUMENTS = [
  'x-expires',
  'x-max-length',
  'x-max-length-bytes',
  'x-max-priority',
  'x-message-ttl',
  'x-stream-max-segment-size-bytes',
  'x-stream-filter-size-bytes',
];

const anyInteger = (name: string, value: string): number =>
  integerIn(name, value, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);

export const isDurable = (headers: StompHeaders): boolean =>
  flagOf(headers.get('durable')) === true || flagOf(headers.get('persistent')) === true;

/** Two strings as Erlang's external format has a pair of them. */
function erlangPair(...texts: string[]): Buffer {
  const term = (text: string): Buffer => {
    if (text === '') return Buffer.of(106);
    return Buffer.concat([Buffer.of(107, text.length >> 8, text.length), Buffer.from(text, 'latin1')]);
  };
  return Buffer.concat([Buffer.of(131, 104, 2), ...texts.map(term)]);
}

/** A durable subscription's queue has the very name that RabbitMQ gives it, so that definitions can move between them. */
export function subscriptionQueue({ key }: Destination, headers: StompHeaders): string {
  const named = headers.get('x-queue-name');
  if (named !== undefined) return decoded(named);
  const pair = isDurable(headers) && erlangPair(encoded(key), headers.get('id') ?? '');
  return `stomp-subscription-${(pair ? createHash('md5').update(pair).digest() : randomBytes(16)).toString('base64url')}`;
}

/** Says how the headers of a SEND or a SUBSCRIBE would have its queue be. */
export function declarationOf(
  queue: string,
  { kind }: Destination,
  headers: StompHeaders,
  vhost: Vhost,
): Requests['declare-queue'] {
  const args = new Map<string, Field>();
  let durable = kind === 'queue';
  for (const [name, value] of headers) {
    if (name === 'durable' || name === 'persistent') durable = flagOf(value) ?? durable;
    else if (TEXT_ARGUMENTS.includes(name)) args.set(name, textField(decoded(value).trim()));
    else if (NUMBER_ARGUMENTS.includes(name)) args.set(name, longField(anyInteger(name, value)));
  }
  const autoDelete = flagOf(headers.get('auto-delete')) ?? (kind !== 'queue' || !durable);
  const exclusive = flagOf(headers.get('exclusive')) ?? (kind === 'exchange' || !durable);
  const type = headers.get('x-queue-type')?.trim() ?? vhost.options.defaultQueueType;
  const isReplicated = type === 'quorum' || type === 'stream';
  return {
    queue,
    passive: false,
    durable: durable || isReplicated,
    exclusive: exclusive && !isReplicated,
    autoDelete,
    arguments: args,
  };
}

function streamOffset(value: string): Field | undefined {
  if (['first', 'last', 'next'].includes(value)) return textField(value);
  const [, kind, number = ''] = /^(offset|timestamp)=(.*)$/s.exec(value) ?? [];
  if (kind === undefined) return undefined;
  const position = integerIn('x-stream-offset', number, 0, Number.MAX_SAFE_INTEGER);
  return kind === 'offset' ? longField(position) : { type: 'T', value: BigInt(position) };
}

function consumerArgument(name: string, value: string): Field | undefined {
  if (name === 'x-stream-offset') return streamOffset(value);
  if (name === 'x-stream-filter') return { type: 'A', value: decoded(value).split(',').map(textField) };
  if (name === 'x-priority') return longField(anyInteger(name, value));
  const flag = name === 'x-stream-match-unfiltered' ? flagOf(value) : undefined;
  return flag === undefined ? undefined : { type: 't', value: flag };
}

export function consumerArguments(headers: StompHeaders): Table {
  const args = new Map<string, Field>();
  for (const [name, value] of headers) {
    const field = consumerArgument(name, value);
    if (field) args.set(name, field);
  }
  return args;
}
