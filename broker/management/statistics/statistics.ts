import {
  type Broker,
  type Session,
  type Churn,
  type Client,
  type DeliveryCounts,
  depthOf,
  type Exchange,
  type Queue,
  type Vhost,
} from '../../core/index.ts';
import { History, SAMPLE_MS } from './history.ts';

type Figures<Name extends string> = Record<Name, number>;
type Deliveries = Figures<
  'deliver' | 'deliver_no_ack' | 'get' | 'get_no_ack' | 'get_empty' | 'deliver_get' | 'redeliver' | 'ack'
>;
type Traffic = Deliveries & Figures<'publish' | 'confirm' | 'return_unroutable' | 'drop_unroutable'>;

function deliveriesOf(counts: DeliveryCounts): Deliveries {
  return {
    deliver: counts.delivered,
    deliver_no_ack: counts.deliveredNoAck,
    get: counts.got,
    get_no_ack: counts.gotNoAck,
    get_empty: counts.getEmpty,
    deliver_get: counts.delivered + counts.deliveredNoAck + counts.got + counts.gotNoAck,
    redeliver: counts.redelivered,
    ack: counts.acked,
  };
}

function queueTraffic({ counts }: Queue): Deliveries & Figures<'publish'> {
  return { publish: counts.enqueued, ...deliveriesOf(counts) };
}

function vhostTraffic(vhost: Vhost): Traffic {
  const { published, confirmed, returned, dropped } = vhost.counts;
  return {
    publish: published,
    ...deliveriesOf(vhost.totals.read()),
    confirm: confirmed,
    return_unroutable: returned,
    drop_unroutable: dropped,
  };
}

function channelTraffic({ publisher, counts }: Session): Traffic {
  let publish = 0;
  for (const { published } of publisher.sent.values()) publish += published;
  return {
    ...deliveriesOf(counts),
    publish,
    confirm: counts.confirmed,
    return_unroutable: publisher.unroutable.returned,
    drop_unroutable: publisher.unroutable.dropped,
  };
}

/** It samples the broker's counters every second, so that each has a rate and a past. */
export class Statistics {
  readonly queueDepth = new History('levels', depthOf);
  readonly queueTraffic = new History('counters', queueTraffic);
  readonly vhostDepth = new History('levels', (vhost: Vhost) => vhost.totals.depth());
  readonly vhostTraffic = new History('counters', vhostTraffic);
  readonly channelTraffic = new History('counters', channelTraffic);
  /** As in RabbitMQ, only what was published straight to an exchange counts. */
  readonly exchangeTraffic = new History('counters', ({ counts }: Exchange) => ({
    publish_in: counts.routed + counts.dropped + counts.returned,
    publish_out: counts.copies,
  }));
  readonly connectionTraffic = new History('counters', ({ stream }: Client) => ({
    recv_oct: stream.bytesIn,
    send_oct: stream.output.bytesOut,
  }));
  readonly nodeUsage = new History('levels', ({ alarms, clients }: Broker) => ({
    mem_used: alarms.memoryUsedBytes,
    disk_free: Math.min(alarms.diskFreeBytes, Number.MAX_SAFE_INTEGER),
    sockets_used: clients.size,
  }));
  readonly churn = new History('counters', ({ counts }: Churn) => counts);
  readonly #broker: Broker;
  readonly #churn: Churn;
  readonly #timer: NodeJS.Timeout;

  constructor(broker: Broker, churn: Churn) {
    this.#broker = broker;
    this.#churn = churn;
    this.#sample();
    this.#timer = setInterval(() => this.#sample(), SAMPLE_MS).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #sample(): void {
    const now = Date.now();
    const vhosts = [...this.#broker.vhosts.values()];
    const clients = [...this.#broker.clients];
    const queues = vhosts.flatMap((vhost) => [...vhost.totals.takeChanged()]);
    const exchanges = vhosts.flatMap((vhost) => [...vhost.exchanges.values()]);
    const sessions = clients.flatMap((client) => [...client.sessions.values()]);
    this.nodeUsage.sample([this.#broker], now);
    this.churn.sample([this.#churn], now);
    this.queueDepth.sample(queues, now);
    this.queueTraffic.sample(queues, now);
    this.vhostDepth.sample(vhosts, now);
    this.vhostTraffic.sample(vhosts, now);
    this.exchangeTraffic.sample(exchanges, now);
    this.connectionTraffic.sample(clients, now);
    this.channelTraffic.sample(sessions, now);
  }
}
