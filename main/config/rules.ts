import { totalmem } from 'node:os';
import { defaultSettings, FULL_PERMISSION, type BrokerSettings } from '#broker';
import { QUEUE_TYPES } from '#broker/contract';
import type { Config, Line, Rule } from './config.ts';
import { filesIn } from './locate.ts';
import * as values from './values.ts';
import { bytes, decimal, flag, integer, name, oneOf, ValueError } from './values.ts';

const MAX_MESSAGE_SIZE = 512 * 2 ** 20;
const MAX_FRAME_SIZE = 128 * 2 ** 20;
const MIN_FRAME_SIZE = 4096;

function setting<K extends keyof BrokerSettings>(
  keys: string,
  key: K,
  parse: (value: string, line: Line, config: Config) => BrokerSettings[K],
): Rule {
  return [keys, (config, value, line) => (config.broker[key] = parse(value, line, config))];
}

function listener(keys: string, key: 'amqp' | 'amqps'): Rule {
  return [keys, (config, value) => (config.listeners[key] ??= []).push(values.address(value))];
}

function typeSwitch(keys: string, type: string): Rule {
  return [keys, ({ broker }, value) => flag(value) || (broker.disabledTypes ??= []).push(type)];
}

function interceptor(keys: string, key: 'timestamp' | 'routingNode'): Rule {
  return [keys, ({ broker }, value) => ((broker.interceptors ??= {})[key] = { overwrite: flag(value) })];
}

const textName = (_: string, line: Line): string => name(line.text());

const limitFrom =
  (least: number) =>
  (text: string): number =>
    /^(infinity|undefined|false)$/i.test(text) ? Infinity : integer(text, least);

const shareOfMemory = (text: string, _: Line, { totalMemoryBytes = totalmem() }: Config): number =>
  Math.round(decimal(text) * totalMemoryBytes);

function useTotalMemory(config: Config, value: string): void {
  config.totalMemoryBytes = bytes(value);
  config.broker.memoryLimitBytes = defaultSettings(config.totalMemoryBytes).memoryLimitBytes;
}

function refusePlainOff(_: Config, value: string): never {
  throw new ValueError(
    value.toLowerCase() === 'none'
      ? "Warren's built-in clients need the plain port. To keep it from other machines, write listeners.tcp.default = 127.0.0.1:5672 instead"
      : `a listener needs a name, as in listeners.tcp.default = ${value}`,
  );
}

/** Their order lets a rule rely on those above it, or override them. */
export const GENERAL_RULES: Rule[] = [
  setting('default_user', 'defaultUser', textName),
  setting('default_pass', 'defaultPassword', textName),
  setting('anonymous_login_user', 'anonymousUser', textName),
  setting('anonymous_login_pass', 'anonymousPassword', textName),
  setting('default_vhost', 'defaultVhost', textName),
  // As in RabbitMQ, the tags that the file names take the place of `administrator`.
  setting('default_user_tags.*', 'defaultUserTags', (value, line, { broker }) => [
    ...(broker.defaultUserTags ?? []),
    ...(flag(value) ? [line.name.toLowerCase()] : []),
  ]),
  ...(['configure', 'write', 'read'] as const).map((right) =>
    setting(`default_permissions.${right}`, 'defaultPermission', (_, line, { broker }) => ({
      ...(broker.defaultPermission ?? FULL_PERMISSION),
      [right]: line.pattern(),
    })),
  ),
  setting('cluster_name', 'clusterName', textName),

  setting('heartbeat', 'heartbeatSeconds', (text) => integer(text, 0, 65_535)),
  setting(
    'channel_max max_channels max_channels_per_connection',
    'channelMax',
    (text) => integer(text, 0, 65_535) || 65_535,
  ),
  setting('frame_max', 'frameMax', (text) =>
    integer(String(Math.min(values.binaryBytes(text) || Infinity, MAX_FRAME_SIZE)), MIN_FRAME_SIZE),
  ),
  setting('connection_max max_connections', 'maxConnections', limitFrom(0)),
  setting('ranch_connection_max', 'maxConnections', (text, _, { broker }) =>
    Math.min(limitFrom(0)(text), broker.maxConnections ?? Infinity),
  ),
  setting('channel_max_per_node', 'maxChannels', limitFrom(1)),
  setting('consumer_max_per_channel', 'maxConsumersPerChannel', limitFrom(1)),
  setting('vhost_max', 'maxVhosts', limitFrom(1)),
  setting('cluster_queue_limit', 'maxQueues', limitFrom(0)),
  setting('cluster_exchange_limit', 'maxExchanges', limitFrom(0)),
  setting('handshake_timeout', 'handshakeTimeoutMs', limitFrom(1)),
  setting('consumer_timeout', 'consumerTimeoutMs', limitFrom(1)),
  setting('max_message_size', 'maxMessageSize', (text) => integer(String(bytes(text)), 1, MAX_MESSAGE_SIZE)),

  ['total_memory_available_override_value', useTotalMemory],
  setting('vm_memory_high_watermark.relative', 'memoryLimitBytes', (text, line, config) =>
    shareOfMemory(String(decimal(text, 1)), line, config),
  ),
  setting('disk_free_limit.relative', 'diskFreeLimitBytes', shareOfMemory),
  // An absolute limit wins over a relative one, as in RabbitMQ.
  setting('vm_memory_high_watermark.absolute', 'memoryLimitBytes', bytes),
  setting('disk_free_limit.absolute', 'diskFreeLimitBytes', bytes),

  setting('default_queue_type', 'defaultQueueType', (text) =>
    oneOf(text.replace(/^rabbit_(.*)_queue$/, '$1'), QUEUE_TYPES),
  ),
  ...QUEUE_TYPES.map((type) => typeSwitch(`queue_types.${type}.enabled`, type)),
  typeSwitch('exchange_types.local_random.enabled', 'x-local-random'),
  setting('quorum_queue.property_equivalence.relaxed_checks_on_redeclaration', 'relaxedQuorumRedeclaration', flag),
  interceptor('message_interceptors.incoming.set_header_timestamp.overwrite', 'timestamp'),
  interceptor('message_interceptors.incoming.set_header_routing_node.overwrite', 'routingNode'),

  listener('listeners.tcp.*', 'amqp'),
  listener('listeners.ssl.*', 'amqps'),
  ['listeners.tcp', refusePlainOff],
  [
    'listeners.ssl',
    (config, value) => {
      oneOf(value, ['none']);
      config.listeners.amqps = [];
    },
  ],
  ['management.listener.port management.tcp.port', (config, value) => (config.http.port = values.port(value))],
  ['management.listener.ip management.tcp.ip', (config, value) => (config.http.host = values.host(value))],
];

/** A Compose file often mounts the definitions under another name, so a likely one is offered, though not taken. */
function passDefinitions({ folder }: Line): string {
  const [likely = 'FILE'] = filesIn(folder, /^(?!.*\.(sh|py|md|conf)$).*(definitions|defs)/i);
  return `Pass the file, as in --definitions ${likely}`;
}

export const DEFINITIONS_RULES: Rule[] = [
  [
    'load_definitions management.load_definitions definitions.local.path',
    (config, _, line) => (config.definitionsFile = line.path(passDefinitions(line))),
  ],
  [
    'definitions.import_backend',
    (_, value, line) => {
      if (/https?$/i.test(value)) throw new ValueError(`Warren downloads no definitions. ${passDefinitions(line)}`);
      oneOf(value.replace(/^rabbit_definitions_import_/, ''), ['local_filesystem', 'local']);
    },
  ],
];
