import { expect, expectAccessible, test } from '../support/studio.ts';

async function openChannel(connectClient, name = 'shop') {
  return (await (await connectClient({ name })).createConfirmChannel()).on('error', () => undefined);
}

test('explains a redeclaration side by side, in the drawer and on the queue, in both languages', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  await openStudio('/live/%2F');
  await page.getByRole('tab', { name: 'Coach' }).click();
  const drawer = page.getByRole('tabpanel', { name: /Coach|教练/ });
  await expect(drawer).toContainText('Nothing has gone wrong');

  const channel = await openChannel(connectClient);
  await channel.assertQueue('<b>orders</b>');
  await expect(channel.assertQueue('<b>orders</b>', { durable: false })).rejects.toThrow();
  await expect(drawer).toContainText('Queue <b>orders</b> already exists, and its durable differs');
  await expect(drawer.getByRole('row', { name: /durable/ })).toHaveText(/true\s*≠\s*false/);
  await expect(drawer).toContainText("406 PRECONDITION_FAILED - inequivalent arg 'durable'");
  await expect(drawer.getByRole('link', { name: 'Open the lesson' })).toHaveAttribute('href', '#/learn/durability');

  await drawer.getByRole('button', { name: 'Queue <b>orders</b>' }).click();
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText(
    'already exists, and its durable differs',
  );
  await expectAccessible(page);

  await warren.api('PATCH', '/api/warren/preferences', { language: 'zh-CN', theme: 'dark' });
  await page.reload();
  await page.getByRole('tab', { name: '教练' }).click();
  await expect(drawer).toContainText('队列 <b>orders</b> 已存在，但 durable 不同');
  await expectAccessible(page);
});

test('counts a loss, mutes it, and repairs it with one click', async ({ page, openStudio, connectClient }) => {
  await openStudio('/live/%2F');
  const channel = await openChannel(connectClient);
  await channel.assertQueue('errors');
  await channel.bindQueue('errors', 'amq.direct', 'error');
  for (const body of 'abc') channel.publish('amq.direct', 'eror', Buffer.from(body));
  await page.getByRole('tab', { name: 'Coach 1' }).click();
  const drawer = page.getByRole('tabpanel', { name: 'Coach' });
  await expect(drawer).toContainText('Exchange amq.direct dropped 3 messages');

  await drawer.getByRole('button', { name: 'Mute' }).click();
  await expect(drawer).toContainText('Nothing has gone wrong');
  await drawer.getByLabel('Show muted (1)').check();
  await drawer.getByRole('button', { name: 'Unmute' }).click();
  await drawer.getByRole('button', { name: 'Bind “errors” with “eror”' }).click();
  await expect(drawer).toContainText('Nothing has gone wrong');

  channel.publish('amq.direct', 'eror', Buffer.from('d'));
  await channel.waitForConfirms();
  expect((await channel.checkQueue('errors')).messageCount).toBe(1);
});

test('says what its button will declare, and when a matter has ended', async ({ page, openStudio, connectClient }) => {
  await openStudio('/live/%2F');
  await page.getByRole('tab', { name: 'Coach' }).click();
  const drawer = page.getByRole('tabpanel', { name: 'Coach' });
  await expect((await openChannel(connectClient)).consume('hello', () => undefined)).rejects.toThrow();
  await expect(drawer).toContainText('A program that declares it must then do the same');
  await expect(drawer.getByRole('button', { name: 'Create durable queue “hello”' })).toBeVisible();

  await (await openChannel(connectClient)).assertQueue('hello');
  await expect(drawer).toContainText('There was no queue hello');
  await expect(drawer).toContainText('No longer so');
  await expect(drawer.getByRole('button', { name: /Create/ })).toHaveCount(0);
});

test('says a refusal once, however often the button is pressed', async ({ page, warren, connectClient }) => {
  await warren.api('PUT', '/api/users/dev', { password: 'dev', tags: 'management' });
  await warren.api('PUT', '/api/permissions/%2F/dev', { configure: '^app', write: '^app', read: '.*' });
  await expect((await openChannel(connectClient)).consume('hello', () => undefined)).rejects.toThrow();
  await page.goto(`${warren.httpUrl}/#/live/%2F`);
  await page.getByLabel('Username').fill('dev');
  await page.getByLabel('Password').fill('dev');
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('tab', { name: 'Coach' }).click();

  for (const name of ['Mute', 'Dismiss', 'Create durable queue']) {
    const button = page.getByRole('button', { name });
    await Promise.all([page.waitForResponse('**/api/warren/findings/**'), button.click()]);
    await expect(button).not.toHaveAttribute('aria-busy');
  }
  await expect(page.getByText('needs the configure permission')).toBeVisible();
  expect(await page.getByText('needs an administrator').count()).toBe(1);
});

test('keeps a note to the node it concerns, and lists it under Ready for production', async ({
  page,
  openStudio,
  connectClient,
}) => {
  await openStudio('/live/%2F');
  const channel = await openChannel(connectClient);
  await channel.assertQueue('hello', { durable: false });
  channel.sendToQueue('hello', Buffer.from('x'));
  await page.getByRole('button', { name: 'Inspect hello' }).click();
  await expect(page.getByRole('complementary', { name: 'Inspector' })).toContainText(
    'RabbitMQ 4.3 would refuse queue hello',
  );

  await page.getByRole('tab', { name: 'Coach' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Coach' })).toContainText('Nothing has gone wrong');
  await page.getByRole('button', { name: 'Ready for production?' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Queues that are neither durable nor exclusive');
  await expect(dialog.getByRole('row', { name: /hello/ })).toHaveText(/is lost\s*0\s*1/);
  await expectAccessible(page);
});
