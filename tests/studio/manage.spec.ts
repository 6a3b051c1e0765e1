import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { FileChooser, Page } from '@playwright/test';
import { connect } from 'amqplib';
import { expect, expectAccessible, test } from '../support/studio.ts';

const DEFINITIONS = fileURLToPath(new URL('../management/fixtures/rabbitmq-3.json', import.meta.url));

const EVERY_KIND = {
  vhosts: [{ name: 'shop' }],
  users: [{ name: 'ann', password: 'secret' }],
  permissions: [{ user: 'ann', vhost: '/', configure: '', write: '.*', read: '' }],
  topic_permissions: [{ user: 'ann', vhost: '/', exchange: 'events', write: '^ann', read: '.*' }],
  policies: [{ name: 'short', vhost: '/', pattern: 'jobs', definition: { 'max-length': 9 } }],
  exchanges: [{ name: 'events', vhost: '/', type: 'topic' }],
  queues: [{ name: 'jobs', vhost: '/', arguments: { 'x-message-ttl': 60_000 } }],
  bindings: [{ vhost: '/', source: 'events', destination: 'jobs', destination_type: 'queue', routing_key: 'job.*' }],
};

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const dialog = (page: Page) => page.getByRole('dialog').or(page.getByRole('alertdialog'));
const section = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Manage' }).getByRole('link', { name, exact: true }).click();
const firstCells = (page: Page, table: string) =>
  page.getByRole('table', { name: table, exact: true }).locator('tbody td:first-child');

async function submit(page: Page, fields: Record<string, string> = {}) {
  for (const [label, value] of Object.entries(fields))
    await dialog(page).getByLabel(label, { exact: true }).fill(value);
  await dialog(page).locator('footer button').last().click();
  await expect(dialog(page)).toBeHidden();
}

test('makes a queue and an exchange, binds them, and purges and deletes with a warning', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  await openStudio('/manage/queues');
  await expect(page.getByText('Add a queue, or run a program')).toBeVisible();
  await button(page, 'Add queue').click();
  await submit(page, { Name: '<b>订单/1' });
  await section(page, 'Exchanges');
  await button(page, 'Add exchange').click();
  await submit(page, { Name: 'orders' });

  await section(page, 'Queues');
  await page.getByRole('link', { name: '<b>订单/1' }).click();
  await button(page, 'Add binding').click();
  await dialog(page).getByRole('combobox').first().fill('orders');
  await dialog(page).getByRole('textbox').last().fill('new');
  await submit(page);
  await expect(firstCells(page, 'Bindings')).toHaveText(['(default)', 'orders']);

  const channel = await (await connectClient()).createChannel();
  for (const body of ['a', 'b', 'c']) channel.publish('orders', 'new', Buffer.from(body));
  await expect(page.getByRole('region', { name: 'Messages in queues' })).toBeVisible();
  await button(page, 'Purge').click();
  await expect(dialog(page)).toContainText('Lost: 3 ready messages.');
  await submit(page);
  await expect(button(page, 'Purge')).toBeDisabled();

  await button(page, 'Delete orders → <b>订单/1 (new)').click();
  await submit(page);
  await expect(firstCells(page, 'Bindings')).toHaveText(['(default)']);
  await button(page, 'Delete').click();
  await submit(page);
  await expect(page.getByText('Add a queue, or run a program')).toBeVisible();
  expect(await warren.api('GET', '/api/queues')).toEqual([]);
});

test('changes a queue, an exchange and a binding in place, keeping what hangs on them', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  await warren.api('PUT', '/api/vhosts/shop');
  const channel = await (await connectClient({ vhost: 'shop' })).createConfirmChannel();
  await channel.assertExchange('100%', 'direct');
  await channel.assertQueue('own', { exclusive: true });
  await channel.assertQueue('jobs');
  await channel.assertQueue('spare');
  for (const queue of ['own', 'jobs']) await channel.bindQueue(queue, '100%', '..');
  for (const key of ['..', '..', 'other']) channel.publish('100%', key, Buffer.from('job'));
  await channel.waitForConfirms();

  await openStudio('/manage/queues/shop/jobs');
  await button(page, 'Browse').click();
  await expect(dialog(page).locator('tbody tr')).toHaveCount(2);
  await page.keyboard.press('Escape');
  await button(page, 'Move…').click();
  await submit(page, { 'To queue': 'spare', 'How many': '1' });
  await button(page, 'Edit').click();
  await expect(dialog(page)).toContainText('Lost: 1 ready message.');
  await button(page, 'Delete and declare again').click();
  await expect(dialog(page).getByRole('alert')).toContainText('nothing was deleted');
  await dialog(page).getByLabel('Type', { exact: true }).selectOption('quorum');
  await submit(page);
  await expect(page.getByRole('region', { name: 'Details' })).toContainText('quorum');

  await page.getByRole('link', { name: '100%', exact: true }).click();
  await expect(page.getByRole('heading', { name: '100%' })).toBeVisible();
  await button(page, 'Edit').click();
  await dialog(page).getByLabel('Type', { exact: true }).selectOption('topic');
  await submit(page);
  await expect(page.getByRole('region', { name: 'Details' })).toContainText('topic');

  await page.getByRole('link', { name: 'Details of 100% → jobs (..)' }).click();
  await expect(page.getByRole('heading', { name: '100% → jobs (..)' })).toBeVisible();
  await button(page, 'Edit').click();
  await submit(page, { 'Binding key': 'a/b.*' });
  await expect(page.getByRole('heading', { name: '100% → jobs (a/b.*)' })).toBeVisible();
  for (const key of ['a/b.c', '..']) channel.publish('100%', key, Buffer.from('job'));
  await expect(page.getByRole('main')).toContainText(/Reached the exchange\s*2\s*Matched\s*1/);
  await page.getByLabel('Try another key').fill('a/b.d');
  await expect(page.getByText('It would reach jobs.')).toBeVisible();
  await button(page, 'Delete').click();
  await submit(page);
  await expect
    .poll(() => warren.api('GET', '/api/exchanges/shop/100%25/bindings/source'))
    .toMatchObject([{ destination: 'own' }]);
});

test('shows what a consumer holds, and cancels that one among its namesakes', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const cancelled = [];
  for (const name of ['first', 'second']) {
    const channel = await (await connectClient({ name })).createChannel();
    await channel.assertQueue(name);
    await channel.consume(name, (message) => message ?? cancelled.push(name), { consumerTag: 'tag/1' });
    channel.sendToQueue(name, Buffer.from(`for ${name}`));
  }
  await openStudio('/manage/consumers');
  await page.getByRole('row', { name: 'second' }).getByRole('link', { name: 'tag/1' }).click();
  await expect(page.getByRole('main')).toContainText(/Unacked\s*1\s*Delivered\s*1/);
  await button(page, 'Browse unacked messages').click();
  await expect(dialog(page)).toContainText(/for second.*held by second/);
  await page.keyboard.press('Escape');
  await button(page, 'Cancel consumer').click();
  await submit(page);
  await expect.poll(() => cancelled).toEqual(['second']);
});

test('says what a permission allows, and edits and deletes it', async ({ page, warren, openStudio }) => {
  await warren.api('POST', '/api/definitions', EVERY_KIND);
  await openStudio('/manage/permissions');
  await page.getByRole('link', { name: 'Details of ann in /' }).click();
  const row = page.getByRole('row', { name: 'jobs' });
  await expect(row).toHaveText(/No.*Yes.*No/s);
  await button(page, 'Edit').click();
  await submit(page, { Read: '^jobs$' });
  await expect(row).toHaveText(/No.*Yes.*Yes/s);
  await button(page, 'Delete').click();
  await submit(page);
  await expect(firstCells(page, 'Permissions')).toHaveText(['guest']);
});

test('keeps odd names as text, in view and in their own addresses', async ({ page, openStudio, connectClient }) => {
  const names = ['__proto__', 'a/b?c#d', '%', '队列'.repeat(42), 'L'.repeat(255), '{{name}} $t(ui.yes)'];
  const channel = await (await connectClient()).createChannel();
  for (const name of ['..', ...names]) await channel.assertQueue(name);
  await openStudio('/manage/queues');
  await expect(button(page, 'Delete %')).toBeInViewport({ ratio: 1 });
  await page.getByRole('link', { name: '..', exact: true }).click();
  await expect(page.getByText('A browser cannot address the name “..”')).toBeVisible();
  for (const name of names) {
    await section(page, 'Queues');
    await page.getByRole('link', { name, exact: true }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
  }
});

test('a long table is paged, sorted and filtered by the broker', async ({ page, warren, openStudio }) => {
  const queues = Array.from({ length: 120 }, (_, index) => ({ name: `q${String(index).padStart(3, '0')}` }));
  await warren.api('POST', '/api/definitions/%2F', { queues });
  await warren.api('POST', '/api/exchanges/%2F/amq.default/publish', {
    routing_key: 'q077',
    payload: '',
    payload_encoding: 'string',
    properties: {},
  });
  await openStudio('/manage/queues');
  const names = firstCells(page, 'Queues');
  await expect(names).toHaveCount(50);
  await button(page, 'Next page').click();
  await expect(names.first()).toHaveText('q050');
  await button(page, 'Ready').click();
  await expect(names.first()).toHaveText('q077');
  await page.getByRole('searchbox', { name: 'Filter: Queues' }).fill('Q11');
  await expect(names).toHaveCount(10);
});

test('follows a client from its consumer to its connection, and closes it', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const client = await connectClient({ name: 'billing' });
  const closed = new Promise<Error>((resolve) => client.on('close', resolve));
  const channel = await client.createChannel();
  await channel.assertQueue('invoices');
  await channel.consume('invoices', () => undefined);
  await openStudio('/manage/consumers');
  await page.getByRole('link', { name: 'billing (1)' }).click();
  await page.getByRole('region', { name: 'Details' }).getByRole('link').click();
  await expect(page.getByRole('heading', { name: 'billing' })).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Close connection').click();
  await submit(page);
  expect((await closed).message).toContain('CONNECTION_FORCED');
  await expect(page.getByText('Open Connect for a URL')).toBeVisible();
});

test('sets up a vhost, a user, a permission and a policy that a client then meets', async ({
  page,
  warren,
  openStudio,
}) => {
  await openStudio('/manage/vhosts');
  await button(page, 'Add virtual host').click();
  await submit(page, { Name: 'shop' });
  await button(page, 'Add virtual host').click();
  await dialog(page).getByLabel('Name').fill('shop');
  await button(page, 'Save').click();
  await expect(dialog(page)).toContainText('That exists already');
  await button(page, 'Cancel').click();
  await page.getByRole('banner').getByRole('combobox').selectOption('shop');

  await section(page, 'Users');
  await button(page, 'Add user').click();
  await submit(page, { Name: 'ann', Password: 'secret' });
  await button(page, 'Add permission').click();
  await submit(page, { Configure: '^ann' });
  await button(page, 'Edit').click();
  await dialog(page).getByLabel('monitoring').check();
  await submit(page);

  await section(page, 'Policies');
  await button(page, 'Add policy').click();
  await button(page, 'Add a known one…').click();
  await page.getByRole('menuitem', { name: /^max-length messages/ }).click();
  await dialog(page).getByLabel('Name').first().fill('short');
  await expectAccessible(page);
  await submit(page, { Pattern: '^ann', 'Value: max-length': '2' });

  const client = await connect(warren.amqpUrl('shop').replace('guest:guest', 'ann:secret'));
  await (await client.createChannel()).assertQueue('ann.jobs');
  await client.close();
  await page.getByRole('link', { name: 'short' }).click();
  await expect(firstCells(page, 'Applies now to')).toHaveText(['ann.jobs']);
  expect(await warren.api('GET', '/api/users/ann')).toMatchObject({ tags: ['monitoring'] });
  expect(await warren.api('GET', '/api/permissions/shop/guest')).toMatchObject({ configure: '.*' });

  for (const [list, name] of [
    ['Policies', 'short'],
    ['Users', 'ann'],
    ['Virtual hosts', 'shop'],
  ]) {
    await section(page, list);
    await button(page, `Delete ${name}`).click();
    await submit(page);
    await expect(button(page, `Delete ${name}`)).toBeHidden();
  }
  expect(await warren.api('GET', '/api/vhosts')).toMatchObject([{ name: '/' }]);
});

test('previews definitions before importing them, refuses a bad file whole, and exports', async ({
  page,
  warren,
  openStudio,
}) => {
  await openStudio('/manage/definitions');
  async function choose(file: Parameters<FileChooser['setFiles']>[0]) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose a file…').click()]);
    await chooser.setFiles(file);
  }
  await choose({
    name: 'bad.json',
    mimeType: 'application/json',
    buffer: Buffer.from('{"queues":[{"name":"q","vhost":"nowhere"}]}'),
  });
  await expect(page.getByText("Nothing was imported from bad.json: queues[0] ('q')")).toBeVisible();

  await choose(DEFINITIONS);
  await expect(dialog(page).getByRole('row', { name: /shovel/ })).toContainText('does not have this feature');
  await expectAccessible(page);
  expect(await warren.api('GET', '/api/queues')).toEqual([]);
  await submit(page);

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8')).queues).toMatchObject([
    { name: 'mail' },
    { name: 'packing' },
  ]);
});

for (const theme of ['light', 'dark']) {
  test(`the palette finds every kind, and each list and detail page is accessible in the ${theme} theme${theme === 'light' ? ' @long' : ''}`, async ({
    page,
    warren,
    openStudio,
    connectClient,
  }) => {
    await warren.api('PATCH', '/api/warren/preferences', { theme });
    await warren.api('POST', '/api/definitions', EVERY_KIND);
    const channel = await (await connectClient({ name: 'billing' })).createChannel();
    await channel.consume('jobs', () => undefined, { consumerTag: 'biller' });
    await openStudio('/manage');
    const heading = page.getByRole('heading', { level: 1 });
    const isShown = async (title: string) => {
      await expect(heading).toHaveText(title);
      await expect(page.locator('.page').locator('table, .card').first()).toBeVisible();
      await expectAccessible(page);
    };

    await heading.waitFor();
    for (const link of await page.getByRole('navigation', { name: 'Manage' }).getByRole('link').all()) {
      await link.click();
      await isShown(await link.innerText());
    }
    for (const [words, title] of [
      ['jobs queue', 'jobs'],
      ['events exchange', 'events'],
      ['job.* binding', 'events → jobs (job.*)'],
      ['billing connection', 'billing'],
      ['billing channel', 'billing (1)'],
      ['biller consumer', 'biller'],
      ['shop vhost', 'shop'],
      ['ann user', 'ann'],
      ['ann permission', 'ann in /'],
      ['ann events permission', 'ann on events in /'],
      ['short policy', 'short'],
    ]) {
      await page.keyboard.press('Control+k');
      await page.getByPlaceholder('Type any part of a name').fill(words);
      await dialog(page).getByRole('option', { name: title }).first().click();
      await isShown(title);
    }
  });
}
