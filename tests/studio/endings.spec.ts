import { expect, test } from '../support/studio.ts';
import { button, inspect, inspector, node, openLive, timeline } from './workbench.ts';

test('a scrolled Timeline says that it is held, and leads back to the newest', async ({
  page,
  openStudio,
  connectClient,
}) => {
  await openLive(page, openStudio);
  const channel = await (await connectClient()).createChannel();
  await channel.assertQueue('q');
  for (let n = 0; n < 15; n++) channel.sendToQueue('q', Buffer.from('x'));
  await expect(timeline(page).getByText('published')).toHaveCount(15);
  await timeline(page).evaluate((list) => list.scrollTo({ top: 26 }));
  await expect(page.getByText('Held while you read')).toBeVisible();
  await expect(page.getByText('● Live')).toBeHidden();
  for (let n = 0; n < 5; n++) channel.sendToQueue('q', Buffer.from('x'));
  await button(page, 'Show the newest').click();
  await expect(timeline(page).getByText('published')).toHaveCount(20);
  await expect(page.getByText('● Live')).toBeVisible();
});

test("the past shows a built-in producer's count and state of that time", async ({ page, warren, openStudio }) => {
  const actors = [{ kind: 'producer', name: 'boss', routingKeys: ['q'] }];
  const command = (type: string) =>
    warren.api('POST', '/api/warren/actors/%2F/commands', { actor: 'boss', command: { type } });
  await openLive(page, openStudio);
  await warren.api('POST', '/api/warren/scene/%2F', { scene: { version: 1, queues: [{ name: 'q' }], actors } });
  for (let sent = 1; sent <= 3; sent++) {
    await command('send');
    await expect(node(page, 'Queue q')).toContainText(`${sent} ready`);
  }
  await command('stop');
  await expect(node(page, 'Producer boss')).toContainText('stopped');
  const slider = page.getByRole('slider', { name: 'Moment in the recent past' });
  await expect(async () => {
    await slider.press('ArrowLeft');
    await expect(node(page, 'Queue q')).toContainText('1 ready', { timeout: 100 });
  }).toPass({ intervals: [0] });
  await expect(node(page, 'Producer boss')).toContainText('1 sent');
});

test('a move that a full queue stops says so', async ({ page, openStudio, connectClient }) => {
  const channel = await (await connectClient()).createChannel();
  await channel.assertQueue('a');
  await channel.assertQueue('b', { maxLength: 3 });
  for (let n = 0; n < 10; n++) channel.sendToQueue('a', Buffer.from('x'));
  await openLive(page, openStudio);
  await expect(node(page, 'Queue a')).toContainText('10 ready');
  await inspect(page, 'a');
  await button(page, 'Move…').click();
  await page.getByLabel('To queue').fill('b');
  await button(page, 'Move').click();
  await expect(page.getByText('Moved 3, and then b was full. 7 messages stay in a.')).toBeVisible();
});

test('a retried message shows its ack among its fates', async ({ page, openStudio, connectClient }) => {
  const channel = await (await connectClient()).createChannel();
  await channel.assertQueue('work', { deadLetterExchange: '', deadLetterRoutingKey: 'retry' });
  await channel.assertQueue('retry', { deadLetterExchange: '', deadLetterRoutingKey: 'work', messageTtl: 1 });
  let tries = 0;
  await channel.consume('work', (message) => (++tries < 3 ? channel.reject(message, false) : channel.ack(message)));
  channel.sendToQueue('work', Buffer.from('job'));
  await openStudio('/messages/%2F');
  await expect(page.getByRole('row').filter({ hasText: 'job' })).toContainText(
    /dead-lettered · work\s+×2\s*dead-lettered · retry\s+×2\s*acked · work/,
  );
});

test('retained dead letters can be seen, browsed and purged, and a rejection after a get is no ack', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const channel = await (await connectClient({ name: 'app' })).createConfirmChannel();
  const strategy = { 'x-queue-type': 'quorum', 'x-dead-letter-strategy': 'at-least-once' };
  await channel.assertQueue('work', { deadLetterExchange: 'none', overflow: 'reject-publish', arguments: strategy });
  await openLive(page, openStudio);
  for (let n = 0; n <= 41; n++) channel.sendToQueue('work', Buffer.from(`job ${n}`));
  await channel.waitForConfirms();
  channel.ack(await channel.get('work'));
  for (let n = 0; n < 41; n++) channel.reject(await channel.get('work'), false);
  await expect(node(page, 'Queue work')).toContainText('41 retained');
  await expect(node(page, 'Consumer app')).toContainText('42 got · 1 acked');
  await inspect(page, 'work');
  await expect(inspector(page)).toContainText(/Consumers\s*0/);

  await openStudio('/manage/queues');
  await expect(page.getByRole('row', { name: /work/ })).toContainText('Dead letters retained · 41');
  await page.getByRole('link', { name: 'work', exact: true }).click();
  await button(page, 'Browse').click();
  await button(page, 'Dead letters retained').click();
  const rows = page.getByRole('dialog').locator('tbody tr');
  for (const first of [1, 11, 21, 31]) {
    await expect(rows.first()).toContainText(new RegExp(`job ${first}\\s*retained`));
    await button(page, 'Next page').click();
  }
  await expect(rows).toHaveText([/job 41/]);
  await page.keyboard.press('Escape');
  await button(page, 'Purge').click();
  await expect(page.getByRole('dialog')).toContainText('Lost: 41 dead letters');
});
