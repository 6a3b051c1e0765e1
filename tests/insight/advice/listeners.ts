import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import amqplib from 'amqplib';
import rhea from 'rhea';
import { expect } from 'vitest';
import type { Row } from './row.ts';

/** A row that needs the real host, with these lines in its `rabbitmq.conf`. `{dir}` holds `ca`, `server` and `client` certificates. */
export type HostedRow = Row & { config?: string };

const OWN_CERTIFICATE = 'ssl_options.certfile = {dir}/server.pem\nssl_options.keyfile = {dir}/server-key.pem';
const MUTUAL = `${OWN_CERTIFICATE}\nssl_options.cacertfile = {dir}/ca.pem\nssl_options.verify = verify_peer\nssl_options.fail_if_no_peer_cert = true`;

async function open(url, options = {}) {
  await (await amqplib.connect(url, options)).close();
}

const wrongPort = (code, scheme, listener, remedies): HostedRow => ({
  finding: { code },
  run: (_channel, { url }, { warren }) =>
    open(url ?? `${scheme}://127.0.0.1:${warren.ports[listener]}`, { ca: readFileSync(warren.caFile) }),
  remedies,
});

const plain = ({ finding }) => ({ url: `amqp://127.0.0.1:${finding.facts.amqp}` });
const secure = ({ finding }) => ({ url: `amqps://127.0.0.1:${finding.facts.amqps}` });

const handshake = (variant, config, bad, phrase, good): HostedRow => ({
  finding: { code: 'tls-handshake', variant },
  config,
  async run(_channel, { options, names = ['localhost'] }, world) {
    for (const servername of names)
      await open(`amqps://127.0.0.1:${world.warren.ports.amqps}`, { servername, ...(options ?? bad(world)) });
  },
  remedies: { [phrase]: (world) => good(world, world.finding.facts) },
});

async function greet(port, bytes) {
  await once(connect(port, '127.0.0.1').resume().end(Buffer.from(bytes, 'latin1')), 'close');
}

const greeting = (code, variant, bytes, phrase): Row => ({
  finding: { code, variant },
  run: (_channel, { isRight }, { broker }) => (isRight ? broker.connect() : greet(broker.port, bytes)),
  remedies: { [phrase]: { isRight: true } },
});

/** The test broker has an AMQP port alone. */
export const listeners: Row[] = [
  greeting('unknown-protocol', undefined, 'HELO localhost\r\n', 'use a client and a port from the Connect page'),
  {
    finding: { code: 'amqp-1-0' },
    async run(_channel, { login }, { broker }) {
      const connection = rhea
        .create_container()
        .connect({ host: '127.0.0.1', port: broker.port, reconnect: false, ...login });
      await once(
        connection.on('protocol_error', () => undefined).on('connection_open', () => connection.close()),
        login ? 'connection_close' : 'disconnected',
      );
    },
    remedies: { 'a user name and a password': { login: { username: 'guest', password: 'guest' } } },
  },
  greeting('http-to-amqp-port', 'off', 'GET / HTTP/1.1\r\n\r\n', 'use an AMQP client'),
  {
    finding: { code: 'tls-to-plain-port', variant: 'off' },
    run: (_channel, { url }, { broker }) => open(url ?? `amqps://127.0.0.1:${broker.port}`),
    remedies: { 'use amqp:// with port {amqp}': plain },
  },
];

export const hosted: HostedRow[] = [
  wrongPort('tls-to-plain-port', 'amqps', 'amqp', {
    'amqps:// with port {amqps}': secure,
    'amqp:// with port {amqp}': plain,
  }),
  wrongPort('plain-to-tls-port', 'amqp', 'amqps', {
    'amqps:// with port {amqps}': secure,
    'amqp:// with port {amqp}': plain,
  }),
  wrongPort('amqp-to-http-port', 'amqp', 'http', { 'point the client at port {amqp}': plain }),
  {
    finding: { code: 'http-to-amqp-port' },
    async run(_channel, { port }, { warren }) {
      expect((await fetch(`http://127.0.0.1:${port ?? warren.ports.amqp}/api/overview`)).status).toBe(401);
    },
    remedies: { 'use port {http}': ({ finding }) => ({ port: finding.facts.http }) },
  },
  handshake(
    undefined,
    undefined,
    () => ({}),
    'load {caFile} as the CA',
    (_world, { caFile, names }) => ({
      options: { ca: readFileSync(caFile) },
      // An address is not sent as a server name, and the connection itself dials one.
      names: names.split(', ').filter((name) => /^[a-z]/i.test(name)),
    }),
  ),
  handshake(
    'nothing-shared',
    undefined,
    () => ({ minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' }),
    'let the client use TLS 1.2 and 1.3',
    ({ warren }) => ({ options: { ca: readFileSync(warren.caFile), minVersion: 'TLSv1.2' } }),
  ),
  handshake(
    'own-certificate',
    OWN_CERTIFICATE,
    () => ({}),
    'load the CA that issued the certificate',
    ({ ca }, { names }) => ({
      options: { ca: ca.cert },
      names: names.split(', '),
    }),
  ),
  handshake(
    'client-certificate',
    MUTUAL,
    ({ ca }) => ({ ca: ca.cert }),
    'give the client a valid certificate',
    ({ ca, client }) => ({
      options: { ca: ca.cert, cert: client.cert, key: client.key },
    }),
  ),
];
