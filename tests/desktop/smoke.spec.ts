// The real window: `npm run test:electron`, on a machine with a display that can download Electron.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { connect } from 'amqplib';

test('opens on the course, shows a real client, and quits cleanly', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'warren-test-'));
  const options = { dataDir, ports: { amqp: 0, amqps: 0, http: 0 } };
  const app = await _electron.launch({
    args: [join(import.meta.dirname, '../..'), '--lang=en-US'],
    env: { ...process.env, WARREN_LAUNCH_OPTIONS: JSON.stringify(options) },
  });
  const exit = new Promise((resolve) => app.process().once('exit', resolve));
  try {
    const window = await app.firstWindow();
    await expect(window.getByText('Hello World').first()).toBeVisible();
    expect(await window.evaluate(() => typeof require)).toBe('undefined');

    // Electron has its own TLS library, so this is the one place where the local CA meets it.
    await window.getByRole('link', { name: 'Connect', exact: true }).click();
    await expect(window.getByText(join(dataDir, 'tls', 'ca.pem'), { exact: true })).toBeVisible();
    const { ports } = JSON.parse(readFileSync(join(dataDir, 'host.json'), 'utf8'));
    const client = await connect(`amqps://localhost:${ports.amqps}`, {
      ca: [readFileSync(join(dataDir, 'tls', 'ca.pem'))],
      clientProperties: { connection_name: 'smoke-test' },
    });
    await expect(window.getByText('smoke-test')).toBeVisible();
    await client.close();
  } finally {
    await app.close();
    rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
  }
  expect(await exit).toBe(0);
});
