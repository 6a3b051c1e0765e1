import { StompError } from './errors.ts';
import { decoded } from './frame.ts';

export interface Destination {
  kind: 'exchange' | 'topic' | 'queue' | 'amqqueue' | 'temp_queue' | 'reply_queue';
  exchange: string;
  /** On the default exchange, it is the queue's name. */
  key: string;
}

const KINDS = new Map<string, Destination['kind']>([
  ['/temp-queue', 'temp_queue'],
  ['/exchange', 'exchange'],
  ['/topic', 'topic'],
  ['/queue', 'queue'],
  ['/amq/queue', 'amqqueue'],
  ['/reply-queue/', 'reply_queue'],
]);

/** RabbitMQ undoes no other escape, although it makes others in the destination of a MESSAGE. */
const unescaped = (part: string): string => part.replaceAll('%2F', '/');

function split(text: string): [kind: Destination['kind'], parts: string[]] {
  if (!text.includes('/')) return ['queue', [text]];
  for (const [prefix, kind] of KINDS) {
    if (!text.startsWith(prefix)) continue;
    const rest = text.slice(prefix.length);
    if (kind === 'reply_queue') return [kind, [rest]];
    if (rest === '' || rest.startsWith('/')) return [kind, rest.split('/').slice(1)];
  }
  const detail = `'${text}' is not a valid destination.\nValid destination types are: ${[...KINDS.keys()].join(', ')}.\n`;
  throw new StompError('Unknown destination', detail, 'unknown-destination', text);
}

/** `topicExchange` stands for `amq.topic`, however that is named. */
export function parseDestination(header: string, topicExchange: string): Destination {
  const text = decoded(header);
  if (text === '') throw new StompError('Invalid destination', 'Destination cannot be blank');
  const [kind, parts] = split(text);
  const [first = '', second = ''] = parts.map(unescaped);
  if (first === '' || parts.length > (kind === 'exchange' ? 2 : 1)) {
    const detail = `'${parts.map((part) => `/${part}`).join('')}' is not a valid ${kind} destination\n`;
    throw new StompError('Invalid destination', detail, first === '' ? 'unknown-destination' : 'slash', text);
  }
  if (kind === 'exchange') return { kind, exchange: first === 'amq.topic' ? topicExchange : first, key: second };
  return { kind, exchange: kind === 'topic' ? topicExchange : '', key: first };
}

/** Returns the destination of a SEND or a SUBSCRIBE. */
export function destinationOf(command: string, header: string | undefined, topicExchange: string): Destination {
  if (header === undefined)
    throw new StompError('Missing destination', `"${command}" must include a 'destination' header\n`);
  const destination = parseDestination(header, topicExchange);
  if (destination.kind !== 'temp_queue') return destination;
  const detail = `'${decoded(header)}' is not a valid destination for '${command}'\n`;
  throw new StompError('Invalid destination', detail, 'temp-queue', decoded(header));
}
