import { setTimeout as sleep } from 'node:timers/promises';
import amqplib from 'amqplib';
import { expect, test } from 'vitest';
import { Peer } from '../../bench/peers.ts';

const MINUTE_MS = 60_000;

/** A short-lived client that declares, publishes, consumes, makes a mistake now and then, and may vanish without a word. */
async function visit(port, n) {
  const connection = (await amqplib.connect({ hostname: '127.0.0.1', port }, { noDelay: true })).on(
    'error',
    () => undefined,
  );
  const channel = (await connection.createConfirmChannel()).on('error', () => undefined);
  const { queue } = await channel.assertQueue(`visitor-${n}`, { exclusive: n % 2 === 0, autoDelete: true });
  await channel.bindQueue(queue, 'amq.topic', `visit.${n}.#`);
  for (let left = 20; left > 0; left--)
    channel.publish('amq.topic', `visit.${n}.${left}`, Buffer.alloc(500), { persistent: true });
  channel.publish('amq.topic', `unbound.${n}`, Buffer.alloc(10));
  await channel.waitForConfirms();
  await channel.consume(queue, (message) => message.fields.deliveryTag < 15 && channel.ack(message));
  await channel.checkQueue(queue);
  if (n % 7 === 0) await channel.checkQueue(`missing-${n}`).catch(() => undefined);
  if (n % 5 === 0) connection.connection.stream.destroy(new Error('vanished'));
  else await connection.close();
}

test('ten minutes of connection churn grow memory by under 10% after the second', async ({ onTestFinished }) => {
  const peer = await Peer.start('Warren');
  onTestFinished(() => peer.stop());
  const medians = [];
  let visits = 0;
  while (medians.length < 10) {
    const samples = [];
    for (const endAt = Date.now() + MINUTE_MS; Date.now() < endAt;) {
      await Promise.all([visit(peer.ports.port, ++visits), visit(peer.ports.port, ++visits), sleep(40)]);
      samples.push(peer.memoryBytes());
    }
    medians.push(samples.slice(samples.length / 2).sort((a, b) => a - b)[samples.length >>> 2] / 2 ** 20);
  }
  console.log(`${visits} connections. MiB by minute: ${medians.map((size) => size.toFixed(1)).join(' ')}`);
  expect(medians[9] / medians[1]).toBeLessThan(1.1);
});
