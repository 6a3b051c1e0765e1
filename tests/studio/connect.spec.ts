import { readFileSync } from 'node:fs';
import { connect } from 'amqplib';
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
  await page.getByRole('combobox', { name: 'Protocol' }).selectOption('AMQP 1.0');
  await expect(page.getByRole('group', { name: 'Hello.java' })).toContainText(`.port(${amqps})`);

  const arrivals = page.getByRole('region', { name: 'Clients' });
  await expect(arrivals).toContainText('Waiting for the first client');
  const client = await connectClient({ name: '<b>my app</b>' });
  await expect(arrivals).toContainText(/<b>my app<\/b>.*connected/s);
  await client.close();
  await expect(arrivals).toContainText(/<b>my app<\/b>.*came and went/s);
  await expectAccessible(page);
});

test('shows a refused login and a refused declare as such, until a client gets through', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  await warren.api('PUT', '/api/users/app', { password: 'secret', tags: '' });
  await warren.api('PUT', '/api/permissions/%2F/app', { configure: '', write: '', read: '' });
  await openStudio('/connect');
  const arrivals = page.getByRole('region', { name: 'Clients' });
  await expect(arrivals).toContainText('Waiting for the first client');
  await expect(page.getByText('Only this computer can connect')).toBeVisible();
  const as = (password) =>
    connect(`amqp://app:${password}@127.0.0.1:${warren.ports.amqp}`, {
      clientProperties: { connection_name: 'narrow' },
    });

  // A refusal counts from when the page's feed is open, which nothing on it shows.
  await expect(async () => {
    await expect(as('wrong')).rejects.toThrow('403');
    await expect(arrivals).toContainText('Login was refused', { timeout: 1000 });
  }).toPass();

  const client = await as('secret');
  const channel = (await client.createChannel()).on('error', () => undefined);
  await expect(channel.assertQueue('orders')).rejects.toThrow('403');
  await client.close();
  await expect(arrivals).toContainText(/narrow.*refused.*configure access to queue 'orders'/s);
  await expect(arrivals.getByRole('link', { name: 'Watch it in Live' })).toBeHidden();
  await expectAccessible(page);

  await (await connectClient()).close();
  await expect(arrivals.getByRole('link', { name: 'Watch it in Live' })).toBeVisible();
});

test('warns of a vhost that the login cannot enter, and leaves one that is gone', async ({
  page,
  warren,
  openStudio,
}) => {
  await warren.api('PUT', '/api/vhosts/shop', {});
  await openStudio('/connect');
  const picker = page.getByRole('banner').getByRole('combobox');
  await picker.selectOption('shop');
  await warren.api('DELETE', '/api/permissions/shop/guest');
  await expect(page.getByText('guest has no permissions in shop')).toBeVisible();

  await page.getByRole('link', { name: 'Live', exact: true }).click();
  await warren.api('DELETE', '/api/vhosts/shop');
  await expect(picker.locator(':checked')).toHaveText('shop (gone)');
  await page.getByRole('link', { name: 'Connect', exact: true }).click();
  await expect(page.getByText('the studio has moved to “/”')).toBeVisible();
  await expect(picker.getByRole('option')).toHaveText(['/']);
  await expect(page.getByRole('group', { name: 'AMQP', exact: true })).toContainText('/%2F');
});

test('once opened up, gives an address that works for other machines', async ({ page, warren, openStudio }) => {
  const names = ['laptop.example', 'host.docker.internal'];
  await warren.api('PUT', '/api/warren/settings/access', {
    open: true,
    username: 'team',
    password: 'long enough',
    names,
  });
  await openStudio('/connect');
  const outside = page.getByRole('region', { name: 'From containers and other machines' });
  await expect(outside).toContainText(`amqp://team:PASSWORD@laptop.example:${warren.ports.amqp}/%2F`);
  await outside.getByLabel('Host').selectOption('host.docker.internal');
  await expect(outside).toContainText(/@host\.docker\.internal:.*--add-host/s);

  await warren.api('DELETE', '/api/permissions/%2F/team');
  await expect(outside).toContainText('Use another user with a password and permissions in /');
});
