import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI } from '../support/serve.ts';
import { expect, expectAccessible, test } from '../support/studio.ts';
import { button, inspector } from './workbench.ts';

/** An order is paid, its parcel fails twice and becomes a dead letter, and its receipt reaches no queue. */
async function placeOrder(connectClient) {
  const open = async (name) => (await connectClient({ name })).createConfirmChannel();
  const [web, billing, shipping] = [await open('web'), await open('billing'), await open('<b>shipping</b>')];
  await web.assertQueue('orders');
  await web.assertQueue('dead');
  await web.assertQueue('parcels', { deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  web.sendToQueue('orders', Buffer.from('order 42'));
  await web.waitForConfirms();
  const order = await billing.get('orders');
  billing.sendToQueue('parcels', Buffer.from('parcel'));
  billing.sendToQueue('receipts\u001b[2J', Buffer.from('receipt'));
  billing.ack(order);
  await billing.checkQueue('orders');
  shipping.nack(await shipping.get('parcels'));
  shipping.reject(await shipping.get('parcels'), false);
  await shipping.checkQueue('dead');
  return web;
}

test('a search hit and an open message lead to their flow, as a tree and by service', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const web = await placeOrder(connectClient);
  await openStudio('/messages/%2F?text=order 42');
  await button(page, 'Flow of message 1').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/3 messages · 3 clients.*2 ended badly/s);
  await expect(dialog.locator('ol > li')).toHaveText([
    /orders → billing.*waited.*worked.*acked/s,
    /held message 1 unacked.*parcels → <b>shipping<\/b>.*1 retry.*rejected.*dead-lettered/s,
    /Not delivered.*dropped/s,
  ]);
  await expectAccessible(page);

  await page.reload();
  await dialog.getByRole('tab', { name: 'Waterfall' }).click();
  await expect(dialog.getByRole('heading', { level: 3 })).toHaveText(['billing', '<b>shipping</b>', 'Not delivered']);
  await expect(dialog.getByRole('group', { name: 'shipping' }).locator('.failed')).toHaveCount(2);
  await expectAccessible(page);

  await button(dialog, 'Message 2').first().click();
  await expect(dialog).toBeHidden();
  await button(inspector(page), 'Flow of message 2').click();
  await expect(dialog).toContainText('2 ended badly');
  await web.get('dead', { noAck: true });
  await expect(dialog).toContainText('1 ended badly');

  await page.keyboard.press('Escape');
  await page.evaluate(() => (location.hash = '/messages/%2F?message=9'));
  await button(page, '中文').click();
  await expect(page.getByText('消息 9 不在历史中')).toBeVisible();
});

test('a flow closes when Back leaves its vhost', async ({ page, openStudio, connectClient, warren }) => {
  await placeOrder(connectClient);
  await warren.api('PUT', '/api/vhosts/other');
  await openStudio('/messages/other');
  await page.evaluate(() => (location.hash = '/messages/%2F'));
  await button(page, 'Flow of message 1').click();
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('warren trace --flow prints it', async ({ warren, connectClient }) => {
  await placeOrder(connectClient);
  const trace = (...args) =>
    promisify(execFile)(process.execPath, [CLI, 'trace', '--data-dir', warren.dataDir, ...args]);
  expect((await trace('--flow', '3')).stdout.replace(/\d+ ms/g, 'N ms').split('\n')).toEqual([
    '#1 +N ms web → (default) [orders]',
    '│    orders → billing: waited N ms, worked N ms, acked',
    '├─ #2 +N ms billing → (default) [parcels]  (its publisher held only #1)  ✗ dead-lettered',
    '│       parcels → <b>shipping</b>: waited N ms, worked N ms, 1 retry, rejected',
    '│       dead: waiting',
    '└─ #3 +N ms billing → (default) [receipts\\u001b[2J]  (its publisher held only #1)  ✗ dropped',
    '',
  ]);
  expect(JSON.parse((await trace('--flow', '#2', '--json')).stdout)).toEqual(
    await warren.api('GET', '/api/warren/flows/%2F/2'),
  );
  await expect(trace('--flow', '9')).rejects.toThrow('message 9 is not in the history');
  await expect(trace('--flow', 'order')).rejects.toThrow("a message's number");
  await expect(trace('--flow', '1', 'orders.*')).rejects.toThrow('takes no pattern');
});
