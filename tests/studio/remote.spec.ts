import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { connect } from 'amqplib';
import { test as base, expect, expectAccessible } from '../support/studio.ts';

// A second Warren answers as RabbitMQ does, so these need no Erlang. tests/interop attaches to the real one.
const test = base.extend<{ other: ServedWarren }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  other: async ({}, use) => {
    const other = await serveWarren();
    await other.api('POST', '/api/definitions/%2F', {
      exchanges: [{ name: 'news', type: 'topic' }],
      queues: [{ name: 'china-desk', type: 'quorum' }],
      bindings: [{ source: 'news', destination: 'china-desk', destination_type: 'queue', routing_key: 'china.#' }],
    });
    await use(other);
    await other.stop();
  },
});

test('says what RabbitMQ 4.3 would refuse, and exports the changed definitions', async ({
  page,
  warren,
  openStudio,
}) => {
  await warren.api('PUT', '/api/queues/%2F/fleeting', { durable: false });
  await openStudio('/remote');
  await expect(page.getByRole('listitem').filter({ hasText: 'Refused' })).toContainText('fleeting');
  await page.getByLabel('Make them durable').uncheck();
  await expect(page.getByText('will not load these definitions')).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel('Make them durable').check();

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download the cluster' }).click(),
  ]);
  const files = unzipSync(readFileSync(await download.path()));
  expect(JSON.parse(strFromU8(files['definitions.json'])).queues).toMatchObject([
    { name: 'fleeting', durable: true, type: 'classic' },
  ]);
});

test('attaches read-only, tries a key, shows moving messages once allowed, and copies the topology', async ({
  page,
  warren,
  other,
  openStudio,
}) => {
  const click = (name: string) => page.getByRole('button', { name, exact: true }).last().click();
  await openStudio('/remote');
  await page.getByLabel('Management URL').fill(other.httpUrl);
  await page.getByLabel('RabbitMQ user').fill('guest');
  await page.getByLabel('RabbitMQ password').fill('wrong');
  await click('Attach');
  await expect(page.getByText("refused the login 'guest'")).toBeVisible();
  await page.getByLabel('RabbitMQ password').fill('guest');
  await click('Attach');

  await expect(page.getByText('Read-only')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Show moving messages' })).toBeHidden();
  await page.getByRole('button', { name: 'Inspect news' }).click();
  await page.getByRole('textbox', { name: 'Try another key' }).fill('japan.news');
  await expect(
    page.getByRole('complementary', { name: 'Inspector' }).getByText('It would reach no queue'),
  ).toBeVisible();
  await expectAccessible(page);

  await click('Allow changes');
  await page.getByRole('dialog').getByRole('button', { name: 'Allow changes' }).click();
  await click('Show moving messages');
  await click('Turn on');
  await expect(page.getByText('Tracing “/”')).toBeVisible();
  const client = await connect(other.amqpUrl(), { clientProperties: { connection_name: 'reporter' } });
  (await client.createChannel()).publish('news', 'china.news', Buffer.from('hello'));
  await expect(page.getByRole('group', { name: 'Producer reporter' })).toBeVisible();
  await client.close();

  await page.getByRole('tab', { name: 'Messages' }).click();
  await click('Flow of message 1');
  await expect(page.getByRole('dialog')).toContainText(/china\.news.*china-desk/s);
  await page.keyboard.press('Escape');

  await page.getByRole('tab', { name: 'Nodes and queues' }).click();
  await expect(page.getByRole('row', { name: /china-desk/ })).toContainText('1 of 1 online');
  await click('Back to read-only');
  await expect.poll(async () => (await other.api('GET', '/api/vhosts/%2F')).tracing).toBe(false);

  await click('Copy to a local vhost');
  await expect(page).toHaveURL(/#\/live\/copy$/);
  expect(await warren.api('GET', '/api/bindings/copy/e/news/q/china-desk')).toMatchObject([{ routing_key: 'china.#' }]);
});

test('a launch after a crash offers to turn off the tracing that was left on', async ({
  page,
  warren,
  other,
  openStudio,
}) => {
  await other.api('PUT', '/api/vhosts/%2F', { tracing: true });
  const note = { id: 'note', url: other.httpUrl, vhost: '/', username: 'guest', since: 0 };
  writeFileSync(join(warren.dataDir, 'remote.json'), JSON.stringify({ version: 1, tracing: [note] }));
  await warren.restart();
  await openStudio('/connect');
  await page.getByRole('button', { name: 'Turn tracing off' }).click();
  await page.getByLabel('RabbitMQ password').fill('guest');
  await page.getByLabel('RabbitMQ password').press('Enter');
  await expect(page.getByText('did not get to turn it off')).toBeHidden();
  expect(await other.api('GET', '/api/vhosts/%2F')).toMatchObject({ tracing: false });
});

test('says in words why it cannot attach, and lists what a copy lacks', async ({ page, warren, other, openStudio }) => {
  const client = await connect(other.amqpUrl());
  await (await client.createChannel()).assertQueue('mine', { exclusive: true });
  await openStudio('/remote');
  await page.getByLabel('RabbitMQ user').fill('guest');
  await page.getByLabel('RabbitMQ password').fill('guest');
  await page.getByLabel('Management URL').fill(`127.0.0.1:${other.ports.amqp}`);
  await page.getByLabel('Management URL').press('Enter');
  await expect(page.getByText('it may be the AMQP port')).toBeVisible();
  await page.getByLabel('Management URL').fill(other.httpUrl);
  await page.getByLabel('Management URL').press('Enter');

  await page.getByRole('button', { name: 'Copy to a local vhost' }).click();
  await expect(page.getByRole('dialog').getByRole('row', { name: /mine/ })).toContainText('belongs to its connection');
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Open the copy' }).click();
  await expect(page).toHaveURL(/#\/live\/copy$/);
  expect(await warren.api('GET', '/api/queues/copy?columns=name')).toEqual([{ name: 'china-desk' }]);
  await client.close();
});
