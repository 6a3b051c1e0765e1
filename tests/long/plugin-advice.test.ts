import { connect } from 'amqplib';
import { expect, onTestFinished, test } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import { serveWarren } from '../support/serve.ts';

async function declareOn(url: string) {
  const connection = await connect(url);
  const channel = await connection.createChannel();
  // RabbitMQ 3 closes the connection for an unknown type, and 4 the channel.
  await new Promise((resolve, reject) => {
    for (const emitter of [connection, channel]) emitter.on('error', reject);
    channel.assertExchange('spread', 'x-consistent-hash').then(resolve, () => undefined);
  }).finally(() => connection.close().catch(() => undefined));
}

async function rabbitUrl(plugins: string[]) {
  const rabbit = await Peer.start('RabbitMQ', { plugins });
  onTestFinished(() => rabbit.stop());
  return `amqp://127.0.0.1:${rabbit.ports.port}`;
}

test('plugin-exchange goes on RabbitMQ when you enable {plugin} there', { timeout: 240_000 }, async () => {
  const warren = await serveWarren();
  onTestFinished(() => warren.stop());
  await declareOn(warren.amqpUrl());
  const findings = await warren.api('GET', '/api/warren/findings');
  const { facts } = findings.find(({ code }) => code === 'plugin-exchange');

  await expect(declareOn(await rabbitUrl([]))).rejects.toThrow("unknown exchange type 'x-consistent-hash'");
  await declareOn(await rabbitUrl([facts.plugin]));
});
