// Every program of the Connect page, plain and over TLS, on Warren and on RabbitMQ.
import { dirname } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { AMQP10_SNIPPETS, runSnippet, SNIPPETS } from '../support/snippets.ts';

let warren: ServedWarren;
let rabbit: Peer;
beforeAll(async () => {
  warren = await serveWarren();
  rabbit = await Peer.start('RabbitMQ 4', { tlsDir: dirname(warren.caFile) });
}, 180_000);
afterAll(() => Promise.all([warren?.stop(), rabbit?.stop()]));

describe.for(Object.keys({ ...SNIPPETS, ...AMQP10_SNIPPETS }))('the %s snippet', (client) => {
  test.for(['plain', 'TLS'])('runs on Warren, %s', (mode) => runSnippet(warren, client, mode === 'TLS'));
  test.for(['plain', 'TLS'])('runs on RabbitMQ, %s', (mode) => runSnippet(warren, client, mode === 'TLS', rabbit));
});
