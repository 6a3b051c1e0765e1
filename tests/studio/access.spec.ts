import type { Page } from '@playwright/test';
import { expect, test } from '../support/studio.ts';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const dialog = (page: Page) => page.getByRole('dialog').or(page.getByRole('alertdialog'));

async function logInAsGuest(page: Page, url: string) {
  await page.goto(url);
  await page.getByLabel('Username').fill('guest');
  await page.getByLabel('Password').fill('guest');
  await Promise.all([page.waitForResponse('**/api/warren/status'), page.keyboard.press('Enter')]);
}

async function choose(page: Page, text: string) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose a file…').click()]);
  await chooser.setFiles({ name: 'users.json', mimeType: 'application/json', buffer: Buffer.from(text) });
}

test('the last administrator keeps the tag, and logging out ends the token', async ({ page, warren }) => {
  await logInAsGuest(page, `${warren.httpUrl}/#/manage/users/guest`);
  await button(page, 'Edit').first().click();
  await dialog(page)
    .getByLabel(/^administrator/)
    .uncheck();
  await dialog(page).locator('footer button').last().click();
  await expect(dialog(page).getByRole('alert')).toContainText('No administrator could log in after this');
  await page.keyboard.press('Escape');

  const token = await page.evaluate(() => sessionStorage.getItem('warren.token'));
  const status = async () =>
    (await fetch(`${warren.httpUrl}/api/users`, { headers: { authorization: `Bearer ${token}` } })).status;
  expect(await status()).toBe(200);
  await button(page, 'Log out guest').click();
  await expect(page.getByLabel('Username')).toBeVisible();
  await expect.poll(status).toBe(401);
});

test('an import names the line of a mistake, and says beforehand that it will log you out', async ({
  page,
  warren,
}) => {
  await logInAsGuest(page, `${warren.httpUrl}/#/manage/definitions`);
  await choose(page, '{\n"users": [],\n}');
  await expect(page.getByRole('alert')).toContainText('not JSON on line 3');
  await choose(page, JSON.stringify({ users: [{ name: 'guest', password: 'another', tags: 'administrator' }] }));
  await expect(dialog(page)).toContainText('You will be logged out');
  await dialog(page).locator('footer button').last().click();
  await expect(page.getByLabel('Username')).toBeVisible({ timeout: 15_000 });
});

test('deleting a permission does what its dialog says', async ({ page, openStudio, connectClient }) => {
  const channel = await (await connectClient()).createChannel();
  await channel.assertQueue('jobs');
  const seen: unknown[] = [];
  await channel.consume('jobs', (message) => seen.push(message));
  await openStudio('/manage/permissions');
  await page.getByRole('link', { name: 'Details of guest in /' }).click();
  await button(page, 'Delete').click();
  await expect(dialog(page)).toContainText(/consumers are cancelled.*RabbitMQ would let those consumers run on/);
  await dialog(page).locator('footer button').last().click();
  await expect.poll(() => seen).toEqual([null]);
});

test('an import says beforehand how many messages its policies push out', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const channel = await (await connectClient()).createConfirmChannel();
  await channel.assertQueue('jobs');
  for (let n = 0; n < 9; n++) channel.sendToQueue('jobs', Buffer.from('x'));
  await channel.waitForConfirms();
  await openStudio('/manage/definitions');
  await choose(
    page,
    JSON.stringify({ policies: [{ vhost: '/', name: 'p', pattern: '.', definition: { 'max-length': 2 } }] }),
  );
  await expect(dialog(page).getByRole('row', { name: /jobs/ })).toContainText('7');
  const arrive = async () => {
    channel.sendToQueue('jobs', Buffer.from('x'));
    await channel.waitForConfirms();
  };
  await arrive();
  await button(page, 'Import').click();
  await expect(dialog(page)).toContainText(/If more arrive.*Nothing was changed/s);
  await expect(dialog(page).getByRole('row', { name: /jobs/ })).toContainText('8');
  expect((await channel.checkQueue('jobs')).messageCount).toBe(10);
  await arrive();
  await dialog(page).locator('footer button').last().click();
  await expect.poll(async () => (await channel.checkQueue('jobs')).messageCount).toBe(2);
});

test('an edit that a narrow login may not make names the permission, and changes nothing', async ({
  page,
  warren,
  connectClient,
}) => {
  const channel = await (await connectClient()).createChannel();
  await channel.assertQueue('app.jobs');
  await channel.bindQueue('app.jobs', 'amq.topic', '#');
  await warren.api('PUT', '/api/permissions/%2F/guest', { configure: '^app', write: '^app', read: '^app' });
  await logInAsGuest(page, `${warren.httpUrl}/#/manage/queues/%2F/app.jobs`);
  await button(page, 'Edit').click();
  await dialog(page).getByLabel('Auto-delete').check();
  await button(page, 'Delete and declare again').click();
  await expect(dialog(page).getByRole('alert')).toHaveText(
    /^\s*This needs the read permission on exchange “amq.topic”/,
  );
  expect(await warren.api('GET', '/api/exchanges/%2F/amq.topic/bindings/source')).toHaveLength(1);
});
