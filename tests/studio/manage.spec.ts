import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { FileChooser, Page } from '@playwright/test';
import { connect } from 'amqplib';
import { expect, expectAccessible, test } from '../support/studio.ts';

const DEFINITIONS = fileURLToPath(new URL('../management/fixtures/rabbitmq-3.json', import.meta.url));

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
  await expect(dialog(page)).toContainText('3 ready messages are lost');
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
  test(`the overview, a list, a detail page and the log are accessible in the ${theme} theme`, async ({
    page,
    warren,
    openStudio,
  }) => {
    await warren.api('PATCH', '/api/warren/preferences', { theme });
    await warren.api('POST', '/api/definitions/%2F', JSON.parse(readFileSync(DEFINITIONS, 'utf8')));
    await openStudio();
    const pages = {
      overview: 'Messages per second',
      queues: 'mirrored',
      'queues/%2F/packing': 'message-ttl',
      log: 'The import left out shovel',
    };
    for (const [route, text] of Object.entries(pages)) {
      await page.goto(`${warren.httpUrl}/#/manage/${route}`);
      await expect(page.getByText(text).first()).toBeVisible();
      await expectAccessible(page);
    }
  });
}
