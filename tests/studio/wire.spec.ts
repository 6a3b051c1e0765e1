import { expect, expectAccessible, test } from '../support/studio.ts';

test('shows the frames of a script that has exited, by channel and by keyboard, with the password masked', async ({
  page,
  openStudio,
  connectClient,
}) => {
  await openStudio('/live/%2F');
  await page.getByRole('tab', { name: 'Wire' }).click();
  const drawer = page.getByRole('tabpanel', { name: 'Wire' });
  await expect(drawer).toContainText('No connection has been made yet');

  const client = await connectClient({ name: 'script' });
  const channel = await client.createChannel();
  channel.publish('amq.topic', 'china.news', Buffer.from('hi'));
  await channel.close();
  await client.close();
  await expect(drawer.getByLabel('Connection')).toContainText('script (closed)');

  await drawer.getByRole('button', { name: /connection\.start-ok/ }).click();
  await expect(drawer.getByRole('row', { name: /^response/ })).toContainText('\\0guest\\0*****');
  await expect(drawer.getByRole('row', { name: /^response/ })).toContainText('74 00 2a 2a 2a 2a 2a');
  await page.keyboard.press('ArrowDown');
  await expect(drawer).toContainText('The broker proposes limits and a heartbeat.');

  await drawer.getByRole('combobox', { name: 'Channel' }).selectOption({ label: 'Channel 1' });
  await expect(drawer.getByRole('listitem')).toHaveCount(7);
  await drawer.getByRole('button', { name: /basic\.publish/ }).click();
  await expect(drawer.getByRole('row', { name: /^routing-key/ })).toContainText('china.news');
  await expectAccessible(page);
});
