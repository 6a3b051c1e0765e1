import { once } from 'node:events';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { PROTOCOLS } from '../../broker/listeners.ts';
import { PROTOCOL_HEADER } from '../../broker/protocols/amqp091/codec/index.ts';
import { Transport } from '../../broker/transport/index.ts';
import { test } from '../support/broker.ts';
import { rawClient } from '../support/raw-client.ts';

/** A protocol that sends back whatever starts with `ECHO`. */
const ECHO = {
  listeners: [{ name: 'amqp' }],
  frontEnd: () => ({
    recognizes: (firstBytes) => firstBytes.toString().startsWith('ECHO'),
    open(stream) {
      const ignore = () => undefined;
      return {
        client: { flush: ignore, drained: ignore, tick: ignore, release: ignore },
        leaveChunk: ignore,
        parser: { push: (chunk) => stream.output.begin().append(chunk), run: () => true, leaveChunk: ignore },
        greet: (bytes) => stream.input.push(bytes),
      };
    },
  }),
};

async function sharedPort({ core }) {
  const transport = new Transport(core, [...PROTOCOLS, ECHO]);
  const server = transport.createServer('amqp').listen(0, '127.0.0.1');
  onTestFinished(() => (server.close(), transport.stop()));
  await once(server, 'listening');
  return { transport, port: server.address().port };
}

const answerTo = (port, bytes) => text(connect(port, '127.0.0.1').end(bytes));

/** Serves a stream that is no socket, and returns it with all that the broker writes to it. */
function serveDuplex(transport) {
  const written = [];
  const write = (chunk, _, done) => (written.push(Buffer.from(chunk)), done());
  const socket = new Duplex({ read: () => undefined, write });
  const endpoints = { host: '127.0.0.1', port: 1, peerHost: '127.0.0.1', peerPort: 2 };
  transport.serve('amqp', { socket, endpoints, listen: (onChunk) => socket.on('data', onChunk) });
  return { socket, heard: () => Buffer.concat(written).toString() };
}

test('the first bytes pick the protocol on a shared port, and the first row answers strangers', async ({ broker }) => {
  const { port } = await sharedPort(broker);
  expect(await answerTo(port, 'ECHO and the rest')).toBe('ECHO and the rest');
  expect((await rawClient(port)).opened.name).toBe('connection.open-ok');
  expect(await answerTo(port, 'HELO example.org')).toBe(PROTOCOL_HEADER.toString());
});

test('a client that leaves before it has named a protocol gets no answer', async ({ broker }) => {
  const { port } = await sharedPort(broker);
  expect(await answerTo(port, 'ECHO')).toBe('');
});

test('any duplex stream carries a protocol, though its first bytes come one at a time', async ({ broker }) => {
  const { socket, heard } = serveDuplex((await sharedPort(broker)).transport);
  for (const letter of 'ECHO by the letter') socket.push(letter);
  socket.push(null);
  await once(socket, 'close');
  expect(heard()).toBe('ECHO by the letter');
});

test('stopping ends a stream that has said nothing, and reads no more of it', async ({ broker }) => {
  const { transport } = await sharedPort(broker);
  const { socket, heard } = serveDuplex(transport);
  const stopped = transport.stop();
  socket.push(PROTOCOL_HEADER);
  await stopped;
  expect([socket.destroyed, heard()]).toEqual([true, '']);
});
