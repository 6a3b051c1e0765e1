import { gzipSync } from 'node:zlib';
import { expect, test } from '../support/studio.ts';
import { button, inspector } from './workbench.ts';

test('packed bodies are found by field and shown as a tree, and a .proto names the fields', async ({
  page,
  connectClient,
  openStudio,
}) => {
  const channel = await (await connectClient()).createConfirmChannel();
  await channel.assertQueue('q');
  const order = { order: { id: 42, note: '<b>rush</b>', items: [{ sku: 'A-1', count: 2 }] } };
  channel.sendToQueue('q', gzipSync(JSON.stringify(order)));
  channel.sendToQueue('q', Buffer.from('0a07082a1203416e6e', 'hex'), { type: 'shop.Paid' });
  await channel.waitForConfirms();
  await openStudio('/messages/%2F');
  const rows = page.locator('tbody tr');
  await expect(rows).toHaveCount(2);

  await button(page, 'Message 2').click();
  await page.getByRole('tab', { name: 'Body' }).click();
  await expect(inspector(page)).toContainText('2: "Ann"');
  await page.getByLabel('Field').fill('order.id');
  await expect(page.getByText('Until then this filter is not used')).toBeVisible();
  await page.getByLabel('Field').fill('order.id = 42');
  await expect(rows).toHaveCount(1);

  await button(page, '.proto files…').click();
  const choosing = page.waitForEvent('filechooser');
  await button(page, 'Add a file…').click();
  const source = `syntax = "proto3"; package shop;
    message Paid { Order order = 1; } message Order { int32 id = 1; string buyer = 2; }`;
  await (await choosing).setFiles({ name: 'shop.proto', mimeType: 'text/plain', buffer: Buffer.from(source) });
  await expect(page.getByRole('dialog')).toContainText('shop.Paid, shop.Order');
  await page.keyboard.press('Escape');
  await expect(inspector(page)).toContainText('buyer: "Ann"');
  await expect(rows).toHaveCount(2);

  await button(page, 'Message 1').click();
  await expect(inspector(page)).toContainText('gzip → JSON');
  await expect(inspector(page)).toContainText('note: "<b>rush</b>"');
  await inspector(page).locator('summary', { hasText: 'order' }).press('Enter');
  await expect(inspector(page)).not.toContainText('rush');
});
