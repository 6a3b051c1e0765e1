import type { Page } from '@playwright/test';
import { expect, expectAccessible, test } from '../support/studio.ts';
import { button } from './workbench.ts';

const heading = (page: Page) => page.getByRole('heading', { level: 1 });

async function unfold(page: Page, name: string) {
  const fold = page.getByRole('group', { name });
  await fold.locator('summary').click();
  return fold;
}

test('the addresses of RabbitMQ’s console lead to their places in Manage', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  await warren.api('PUT', '/api/vhosts/a%2Fb', {});
  await warren.api('PUT', '/api/policies/%2F/short', { pattern: 'x', definition: { 'max-length': 9 } });
  const channel = await (await connectClient({ vhost: 'a/b', name: 'till' })).createChannel();
  const queue = '订单 #1/50%?';
  await channel.assertQueue(queue);
  const [{ name, connection_details }] = await warren.api('GET', '/api/channels');

  await openStudio('/queues');
  await expect(page).toHaveURL(/#\/manage\/queues$/);
  await expect(page.getByRole('link', { name: queue })).toBeVisible();

  for (const [address, title, note] of [
    [`queues/a%2Fb/${encodeURIComponent(queue)}`, queue],
    ['exchanges', 'Exchanges'],
    ['exchanges/%2F/amq.default', '(default)'],
    ['connections', 'Connections'],
    [`connections/${encodeURIComponent(connection_details.name)}`, 'till'],
    ['channels', 'Channels'],
    [`channels/${encodeURIComponent(name)}`, 'till (1)'],
    ['users', 'Users'],
    ['users/guest', 'guest'],
    ['vhosts', 'Virtual hosts'],
    ['vhosts/a%2Fb', 'a/b'],
    ['policies', 'Policies'],
    ['policies/%2F/short', 'short'],
    ['nodes/rabbit%40host', 'Overview'],
    ['traces/rabbit%40host', 'Tracing'],
    ['login/guest/secret', 'Overview'],
    ['limits', 'Virtual hosts', 'Limits have no page here'],
    ['dynamic-shovels/%2F/one', 'Overview', 'Warren has no shovels'],
  ]) {
    await page.goto(`${warren.httpUrl}/#/${address}`);
    await expect(heading(page)).toHaveText(title);
    await expect(page).toHaveURL(/#\/manage\/(?!.*secret)/);
    if (note) await expect(page.getByText(note)).toBeVisible();
  }

  await page.goBack();
  await expect(heading(page)).toHaveText('Virtual hosts');
  await expect(page.getByText('Warren has no shovels')).toBeHidden();
});

test('publishes to a queue and an exchange, and each mode of Get does what it says', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const channel = await (await connectClient()).createChannel();
  await channel.assertQueue('parked');
  await channel.assertQueue('jobs', { deadLetterExchange: '', deadLetterRoutingKey: 'parked' });
  await channel.bindQueue('jobs', 'amq.topic', 'job.*');
  const ready = async (queue: string) => (await channel.checkQueue(queue)).messageCount;

  await openStudio('/exchanges/%2F/amq.topic');
  const publish = await unfold(page, 'Publish message');
  await button(publish, 'Publish').click();
  await expect(publish).toContainText('reached no queue');
  await publish.getByLabel('Routing key').fill('job.new');
  await publish.getByLabel('Body').fill('<b>first');
  await button(publish, 'Publish').click();
  await expect(publish).toContainText('Published and routed');

  await page.getByRole('link', { name: 'jobs', exact: true }).click();
  await expect(heading(page)).toHaveText('jobs');
  await unfold(page, 'Publish message');
  await publish.getByLabel('Decode from base64').check();
  await button(publish, 'Publish').click();
  await expect(publish.getByRole('status')).toContainText('base64');
  await publish.getByLabel('Body').fill('//4B');
  await button(publish, 'Publish').click();
  await expect(publish).toContainText('Published and routed');

  const get = await unfold(page, 'Get messages');
  const results = get.getByRole('article');
  await get.getByLabel('How many').fill('5');
  await button(get, 'Get').click();
  await expect(results).toContainText(['<b>first', 'ff fe 01']);
  await expect(results.first()).not.toContainText('redelivered');
  expect(await ready('jobs')).toBe(2);
  await expectAccessible(page);

  await get.getByLabel('How many').fill('1');
  await get.getByLabel('Ack mode').selectOption('Reject without requeue (removes them)');
  await button(get, 'Get').click();
  await button(page, 'Cancel').click();
  expect(await ready('jobs')).toBe(2);
  await button(get, 'Get').click();
  await button(page, 'Get and remove').click();
  await expect(results).toContainText(['redelivered']);
  await expect.poll(() => ready('parked')).toBe(1);

  await get.getByLabel('Ack mode').selectOption('Automatic ack (removes them)');
  await expect(get).toContainText('The messages are destroyed');
  for (const outcome of ['Removed 1 message', 'No message is ready']) {
    await button(get, 'Get').click();
    await button(page, 'Get and remove').click();
    await expect(get).toContainText(outcome);
    await expect(results).toContainText(['ff fe 01']);
  }
  expect([await ready('jobs'), await ready('parked')]).toEqual([0, 1]);
});

test('Get warns of a quorum queue’s delivery limit, and is not offered where it cannot work', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  const channel = await (await connectClient()).createConfirmChannel();
  await channel.assertQueue('once', { arguments: { 'x-queue-type': 'quorum', 'x-delivery-limit': 0 } });
  await channel.assertQueue('log', { arguments: { 'x-queue-type': 'stream' } });
  await channel.assertQueue('mine', { exclusive: true });
  channel.sendToQueue('once', Buffer.from('fragile'));
  await channel.waitForConfirms();

  await openStudio('/queues/%2F/once');
  const get = await unfold(page, 'Get messages');
  await button(get, 'Get').click();
  await expect(get).toContainText('Got 1 message');
  await expect(get).not.toContainText('delivery limit');
  expect((await channel.checkQueue('once')).messageCount).toBe(1);
  await get.getByLabel('Ack mode').selectOption('Reject and requeue');
  await expect(get).toContainText('delivery limit');
  await button(get, 'Get').click();
  await expect.poll(async () => (await channel.checkQueue('once')).messageCount).toBe(0);

  for (const [queue, reason] of [
    ['log', 'A stream does not support Get'],
    ['mine', 'Only the connection that owns'],
  ]) {
    await page.goto(`${warren.httpUrl}/#/queues/%2F/${queue}`);
    await expect(heading(page)).toHaveText(queue);
    await expect(await unfold(page, 'Get messages')).toContainText(reason);
    await expect(button(get, 'Get')).toBeHidden();
  }
});

test('a deep link outlasts the login, and Publish and Get obey the user’s permissions', async ({
  page,
  warren,
  connectClient,
}) => {
  await warren.api('PUT', '/api/users/ann', { password: 'secret', tags: 'management' });
  await warren.api('PUT', '/api/permissions/%2F/ann', { configure: '', write: '', read: '' });
  const channel = await (await connectClient()).createConfirmChannel();
  await channel.assertQueue('jobs');
  channel.sendToQueue('jobs', Buffer.from('private'));
  await channel.waitForConfirms();

  await page.goto(`${warren.httpUrl}/#/queues/%2F/jobs`);
  await page.getByLabel('Username').fill('ann');
  await page.getByLabel('Password').fill('secret');
  await button(page, 'Log in').click();
  const publish = await unfold(page, 'Publish message');
  await button(publish, 'Publish').click();
  await expect(publish).toContainText('needs the write permission on exchange “amq.default”');
  const get = await unfold(page, 'Get messages');
  await button(get, 'Get').click();
  await expect(get).toContainText('needs the read permission on queue “jobs”');
  expect((await channel.checkQueue('jobs')).messageCount).toBe(1);
  expect(await channel.get('jobs')).toMatchObject({ fields: { redelivered: false } });

  await page.goto(`${warren.httpUrl}/#/users`);
  await expect(page.getByText('This page is for administrators')).toBeVisible();
});

test('Tracing lists, adds and stops traces, and shows the firehose', async ({ page, warren, openStudio }) => {
  await warren.api('PUT', '/api/queues/%2F/jobs', { durable: true });
  const watches = async () => (await warren.api('GET', '/api/warren/snapshot/%2F')).controls.watches;
  await openStudio('/queues/%2F/jobs');
  await page.getByLabel('Trace every message').check();
  await page.getByRole('link', { name: 'Tracing' }).click();
  await page.getByLabel('Key pattern').fill('order.#');
  await button(page, 'Add trace').click();
  const traces = page.getByRole('region', { name: 'Trace in full' }).getByRole('link');
  await expect(traces).toHaveText(['Tracing the queue jobs', 'Tracing the key order.#']);
  await button(page, 'Stop').first().click();
  await expect.poll(watches).toMatchObject([{ kind: 'key', value: 'order.#' }]);

  const firehose = page.getByRole('region', { name: 'Firehose' });
  await expect(firehose.getByText('Off', { exact: true })).toBeVisible();
  await button(firehose, 'Virtual host settings…').click();
  await page.getByRole('dialog').getByLabel('Firehose').check();
  await button(page, 'Save').click();
  await expect(firehose.getByText('On', { exact: true })).toBeVisible();
  await expectAccessible(page);

  await traces.click();
  await expect(page.getByLabel('Key pattern')).toHaveValue('order.#');
  await expect(heading(page)).toHaveText('Messages');
});
