import { availableParallelism } from 'node:os';
import type { ApiNode, ApiOverview } from '../contract/index.ts';
import { EXCHANGE_TYPES, RABBITMQ_VERSION } from '../core/index.ts';
import { hasRole, only, param, vhostsOf } from './access.ts';
import { connectionsOf } from './connections.ts';
import { found } from './errors.ts';
import { type Asked, replyOne, replyRows } from './reply.ts';
import type { Call, Routes, Services } from './services.ts';

export const PRODUCT_NAME = 'Warren';

function total<T>(items: Iterable<T>, count: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += count(item);
  return sum;
}

/** The broker as a whole, and its one node. */
export function addOverviewRoutes(routes: Routes, { broker, statistics, node }: Services): void {
  const { settings, alarms } = broker;

  /** Each user's totals are of what that user may see. */
  function overview(c: Call, asked: Asked): ApiOverview {
    const vhosts = vhostsOf(c, broker, 'monitoring');
    const connections = connectionsOf(c, broker);
    const listeners = hasRole(c.var.user, 'monitoring') ? node().listeners : [];
    return {
      product_name: PRODUCT_NAME,
      product_version: settings.version,
      rabbitmq_version: RABBITMQ_VERSION,
      management_version: RABBITMQ_VERSION,
      erlang_version: '',
      cluster_name: settings.nodeName,
      node: settings.nodeName,
      rates_mode: 'basic',
      exchange_types: EXCHANGE_TYPES.map((name) => ({ name, description: `${name} exchange`, enabled: true })),
      object_totals: {
        connections: connections.length,
        channels: total(connections, ({ channels }) => channels.size),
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
      })),
    };
  }

  function nodeView(): ApiNode {
    return {
      name: settings.nodeName,
      type: 'disc',
      running: true,
      os_pid: String(process.pid),
      uptime: Date.now() - broker.startedAt,
      processors: availableParallelism(),
      mem_used: alarms.memoryUsedBytes,
      mem_limit: settings.memoryLimitBytes,
      mem_alarm: alarms.active.includes('memory'),
      disk_free: Math.min(alarms.diskFreeBytes, Number.MAX_SAFE_INTEGER),
      disk_free_limit: settings.diskFreeLimitBytes,
      disk_free_alarm: alarms.active.includes('disk'),
      partitions: [],
      being_drained: false,
    };
  }

  routes.get('/overview', (c) => replyOne(c, c, overview));
  routes.get('/cluster-name', (c) => c.json({ name: settings.nodeName }));
  routes.get('/version', (c) => c.json(RABBITMQ_VERSION));
  routes.on('GET', ['/extensions', '/feature-flags'], (c) => c.json([]));
  routes.get('/nodes', only('monitoring'), (c) => replyRows(c, [nodeView()]));
  routes.get('/nodes/:node', only('monitoring'), (c) =>
    replyOne(c, found([nodeView()].find(({ name }) => name === param(c, 'node'))), (view) => view),
  );
}
