import type { DestinationKind } from '../topology.ts';
import type { QueueType } from './arguments.ts';
import type { FailureFacts } from '../request.ts';

export type * from './links.ts';

export type Arguments = Record<string, unknown>;

/** `samples`, newest first, come only when asked for with `lengths_age` or `msg_rates_age`. */
export interface RateDetails {
  rate: number;
  samples?: { sample: number; timestamp: number }[];
  avg?: number;
  avg_rate?: number;
}

/** Each figure has its change per second beside it, as `NAME_details`. */
export type Rated<Name extends string> = Record<Name, number> & Record<`${Name}_details`, RateDetails>;

export type MessageStat =
  | 'publish'
  | 'publish_in'
  | 'publish_out'
  | 'confirm'
  | 'return_unroutable'
  | 'drop_unroutable'
  | 'deliver'
  | 'deliver_no_ack'
  | 'get'
  | 'get_no_ack'
  | 'get_empty'
  | 'deliver_get'
  | 'redeliver'
  | 'ack';

export type ChurnStat =
  `${'connection' | 'channel'}_${'created' | 'closed'}` | `queue_${'declared' | 'created' | 'deleted'}`;

export type MessageStats = Partial<Rated<MessageStat>>;
export type QueueTotals = Rated<'messages' | 'messages_ready' | 'messages_unacknowledged'>;

/** A list answers with this when the query has `page`; `page_size`, `name` and `use_regex` then apply too. */
export interface Page<Item> {
  items: Item[];
  page: number;
  page_size: number;
  page_count: number;
  item_count: number;
  filtered_count: number;
  total_count: number;
}

export interface ApiFailure extends FailureFacts {
  error: string;
  reason: string;
}

export interface VhostMetadata {
  description: string;
  tags: string[];
  default_queue_type: QueueType;
  protected_from_deletion?: boolean;
}

export interface ApiVhost extends QueueTotals, Required<VhostMetadata> {
  name: string;
  metadata: VhostMetadata;
  tracing: boolean;
  cluster_state: Record<string, 'running'>;
  message_stats: MessageStats;
}

/** What a queue and an exchange are both declared with. */
export interface ApiDeclaration {
  name: string;
  vhost: string;
  type: string;
  durable: boolean;
  auto_delete: boolean;
  arguments: Arguments;
}

export interface ApiExchange extends ApiDeclaration {
  internal: boolean;
  policy?: string;
  message_stats: MessageStats;
}

export interface Peer {
  name: string;
  peer_host: string;
  peer_port: number;
}

export interface ApiQueue extends ApiDeclaration, QueueTotals {
  node: string;
  state: string;
  exclusive: boolean;
  internal: false;
  internal_owner: false;
  policy: string | null;
  operator_policy: string | null;
  effective_policy_definition: Arguments;
  consumers: number;
  /** It is 1 while some consumer could take a message, else 0. The second is its older name. */
  consumer_capacity: number;
  consumer_utilisation: number;
  exclusive_consumer_tag: string | null;
  single_active_consumer_tag: string | null;
  message_bytes: number;
  message_bytes_ready: number;
  message_bytes_unacknowledged: number;
  messages_persistent: number;
  message_stats: MessageStats;
  owner_pid_details?: Peer;
  /** Only quorum queues and streams have these. */
  leader?: string;
  members?: string[];
  online?: string[];
  /** Only quorum queues have these. */
  delivery_limit?: number | 'unlimited';
  message_bytes_persistent?: number;
  /** The queue keeps dead letters until their targets take them. They count among `messages` too. */
  messages_dlx?: number;
  message_bytes_dlx?: number;
  /** These wait out a quorum queue's retry delay. */
  messages_delayed?: number;
  /** Streams only. */
  readers?: Record<string, number>;
  /** These come only when one queue is asked for. */
  head_message_timestamp?: number | null;
  incoming?: never[];
  deliveries?: never[];
  consumer_details?: ApiConsumer[];
}

export interface ApiBinding {
  source: string;
  vhost: string;
  destination: string;
  destination_type: DestinationKind;
  routing_key: string;
  arguments: Arguments;
  properties_key: string;
}

/** Whose a connection or a channel is. */
export interface Ownership {
  vhost: string;
  user: string;
  user_who_performed_action: string;
  node: string;
  /** Warren's own field: the client's chosen name, else its library and a number. */
  client_name: string;
}

export interface ApiConnection extends Peer, Ownership, Rated<'recv_oct' | 'send_oct'> {
  type: 'network';
  protocol: string;
  state: string;
  host: string;
  port: number;
  ssl: boolean;
  ssl_protocol: string | null;
  ssl_cipher: string | null;
  ssl_hash: null;
  ssl_key_exchange: null;
  peer_cert_subject: null;
  peer_cert_issuer: null;
  peer_cert_validity: null;
  auth_mechanism: string;
  channels: number;
  channel_max: number;
  frame_max: number;
  /** It is the heartbeat, in seconds. */
  timeout: number;
  connected_at: number;
  client_properties: Arguments;
  user_provided_name?: string;
  /** Only an AMQP 1.0 client has one. */
  container_id?: string;
}

export interface ApiChannel extends Ownership {
  name: string;
  number: number;
  state: string;
  connection_details: Peer;
  confirm: boolean;
  transactional: boolean;
  prefetch_count: number;
  global_prefetch_count: number;
  consumer_count: number;
  messages_unacknowledged: number;
  messages_unconfirmed: number;
  messages_uncommitted: number;
  acks_uncommitted: number;
  message_stats: MessageStats;
  /** It comes only when one channel is asked for. */
  consumer_details?: ApiConsumer[];
}

export interface ApiConsumer {
  consumer_tag: string;
  queue: { name: string; vhost: string };
  channel_details: Peer & { connection_name: string; client_name: string; number: number; node: string; user: string };
  ack_required: boolean;
  exclusive: boolean;
  /** Warren's own field, for a consumer that has credit in place of a prefetch. */
  credit?: number;
  prefetch_count: number;
  consumer_timeout: number;
  active: boolean;
  activity_status: 'up' | 'single_active' | 'waiting';
  arguments: Arguments;
}

export interface ApiUser {
  name: string;
  tags: string[];
  password_hash: string;
  hashing_algorithm: `rabbit_password_hashing_${'sha256' | 'sha512' | 'md5'}`;
  limits: Record<string, number>;
}

export interface ApiPermission {
  user: string;
  vhost: string;
  configure: string;
  write: string;
  read: string;
}

/** Warren's own `warren/allowed/VHOST/USER` lists what a permission comes to for each queue and exchange. */
export interface Allowed {
  kind: DestinationKind;
  name: string;
  configure: boolean;
  write: boolean;
  read: boolean;
}

export interface ApiTopicPermission extends Omit<ApiPermission, 'configure'> {
  exchange: string;
}

export const POLICY_TARGETS = ['all', 'queues', 'classic_queues', 'quorum_queues', 'streams', 'exchanges'] as const;

export interface ApiPolicy {
  vhost: string;
  name: string;
  pattern: string;
  'apply-to': (typeof POLICY_TARGETS)[number];
  definition: Arguments;
  priority: number;
}

/** Warren's own `policies/VHOST/NAME/subjects` lists what a policy governs now. */
export interface PolicySubject {
  kind: DestinationKind;
  name: string;
}

export interface ApiMessage {
  payload_bytes: number;
  redelivered: boolean;
  exchange: string;
  routing_key: string;
  message_count: number;
  properties: Arguments;
  payload: string;
  payload_encoding: 'string' | 'base64';
}
