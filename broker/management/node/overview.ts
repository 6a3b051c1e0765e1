import { type ApiOverview, hasRole } from '../../contract/index.ts';
import { clusterName, globalParameter, RABBITMQ_VERSION } from '../../core/index.ts';
import { vhostsOf } from '../access.ts';
import { connectionsOf } from '../clients/connections.ts';
import { exchangeTypes } from './nodes.ts';
import { type Asked, replyOne } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

export const PRODUCT_NAME = 'Warren';

function total<T>(items: Iterable<T>, count: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += count(item);
  return sum;
}

export function addOverviewRoutes(routes: Routes, { broker, statistics, node, churn }: Services): void {
  const { settings } = broker;

  /** Each user's totals are of what that user may see. */
  function overview(c: Call, asked: Asked): ApiOverview {
    const vhosts = vhostsOf(c, broker, 'monitoring');
    const clients = connectionsOf(c, broker);
    const listeners = hasRole(c.var.user, 'monitoring') ? node().listeners : [];
    const tags = globalParameter(broker, 'cluster_tags')?.value;
    return {
      product_name: PRODUCT_NAME,
      product_version: settings.version,
      rabbitmq_version: RABBITMQ_VERSION,
      management_version: RABBITMQ_VERSION,
      erlang_version: '',
      erlang_full_version: '',
      cluster_name: clusterName(broker),
      cluster_tags: typeof tags === 'object' && tags !== null && !Array.isArray(tags) ? tags : {},
      node_tags: {},
      node: settings.nodeName,
      rates_mode: 'basic',
      disable_stats: false,
      enable_queue_totals: false,
      is_op_policy_updating_enabled: true,
      statistics_db_event_queue: 0,
      default_queue_type: settings.defaultQueueType,
      exchange_types: exchangeTypes(),
      churn_rates: statistics.churn.rated(churn, asked.now),
      object_totals: {
        connections: clients.length,
        channels: total(clients, ({ sessions }) => sessions.size),
        exchanges: total(vhosts, ({ exchanges }) => exchanges.size),
        queues: total(vhosts, ({ queues }) => queues.size),
        consumers: total(vhosts, ({ totals }) => totals.read().consumers),
      },
      queue_totals: statistics.vhostDepth.total(vhosts, asked.now, asked.lengths),
      message_stats: statistics.vhostTraffic.total(vhosts, asked.now, asked.messageRates),
      listeners: listeners.map(({ protocol, address, port }) => ({
        node: settings.nodeName,
        protocol,
        ip_address: address,
        port,
        tls: protocol.endsWith('/ssl'),
      })),
    };
  }

  routes.on('GET /overview', (c) => replyOne(c, c, overview));
  routes.on('GET /version', () => RABBITMQ_VERSION);
  routes.on('GET /extensions', () => []);
}
