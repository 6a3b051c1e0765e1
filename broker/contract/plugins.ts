/** The listeners that plugins bring, and what RabbitMQ's HTTP API calls each. */
export const PLUGIN_LISTENERS = {
  mqtt: 'mqtt',
  mqtts: 'mqtt/ssl',
  'web-mqtt': 'http/web-mqtt',
  stomp: 'stomp',
  stomps: 'stomp/ssl',
  'web-stomp': 'http/web-stomp',
  stream: 'stream',
  'stream-tls': 'stream/ssl',
} as const;
export type PluginListenerName = keyof typeof PLUGIN_LISTENERS;

/** RabbitMQ has these as plugins. Warren accepts their names, and cannot turn them off. */
export const ALWAYS_ON_PLUGINS = [
  'rabbitmq_management',
  'rabbitmq_management_agent',
  'rabbitmq_web_dispatch',
  'rabbitmq_consistent_hash_exchange',
  'rabbitmq_delayed_message_exchange',
  'rabbitmq_amqp1_0',
];

export interface PluginStatus {
  name: string;
  /** This is the protocol's name, which is the same in every language. */
  title: string;
  /** An `implicit` plugin runs only because another needs it. */
  state: 'enabled' | 'implicit' | 'off';
  /** These running plugins need it. */
  neededBy: string[];
  /** A flag or an `enabled_plugins` file enables it at every start. */
  fixed: boolean;
  /** While the plugin is off, these are the ports that it would take. */
  listeners: { name: PluginListenerName; port: number; url: string; tls: boolean }[];
  connections: number;
}
