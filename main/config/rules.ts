import { totalmem } from 'node:os';
import type { BrokerSettings } from '#broker';
import type { Rule } from './config.ts';
import { address, bytes, decimal, host, integer, name, oneOf, port, ValueError } from './values.ts';

/** The longest delay that a timer can hold. */
const MAX_MS = 2 ** 31 - 1;
const MAX_MESSAGE_SIZE = 512 * 2 ** 20;

function setting<K extends keyof BrokerSettings>(
  keys: RegExp,
  key: K,
  parse: (text: string) => BrokerSettings[K],
): Rule {
  return [keys, (config, value) => (config.broker[key] = parse(value))];
}

function listener(keys: RegExp, key: 'amqp' | 'amqps'): Rule {
  return [keys, (config, value) => (config.listeners[key] ??= []).push(address(value))];
}

const unlimitedOr = (text: string, min: number, max?: number): number =>
  /^(infinity|undefined|false)$/i.test(text) ? Infinity : integer(text, min, max);

export const GENERAL_RULES: Rule[] = [
  setting(/^default_user$/, 'defaultUser', name),
  setting(/^default_pass$/, 'defaultPassword', name),
  setting(/^default_vhost$/, 'defaultVhost', name),
  setting(/^heartbeat$/, 'heartbeatSeconds', (text) => integer(text, 0, 65_535)),
  setting(/^channel_max$/, 'channelMax', (text) => integer(text, 0, 65_535) || 65_535),
  setting(/^frame_max$/, 'frameMax', (text) => integer(text, 4096, 2 ** 27)),
  setting(/^connection_max$/, 'maxConnections', (text) => unlimitedOr(text, 1)),
  setting(/^handshake_timeout$/, 'handshakeTimeoutMs', (text) => integer(text, 1, MAX_MS)),
  setting(/^consumer_timeout$/, 'consumerTimeoutMs', (text) => unlimitedOr(text, 1)),
  setting(/^max_message_size$/, 'maxMessageSize', (text) => integer(String(bytes(text)), 1, MAX_MESSAGE_SIZE)),
  setting(/^vm_memory_high_watermark\.relative$/, 'memoryLimitBytes', (text) =>
    Math.round(decimal(text, 1) * totalmem()),
  ),
  setting(/^disk_free_limit\.relative$/, 'diskFreeLimitBytes', (text) => Math.round(decimal(text) * totalmem())),
  // Rules run in this order, so an absolute limit wins over a relative one, as in RabbitMQ.
  setting(/^vm_memory_high_watermark\.absolute$/, 'memoryLimitBytes', bytes),
  setting(/^disk_free_limit\.absolute$/, 'diskFreeLimitBytes', bytes),

  listener(/^listeners\.tcp\.[^.]+$/, 'amqp'),
  listener(/^listeners\.ssl\.[^.]+$/, 'amqps'),
  [
    /^listeners\.ssl$/,
    (config, value) => {
      oneOf(value, ['none']);
      config.listeners.amqps = [];
    },
  ],
  [
    /^listeners\.tcp$/,
    (_, value) => {
      throw new ValueError(
        value.toLowerCase() === 'none'
          ? "Warren's built-in clients need the plain port. To keep it from other machines, write listeners.tcp.default = 5672"
          : `a listener needs a name, as in listeners.tcp.default = ${value}`,
      );
    },
  ],
  [/^management\.(tcp|listener)\.port$/, (config, value) => (config.http.port = port(value))],
  [/^management\.(tcp|listener)\.ip$/, (config, value) => (config.http.host = host(value))],
  [
    /^((management\.)?load_definitions|definitions\.local\.path)$/,
    (config, value, pathOf) => (config.definitionsFile = pathOf(name(value))),
  ],
  [/^definitions\.import_backend$/, (_, value) => oneOf(value, ['local_filesystem', 'local'])],
];
