import type { Difference } from './compare.ts';

interface Known {
  reason: string;
  covers: (difference: Difference) => boolean;
}

const words = (text: string) => text.trim().split(/\s+/);

/** Fields by their last names, with a figure's `_details`. A `*` stands for any part of a name. */
function fields(kinds: string, names: string, request = /./): Known['covers'] {
  const alternatives = words(names).map((name) => name.replaceAll('*', '\\w*'));
  const pattern = new RegExp(`\\.(${alternatives.join('|')})(_details(\\.rate)?)?(\\[])?$`);
  return (one) => words(kinds).includes(one.kind) && pattern.test(one.field) && request.test(one.request);
}

const requests =
  (pattern: RegExp, kind = /./): Known['covers'] =>
  (one) =>
    pattern.test(one.request) && kind.test(one.kind);

/** What RabbitMQ passes on from a channel Warren must say in the same words, with or without the code before them. */
function isMiswordedRefusal({ rabbitmq, warren }: Difference): boolean {
  const text = String(rabbitmq).replace(/^(\d{3} )?([A-Z_]+ - )?/, '');
  return text.includes(" in vhost '") && !String(warren).endsWith(text);
}

/** Every way in which Warren's answers differ from RabbitMQ 4.2's. docs/http-api.md tells users the same. */
export const KNOWN: Known[] = [
  {
    reason: 'Not determined: ports, ids, salts, times, sizes on the wire, and rates over another window.',
    covers: fields(
      'value',
      'port ports peer_port os_pid uptime connected_at password_hash mem_used mem_limit disk_free fd_used fd_total send_oct recv_oct rate',
    ),
  },
  {
    reason: 'Warren names itself, and follows 4.3.',
    covers: (one) =>
      fields('value', 'product_name *_version erlang_full_version')(one) || requests(/^GET version/)(one),
  },
  {
    reason: "About Erlang, or about RabbitMQ's storage and its statistics database: there is no true value to give.",
    covers: fields(
      'absent',
      `garbage_collection reductions memory gc_* context_switches io_* mnesia_* msg_store_* queue_index_* net_ticktime
       ra_open_file_metrics metrics_gc_queue_length sample_retention_policies crypto_lib_version socket_opts contexts
       *_ram *_paged_out storage_version open_files segments cached_segments pending_raft_commands disk_reads disk_writes`,
    ),
  },
  {
    reason: 'There are no Erlang processes or applications, and their figures are 0 for the clients that need them.',
    covers: (one) =>
      fields('value length', 'proc_* run_queue applications')(one) || requests(/^GET nodes\/NODE\/memory/, /type/)(one),
  },
  {
    reason: 'Warren does not count these, or who declared what, or where on this machine it keeps things.',
    covers: fields(
      'absent',
      `fd_used_details proc_used_details idle_since recv_cnt send_cnt send_pend publishers messages_ready_high messages_ready_normal explanation
       messages_ready_returned message_bytes_persistent log_files config_files db_dir`,
    ),
  },
  {
    reason: "Nor a vhost's bytes, an exchange's declarer, or in a list the head of each queue, which may be on disk.",
    covers: (one) =>
      fields('absent', 'recv_oct send_oct', /^GET vhosts(\/shop)?$/)(one) ||
      fields('absent', 'user_who_performed_action', /^GET exchanges/)(one) ||
      fields('absent', 'head_message_timestamp', /^GET queues\/(detailed|shop)$/)(one),
  },
  {
    reason: 'RabbitMQ leaves out a figure until it has one, and some for some types and lists. Warren always gives it.',
    covers: (one) =>
      (one.kind === 'extra' && one.field.includes('.message_stats')) ||
      requests(/^GET connections\/username\/guest/, /extra/)(one) ||
      fields(
        'extra',
        `messages messages_ready messages_unacknowledged messages_persistent messages_delayed message_bytes* consumer_*
         policy operator_policy *_consumer_tag owner_pid_details global_prefetch_count client_name type limits`,
      )(one),
  },
  {
    reason: "Warren's own lists: of what it has built in, listens on, and keeps, each in its own words.",
    covers: (one) =>
      fields(
        'length value',
        'exchange_types auth_mechanisms enabled_plugins listeners protocols global_parameters',
      )(one) ||
      fields('value', 'description', /^GET (overview|nodes)/)(one) ||
      requests(/^GET (extensions|global-parameters)$/, /length/)(one) ||
      requests(/^GET (feature-flags|deprecated-features)$/, /length|value/)(one),
  },
  {
    reason: 'RabbitMQ 4 reports no sockets and counts memory as resident; Warren gives what its limits go by.',
    covers: fields('value', 'sockets_* mem_calculation_strategy'),
  },
  {
    reason: 'RabbitMQ counts the connections that it makes for HTTP requests, and its exchange amq.rabbitmq.log.',
    covers: fields('value', 'connection_c* channel_c* auth_attempts* exchanges', /^GET (overview|nodes|auth)/),
  },
  {
    reason:
      "RabbitMQ averages a classic queue's capacity and takes a quorum queue's to be 1. Warren's is of the moment.",
    covers: fields('value', 'consumer_capacity consumer_utilisation'),
  },
  {
    reason: "RabbitMQ names a quorum queue's first consumer even without x-single-active-consumer.",
    covers: (one) => fields('type', 'single_active_consumer_tag')(one) && one.warren === null,
  },
  {
    reason:
      'What TLS would give is null without it. RabbitMQ has null in a list, and an empty text for one connection.',
    covers: (one) => fields('type', 'ssl_* peer_cert_*')(one) && one.rabbitmq === '' && one.warren === null,
  },
  {
    reason: "A binding's arguments are hashed otherwise; clients only hand the key back.",
    covers: (one) => fields('value', 'properties_key')(one) && String(one.rabbitmq).startsWith('order.new~'),
  },
  {
    reason: 'A reason is a sentence where RabbitMQ has an Erlang term or "Access refused.", and a 405 has one too.',
    covers: (one) =>
      (/^\.reason/.test(one.field) && !isMiswordedRefusal(one)) || requests(/^(POST|DELETE) overview/, /extra/)(one),
  },
  {
    reason: 'There is no Raft to report on, and 4.x has no queue action left.',
    covers: requests(/^GET queues\/quorum\/|^POST queues\/w\/q\/actions/),
  },
  {
    reason: 'What is not there is a 404, where RabbitMQ makes up a list, or answers 400 or 500.',
    covers: requests(
      /^GET (\w+\/shop\/none\/bindings|connections\/none\/channels|definitions\/none)|^\w+ (user|vhost)-limits\/none\//,
    ),
  },
  {
    reason: "As in 4.3: a vhost that a user may not enter is a 404, and a user's limits are not for everyone to read.",
    covers: requests(/(%2F.*|^STATUS user-limits\S*) as /, /status/),
  },
  {
    reason: 'A PUT of a vhost keeps the description and the tags that it does not mention.',
    covers: requests(/^GET vhosts\/w\?columns=description/, /value|length/),
  },
];
