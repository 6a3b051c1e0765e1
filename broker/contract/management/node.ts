import type { Arguments, ChurnStat, MessageStats, QueueTotals, Rated } from './resources.ts';

export interface ApiListener {
  node: string;
  protocol: string;
  ip_address: string;
  port: number;
  tls: boolean;
}

export interface Capability {
  name: string;
  description: string;
  enabled: boolean;
}

export interface ApiOverview {
  product_name: string;
  product_version: string;
  rabbitmq_version: string;
  management_version: string;
  /** Empty, since there is no Erlang; some clients insist on the field. */
  erlang_version: string;
  erlang_full_version: string;
  cluster_name: string;
  cluster_tags: Arguments;
  node_tags: Arguments;
  node: string;
  rates_mode: string;
  disable_stats: boolean;
  enable_queue_totals: boolean;
  is_op_policy_updating_enabled: boolean;
  statistics_db_event_queue: number;
  default_queue_type: string;
  exchange_types: Capability[];
  churn_rates: Rated<ChurnStat>;
  object_totals: Record<'connections' | 'channels' | 'exchanges' | 'queues' | 'consumers', number>;
  queue_totals: QueueTotals;
  message_stats: MessageStats;
  listeners: ApiListener[];
}

export interface ApiNode extends Rated<ChurnStat | 'mem_used' | 'disk_free' | 'sockets_used'> {
  name: string;
  type: 'disc';
  running: boolean;
  os_pid: string;
  uptime: number;
  processors: number;
  mem_calculation_strategy: string;
  mem_limit: number;
  mem_alarm: boolean;
  disk_free_limit: number;
  disk_free_alarm: boolean;
  partitions: string[];
  cluster_links: never[];
  being_drained: boolean;
  rabbitmq_version: string;
  rates_mode: string;
  enabled_plugins: string[];
  exchange_types: Capability[];
  auth_mechanisms: Capability[];
  sockets_total: number;
  fd_used: number;
  fd_total: number;
  erlang_version: string;
  erlang_full_version: string;
  applications: never[];
  proc_used: number;
  proc_total: number;
  run_queue: number;
}
