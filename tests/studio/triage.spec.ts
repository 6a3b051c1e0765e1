import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, expectAccessible, test } from '../support/studio.ts';
import { button, inspector } from './workbench.ts';

test('dead letters are grouped, and can be returned edited, exported and discarded', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const channel = await (await connectClient({ name: 'shipping' })).createConfirmChannel();
  await channel.assertQueue('dead');
  await channel.assertQueue('parcels', { deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  channel.sendToQueue('parcels', Buffer.from('{"zip": null}'));
  channel.reject(await channel.get('parcels'), false);
  for (const order of [41, 42]) {
    const headers = { 'NServiceBus.FailedQ': 'billing', 'NServiceBus.ExceptionInfo.Message': `<b>No order ${order}` };
    channel.sendToQueue('dead', order === 41 ? Buffer.from('order 41') : gzipSync('order 42'), { headers });
  }
  await channel.waitForConfirms();
  await openStudio('/manage/queues/%2F/dead');
  await button(page, 'Triage…').click();
  const dialog = page.getByRole('dialog', { name: 'Dead letters in dead' });
  const groups = dialog.getByRole('list', { name: 'Groups' }).getByRole('button');
  await expect(groups).toHaveCount(4);
  await dialog.getByLabel('Ignore numbers in errors').check();
  await expect(groups).toHaveText([/All messages\s*3/, /failed.*billing.*2.*<b>No order #/s, /rejected.*parcels.*1/s]);
  await expect(button(dialog, 'order 42')).toBeVisible();
  await expectAccessible(page);

  await button(dialog, 'Flow of message 2').click();
  await expect(page.getByRole('dialog', { name: 'Flow of message 2' })).toContainText(/1 ended badly.*set aside/s);
  await page.keyboard.press('Escape');
  await button(dialog, 'Flow of message 1').click();
  await expect(page.getByRole('dialog', { name: 'Flow of message 1' })).toContainText('parcels → shipping');
  await page.keyboard.press('Escape');
  await dialog.getByLabel('Choose message 1').check();
  await button(dialog, 'Return…').click();
  await page.getByLabel('Edit it first').check();
  await page.getByRole('textbox', { name: 'Body' }).fill('{"zip": 1}');
  await button(page, 'Return').click();
  await expect(groups).toHaveCount(2);
  const { content, properties } = await channel.get('parcels');
  expect([String(content), properties.headers['x-death'][0].queue]).toEqual(['{"zip": 1}', 'parcels']);

  await button(dialog, 'Return…').click();
  await button(page, 'Return').click();
  await expect(dialog).toContainText('the queue billing does not exist: 2');
  const [download] = await Promise.all([page.waitForEvent('download'), button(dialog, 'Export').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/^.*order 41.*\n.*order 42.*\n$/);
  await button(dialog, 'Discard…').click();
  await button(page.getByRole('dialog', { name: 'Discard 2 messages?' }), 'Discard').click();
  await expect(dialog).toContainText('No message is ready here');
});

test('the studio records traffic, and opens a recording or says what is wrong with it', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const channel = await (await connectClient({ name: 'web' })).createChannel();
  await openStudio('/recordings/%2F');
  await button(page, 'Start recording').click();
  await expect(page.getByRole('main')).toContainText('0 messages');
  await channel.assertQueue('errors');
  channel.sendToQueue('nowhere', Buffer.from('order 7'));
  channel.sendToQueue('errors', gzipSync('{"order":8}'), { headers: { 'x-error': 'No stock' } });
  await expect(page.getByRole('main')).toContainText('2 messages,');
  await Promise.all([page.waitForEvent('download'), button(page, 'Stop and save').click()]);
  const rows = page.getByRole('table', { name: 'Flows' }).locator('tbody tr');
  await expect(rows).toHaveText([/web.*nowhere.*order 7.*1 ended badly/s, /errors.*"order":8.*1 ended badly/s]);
  await page.getByRole('searchbox').fill('order = 8');
  await expect(rows).toHaveText([/errors/]);

  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open a recording…').click()]);
  const buffer = readFileSync(new URL('../fixtures/recording-1.warren', import.meta.url)).subarray(0, -5);
  await chooser.setFiles({ name: 'bug.warren', mimeType: 'application/octet-stream', buffer });
  await expect(page.getByRole('alert')).toContainText('This recording is torn');
  await button(page, 'Open the whole messages').click();
  await expect(rows).toHaveCount(2);
  await page.getByRole('searchbox').fill('ORDER.paid');
  await expect(rows).toHaveText([/order.placed.*2 messages/s]);
  await button(page, 'Flow of message 1').click();
  await expect(page.getByRole('dialog')).toContainText(/orders → billing.*parcels → shipping.*dead-lettered/s);
  await button(page.getByRole('dialog'), 'Message 1').click();
  await inspector(page).getByRole('tab', { name: 'Properties' }).click();
  await expect(inspector(page)).toContainText('北京');
  await expectAccessible(page);

  await page.getByRole('button', { name: /^Log out/ }).click();
  await page.getByLabel('Username').fill('guest');
  await page.getByLabel('Password').fill('guest');
  await button(page, 'Log in').click();
  await page.getByRole('link', { name: 'Record', exact: true }).click();
  await expect(page.getByRole('main')).toContainText('No recording is open');
});
