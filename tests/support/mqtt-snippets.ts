import { expect, vi } from 'vitest';
import { createVhost, terminal, writeFiles } from './projects.ts';
import { scratchDir } from './scratch.ts';

const VHOST = `商店: "a+b" it's/%`;

/** Saves, installs and runs one of the Connect page's MQTT programs, and returns what it printed. */
export async function runMqttSnippet(warren, plugin, client, tls) {
  await createVhost(warren, VHOST);
  await vi.waitUntil(async () => !tls || (await warren.api('GET', '/api/warren/status')).tls.state === 'ready', 30_000);
  const query = new URLSearchParams({ vhost: VHOST, tls, plugin });
  const { files, install, run } = (await warren.api('GET', `/api/warren/snippets?${query}`)).find(
    (snippet) => snippet.client === client,
  );
  const cwd = scratchDir();
  writeFiles(
    cwd,
    files.map(({ name, code }) => [name, code]),
  );
  const shell = terminal(cwd);
  // Mosquitto's clients are a package of the system, which a test does not install.
  if (client !== 'mosquitto') await shell.finish(install);
  const output = await shell.finish(run);
  expect(await warren.api('GET', '/api/warren/findings')).toEqual([]);
  return output;
}
