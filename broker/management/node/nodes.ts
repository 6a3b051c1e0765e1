import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { ApiNode, Capability } from '../../contract/index.ts';
import { EXCHANGE_TYPES } from '../../contract/management/arguments.ts';
import { type Broker, RABBITMQ_VERSION } from '../../core/index.ts';
import { param, vhostOf } from '../access.ts';
import { notFound } from '../replies/errors.ts';
import { type Asked, replyDone, replyList, replyOne, replyRows } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

const PLUGINS = ['rabbitmq_management', 'rabbitmq_consistent_hash_exchange', 'rabbitmq_delayed_message_exchange'];

const capabilities = (names: readonly string[], noun: string): Capability[] =>
  names.map((name) => ({ name, description: `${name} ${noun}`, enabled: true }));

export const exchangeTypes = (): Capability[] => capabilities(EXCHANGE_TYPES, 'exchange');

/** Only Linux tells a process these. Elsewhere they are 0, as RabbitMQ's are where it cannot tell. */
function fileDescriptors(): Pick<ApiNode, 'fd_used' | 'fd_total'> {
  if (process.platform !== 'linux') return { fd_used: 0, fd_total: 0 };
  const limit = /^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'latin1'))?.[1];
  return { fd_used: readdirSync('/proc/self/fd').length, fd_total: Number(limit ?? 0) };
}

/** Answers 404 unless the path names the one node that there is. */
export function checkNode(c: Call, { settings }: Broker): void {
  if (param(c, 'node') !== settings.nodeName) throw notFound();
}

export function addNodeRoutes(routes: Routes, { broker, statistics, churn, node }: Services): void {
  const { settings, alarms } = broker;

  function view(_: Broker, asked: Asked): ApiNode {
    return {
      name: settings.nodeName,
      type: 'disc',
      running: true,
      being_drained: false,
      partitions: [],
      cluster_links: [],
      rabbitmq_version: RABBITMQ_VERSION,
      os_pid: String(process.pid),
      uptime: Date.now() - broker.startedAt,
      processors: availableParallelism(),
      rates_mode: 'basic',
      enabled_plugins: [...PLUGINS, ...(node().plugins ?? [])],
      exchange_types: exchangeTypes(),
      auth_mechanisms: capabilities(['PLAIN', 'AMQPLAIN'], 'login'),
      mem_calculation_strategy: 'allocated',
      mem_limit: settings.memoryLimitBytes,
      mem_alarm: alarms.active.includes('memory'),
      disk_free_limit: settings.diskFreeLimitBytes,
      disk_free_alarm: alarms.active.includes('disk'),
      sockets_total: Math.min(settings.maxConnections, Number.MAX_SAFE_INTEGER),
      ...statistics.nodeUsage.rated(broker, asked.now),
      ...statistics.churn.rated(churn, asked.now),
      ...(asked.wants('fd_used') || asked.wants('fd_total') ? fileDescriptors() : { fd_used: 0, fd_total: 0 }),
      // There is no Erlang here, and so none of its applications or processes. Some clients insist on the fields.
      erlang_version: '',
      erlang_full_version: '',
      applications: [],
      proc_used: 0,
      proc_total: 0,
      run_queue: 0,
    };
  }

  routes.on('GET /nodes', (c) => replyList(c, [broker], view, () => settings.nodeName));
  routes.on('GET /nodes/:node', (c) => {
    checkNode(c, broker);
    return replyOne(c, broker, view);
  });

  // It is a breakdown of Erlang's memory, and this is RabbitMQ's own answer when it has none.
  routes.on(['GET /nodes/:node/memory', 'GET /nodes/:node/memory/relative'], (c) => {
    checkNode(c, broker);
    return { memory: 'not_available' };
  });

  routes.on('GET /auth/attempts/:node', (c) => {
    checkNode(c, broker);
    const rows = Object.entries(churn.logins).map(([protocol, { succeeded, failed }]) => ({
      protocol,
      auth_attempts: succeeded + failed,
      auth_attempts_failed: failed,
      auth_attempts_succeeded: succeeded,
    }));
    return replyRows(c, rows);
  });

  // On one node the queues are balanced already.
  routes.on('POST /rebalance/queues', () => undefined);

  routes.on('POST /vhosts/:vhost/start/:node', async (c) => {
    const { name, running } = vhostOf(c, broker);
    checkNode(c, broker);
    if (!running) await broker.restartVhost(name, 'clean');
    return replyDone(c, broker);
  });
}
