import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { downloadElectron } from '../../main/cli/electron-binary.ts';
import { scratchDir } from '../support/scratch.ts';

const MODULES = join(import.meta.dirname, '../../node_modules');
const PROGRAM = randomBytes(300_000);
const ZIP = zipSync({ electron: PROGRAM }, { level: 0 });

async function listen(server) {
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${server.address().port}`;
}

/** Electron's real installer, in a package of its own, with a mirror whose answers `respond` gives. */
async function download(respond, { env = {}, onProgress = () => undefined, quit = new AbortController() } = {}) {
  const root = scratchDir();
  const packageDir = join(root, 'electron');
  mkdirSync(packageDir);
  symlinkSync(MODULES, join(root, 'node_modules'), 'junction');
  copyFileSync(join(MODULES, 'electron/install.js'), join(packageDir, 'install.js'));
  writeFileSync(join(packageDir, 'package.json'), '{"version":"45.0.0"}');
  const checksums = { 'electron-v45.0.0-linux-x64.zip': createHash('sha256').update(ZIP).digest('hex') };
  writeFileSync(join(packageDir, 'checksums.json'), JSON.stringify(checksums));
  const mirror = await listen(createServer((_, response) => respond(response)));
  const installer = {
    ELECTRON_MIRROR: `http://${mirror}/electron`,
    ELECTRON_INSTALL_PLATFORM: 'linux',
    ELECTRON_INSTALL_ARCH: 'x64',
    electron_config_cache: join(root, 'cache'),
    SystemRoot: process.env.SystemRoot,
  };
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  return downloadElectron(packageDir, { env: { ...installer, ...env }, signal: quit.signal, onProgress });
}

test('waits for as long as bytes flow, and shows how many have come', async () => {
  const temporary = scratchDir();
  vi.stubEnv('TMPDIR', temporary).stubEnv('TEMP', temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  const arrived = () => {
    const zip = readdirSync(temporary, { recursive: true }).find((name) => /electron-download.*\.zip$/.test(name));
    return zip ? statSync(join(temporary, zip)).size : 0;
  };
  let shown = 0;
  const steps = [];
  const binary = await download(
    async (response) => {
      for (let sent = 0; sent < ZIP.length - 30_000; sent += 30_000) {
        response.write(ZIP.subarray(sent, sent + 30_000));
        while (arrived() < sent + 30_000) await delay(5);
        vi.advanceTimersByTime(25_000);
        steps.push(shown);
      }
      response.end(ZIP.subarray(shown));
    },
    { onProgress: (bytes) => (shown = bytes) },
  );
  expect(steps).toEqual(Array.from({ length: 10 }, (_, step) => (step + 1) * 30_000));
  expect(readFileSync(binary).equals(PROGRAM)).toBe(true);
});

test('gives up after a minute in which nothing comes', async () => {
  await expect(download(() => vi.advanceTimersByTime(61_000))).rejects.toMatchObject({
    message: expect.stringContaining('stalled'),
    advice: expect.stringContaining('ELECTRON_MIRROR'),
  });
});

test('stops at Ctrl+C', async () => {
  const quit = new AbortController();
  await expect(download(() => (quit.abort(), vi.advanceTimersByTime(500)), { quit })).rejects.toThrow(
    'not be downloaded',
  );
});

test.each([
  ['HTTP_PROXY', 'http://'],
  ['npm_config_proxy', ''],
])('goes through the proxy in %s', async (variable, scheme) => {
  const asked = [];
  const proxy = createServer().on('connect', ({ url }, client) => {
    asked.push(url);
    const mirror = connect(Number(url.split(':')[1]), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, mirror]) socket.on('error', () => undefined);
    client.pipe(mirror).pipe(client);
  });
  const binary = await download((response) => response.end(ZIP), {
    env: { [variable]: scheme + (await listen(proxy)) },
  });
  expect(asked).toEqual([expect.stringMatching(/^127\.0\.0\.1:\d+$/)]);
  expect(readFileSync(binary).equals(PROGRAM)).toBe(true);
});

test.each([
  ['a refusal', (response) => response.writeHead(404).end(), /the server answered 404$/],
  ["a portal's page", (response) => response.end('<html>Log in to the Wi-Fi'), /is not Electron$/],
  ['a reset', (response) => response.destroy(), /could not be downloaded$/],
])('says what %s means', async (_, respond, words) => {
  await expect(download(respond)).rejects.toThrow(words);
});
