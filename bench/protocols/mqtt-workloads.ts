import type { Workload } from '../run.ts';
import { timeFlow } from './flow.ts';
import { MqttClient, type MqttTerms } from './mqtt-client.ts';

/** One publisher and one subscriber with a persistent session run together. Every broker allows 200 in flight. */
function flow(id: string, label: string, target: number | undefined, terms: MqttTerms): Workload {
  return {
    id,
    peers: ['Warren', 'RabbitMQ', 'Mosquitto'],
    fresh: true,
    plugins: ['rabbitmq_mqtt'],
    config: 'mqtt.prefetch = 200',
    async measure(run) {
      const port = run.peer.ports.pluginPorts?.mqtt ?? 0;
      const subscriber = run.adopt(new MqttClient(port, terms, 'bench/#'));
      const publisher = run.adopt(new MqttClient(port, terms));
      const unacked = terms.qos === 0 ? undefined : (): number => publisher.sent - publisher.acked;
      return [await timeFlow(run, `MQTT, ${label}`, target, { size: terms.size, publisher, subscriber, unacked })];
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
];
