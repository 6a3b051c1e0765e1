import type { BindingView, ConsumerView, ExchangeView, QueueCounts, QueueView } from '../../contract/index.ts';
import { asClient, type Binding, type Consumer, type Exchange, type Queue, recordBinding } from '../../core/index.ts';
import { tableToJson } from '../../fields/index.ts';
import type { Poller } from '../clients.ts';
import type { History } from '../history/history.ts';

const unlessInfinite = (limit: number): number | null => (limit === Infinity ? null : limit);

/** The broker's own totals go on rising, since the HTTP API makes its rates of them. */
const baselines = new WeakMap<object, Record<string, number>>();

function queueTotals(queue: Queue): Omit<QueueCounts, 'ready' | 'unacked' | 'bytes' | 'retained' | 'delayed'> {
  const { enqueued, acked, requeued, rejected, expired, overflowed, deadLettered } = queue.counts;
  return { enqueued, delivered: deliveredBy(queue), acked, requeued, rejected, expired, overflowed, deadLettered };
}

function totalsOf(item: Exchange | Queue | Binding): Record<string, number> {
  if ('matched' in item) return { matched: item.matched };
  return 'consumers' in item ? queueTotals(item) : { ...item.counts };
}

/** Has the feed show these totals from zero again. */
export function countFromNow(item: Exchange | Queue | Binding): void {
  baselines.set(item, totalsOf(item));
}

function sinceBaseline<Totals extends Record<string, number>>(item: object, totals: Totals): Totals {
  const baseline = baselines.get(item);
  if (!baseline) return totals;
  return Object.fromEntries(
    Object.entries(totals).map(([name, total]) => [name, total - (baseline[name] ?? 0)]),
  ) as Totals;
}

export function bindingCounts(binding: Binding): BindingView['counts'] {
  return sinceBaseline(binding, { matched: binding.matched });
}

export function exchangeCounts(exchange: Exchange): ExchangeView['counts'] {
  const { received, dropped, returned } = exchange.counts;
  return { ...sinceBaseline(exchange, { received, dropped, returned }), delayed: exchange.delayLine?.count ?? 0 };
}

export function exchangeView(exchange: Exchange): ExchangeView {
  const { name, type, durable, autoDelete, internal } = exchange;
  return {
    name,
    type,
    durable,
    autoDelete,
    internal,
    arguments: tableToJson(exchange.arguments),
    alternateExchange: exchange.alternateExchange ?? null,
    counts: exchangeCounts(exchange),
  };
}

export function bindingView(binding: Binding): BindingView {
  return { ...recordBinding(binding).view, counts: bindingCounts(binding) };
}

export function deliveredBy({ counts }: Queue): number {
  return counts.delivered + counts.deliveredNoAck + counts.got + counts.gotNoAck;
}

export function queueCounts(queue: Queue): QueueCounts {
  const held = { ready: queue.ready, unacked: queue.unacked, bytes: queue.readyBytes + queue.unackedBytes };
  return {
    ...held,
    ...(queue.type === 'quorum' && { retained: queue.retained?.count ?? 0, delayed: queue.delayed?.count ?? 0 }),
    ...sinceBaseline(queue, queueTotals(queue)),
  };
}

export function queueView(queue: Queue, history: History): QueueView {
  const { name, type, durable, autoDelete, owner, settings } = queue;
  return {
    name,
    type,
    durable,
    autoDelete,
    exclusive: owner !== undefined,
    owner: owner ? String(owner.id) : null,
    arguments: tableToJson(queue.arguments),
    deadLetterExchange: settings.deadLetterExchange ?? null,
    messageTtlMs: unlessInfinite(settings.messageTtlMs),
    // Every QoS 0 queue has a limit, so there it is nothing to point out.
    maxLength: queue.cleanSession?.mailbox ? null : unlessInfinite(settings.maxLength),
    // Every quorum queue has priorities, so there they are nothing to point out.
    maxPriority: type === 'classic' && settings.maxPriority > 0 ? settings.maxPriority : null,
    counts: queueCounts(queue),
    messages: history.heldIn(name),
  };
}

function takerView({ session, queue }: Consumer | Poller): Pick<ConsumerView, 'client' | 'channel' | 'queue'> {
  return { client: String(session.client.id), channel: session.number, queue: queue.name };
}

export function consumerCounts({ counts, credited, credit }: Consumer): ConsumerView['counts'] {
  return credited ? { ...counts, credit } : { ...counts };
}

export function consumerView(consumer: Consumer): ConsumerView {
  const { id, tag, noAck, exclusive, priority, active } = consumer;
  const prefetch = consumer.credited ? consumer.creditWindow : consumer.prefetch;
  const terms = { tag, autoAck: noAck, prefetch, exclusive, priority, active, polling: false };
  const chunks = asClient(consumer.session.client).protocol === 'stream' && { readsChunks: true as const };
  return { id: String(id), ...takerView(consumer), ...terms, ...chunks, counts: consumerCounts(consumer) };
}

export function pollerView(poller: Poller): ConsumerView {
  const { id, session, queue, autoAck, delivered, acked } = poller;
  let unacked = 0;
  for (const entry of session.deliveries.unacked) if (entry.queue === queue && !entry.consumer) unacked++;
  const counts = { unacked, delivered, acked };
  const terms = { tag: '', autoAck, prefetch: 0, exclusive: false, priority: 0, active: true, polling: true };
  return { id, ...takerView(poller), ...terms, counts };
}
