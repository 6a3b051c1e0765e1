import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { expect, test } from 'vitest';
import { busyPort, launch, runToEnd, scratchDir, scratchWarren } from '../support/scratch.ts';
import { CLI, FREE_PORTS } from '../support/serve.ts';

const serve = (...args: string[]) => runToEnd(process.execPath, [CLI, 'serve', ...FREE_PORTS, ...args]);

test('prints URLs that work, and keeps its secrets private', async () => {
  const warren = await scratchWarren({ dataDir: join(scratchDir(), 'new', 'data') });
  const [plain, secure] = warren.output.match(/amqps?:\/\/\S+/g);
  await (await connect(plain)).close();
  await (await connect(secure, { ca: [readFileSync(warren.caFile)] })).close();
  expect(warren.output).toContain(`http://localhost:${warren.ports.http}/`);
  expect(warren.output).toContain(warren.caFile);

  if (process.platform === 'win32') return;
  for (const name of ['host.json', 'session.key', 'tls/ca-key.pem', 'tls/server-key.pem']) {
    expect(statSync(join(warren.dataDir, name)).mode & 0o777, name).toBe(0o600);
  }
  expect(await warren.kill('SIGTERM')).toBe(0);
  expect(existsSync(join(warren.dataDir, 'host.json'))).toBe(false);
});

test('refuses a data directory that is in use, and leaves its owner alone', async () => {
  const warren = await scratchWarren();
  const { code, output } = await serve('--data-dir', warren.dataDir);
  expect(code).toBe(1);
  expect(output).toContain(warren.dataDir);
  expect(output).toMatch(/another Warren/i);
  expect(output).not.toMatch(/\n\s+at /);
  expect((await warren.request('GET', '/api/warren/status')).status).toBe(200);
});

test('names every busy port, and the flags that avoid them', async () => {
  const [amqp, http] = [String(await busyPort()), String(await busyPort())];
  const { code, output } = await serve('--ephemeral', '--amqp-port', amqp, '--http-port', http);
  expect(code).toBe(1);
  expect(output).toContain(`Port ${amqp} (AMQP) is already in use`);
  expect(output).toContain(`Port ${http} `);
  expect(output).toMatch(/--amqp-port \d+ --http-port \d+/);
});

// Windows has no signal that a program can catch.
test.skipIf(process.platform === 'win32')('--ephemeral deletes its directory on exit', async () => {
  const program = launch(process.execPath, [CLI, 'serve', '--ephemeral', ...FREE_PORTS]);
  await expect.poll(() => program.output).toContain('Ctrl+C');
  const [, dataDir] = /Data +(\S+)/.exec(program.output);
  expect(existsSync(join(dataDir, 'host.json'))).toBe(true);
  program.child.kill('SIGINT');
  expect(await program.ended).toBe(0);
  expect(existsSync(dataDir)).toBe(false);
});

test.each([
  [['--ephemeral', '--data-dir', 'x'], /cannot be used with/],
  [['--ephemeral', '--amqp-port', 'abc'], /from 0 to 65535/],
  [['--ephemeral', '--config', 'missing.conf'], /missing\.conf cannot be read/],
])('explains the bad flags %j', async (args, message) => {
  expect(await serve(...args)).toEqual({ code: 1, output: expect.stringMatching(message) });
});

test('refuses settings from a newer release, and leaves them as they are', async () => {
  const dataDir = scratchDir();
  await (await scratchWarren({ dataDir })).kill();
  writeFileSync(join(dataDir, 'settings.json'), '{"version":2}');
  expect(await serve('--data-dir', dataDir)).toEqual({ code: 1, output: expect.stringContaining('its format is 2') });
  expect(readFileSync(join(dataDir, 'settings.json'), 'utf8')).toBe('{"version":2}');
});

test("prints the coach's findings, with a client's control characters made harmless", async () => {
  const warren = await scratchWarren();
  const client = await connect(warren.amqpUrl());
  const channel = (await client.createChannel()).on('error', () => undefined);
  await expect(channel.get('\u001b[2Jorders')).rejects.toThrow('404');
  await client.close();
  await expect.poll(() => warren.output).toContain('\\u001b[2Jorders');
  expect(warren.output).not.toContain('\u001b[2J');
});

test('tells the coach of a client on the wrong port', async () => {
  const warren = await scratchWarren();
  const { amqps, http } = warren.ports;
  await expect(connect(`amqp://127.0.0.1:${amqps}`)).rejects.toThrow();
  await expect(connect(`amqp://127.0.0.1:${http}`)).rejects.toThrow();
  await expect(connect(`amqps://localhost:${amqps}`)).rejects.toThrow(/certificate/);
  const codes = async () => new Set((await warren.api('GET', '/api/warren/findings')).map(({ code }) => code)).size;
  await expect.poll(codes).toBe(3);
});
