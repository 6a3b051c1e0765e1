import { expect, onTestFinished } from 'vitest';
import { PROTOCOLS } from '../../broker/listeners.ts';
import { Listener, Transport } from '../../broker/transport/index.ts';
import { test } from '../support/broker.ts';
import { rawClient } from '../support/raw-client.ts';

test('a listener cuts the AMQP connections of unwanted addresses, and no others', async ({ broker }) => {
  const transport = new Transport(broker.core, PROTOCOLS);
  const listener = new Listener(() => transport.createServer('amqp'), expect.unreachable);
  onTestFinished(() => listener.stopListening());
  await listener.listen([{ port: 0 }]);
  const client = await rawClient(listener.port);

  listener.disconnect((address) => address !== '127.0.0.1');
  expect((await client.call(1, 'basic.qos')).name).toBe('basic.qos-ok');

  listener.disconnect((address) => address === '127.0.0.1');
  await client.closed;
  await expect.poll(() => broker.core.clients.size).toBe(0);
});
