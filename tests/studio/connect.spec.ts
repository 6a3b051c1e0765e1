import { readFileSync } from 'node:fs';
import { expect, expectAccessible, test } from '../support/studio.ts';

test('gives the addresses and snippets, and shows the first client arriving', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await openStudio('/connect');
  const { amqp, amqps } = warren.ports;

  await page.getByRole('group', { name: 'AMQP', exact: true }).getByRole('button', { name: 'Copy' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe(`amqp://guest:guest@localhost:${amqp}/%2F`);

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toBe(readFileSync(warren.caFile, 'utf8'));

  await page.getByRole('tab', { name: 'Spring Boot' }).click();
  const settings = page.getByRole('group', { name: 'src/main/resources/application.yml' });
  await expect(settings).toContainText(`port: ${amqp}`);
  await page.getByLabel('Use TLS').check();
  await expect(settings).toContainText(`port: ${amqps}`);

  const arrivals = page.getByRole('region', { name: 'Clients' });
  await expect(arrivals).toContainText('Waiting for the first client');
  const client = await connectClient({ name: '<b>my app</b>' });
  await expect(arrivals).toContainText(/<b>my app<\/b>.*connected/s);
  await client.close();
  await expect(arrivals).toContainText(/<b>my app<\/b>.*came and went/s);
  await expectAccessible(page);
});
