import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { writeCertificate } from '../support/certificates.ts';
import { serveWarren } from '../support/serve.ts';
import { test as base, expect } from '../support/studio.ts';

const OWN_CA = 'the configuration names no CA file';
const CLIENT_CERTIFICATE = 'also requires a client certificate';
const OTHER_NAMES = 'Your certificate is for';

const test = base.extend({
  /** Opens Connect on a Warren that has the user's certificate, and these `ssl_options` besides. */
  async serveOwn({ page }, use, info) {
    const dir = info.outputPath('tls');
    mkdirSync(dir, { recursive: true });
    let warren;
    await use(async (options = [], host = 'localhost') => {
      const ca = await writeCertificate(dir, 'ca');
      await writeCertificate(dir, 'server', ca, { host });
      const lines = ['certfile = server.pem', 'keyfile = server-key.pem', ...options];
      const config = join(dir, 'rabbitmq.conf');
      writeFileSync(config, lines.map((line) => `ssl_options.${line}\n`).join(''));
      warren = await serveWarren({ args: ['--config', config] });
      await Promise.all([page.waitForResponse('**/api/warren/status'), page.goto(await warren.launchUrl())]);
      await page.goto(`${warren.httpUrl}/#/connect`);
      // This line and the notices come from the same answer.
      await expect(page.getByText('Only this computer can connect')).toBeVisible();
      const url = `amqps://guest:guest@localhost:${warren.ports.amqps}/%2F`;
      await expect(page.getByText(url).first()).toBeVisible();
      const dial = async (tls = {}) => (await connect(url, { ca: [ca.cert], ...tls })).close();
      return { dir, ca, dial };
    });
    await warren?.stop();
  },
});

test('asks for the user’s own CA where the configuration names none', async ({ page, serveOwn }) => {
  const { dial } = await serveOwn();
  await expect(page.getByText(OWN_CA)).toBeVisible();
  await expect(page.getByRole('button', { name: 'Download' })).toBeHidden();
  await expect(page.getByText(CLIENT_CERTIFICATE)).toBeHidden();
  await expect(page.getByText(OTHER_NAMES)).toBeHidden();
  await dial();
});

test('says which names a certificate is for, when the address shown is not one', async ({ page, serveOwn }) => {
  const { dial } = await serveOwn([], 'rabbit.test');
  await expect(page.getByText(`${OTHER_NAMES} rabbit.test`)).toBeVisible();
  await expect(dial()).rejects.toThrow(/altnames/);
  await dial({ servername: 'rabbit.test' });
});

test('says that a client certificate is required, when it is', async ({ page, serveOwn }) => {
  const { dir, ca, dial } = await serveOwn([
    'cacertfile = ca.pem',
    'verify = verify_peer',
    'fail_if_no_peer_cert = true',
  ]);
  await expect(page.getByText(CLIENT_CERTIFICATE)).toBeVisible();
  await expect(page.getByText(OWN_CA)).toBeHidden();
  await expect(dial()).rejects.toThrow();
  const { cert, key } = await writeCertificate(dir, 'client', ca);
  await dial({ cert, key });
});
