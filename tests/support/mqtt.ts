import { onTestFinished } from 'vitest';
import { MqttClient } from '../conformance/client/mqtt.js';

export const MQTT_PLUGIN = { plugins: ['rabbitmq_web_mqtt'] };

let count = 0;

/** Connects to a test broker or a served Warren, for the rest of the test. */
export async function openMqtt({ ports }, { version = 5, ...fields } = {}) {
  const client = await MqttClient.dial(ports.mqtt, version);
  onTestFinished(() => client.drop());
  return client.connect({ clientId: `c${++count}`, ...fields });
}
