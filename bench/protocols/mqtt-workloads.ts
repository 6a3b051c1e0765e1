import { setTimeout as sleep } from 'node:timers/promises';
import type { Workload } from '../run.ts';
import { MqttClient, type MqttTerms } from './mqtt-client.ts';

/** How far the publisher may run ahead of the subscriber, so that a rate is one that can be kept up. */
const WINDOW_MESSAGES = 20_000;
const WINDOW_BYTES = 8 * 2 ** 20;
const MOST_UNACKED = 1000;
const WARM_UP_MS = 1000;

/** One publisher and one subscriber with a persistent session run together. Every broker allows 200 in flight. */
function flow(id: string, label: string, target: number | undefined, terms: MqttTerms): Workload {
  return {
    id,
    peers: ['Warren', 'RabbitMQ', 'Mosquitto'],
    fresh: true,
    plugins: ['rabbitmq_mqtt'],
    config: 'mqtt.prefetch = 200',
    async measure(run) {
      const { progress, peer } = run;
      const port = peer.ports.pluginPorts?.mqtt ?? 0;
      const subscriber = run.adopt(new MqttClient(port, terms, 'bench/#'));
      const publisher = run.adopt(new MqttClient(port, terms));
      await progress.until(() => subscriber.isReady && publisher.isReady);
      const window = Math.min(WINDOW_MESSAGES, WINDOW_BYTES / terms.size);
      const unacked = (): number => terms.qos * (publisher.sent - publisher.acked);
      const room = (): number =>
        Math.min(subscriber.received + window - publisher.sent, terms.qos === 0 ? Infinity : MOST_UNACKED - unacked());
      let isOver = false;
      async function produce(): Promise<void> {
        for (; !isOver; await progress.until(() => isOver || room() > 0)) await publisher.send(room());
      }
      const producing = produce();
      await Promise.race([sleep(WARM_UP_MS), producing]);
      const figure = await run.rate(`MQTT, ${label}`, target, async () => {
        const before = subscriber.received;
        await Promise.race([sleep(1000 * run.seconds), producing]);
        return subscriber.received - before;
      });
      isOver = true;
      progress.notify();
      await producing;
      await progress.until(() => subscriber.received === publisher.sent && unacked() === 0);
      return [figure];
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
