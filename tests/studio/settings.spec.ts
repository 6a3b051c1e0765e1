import { connect } from 'amqplib';
import { expect, expectAccessible, test } from '../support/studio.ts';
import { FREE_PORTS, serveWarren } from '../support/serve.ts';

test('keeps the language and the theme in the data directory', async ({ page, warren, openStudio }) => {
  await openStudio('/settings');
  await page.getByRole('combobox', { name: 'Theme' }).selectOption('Dark');
  await page.getByRole('combobox', { name: 'Language' }).selectOption('简体中文');
  await expect(page.getByRole('heading', { name: '设置' })).toBeVisible();
  await expect.poll(() => warren.api('GET', '/api/warren/preferences')).toEqual({ language: 'zh-CN', theme: 'dark' });

  await warren.restart();
  await page.reload();
  await expect(page.getByRole('heading', { name: '访问范围' })).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expectAccessible(page);
});

test('names a busy port, and moves to free ones without dropping a client', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  const other = await serveWarren();
  const { amqp, http } = other.ports;
  const before = warren.ports;
  const channel = await (await connectClient()).createChannel();
  try {
    await openStudio('/settings');
    await page.getByLabel('AMQP', { exact: true }).fill(String(amqp));
    await page.getByRole('button', { name: 'Change ports' }).click();
    await expect(page.getByRole('alert')).toContainText(`Port ${amqp} (AMQP) is already in use`);
    await (await connect(`amqp://127.0.0.1:${before.amqp}`)).close();
  } finally {
    await other.stop();
  }

  await page.getByLabel('Studio and HTTP API').fill(String(http));
  await expect(page.getByText('This page moves to the new port')).toBeVisible();
  await page.getByRole('button', { name: 'Change ports' }).click();
  await page.waitForURL(`http://localhost:${http}/**`);
  await page.getByRole('link', { name: 'Connect', exact: true }).click();
  await expect(page.getByRole('group', { name: 'hello.mjs' })).toContainText(`localhost:${amqp}/`);
  await channel.checkExchange('amq.direct');
  await (await connect(`amqp://127.0.0.1:${amqp}`)).close();
});

test("says that a flag outlasts a plugin's port that is typed in", async ({ page, warren, openStudio }) => {
  await warren.kill();
  await warren.start([...FREE_PORTS, '--stomp-port', '0']);
  await openStudio('/settings');
  const warning = page.getByText('sets this port, so the next start goes back');
  await page.getByLabel('Port for MQTT').fill('1884');
  await expect(warning).toHaveCount(0);
  await page.getByLabel('Port for STOMP').fill('61615');
  await expect(warning).toHaveCount(1);
});

test('asks for a login other than guest before opening up', async ({ page, warren, openStudio }) => {
  await openStudio('/settings');
  await page.getByRole('button', { name: 'Open up…' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Username').fill('guest');
  await dialog.getByLabel('Password').fill('long-enough');
  await dialog.getByRole('button', { name: 'Create the login and open up' }).click();
  await expect(dialog.getByRole('alert')).toContainText('choose another name');
  await expectAccessible(page);
  expect(await warren.api('GET', '/api/warren/settings')).toMatchObject({ open: false });
});

test('starts afresh after saying what goes', async ({ page, warren, openStudio }) => {
  await warren.api('PUT', '/api/vhosts/shop');
  await warren.api('PUT', '/api/queues/%2F/orders', { durable: true });
  await openStudio('/settings');
  await page.getByRole('button', { name: 'Start afresh…' }).click();
  await expect(page.getByRole('dialog')).toContainText(
    /“\/” is emptied. No message is in it now. Lost: 1 queue\..*“shop” is deleted/s,
  );
  const shown = (await warren.api('GET', '/api/warren/settings/reset')).losses;
  const message = { routing_key: 'orders', payload: 'x', payload_encoding: 'string', properties: {} };
  await warren.api('POST', '/api/exchanges/%2F/amq.default/publish', message);
  expect((await warren.request('POST', '/api/warren/settings/reset', { shown })).status).toBe(412);
  await expect(page.getByRole('dialog')).toContainText('This destroys 1 message');
  await page.getByRole('button', { name: 'Delete everything' }).click();
  await expect(page.getByText('The broker is empty again.')).toBeVisible();

  await warren.restart('SIGKILL');
  expect(await warren.api('GET', '/api/vhosts?columns=name')).toEqual([{ name: '/' }]);
  expect(await warren.api('GET', '/api/queues')).toEqual([]);
  await (await connect(warren.amqpUrl())).close();
});
