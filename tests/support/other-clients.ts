import { onTestFinished } from 'vitest';
import { Connection10 } from '../conformance/client/amqp10.js';
import { MqttClient } from '../conformance/client/mqtt.js';
import { StreamClient } from '../conformance/client/stream.js';

/* The corpus's clients, logged in to a test broker until the test ends. */

async function dialled(dialling) {
  const client = await dialling;
  onTestFinished(() => client.drop());
  return client;
}

export const amqp10Session = async ({ port }) => (await (await dialled(Connection10.dial(port))).open()).session();

export const mqttClient = async ({ ports }, fields = {}) =>
  (await dialled(MqttClient.dial(ports.mqtt))).connect({ clientId: '', ...fields });

export const streamClient = async ({ ports }) => (await dialled(StreamClient.dial(ports.stream))).open();
