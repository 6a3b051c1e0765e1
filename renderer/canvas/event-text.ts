import type { Discard, FeedEvent, MessageEvent, Route } from '#broker/contract';
import {
  type Catalogue,
  formatBytes,
  formatList,
  formatNumber,
  t,
  type TextKey,
  type TextValues,
} from '../i18n/index.ts';
import type { Tone } from '../ui/index.ts';
import { exchangeLabel, senderLabel } from '../ui/topology/names.ts';

/** An event in words: one for what happened, and sentences for the rest. */
export interface EventDescription {
  verb: string;
  tone: Tone;
  parts: { key: TextKey; values: TextValues }[];
}

type Verb = keyof Catalogue['live']['verbs'];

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

function describe(
  verb: Verb,
  key: TextKey,
  values: TextValues = {},
  route?: Route,
  end?: 'cycle' | 'noExchange',
): EventDescription {
  const parts = [{ key, values }];
  if (route) {
    const unnamed = route.queues.length - MOST_NAMED;
    const queues = formatList(route.queues.slice(0, MOST_NAMED)) + (unnamed > 0 ? ` +${formatNumber(unnamed)}` : '');
    parts.push({ key: `live.routes.${end ?? route.outcome}`, values: { queues } });
  }
  return { verb: t(`live.verbs.${verb}`), tone: TONES[verb] ?? 'neutral', parts };
}

export function describeMessageEvent(event: MessageEvent | Discard): EventDescription {
  switch (event.type) {
    case 'published': {
      const { clientName, exchange, routingKey: key, size } = event.summary;
      const values = {
        client: senderLabel(clientName),
        exchange: exchangeLabel(exchange),
        key,
        size: formatBytes(size),
      };
      return describe(
        event.route.outcome === 'routed' ? 'published' : event.route.outcome,
        'live.events.published',
        values,
        event.route,
      );
    }
    case 'confirmed':
      return event.ack ? describe('confirmed', 'live.events.confirmed') : describe('nacked', 'live.events.nacked');
    case 'released':
      return describe('released', 'live.events.released', { exchange: event.exchange }, event.route);
    case 'delivered': {
      // RabbitMQ's firehose shows neither tags nor acks, so nothing is known past the delivery.
      if (event.deliveryTag === 0)
        return describe('delivered', 'live.events.moved', { queue: event.queue, to: event.clientName });
      const key = event.autoAck
        ? (`live.events.${event.isKept ? 'read' : 'consumed'}` as const)
        : event.redelivered
          ? 'live.events.redelivered'
          : 'live.events.delivered';
      return describe('delivered', key, { queue: event.queue, client: event.clientName, tag: event.deliveryTag });
    }
    case 'requeued':
      return describe('requeued', `live.events.requeued.${event.cause}`, { queue: event.queue });
    case 'discarded':
      return 'queue' in event
        ? describe('discarded', `live.events.discarded.${event.reason}`, { queue: event.queue })
        : describe('discarded', `live.events.discarded.${event.reason}`, { queue: event.exchange });
    case 'retained':
      return describe('retained', `live.events.retained.${event.cause}`, {
        queue: event.queue,
        target: event.target ?? '',
      });
    case 'dead-lettered': {
      const values = {
        queue: event.queue,
        exchange: exchangeLabel(event.exchange),
        key: event.routingKey,
        reason: t(`live.events.deathReasons.${event.reason}`),
      };
      const end = event.isCycle ? 'cycle' : event.route.hops.length === 0 ? 'noExchange' : undefined;
      return describe('dead-lettered', 'live.events.deadLettered', values, event.route, end);
    }
    case 'moved':
      return describe('moved', 'live.events.moved', { queue: event.queue, to: event.to });
    default:
      return describe(event.type, `live.events.${event.type}`, { queue: event.queue });
  }
}

/** An event that is only bookkeeping has no description. `nameOf` gives the name of a client. */
export function describeEvent(
  event: FeedEvent,
  nameOf: (client: string) => string | undefined,
): EventDescription | undefined {
  if ('message' in event) return describeMessageEvent(event);
  if (event.type === 'client' && !event.added) {
    return event.client.closedAt === null
      ? undefined
      : describe('disconnected', 'live.events.name', { name: event.client.name });
  }
  if ('added' in event && !event.added) return undefined;
  switch (event.type) {
    case 'client':
      return describe('connected', 'live.events.connected', {
        name: event.client.name,
        library: event.client.library,
        user: event.client.user,
      });
    case 'exchange':
      return describe('declared', 'live.events.exchange', { name: event.exchange.name, type: event.exchange.type });
    case 'queue':
      return describe('declared', 'live.events.queue', { name: event.queue.name });
    case 'binding': {
      const { source, destination, routingKey: key } = event.binding;
      return source === '' ? undefined : describe('bound', 'live.events.bound', { source, destination, key });
    }
    case 'consumer': {
      const { client, tag, queue, polling } = event.consumer;
      const verb = polling ? 'polling' : 'subscribed';
      return describe(verb, `live.events.${verb}`, { name: nameOf(client) ?? tag, queue });
    }
    case 'removed':
      return event.kind === 'queue' || event.kind === 'exchange'
        ? describe('removed', `live.events.removed.${event.kind}`, { name: event.id })
        : undefined;
    case 'purged':
      return describe('purged', 'live.events.purged', { queue: event.queue, count: event.count });
    default:
      return undefined;
  }
}
