import type { Plugin } from './transport/plugin.ts';

export { ALWAYS_ON_PLUGINS } from './contract/plugins.ts';

/** The table of plugins. Nothing of one is loaded until it is enabled. A plugin comes after the one that it needs. */
export const PLUGINS: Plugin[] = [
  {
    name: 'rabbitmq_mqtt',
    title: 'MQTT',
    listeners: [
      { name: 'mqtt', port: 1883, scheme: 'mqtt' },
      { name: 'mqtts', port: 8883, scheme: 'mqtts', tls: true },
    ],
    load: async () => (await import('./protocols/mqtt/index.ts')).mqtt,
  },
  {
    name: 'rabbitmq_web_mqtt',
    title: 'Web MQTT',
    needs: 'rabbitmq_mqtt',
    listeners: [
      {
        name: 'web-mqtt',
        port: 15675,
        scheme: 'ws',
        webSocket: { subprotocols: ['mqtt', 'mqttv3.1'], isStrict: true },
      },
    ],
  },
  {
    name: 'rabbitmq_stomp',
    title: 'STOMP',
    listeners: [
      { name: 'stomp', port: 61613, scheme: 'stomp' },
      { name: 'stomps', port: 61614, scheme: 'stomp+ssl', tls: true },
    ],
    load: async () => (await import('./protocols/stomp/index.ts')).stomp,
  },
  {
    name: 'rabbitmq_web_stomp',
    title: 'Web STOMP',
    needs: 'rabbitmq_stomp',
    listeners: [
      {
        name: 'web-stomp',
        port: 15674,
        scheme: 'ws',
        webSocket: { subprotocols: ['v12.stomp', 'v11.stomp', 'v10.stomp'], isStrict: false },
      },
    ],
  },
  {
    name: 'rabbitmq_stream',
    title: 'Stream',
    listeners: [
      { name: 'stream', port: 5552, scheme: 'rabbitmq-stream' },
      { name: 'stream-tls', port: 5551, scheme: 'rabbitmq-stream+tls', tls: true },
    ],
    load: async () => (await import('./protocols/stream/index.ts')).streamProtocol,
  },
];

export const keyPrefixOf = ({ name }: Plugin): string => name.slice('rabbitmq_'.length);

/** These plugins and those that they need, in the table's order. */
export function withNeeded(names: readonly string[]): Plugin[] {
  const needed = PLUGINS.flatMap(({ name, needs }) => (names.includes(name) && needs ? needs : []));
  return PLUGINS.filter(({ name }) => names.includes(name) || needed.includes(name));
}

export const listenersOf = (plugins: Plugin[]): Plugin['listeners'] => plugins.flatMap(({ listeners }) => listeners);
