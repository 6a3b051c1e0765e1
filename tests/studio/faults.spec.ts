import { once } from 'node:events';
import { expect, expectAccessible, test } from '../support/studio.ts';

test('nacks publishes and raises the alarm, and says so on every page until cleared', async ({
  page,
  openStudio,
  connectClient,
}) => {
  await openStudio('/live/%2F');
  const client = await connectClient();
  const channel = await client.createConfirmChannel();
  await channel.assertQueue('q');
  await page.getByRole('tab', { name: 'Faults' }).click();
  await page.getByRole('button', { name: 'Nack', exact: true }).click();
  await expect(page.getByText('publishes still to nack: 3')).toBeVisible();
  channel.sendToQueue('q', Buffer.from('x'));
  await expect(channel.waitForConfirms()).rejects.toThrow('nacked');

  await page.getByLabel('Raise the memory alarm').check();
  await expect(page.getByText('memory alarm, publishes still to nack: 2')).toBeVisible();
  await expectAccessible(page);
  channel.sendToQueue('q', Buffer.from('x'));
  await once(client, 'blocked');

  await page.getByRole('link', { name: 'Messages' }).click();
  await page.getByRole('button', { name: 'Clear faults' }).click();
  await channel.waitForConfirms();
  await expect(page.getByText('Faults are on')).toBeHidden();
});

test('cancels a consumer, cuts a connection, and crashes the vhost after a preview', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  await openStudio('/live/%2F');
  const client = await connectClient({ name: 'worker' });
  const channel = await client.createConfirmChannel();
  const received = [];
  await channel.assertQueue('q');
  await channel.consume('q', (message) => received.push(message));
  await page.getByRole('tab', { name: 'Faults' }).click();
  await page.getByRole('button', { name: 'Cancel it' }).click();
  await expect.poll(() => received).toEqual([null]);

  for (const persistent of [true, false]) channel.sendToQueue('q', Buffer.from('x'), { persistent });
  await channel.waitForConfirms();
  const failure = once(client, 'error');
  await page.getByRole('button', { name: 'Cut', exact: true }).click();
  await page.getByRole('dialog', { name: 'Cut worker?' }).getByRole('button', { name: 'Cut' }).click();
  await failure;

  await page.getByRole('button', { name: 'Crash…' }).click();
  const dialog = page.getByRole('dialog', { name: 'Crash this vhost?' });
  await expect(dialog.getByRole('row', { name: /^q/ })).toHaveText(/survives\s*1\s*1/);
  await dialog.getByRole('button', { name: 'Crash' }).click();
  await expect(dialog).toBeHidden();
  expect((await warren.api('GET', '/api/queues/%2F/q')).messages).toBe(1);
});

test('a double click cancels the chosen consumer alone, and leaves the picker empty', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const cancelled = [];
  const channels = [];
  for (const name of ['a', 'b', 'c']) {
    const channel = await (await connectClient({ name })).createChannel();
    await channel.assertQueue(name);
    await channel.consume(name, () => cancelled.push(name));
    channels.push(channel);
  }
  await openStudio('/live/%2F');
  await page.getByRole('tab', { name: 'Faults' }).click();
  const picker = page.getByLabel('Consumer', { exact: true });
  await picker.selectOption({ label: 'c → c' });
  const button = page.getByRole('button', { name: 'Cancel it' });
  await button.click();
  await expect(picker.locator(':checked')).toHaveText('Choose…');
  await expect(button).toBeDisabled();
  await button.click({ force: true });
  for (const channel of channels) await channel.checkQueue('a');
  expect(cancelled).toEqual(['c']);
});

test('a fault that is refused does not stay ticked', async ({ page, warren }) => {
  await warren.api('PUT', '/api/users/viewer', { password: 'viewer', tags: 'management' });
  await warren.api('PUT', '/api/permissions/%2F/viewer', { configure: '', write: '', read: '.*' });
  await page.goto(`${warren.httpUrl}/#/live/%2F`);
  await page.getByLabel('Username').fill('viewer');
  await page.getByLabel('Password').fill('viewer');
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('tab', { name: 'Faults' }).click();
  await page.getByLabel('Raise the memory alarm').click();
  await expect(page.getByText('needs an administrator')).toBeVisible();
  await expect(page.getByLabel('Raise the memory alarm')).not.toBeChecked();

  await warren.api('PUT', '/api/vhosts/hidden', {});
  await warren.api('PATCH', '/api/warren/faults/hidden', { memoryAlarm: true });
  const headers = { authorization: `Basic ${btoa('viewer:viewer')}` };
  expect(await (await fetch(`${warren.httpUrl}/api/warren/faults`, { headers })).json()).toEqual([]);
});

test('the banner shows, and clears, a fault in another vhost', async ({ page, warren, openStudio }) => {
  await warren.api('PUT', '/api/vhosts/shop', {});
  await warren.api('PATCH', '/api/warren/faults/shop', { memoryAlarm: true });
  await openStudio('/manage');
  await expect(page.getByText('Faults are on in vhost “shop”: memory alarm')).toBeVisible();
  await page.getByRole('button', { name: 'Clear faults' }).click();
  await expect(page.getByText('Faults are on')).toBeHidden();
  expect(await warren.api('GET', '/api/warren/faults')).toEqual([]);
});
