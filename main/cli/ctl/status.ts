import type { HostStatus } from '#broker/contract';
import type { ApiNode, ApiOverview } from '../../../broker/contract/management/node.ts';
import type { CtlCommand } from './command.ts';
import { alarmSection, section } from './output.ts';

const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(4)} gb`;

export const statusCommands: CtlCommand[] = [
  {
    usage: 'status',
    summary: 'Show the version, uptime, memory, disk, alarms, totals and listeners',
    async run({ api, out }) {
      const [host, overview, [node], vhosts] = await Promise.all([
        api.get<HostStatus>('warren/status'),
        api.get<ApiOverview>('overview'),
        api.get<[ApiNode]>('nodes'),
        api.get<unknown[]>('vhosts?columns=name'),
      ]);
      const { connections, queues } = overview.object_totals;
      const status = {
        pid: Number(node.os_pid),
        uptime: Math.floor(node.uptime / 1000),
        product_name: overview.product_name,
        product_version: host.version,
        rabbitmq_version: overview.rabbitmq_version,
        data_directory: host.dataDir,
        alarms: host.alarms,
        memory: { total: { rss: node.mem_used } },
        vm_memory_high_watermark_limit: node.mem_limit,
        disk_free: node.disk_free,
        disk_free_limit: node.disk_free_limit,
        totals: { connection_count: connections, queue_count: queues, virtual_host_count: vhosts.length },
        listeners: overview.listeners.map(({ protocol, port, ip_address }) => ({
          node: node.name,
          protocol,
          port,
          interface: ip_address,
        })),
      };
      if (out.isJson) {
        out.json(status);
        return;
      }
      const listeners = overview.listeners.map(
        ({ ip_address, port, protocol }) => `Interface: ${ip_address}, port: ${port}, protocol: ${protocol}`,
      );
      out.say(`Status of node ${node.name} ...`);
      out.lines([
        ...section('Runtime', [
          `OS PID: ${status.pid}`,
          `Uptime (seconds): ${status.uptime}`,
          `Warren version: ${host.version}`,
          `RabbitMQ version: ${status.rabbitmq_version} (the level that Warren follows)`,
          `Node name: ${node.name}`,
          `Node data directory: ${host.dataDir}`,
        ]),
        ...alarmSection(host.alarms, node.name),
        ...section('Memory', [
          `Total memory used: ${gigabytes(node.mem_used)}`,
          `Memory high watermark: ${gigabytes(node.mem_limit)}`,
        ]),
        ...section('Free Disk Space', [
          `Low free disk space watermark: ${gigabytes(node.disk_free_limit)}`,
          `Free disk space: ${gigabytes(node.disk_free)}`,
        ]),
        ...section('Totals', [
          `Connection count: ${connections}`,
          `Queue count: ${queues}`,
          `Virtual host count: ${vhosts.length}`,
        ]),
        ...section('Listeners', listeners),
      ]);
    },
  },
];
