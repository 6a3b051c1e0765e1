import { closest, distance } from 'fastest-levenshtein';
import type { Entry } from './config.ts';
import { matchKey } from './keys.ts';

interface Ignored {
  keys: string;
  /** These values ask for what Warren does anyway, and so need no warning. */
  met?: RegExp;
  reason: string;
}

const YES = /^(true|on)$/i;
const NO = /^(false|off)$/i;
const TYPO_DISTANCE = 3;

/** These are RabbitMQ's other keys and its plugins'. The first row that matches counts. */
const IGNORED: Ignored[] = [
  { keys: 'loopback_users loopback_users.guest', met: YES, reason: 'guest never logs in from another machine' },
  {
    keys: `loopback_users.* auth_backends.** http_dispatch.auth_backends.** proxy_protocol ssl_options.crl_check
      management.listener.ssl management.disable_basic_auth management.oauth_enabled management.enable_uaa
      management.restrictions.** credential_validator.** management.require_auth_for_api_reference`,
    // Any value that is not met has stopped the start.
    met: /^/,
    reason: '',
  },
  { keys: 'auth_mechanisms.*', met: /^(amq)?plain$/i, reason: 'clients log in with a password, by PLAIN or AMQPLAIN' },
  { keys: 'password_hashing_module', met: /sha256$/i, reason: 'Warren hashes new passwords with SHA-256' },
  {
    keys: 'ssl_cert_login_from ssl_cert_login_san_type ssl_cert_login_san_index',
    reason: 'a client logs in with a password, not with its certificate',
  },
  {
    keys: 'auth_cache.** auth_http.** auth_ldap.** auth_oauth2.** auth_backend_ldap.** auth_backend_http.** auth_backend_oauth2.**',
    reason: 'Warren checks logins only against its own users',
  },
  { keys: 'ssl_options.secure_renegotiate', met: YES, reason: 'Warren never renegotiates insecurely' },
  { keys: 'ssl_allow_poodle_attack', met: NO, reason: 'Warren offers only TLS 1.2 and 1.3' },
  {
    keys: 'ssl_options.dh ssl_options.dhfile ssl_options.honor_ecc_order',
    reason: 'Warren exchanges keys over elliptic curves of its own choice',
  },
  { keys: 'ssl_options.bypass_pem_cache', reason: 'Warren reads your certificate once, when it starts' },
  { keys: 'ssl_options.crl_sources.**', reason: 'Warren does not check revocation lists' },
  {
    keys: 'deprecated_features.permit.transient_nonexcl_queues deprecated_features.permit.global_qos',
    met: YES,
    reason: 'Warren always accepts this, and the coach notes each program that relies on it',
  },
  { keys: 'deprecated_features.**', reason: 'Warren has no switch for this feature' },
  { keys: 'definitions.skip_if_unchanged', met: NO, reason: 'Warren imports the definitions at every start' },
  { keys: 'definitions.hashing.**', reason: 'Warren imports the definitions at every start' },
  { keys: 'definitions.https.** definitions.tls.**', reason: 'Warren downloads no definitions' },
  {
    keys: 'message_interceptors.outgoing.** incoming_message_interceptors.** channel_interceptor.**',
    met: NO,
    reason: 'Warren has only the interceptors under message_interceptors.incoming',
  },
  {
    keys: 'log.** lager.** log_levels.** ssl_options.log_alert ssl_options.log_level management.http_log_dir http_dispatch.access_log_dir',
    reason: "Warren's log is in the studio, and its warnings are in the terminal too",
  },
  { keys: 'raft.data_dir stream.data_dir', reason: 'Warren keeps everything under --data-dir' },
  {
    keys: `cluster_formation.** cluster_partition_handling.** cluster_keepalive_interval cluster_nodes.** aws.** autocluster.**
      net_ticktime distribution.** kernel.** queue_master_locator queue_leader_locator mirroring_sync_batch_size
      mirroring_sync_max_throughput mnesia_table_loading_retry_timeout mnesia_table_loading_retry_limit
      consumer_disconnected_timeout stream.replication.** quorum_queue.initial_cluster_size
      quorum_queue.member_placement_tag quorum_queue.continuous_membership_reconciliation.**
      default_policies.operator.*.classic_queues.ha_mode default_policies.operator.*.classic_queues.ha_params
      default_policies.operator.*.classic_queues.ha_sync_mode`,
    reason: 'Warren is a single node',
  },
  {
    keys: `raft.** quorum_queue.** classic_queue.** metadata_store.** queue_index_embed_msgs_below
      message_store_shutdown_timeout vm_memory_high_watermark_paging_ratio stream.read_ahead stream.read_ahead_limit
      default_policies.operator.*.max_in_memory_bytes default_policies.operator.*.max_in_memory_length
      default_policies.operator.*.classic_queues.queue_version`,
    reason: "it tunes RabbitMQ's storage, and Warren has its own",
  },
  {
    keys: `num_acceptors.* socket_writer.** erlang.** hipe_compile delegate_count default_worker_pool_size sysmon_handler.**
      background_gc_enabled background_gc_target_interval memory_monitor_interval vm_memory_calculation_strategy
      vhost_restart_strategy management.delegate_count management.db_cache_multiplier`,
    reason: 'it tunes Erlang, which Warren does not run on',
  },
  { keys: 'tcp_listen_options.** initial_frame_max', reason: 'Warren sets up its sockets itself' },
  { keys: 'reverse_dns_lookups', met: NO, reason: 'Warren shows clients by their addresses' },
  { keys: 'prevent_startup_if_node_was_reset', met: NO, reason: 'Warren starts on an empty data directory' },
  {
    keys: 'amqp1_0.** session_max_per_connection link_max_per_session',
    reason: "Warren's AMQP 1.0 has no such setting",
  },
  {
    keys: `shovel.** federation.** amqp_client.** amqp10_client.** runtime_parameters.** prometheus.** event_exchange.**
      tracing.**`,
    reason: 'Warren does not have that plugin',
  },
  { keys: 'product.* motd_file cluster_tags.* node_tags.*', reason: 'Warren does not show it' },
  {
    keys: `collect_statistics collect_statistics_interval management_agent.** management.rates_mode management.disable_stats
      management.enable_queue_totals management.sample_retention_policies.**`,
    reason: 'Warren always keeps its statistics, at its own pace',
  },
  { keys: 'management.path_prefix', reason: 'the studio is at / and the HTTP API at /api' },
  { keys: 'management.cors.**', met: /^none$/i, reason: 'the HTTP API refuses pages of other origins' },
  { keys: 'management.login_session_timeout', reason: 'a login lasts 30 days, or until you log out' },
  { keys: 'management.**', reason: "Warren's HTTP server has no such setting" },
];

const rowOf = (key: string): Ignored | undefined => IGNORED.find(({ keys }) => matchKey(keys, key));

export const isWithoutEffect = (key: string): boolean => rowOf(key) !== undefined;

/** A key that asks for what is so anyway needs no reason. */
export function whyIgnored({ key, value }: Entry, knownKeys: string): string | undefined {
  const row = rowOf(key);
  if (row) return row.met?.test(value) ? undefined : row.reason;
  const known = knownKeys.split(' ');
  const written = key.toLowerCase();
  const nearest = closest(written, known);
  const meant =
    distance(written, nearest) <= TYPO_DISTANCE ? nearest : known.find((one) => one.startsWith(`${written}.`));
  return `Warren knows no such key${meant === undefined ? '' : `. Did you mean ${meant.replaceAll('*', 'NAME')}?`}`;
}
