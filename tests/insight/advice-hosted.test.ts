import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, vi } from 'vitest';
import { writeCertificate } from '../support/certificates.ts';
import { serveWarren } from '../support/serve.ts';
import { followAdvice } from './advice/follow.ts';
import { hosted } from './advice/index.ts';

const dir = mkdtempSync(join(tmpdir(), 'warren-test-'));
const hosts = new Map();
const certificates = {};

beforeAll(async () => {
  certificates.ca = await writeCertificate(dir, 'ca');
  for (const name of ['server', 'client']) certificates[name] = await writeCertificate(dir, name, certificates.ca);
});

afterAll(async () => {
  for (const warren of hosts.values()) await warren.stop();
  rmSync(dir, { recursive: true });
});

async function hostFor(config = '') {
  if (hosts.has(config)) return hosts.get(config);
  const file = join(dir, `${hosts.size}.conf`);
  writeFileSync(file, config.replaceAll('{dir}', dir));
  const warren = await serveWarren({ args: config ? ['--config', file] : [] });
  hosts.set(config, warren);
  await vi.waitUntil(async () => (await warren.api('GET', '/api/warren/status')).tls.state === 'ready', 30_000);
  return warren;
}

async function onHost(row) {
  const warren = await hostFor(row.config);
  const findings = () => warren.api('GET', '/api/warren/findings');
  const world = {
    ...certificates,
    warren,
    findings,
    // The host may hear of a broken handshake after the client has given up.
    found: (check) => vi.waitFor(async () => check(await findings()), 15_000),
    run: async (change) => row.run(undefined, change, world),
    async reset() {
      for (const { id } of await findings()) await warren.api('DELETE', `/api/warren/findings/${id}`);
    },
  };
  await world.reset();
  return world;
}

for (const row of hosted) followAdvice(row, onHost);
