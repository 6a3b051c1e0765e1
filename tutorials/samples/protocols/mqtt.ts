import type { Actor, SpeaksOf } from '../../contract/index.ts';
import { indenter, list, quote } from '../source.ts';
import type { SpokenCalls } from './spoken-calls.ts';

const indent = indenter(2);
const settingsOf = ({ speaks }: Actor): SpeaksOf<'mqtt'> => speaks as SpeaksOf<'mqtt'>;

export const MQTT: SpokenCalls = {
  install: 'npm install mqtt',
  imports: 'import mqtt from "mqtt";',
  connect(actor, { host, ports, username, password, vhost }) {
    const { keepsSession, will, qos } = settingsOf(actor);
    return [
      `const client = mqtt.connect(${quote(`mqtt://${host}:${ports?.mqtt ?? 1883}`)}, {`,
      indent(
        `clientId: ${quote(actor.name)},`,
        `username: ${quote(`${vhost}:${username}`)},`,
        `password: ${quote(password)},`,
        `clean: ${!keepsSession},`,
        will && `will: { topic: ${quote(will.topic)}, payload: ${quote(will.body)}, qos: ${qos} },`,
      ),
      '});',
    ];
  },
  publish(producer, topic, body) {
    const { qos, retain } = settingsOf(producer);
    return `await client.publishAsync(${topic}, ${body}, { ${list([`qos: ${qos}`, retain && 'retain: true'])} });`;
  },
  subscribe: (consumer) => [
    'client.on("message", (topic, payload) => console.log(topic, payload.toString()));',
    consumer.subscribe?.routingKeys.map(
      (filter) => `await client.subscribeAsync(${quote(filter)}, { qos: ${settingsOf(consumer).qos} });`,
    ),
  ],
  close: 'await client.endAsync();',
};
