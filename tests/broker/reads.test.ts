import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'amqplib';
import { expect, onTestFinished, vi } from 'vitest';
import { PROTOCOLS } from '../../broker/listeners.ts';
import { Transport } from '../../broker/transport/index.ts';
import { collect, test } from '../support/broker.ts';

const runtime = vi.hoisted(() => ({ alter: (options) => options, made: 0 }));

vi.mock('node:net', async (original) => {
  const net = await original();
  class Socket extends net.Socket {
    constructor(options) {
      runtime.made++;
      super(runtime.alter(options));
    }
  }
  return { ...net, Socket };
});

function refuse() {
  throw new TypeError('handle is not an option');
}

test.for([
  ['refuses a handle', refuse],
  ['overlooks the handle', ({ onread }) => ({ onread })],
  ['overlooks the buffer', ({ handle }) => ({ handle })],
])('connections work on a runtime that %s', async ([, alter], { broker }) => {
  Object.assign(runtime, { alter, made: 0 });
  const transport = new Transport(broker.core, PROTOCOLS);
  const server = transport.createServer('amqp').listen(0, '127.0.0.1');
  onTestFinished(() => (server.close(), transport.stop()));
  await once(server, 'listening');

  const client = await connect({ hostname: '127.0.0.1', port: server.address().port });
  const channel = await client.createConfirmChannel();
  await channel.assertQueue('q');
  const sent = [1, 70_000, 900_000, 3].map((size) => randomBytes(size));
  for (const body of sent) channel.sendToQueue('q', body, { persistent: true });
  await channel.waitForConfirms();
  const received = await collect(channel, 'q', { noAck: true });
  await expect.poll(() => received.length).toBe(sent.length);
  expect(received.every(({ content }, index) => content.equals(sent[index]))).toBe(true);
  expect(runtime.made).toBe(1);

  await client.close();
  await expect.poll(() => broker.core.clients.size).toBe(0);
});
