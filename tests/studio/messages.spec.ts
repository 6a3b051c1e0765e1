import { readFileSync } from 'node:fs';
import { expect, test } from '../support/studio.ts';
import { button, declareNews, inspect, inspector, node, openLive } from './workbench.ts';

test('lists, searches, opens, sends again and exports messages', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  const channel = await declareNews(await connectClient({ name: 'newsroom' }));
  const javaObject = Buffer.concat([
    Buffer.from('aced00057372000d', 'hex'),
    Buffer.from('com.acme.Item'),
    Buffer.alloc(11),
  ]);
  channel.publish('news', 'china.sport', Buffer.from('{"id":9007199254740993}'), { headers: { attempt: 3 } });
  channel.publish('news', 'japan.wether', Buffer.from('<b>rain</b>'));
  channel.publish('news', 'japan.news', javaObject);
  await channel.waitForConfirms();
  await openStudio('/messages/%2F');
  const rows = page.locator('tbody tr');
  await expect(rows).toHaveCount(3);

  await button(page, 'Message 1').click();
  await page.getByRole('tab', { name: 'Body' }).click();
  await expect(inspector(page)).toContainText('"id": 9007199254740993');
  await button(page, 'Hex').click();
  await expect(inspector(page)).toContainText('7b 22 69 64');
  await button(page, 'Message 3').click();
  await expect(inspector(page)).toContainText('A serialised Java object of class com.acme.Item');
  await button(page, 'Message 1').click();
  await page.getByRole('tab', { name: 'Properties' }).click();
  await expect(inspector(page)).toContainText(/attempt\s*byte\s*3/);

  await page.getByLabel('Fate').selectOption('dropped');
  await expect(rows).toHaveText([/japan\.wether.*<b>rain<\/b>.*dropped/]);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export JSON lines').click()]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8'))).toMatchObject({ id: 2, fate: 'dropped' });
  await rows.click();
  await page.getByRole('tab', { name: 'Why' }).click();
  await expect(inspector(page).getByRole('listitem').filter({ hasText: 'nearest miss' })).toContainText('*.weather');
  await button(page, 'Edit and send again').click();
  await page.getByRole('dialog').getByLabel('Routing key').fill('japan.weather');
  await page.keyboard.press('Enter');
  await expect(inspector(page)).toContainText('waiting · forecasts');
  expect(String((await channel.get('forecasts')).content)).toBe('<b>rain</b>');

  await page.getByLabel('Fate').selectOption('Any');
  await page.getByLabel('Key pattern').fill('japan.*');
  await expect(rows).toHaveCount(3);
  await page.getByLabel('Text', { exact: true }).fill('RAIN');
  await expect(rows).toHaveCount(2);
  await button(page, 'Trace every message with the key japan.*').click();
  await expect(button(page, 'Tracing the key japan.*')).toBeVisible();
  expect((await warren.api('GET', '/api/warren/snapshot/%2F')).controls.watches).toMatchObject([
    { kind: 'key', value: 'japan.*' },
  ]);
});

test('browses a queue without changing it, and moves its messages', async ({ page, openStudio, connectClient }) => {
  const channel = await (await connectClient({ name: 'slowpoke' })).createConfirmChannel();
  await channel.assertQueue('dead');
  await channel.assertQueue('retry');
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'direct' } });
  for (let number = 1; number <= 13; number++) channel.sendToQueue('dead', Buffer.from(`job ${number}`));
  channel.publish('later', '', Buffer.from('tomorrow'), { headers: { 'x-delay': 86_400_000 } });
  await channel.waitForConfirms();
  await channel.get('dead');
  await openLive(page, openStudio);
  const rows = page.getByRole('dialog').locator('tbody tr');

  await inspect(page, 'later');
  await button(page, 'Browse the delayed messages').click();
  await expect(rows).toHaveText([/tomorrow.*due at/]);
  await page.keyboard.press('Escape');

  await inspect(page, 'dead');
  await button(page, 'Browse').click();
  await expect(rows).toHaveCount(10);
  await button(page, 'Next page').click();
  await expect(rows).toHaveText([/job 12/, /job 13/]);
  await button(page, 'Unacked').click();
  await expect(rows).toHaveText([/job 1.*held by slowpoke for/]);
  await page.keyboard.press('Escape');

  await button(page, 'Move…').click();
  await page.getByLabel('To queue').fill('retry');
  await page.getByLabel('How many').fill('5');
  await page.keyboard.press('Enter');
  await expect(node(page, 'Queue retry')).toContainText('5 ready');
  await expect(node(page, 'Queue dead')).toContainText('7 ready · 1 unacked');
  const next = await channel.get('dead');
  expect([String(next.content), next.fields.redelivered]).toEqual(['job 7', false]);
});

test('holds the list still under the pointer, and says how many wait', async ({ page, openStudio, connectClient }) => {
  const channel = await (await connectClient()).createChannel();
  channel.publish('amq.direct', 'first', Buffer.from('x'));
  await openStudio('/messages/%2F');
  const rows = page.locator('tbody tr');
  await rows.hover();
  channel.publish('amq.direct', 'second', Buffer.from('x'));
  await expect(page.getByText('1 newer will show when you leave the list')).toBeVisible();
  await expect(rows).toHaveText([/first/]);
  await page.getByRole('heading', { name: 'Messages' }).hover();
  await expect(rows).toHaveText([/second/, /first/]);
});
