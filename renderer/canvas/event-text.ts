import type { Discard, FeedEvent, MessageEvent, Route } from '#broker/contract';
import { formatBytes, formatList, formatNumber, t, type TextKey, type TextValues } from '../i18n/index.ts';
import type { Tone } from '../ui/index.ts';
import { exchangeLabel, senderLabel } from '../ui/topology/names.ts';

/** An event in words: one for what happened, and sentences for the rest. */
export interface Telling {
  verb: string;
  tone: Tone;
  parts: { key: TextKey; values: TextValues }[];
}

type Verb =
  | MessageEvent['type']
  | 'nacked'
  | 'dropped'
  | 'returned'
  | 'delayed'
  | 'connected'
  | 'disconnected'
  | 'declared'
  | 'bound'
  | 'subscribed'
  | 'polling'
  | 'removed'
  | 'purged';

const TONES: Partial<Record<Verb, Tone>> = {
  acked: 'good',
  confirmed: 'good',
  requeued: 'warn',
  returned: 'warn',
  expired: 'warn',
  'dead-lettered': 'warn',
  retained: 'warn',
  delayed: 'info',
  dropped: 'bad',
  nacked: 'bad',
  rejected: 'bad',
  discarded: 'bad',
  purged: 'bad',
};
const MOST_NAMED = 4;

function telling(
  verb: Verb,
  key: TextKey,
  values: TextValues = {},
  route?: Route,
  end?: 'cycle' | 'noExchange',
): Telling {
  const parts = [{ key, values }];
  if (route) {
    const unnamed = route.queues.length - MOST_NAMED;
    const queues = formatList(route.queues.slice(0, MOST_NAMED)) + (unnamed > 0 ? ` +${formatNumber(unnamed)}` : '');
    parts.push({ key: `live.routes.${end ?? route.outcome}`, values: { queues } });
  }
  return { verb: t(`live.verbs.${verb}`), tone: TONES[verb] ?? 'neutral', parts };
}

export function tellMessageEvent(event: MessageEvent | Discard): Telling {
  switch (event.type) {
    case 'published': {
      const { clientName, exchange, routingKey: key, size } = event.summary;
      const values = {
        client: senderLabel(clientName),
        exchange: exchangeLabel(exchange),
        key,
        size: formatBytes(size),
      };
      return telling(
        event.route.outcome === 'routed' ? 'published' : event.route.outcome,
        'live.events.published',
        values,
        event.route,
      );
    }
    case 'confirmed':
      return event.ack ? telling('confirmed', 'live.events.confirmed') : telling('nacked', 'live.events.nacked');
    case 'released':
      return telling('released', 'live.events.released', { exchange: event.exchange }, event.route);
    case 'delivered': {
      // RabbitMQ's firehose shows neither tags nor acks, so nothing is known past the delivery.
      if (event.deliveryTag === 0)
        return telling('delivered', 'live.events.moved', { queue: event.queue, to: event.clientName });
      const key = event.autoAck
        ? 'live.events.consumed'
        : event.redelivered
          ? 'live.events.redelivered'
          : 'live.events.delivered';
      return telling('delivered', key, { queue: event.queue, client: event.clientName, tag: event.deliveryTag });
    }
    case 'requeued':
      return telling('requeued', `live.events.requeued.${event.cause}`, { queue: event.queue });
    case 'discarded':
      return 'queue' in event
        ? telling('discarded', `live.events.discarded.${event.reason}`, { queue: event.queue })
        : telling('discarded', `live.events.discarded.${event.reason}`, { queue: event.exchange });
    case 'retained':
      return telling('retained', `live.events.retained.${event.cause}`, {
        queue: event.queue,
        target: event.target ?? '',
      });
    case 'dead-lettered': {
      const values = {
        queue: event.queue,
        exchange: exchangeLabel(event.exchange),
        key: event.routingKey,
        reason: event.reason,
      };
      const end = event.isCycle ? 'cycle' : event.route.hops.length === 0 ? 'noExchange' : undefined;
      return telling('dead-lettered', 'live.events.deadLettered', values, event.route, end);
    }
    case 'moved':
      return telling('moved', 'live.events.moved', { queue: event.queue, to: event.to });
    default:
      return telling(event.type, `live.events.${event.type}`, { queue: event.queue });
  }
}

/** Undefined for an event that is only bookkeeping. `nameOf` gives the name of a client. */
export function tellEvent(event: FeedEvent, nameOf: (client: string) => string | undefined): Telling | undefined {
  if ('message' in event) return tellMessageEvent(event);
  if (event.type === 'client' && !event.added) {
    return event.client.closedAt === null
      ? undefined
      : telling('disconnected', 'live.events.name', { name: event.client.name });
  }
  if ('added' in event && !event.added) return undefined;
  switch (event.type) {
    case 'client':
      return telling('connected', 'live.events.connected', {
        name: event.client.name,
        library: event.client.library,
        user: event.client.user,
      });
    case 'exchange':
      return telling('declared', 'live.events.exchange', { name: event.exchange.name, type: event.exchange.type });
    case 'queue':
      return telling('declared', 'live.events.queue', { name: event.queue.name });
    case 'binding': {
      const { source, destination, routingKey: key } = event.binding;
      return source === '' ? undefined : telling('bound', 'live.events.bound', { source, destination, key });
    }
    case 'consumer': {
      const { client, tag, queue, polling } = event.consumer;
      const verb = polling ? 'polling' : 'subscribed';
      return telling(verb, `live.events.${verb}`, { name: nameOf(client) ?? tag, queue });
    }
    case 'removed':
      return event.kind === 'queue' || event.kind === 'exchange'
        ? telling('removed', `live.events.removed.${event.kind}`, { name: event.id })
        : undefined;
    case 'purged':
      return telling('purged', 'live.events.purged', { queue: event.queue, count: event.count });
    default:
      return undefined;
  }
}
