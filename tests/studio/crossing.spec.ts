import { Connection10 } from '../conformance/client/amqp10.js';
import { expect, expectAccessible, test } from '../support/studio.ts';
import { button, inspector, LIVE, node } from './workbench.ts';

test('a journey names its protocols and shows what the crossing changed, in both languages', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  const channel = await (await connectClient({ name: 'warehouse' })).createChannel();
  await channel.assertQueue('orders');
  await channel.consume('orders', () => undefined);
  await openStudio(LIVE);
  await expect(node(page, 'Consumer warehouse')).toBeVisible();
  const shop = await (await Connection10.dial(warren.ports.amqp)).open();
  await (
    await shop.session()
  ).publish('/queues/orders', {
    header: { durable: true },
    properties: { subject: '<b>new</b> `order`', replyTo: '/queues/answers', messageId: 'id-1' },
    application: { region: 'eu' },
    data: 'tea',
  });
  await button(node(page, 'Consumer warehouse'), 'Message 1').click();
  await page.getByRole('tab', { name: 'Journey' }).click();

  const changes = page.getByRole('group', { name: 'What the crossing changed' });
  await expect(inspector(page)).toContainText(/published\s*AMQP 1.0.*delivered\s*AMQP 0-9-1/s);
  await expect(changes.getByRole('listitem')).toHaveText([
    'properties.subject: <b>new</b> `order` was dropped',
    'header.durable: true became delivery_mode: 2',
    'properties.reply-to: /queues/answers became reply_to: answers',
  ]);
  await changes.getByText('Only renamed: 2').press('Enter');
  await expect(changes.getByRole('listitem').last()).toHaveText('application-properties.region became headers.region');
  await expectAccessible(page);

  await warren.api('PATCH', '/api/warren/preferences', { language: 'zh-CN', theme: 'dark' });
  await page.reload();
  await page.getByRole('button', { name: '消息 1' }).first().click();
  await page.getByRole('tab', { name: '轨迹' }).click();
  await expect(page.getByRole('group', { name: '跨协议时的变化' })).toContainText('被丢弃');
  shop.drop();
});
