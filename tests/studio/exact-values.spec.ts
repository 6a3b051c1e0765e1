import { AWKWARD_JSON, bindEach, missedQueues } from '../support/exact-values.ts';
import { expect, test } from '../support/studio.ts';
import { button, inspector, openLive } from './workbench.ts';

const HEADERS = {
  long: { '!': 'long', value: 9007199254740993n },
  bytes: Buffer.of(0xff, 0xfe, 1),
  price: { '!': 'decimal', value: { places: 2, digits: 1990 } },
  whole: { '!': 'double', value: 1 },
  note: 'one\r\ntwo',
};

async function queueWith(connectClient, bodies, options = {}) {
  const channel = await (await connectClient()).createConfirmChannel();
  await channel.assertQueue('q');
  for (const body of bodies) channel.sendToQueue('q', Buffer.from(body), options);
  await channel.waitForConfirms();
  return channel;
}

test('shows values exactly, and an edit for Send again changes nothing else', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const channel = await queueWith(connectClient, []);
  await channel.bindQueue('q', 'amq.headers', '', HEADERS);
  channel.publish('amq.headers', '', Buffer.from('a\r\nb\r\n'), { headers: { ...HEADERS, try: 1 } });
  await channel.waitForConfirms();
  await channel.purgeQueue('q');
  await openStudio('/messages/%2F?message=1');
  await page.getByRole('tab', { name: 'Properties' }).click();
  await expect(inspector(page)).toContainText(/9007199254740993.*base64\(\/\/4B\).*19\.90.*double\s*1\.0/s);

  await button(page, 'Edit and send again').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Body').press('ControlOrMeta+End');
  await page.keyboard.type('c\nd');
  await dialog.getByLabel('Value: try').fill('9223372036854775808');
  await button(dialog, 'Publish').click();
  await expect(dialog).toContainText('“try” must be a number that fits in 64 bits.');
  await dialog.getByLabel('Value: try').fill('2');
  await button(dialog, 'Publish').click();
  await expect(page.getByText('Published and routed.')).toBeVisible();
  const { content, properties } = await channel.get('q');
  expect([String(content), properties.headers.try]).toEqual(['a\r\nb\r\nc\r\nd', 2]);

  await openStudio('/manage/bindings');
  await expect(page.getByRole('table')).toContainText(
    'long = 9007199254740993, bytes = base64(//4B), price = 19.90, whole = 1.0',
  );
});

test('Send again refuses bad base64, and a message that a restart has taken', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  await queueWith(connectClient, [Buffer.of(0xff)]);
  await openStudio('/messages/%2F?message=1');
  await button(page, 'Edit and send again').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Body (base64)').fill('not base64!!');
  await button(dialog, 'Publish').click();
  await expect(dialog).toContainText('The body is not valid base64');

  await dialog.getByLabel('Body (base64)').fill('/w==');
  await warren.restart();
  const channel = await queueWith(connectClient, ['new']);
  await button(dialog, 'Publish').click();
  await expect(dialog).toContainText('no longer in the history');
  expect((await channel.checkQueue('q')).messageCount).toBe(1);
});

test('Publish names a property that does not exist', async ({ page, warren, openStudio }) => {
  await openLive(page, openStudio);
  await page.getByRole('tab', { name: 'Publish' }).click();
  const properties = page.getByRole('group', { name: 'Properties' });
  await properties.getByRole('button', { name: 'Add', exact: true }).click();
  await properties.getByLabel('Name').fill('contentType');
  await properties.getByLabel('Name').press('Enter');
  await expect(page.getByText('“contentType” is not a message property. Did you mean content_type?')).toBeVisible();
  expect((await warren.api('GET', '/api/warren/messages/%2F')).total).toBe(0);
});

test('a search survives a reload, ends on its last page, and says what it could not search', async ({
  page,
  openStudio,
  connectClient,
}) => {
  await queueWith(connectClient, [...Array.from({ length: 100 }, (_, index) => `job ${index}`), 'x'.repeat(300_000)]);
  await openStudio('/messages/%2F');
  await page.getByLabel('Text', { exact: true }).fill('job ');
  await page.getByLabel('Fate').selectOption('waiting');
  await expect(page).toHaveURL(/fate=waiting/);
  await page.reload();
  await expect(page.getByLabel('Text', { exact: true })).toHaveValue('job ');
  await expect(page.getByLabel('Fate')).toHaveValue('waiting');
  await expect(page.getByText('100 found')).toBeVisible();
  await expect(page.getByText('1 other message is too large, too deep or damaged')).toBeVisible();
  await button(page, 'Older').click();
  await expect(page.locator('tbody tr').last()).toContainText('job 0');
  await expect(button(page, 'Older')).toBeDisabled();

  await page.getByRole('link', { name: 'Connect' }).click();
  await expect(page).toHaveURL(/#\/connect[^?]*$/);
  await page.goBack();
  await expect(page.getByLabel('Fate')).toHaveValue('waiting');
});

test('the highlight in Browse goes with its message', async ({ page, openStudio, connectClient }) => {
  const channel = await queueWith(connectClient, ['job 1', 'job 2', 'job 3']);
  await openStudio('/messages/%2F?queue=q');
  await button(page, 'Browse q').click();
  const rows = page.getByRole('dialog').locator('tbody tr');
  await button(page, 'job 2').click();
  await channel.get('q', { noAck: true });
  await expect(rows).toHaveCount(2);
  await expect(rows.and(page.locator('.selected'))).toHaveText([/job 2/]);
  await channel.get('q', { noAck: true });
  await expect(rows).toHaveCount(1);
  await expect(rows.and(page.locator('.selected'))).toHaveCount(0);
});

test('bindings still match after Edit of their queue, and after a download is imported', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  const channel = await (await connectClient()).createConfirmChannel();
  await bindEach(channel);
  await channel.deleteQueue('price');
  await channel.assertQueue('price', { arguments: { unit: HEADERS.bytes } });
  await channel.bindQueue('price', 'amq.headers', '', { price: HEADERS.price });
  await openStudio('/manage/queues/%2F/price');
  await button(page, 'Edit').click();
  await expect(page.getByLabel('Value: unit')).toHaveValue('//4B');
  await page.getByRole('dialog').getByLabel('Auto-delete').check();
  await page.getByRole('dialog').locator('button[type=submit]').click();
  const priceQueue = async () =>
    (await warren.api('GET', '/api/warren/scene/%2F')).queues.find(({ name }) => name === 'price');
  await expect.poll(priceQueue).toMatchObject({ autoDelete: true, arguments: { unit: AWKWARD_JSON.bytes } });
  expect(await missedQueues(channel)).toEqual([]);

  await openStudio('/manage/definitions');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  for (const name of Object.keys(AWKWARD_JSON)) await channel.deleteQueue(name);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: /Choose/ }).click(),
  ]);
  await chooser.setFiles(await download.path());
  await page.getByRole('dialog').locator('button[type=submit]').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await missedQueues(channel)).toEqual([]);
});
