import { connect } from 'amqplib';
import { expect } from 'vitest';
import type { Peer } from '../../../bench/peers.ts';

const ORDERS = 6;

/** Moves every counter in the vhost `shop` by a known amount, and leaves messages ready and unacked. */
export async function runTraffic(peer: Peer) {
  const connection = await connect(`amqp://127.0.0.1:${peer.ports.port}/shop?heartbeat=30&frameMax=131072`, {
    clientProperties: { connection_name: 'till' },
  });
  const publisher = await connection.createConfirmChannel();
  const properties = { persistent: true, timestamp: 1_700_000_000 };
  for (let sent = 0; sent < ORDERS; sent++) publisher.publish('events', 'order.new', Buffer.from('order'), properties);
  publisher.sendToQueue('capped', Buffer.from('transient'));
  publisher.publish('events', 'nowhere', Buffer.from('dropped'));
  publisher.publish('events', 'nowhere', Buffer.from('returned'), { mandatory: true });
  await publisher.waitForConfirms();

  const getter = await connection.createChannel();
  await getter.assertQueue('exclusive', { exclusive: true, durable: false });
  await getter.get('exclusive');
  for (const queue of ['classic', 'quorum']) {
    await getter.get(queue, { noAck: true });
    getter.nack((await getter.get(queue)) || expect.unreachable());
    await getter.checkQueue(queue);
  }

  for (const queue of ['classic', 'quorum', 'stream']) {
    const channel = await connection.createChannel();
    await channel.prefetch(queue === 'stream' ? 10 : 2);
    let received = 0;
    await channel.consume(queue, (message) => received++ === 0 && channel.ack(message), {
      consumerTag: queue,
      arguments: queue === 'stream' ? { 'x-stream-offset': 'first' } : {},
    });
    await expect.poll(() => received).toBe(queue === 'stream' ? ORDERS : 3);
  }

  const waiting = await connection.createChannel();
  for (const consumerTag of ['first', 'second'])
    await waiting.consume('capped', () => {}, { consumerTag, noAck: true });
  await waiting.consume('capped-quorum', () => {}, { consumerTag: 'timed' });
  await waiting.consume('exclusive', () => {}, { consumerTag: 'alone', exclusive: true });
  return connection;
}
