import { Connection10 } from '../conformance/client/amqp10.js';
import { expect, expectAccessible, test } from '../support/studio.ts';

test('shows a link with its credit on the canvas, in Wire and in Manage', async ({ page, warren, openStudio }) => {
  const connection = await Connection10.dial(warren.ports.amqp);
  const session = await (await connection.open({ open: { properties: { ':connection_name': 'reader' } } })).session();
  const queue = await session.queue('orders');
  await session.publish(queue, 'a', 'b');
  const link = await session.receiver(queue, { name: 'orders-link', credit: 5 });
  await openStudio('/live/%2F');
  await expect(page.getByText('credit 3', { exact: true })).toBeVisible();
  await expect(page.getByRole('group', { name: 'Consumer reader' })).toContainText('AMQP 1.0');
  link.flow(7);
  await expect(page.getByText('credit 7', { exact: true })).toBeVisible();

  await page.getByRole('tab', { name: 'Wire' }).click();
  const drawer = page.getByRole('tabpanel', { name: 'Wire' });
  await drawer
    .getByRole('button', { name: /^\S+ flow from the client/ })
    .last()
    .click();
  await expect(drawer.getByRole('row', { name: /^link-credit/ })).toContainText('How many more messages may be sent');

  await openStudio('/manage/connections');
  await page
    .getByRole('row', { name: /reader.*AMQP 1\.0/ })
    .getByRole('link')
    .click();
  await expect(page.getByRole('row', { name: /orders-link/ })).toContainText(/Receives\s*\/queues\/orders\s*7\s*2/);
  await expectAccessible(page);
  connection.drop();
});
