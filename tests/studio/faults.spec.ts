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
