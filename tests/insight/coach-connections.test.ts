import { once } from 'node:events';
import { connect } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { expect } from 'vitest';
import { attempt, hint, mistake } from './mistakes.ts';
import { collect, send } from './support.ts';

async function greet(broker, bytes) {
  const socket = connect(broker.port, '127.0.0.1').resume().end(Buffer.from(bytes, 'latin1'));
  await once(socket, 'close');
}

mistake('a wrong password', { code: 'login-refused', vhost: null, facts: { user: 'guest' } }, ({ broker, wrong }) =>
  attempt(wrong, broker.connect({ username: 'guest', password: wrong ? 'oops' : 'guest' })),
);

mistake(
  'a tutorial’s placeholder login',
  { code: 'unknown-user', facts: { user: 'itcast' } },
  async ({ broker, insight, wrong }) => {
    if (!wrong) insight.addUser('itcast', {});
    await attempt(wrong, broker.connect({ username: 'itcast', password: 'itcast' }));
  },
);

mistake('guest from another machine', { code: 'guest-from-elsewhere' }, async ({ broker, insight, wrong }) => {
  insight.addUser('app', {});
  const { observer } = broker.core;
  const accepted = observer.clientAccepted;
  // The test's socket is on loopback, so the broker is told that it came from a container.
  observer.clientAccepted = (connection) =>
    accepted(Object.assign(connection, { endpoints: { ...connection.endpoints, peerHost: '172.17.0.2' } }));
  const username = wrong ? 'guest' : 'app';
  await attempt(wrong, broker.connect({ username, password: username }));
});

mistake(
  'an encoded vhost in a plain field',
  { code: 'unknown-vhost', facts: { name: '%2F' }, hints: hint('corrected-vhost', { encoded: '%2F' }) },
  ({ broker, wrong }) =>
    // amqplib decodes the field once.
    attempt(wrong, broker.connect({ vhost: wrong ? '%252F' : '/' })),
);

mistake('TLS to the plain port', { code: 'tls-to-plain-port' }, async ({ broker, wrong }) => {
  await (wrong ? once(connectTls(broker.port, '127.0.0.1'), 'error') : broker.connect());
});

mistake('a browser on the AMQP port', { code: 'http-to-amqp-port' }, ({ broker, wrong }) =>
  greet(broker, wrong ? 'GET / HTTP/1.1\r\n\r\n' : ''),
);

mistake('an AMQP 1.0 client without SASL', { code: 'amqp-1-0' }, ({ broker, wrong }) =>
  greet(broker, wrong ? 'AMQP\x00\x01\x00\x00' : 'AMQP\x03\x01\x00\x00'),
);

mistake(
  'a STOMP client',
  { code: 'wrong-port', variant: 'off', facts: { plugin: 'rabbitmq_stomp' } },
  ({ broker, wrong }) => greet(broker, wrong ? 'CONNECT\n\n\0' : 'AMQP\x00\x00\x09\x01'),
);

mistake(
  'a task that keeps heartbeats from being sent',
  { code: 'missed-heartbeats', hints: hint('work-interrupted', { held: 1 }) },
  async ({ broker, channel, wrong }) => {
    await channel.assertQueue('q');
    await send(channel, '', 'q');
    const worker = await broker.channel({ heartbeat: wrong ? 1 : 60 });
    const received = await collect(worker, 'q');
    await expect.poll(() => received.length).toBe(1);
    if (wrong) worker.model.connection.heartbeater.clear();
    else await worker.model.close();
  },
);

mistake(
  'a frame_max of 4096',
  { code: 'small-frame-max', kind: 'note', facts: { frameMax: 4096 } },
  ({ broker, wrong }) => broker.connect({ frameMax: wrong ? 4096 : 8192 }),
);
