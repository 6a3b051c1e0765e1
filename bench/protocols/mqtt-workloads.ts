import type { Workload } from '../run.ts';
import { type Carrier, dial, needsOf, over } from './dial.ts';
import { timeFlow } from './flow.ts';
import { MqttClient, type MqttTerms } from './mqtt-client.ts';

/** One publisher and one subscriber with a persistent session run together. Every broker allows 200 in flight. */
function flow(
  id: string,
  label: string,
  target: number | undefined,
  terms: MqttTerms,
  carrier: Carrier = 'TCP',
): Workload {
  return {
    id,
    peers: carrier === 'TCP' ? ['Warren', 'RabbitMQ', 'Mosquitto'] : ['Warren', 'RabbitMQ'],
    ...needsOf('mqtt', carrier),
    config: 'mqtt.prefetch = 200',
    async measure(run) {
      const subscriber = run.adopt(new MqttClient(await dial(run, 'mqtt', carrier), terms, 'bench/#'));
      const publisher = run.adopt(new MqttClient(await dial(run, 'mqtt', carrier), terms));
      const unacked = terms.qos === 0 ? undefined : (): number => publisher.sent - publisher.acked;
      return [
        await timeFlow(run, `MQTT${over(carrier)}, ${label}`, target, {
          size: terms.size,
          publisher,
          subscriber,
          unacked,
        }),
      ];
    },
  };
}

const topics = ['bench/one'];

export const mqttWorkloads = [
  flow('mqtt-qos0', '16 B, QoS 0', 3, { size: 16, qos: 0, topics }),
  flow('mqtt-qos1', '1 KiB, QoS 1 both ways, 1,000 unacked', 2, { size: 1024, qos: 1, topics }),
  flow('mqtt-topics', '16 B, QoS 0, 1,000 topics in turn', undefined, {
    size: 16,
    qos: 0,
    topics: Array.from({ length: 1000 }, (_, index) => `bench/${index}/value`),
  }),
  ...(['TLS', 'WebSocket'] as const).flatMap((carrier) => [
    flow(`mqtt-small-${carrier.toLowerCase()}`, '16 B, QoS 0', undefined, { size: 16, qos: 0, topics }, carrier),
    flow(
      `mqtt-kib-${carrier.toLowerCase()}`,
      '1 KiB, QoS 1 both ways, 1,000 unacked',
      undefined,
      { size: 1024, qos: 1, topics },
      carrier,
    ),
  ]),
];
