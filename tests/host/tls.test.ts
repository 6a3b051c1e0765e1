import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { expect, test } from 'vitest';
import { writeCertificate } from '../support/certificates.ts';
import { scratchDir, scratchWarren } from '../support/scratch.ts';

async function protocolOf(warren, options, host = 'localhost') {
  const client = await connect(`amqps://${host}:${warren.ports.amqps}`, options);
  const protocol = client.connection.stream.getProtocol();
  await client.close();
  return protocol;
}

async function serveWithOwnCertificate(lines: string) {
  const dir = scratchDir();
  const ca = await writeCertificate(dir, 'ca');
  await writeCertificate(dir, 'server', ca);
  const config = join(dir, 'rabbitmq.conf');
  writeFileSync(
    config,
    `ssl_options.cacertfile = ca.pem\nssl_options.certfile = server.pem\nssl_options.keyfile = server-key.pem\n${lines}`,
  );
  const warren = await scratchWarren({ args: ['--config', config] });
  const as = (identity?, options?) =>
    protocolOf(warren, { ca: [ca.cert], cert: identity?.cert, key: identity?.key, ...options });
  return { dir, ca, warren, as };
}

test('speaks TLS 1.2 and 1.3, by name and by address, with the same CA after a restart', async () => {
  const warren = await scratchWarren();
  const ca = [readFileSync(warren.caFile)];
  expect(await protocolOf(warren, { ca, maxVersion: 'TLSv1.2' })).toBe('TLSv1.2');
  await warren.restart();
  expect(await protocolOf(warren, { ca }, '127.0.0.1')).toBe('TLSv1.3');
  expect(await (await warren.request('GET', '/api/warren/ca.pem')).text()).toBe(String(ca[0]));
});

test('a name given with --name is on the certificate', async () => {
  const warren = await scratchWarren({ args: ['--name', 'Rabbit.test'] });
  const ca = [readFileSync(warren.caFile)];
  expect(await protocolOf(warren, { ca, servername: 'rabbit.test' })).toBe('TLSv1.3');
  await expect(protocolOf(warren, { ca, servername: 'other.test' })).rejects.toThrow(/altnames/);
});

test('keeps the plain port up, and says why, when no certificate can be made', async () => {
  const dataDir = scratchDir();
  await (await scratchWarren({ dataDir })).kill();
  rmSync(join(dataDir, 'tls/ca.pem'));
  mkdirSync(join(dataDir, 'tls/ca.pem'));
  const warren = await scratchWarren({ dataDir });
  await (await connect(warren.amqpUrl())).close();
  expect((await warren.api('GET', '/api/warren/status')).tls).toMatchObject({ state: 'failed' });
  expect(warren.output).toContain('TLS did not start');
});

test('admits only clients with a trusted certificate when told to', async () => {
  const { dir, ca, warren, as } = await serveWithOwnCertificate(
    'ssl_options.verify = verify_peer\nssl_options.fail_if_no_peer_cert = true\nssl_options.depth = 0',
  );
  expect(await as(await writeCertificate(dir, 'client', ca))).toBe('TLSv1.3');
  await expect(as()).rejects.toThrow();
  await expect(as(await writeCertificate(dir, 'stranger'))).rejects.toThrow();
  const middle = await writeCertificate(dir, 'middle', ca, { isAuthority: true });
  const deep = await writeCertificate(dir, 'deep', middle);
  await expect(as({ cert: deep.cert + middle.cert, key: deep.key })).rejects.toThrow();

  const log = JSON.stringify(await warren.api('GET', '/api/warren/log'));
  for (const reason of ['did not return a certificate', 'is not trusted', 'deeper than 0'])
    expect(log).toContain(reason);
});

test('with an optional client certificate, still refuses a bad one; and keeps to the listed versions', async () => {
  const { dir, as } = await serveWithOwnCertificate(
    'ssl_options.verify = verify_peer\nssl_options.versions.1 = tlsv1.3',
  );
  expect(await as()).toBe('TLSv1.3');
  await expect(as(await writeCertificate(dir, 'stranger'))).rejects.toThrow();
  await expect(as(undefined, { maxVersion: 'TLSv1.2' })).rejects.toThrow();
});
