import type { Page } from '@playwright/test';
import { expect, test } from '../support/studio.ts';
import { button, openFile, openLive } from './workbench.ts';

const dialog = (page: Page) => page.getByRole('dialog');

test('an empty or cut-off file is called that, and a proxy’s page is not shown', async ({ page, openStudio }) => {
  await openLive(page, openStudio);
  await openFile(page, Buffer.from('{"version": 1, "que'));
  await expect(page.getByText('mine.json is not a Warren scene: the file stops before')).toBeVisible();
  await page.evaluate(() => (location.hash = '/manage/definitions'));
  async function expectRefusal(text: string, reason: string) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose a file…').click()]);
    await chooser.setFiles({ name: 'd.json', mimeType: 'application/json', buffer: Buffer.from(text) });
    await expect(page.getByText(`Nothing was imported from d.json: ${reason}`)).toBeVisible();
  }
  await expectRefusal('', 'the file is empty.');
  await expectRefusal('{"queues": [', 'the file stops before its JSON is complete.');
  for (const status of [200, 502]) {
    await page.route('**/definitions?*', (route) => route.fulfill({ status, contentType: 'text/html', body: '<p>' }));
    await expectRefusal('{}', `The answer (HTTP ${status}) could not be read.`);
  }
});

test('Manage says what depends on an exchange, what goes with a user, and which operator policies there are', async ({
  page,
  warren,
  openStudio,
}) => {
  await warren.api('POST', '/api/warren/scene/%2F', {
    scene: {
      version: 1,
      exchanges: [{ name: 'dlx' }],
      queues: [{ name: 'q', arguments: { 'x-dead-letter-exchange': 'dlx' } }, { name: 'dead' }],
      bindings: [{ source: 'dlx', destination: 'dead' }],
    },
  });
  await warren.api('PUT', '/api/operator-policies/%2F/cap', {
    pattern: '',
    'apply-to': 'queues',
    definition: { 'max-length': 5 },
  });
  await openStudio('/manage/exchanges/%2F/dlx');
  await button(page, 'Delete').click();
  await expect(dialog(page)).toContainText(
    'Queue “q” will lose its dead letters from now on. Its dead-letter exchange “dlx” is deleted.',
  );

  await page.goto(`${warren.httpUrl}/#/manage/users`);
  await button(page, 'Delete guest').click();
  await expect(dialog(page)).toContainText('User “guest” is deleted. Lost: 1 permission.');

  await page.goto(`${warren.httpUrl}/#/manage/policies`);
  await expect(page.getByRole('row', { name: /cap/ })).toContainText('max-length');
  await button(page, 'Delete cap').click();
  await button(dialog(page), 'Delete').click();
  await expect(page.getByRole('row', { name: /cap/ })).toBeHidden();
});

test('an open message goes from the screen with the permission to read it', async ({ page, warren, connectClient }) => {
  const channel = await (await connectClient()).createConfirmChannel();
  await channel.assertQueue('q');
  channel.sendToQueue('q', Buffer.from('for readers only'));
  await channel.waitForConfirms();
  await page.goto(`${warren.httpUrl}/#/messages/%2F?message=1`);
  await page.getByLabel('Username').fill('guest');
  await page.getByLabel('Password').fill('guest');
  await page.keyboard.press('Enter');
  await page.getByRole('tab', { name: 'Body' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('for readers only');
  await warren.api('PUT', '/api/permissions/%2F/guest', { configure: '.*', write: '.*', read: '^$' });
  await expect(page.getByText('You may not read this message.')).toBeVisible();
  await expect(page.getByText('for readers only')).toHaveCount(0);

  await warren.api('PUT', '/api/permissions/%2F/guest', { configure: '.*', write: '.*', read: '.*' });
  await page.goto(`${warren.httpUrl}/#/manage/queues/%2F/q`);
  await button(page, 'Browse').click();
  await button(page, 'for readers only').click();
  await expect(dialog(page).getByText('for readers only')).toHaveCount(2);
  await warren.api('PUT', '/api/permissions/%2F/guest', { configure: '.*', write: '.*', read: '^$' });
  await expect(page.getByText('for readers only')).toHaveCount(0);
});
