import type { PluginListenerName } from './contract/plugins.ts';
import { amqp091 } from './protocols/amqp091/index.ts';
import { amqp10 } from './protocols/amqp10/index.ts';
import type { Protocol } from './transport/index.ts';

const AMQP_LISTENERS = [
  { name: 'amqp', port: 5672, tls: false },
  { name: 'amqps', port: 5671, tls: true },
] as const;

/** The table of listeners, a row for each protocol. On a shared port, the earliest row answers unknown clients. */
export const PROTOCOLS = [
  { frontEnd: amqp091, listeners: AMQP_LISTENERS },
  { frontEnd: amqp10, listeners: AMQP_LISTENERS },
] as const satisfies Protocol<string>[];

/** Every listener once, with its default port. */
export const LISTENERS = [...new Set(PROTOCOLS.flatMap(({ listeners }) => listeners))];

export type BrokerListener = (typeof LISTENERS)[number]['name'] | PluginListenerName;
