import { onTestFinished } from 'vitest';
import { StreamClient } from '../conformance/client/stream.js';

export const STREAM_PLUGIN = { plugins: ['rabbitmq_stream'] };

/** An open connection of the stream protocol, which ends with the test. */
export async function openStreams({ ports }, options?) {
  const client = await StreamClient.dial(ports.stream);
  onTestFinished(client.drop);
  return client.open(options);
}

/** A connection whose publisher 0 writes to the stream `s`, which it creates. */
export async function publishing(broker, { reference = '', args = {}, ...options } = {}) {
  const client = await openStreams(broker, options);
  await client.create('s', args);
  await client.declare(0, 's', reference);
  return client;
}

/** Entries with consecutive ids, whose bodies start with them. */
export const numbered = (from, count, size = 0) =>
  Array.from({ length: count }, (_, place) => [from + place, String(from + place).padEnd(size, ' ')]);

/** Reads the stream `s` on a new connection until `count` messages have come. */
export async function readStream(broker, count, from: unknown = 'first') {
  const client = await openStreams(broker);
  await client.subscribe(0, 's', from, 65_535);
  const chunks = await client.take('deliver', count, ({ messages }) => messages.length);
  client.drop();
  return chunks.flatMap(({ messages }) => messages);
}
