import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { expect, test } from '../support/studio.ts';
import { button, inspect, inspector, node, openLive } from './workbench.ts';

async function create(page: Page, kind: string, name: string) {
  await button(page, `Add ${kind}`).press('Enter');
  await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill(name);
  await page.keyboard.press('Enter');
  await expect(node(page, `${kind} ${name}`)).toBeVisible();
  await expect(page.getByRole('dialog')).toBeHidden();
}

async function join(page: Page, from: string, to: string) {
  await node(page, from).getByTitle('Drag to another node').hover();
  await page.mouse.down();
  const { x, y, width } = await node(page, to).boundingBox();
  await page.mouse.move(x + width / 2, y + 10, { steps: 4 });
  await page.mouse.up();
}

test('builds a working pipeline by dragging, and works its consumer by hand', async ({ page, warren, openStudio }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await openLive(page, openStudio);
  await create(page, 'Exchange', 'orders');
  await create(page, 'Queue', 'packing');
  await button(page, 'Add Consumer').click();
  await page.getByLabel('Ack mode').selectOption('By hand');
  await button(page, 'Apply').click();
  await expect(button(page, 'Apply')).toBeHidden();
  await button(page, 'Add Producer').click();
  await expect(node(page, 'Producer producer-1')).toContainText('0 sent');

  await join(page, 'Producer producer-1', 'Exchange orders');
  await expect(inspector(page).getByLabel('Exchange')).toHaveValue('orders');
  await join(page, 'Queue packing', 'Consumer consumer-1');
  await expect(node(page, 'Consumer consumer-1')).toContainText('0/1');
  await join(page, 'Exchange orders', 'Queue packing');
  await page.getByLabel('Binding key').fill('new');
  await page.keyboard.press('Enter');
  await expect(button(page, 'new')).toBeVisible();

  await page.getByLabel('Routing keys').fill('new');
  await page.getByLabel('Messages in a burst').fill('3');
  await button(page, 'Burst').click();
  await expect(node(page, 'Queue packing')).toContainText('2 ready · 1 unacked');

  await inspect(page, 'consumer-1');
  await button(page, 'Nack').click();
  await expect(inspector(page)).toContainText('redelivered');
  await button(page, 'Ack').click();
  await expect(inspector(page)).toContainText('Message 2');
  await button(page, 'Reject').click();
  await expect(node(page, 'Queue packing')).toContainText('0 ready · 1 unacked');
  await button(page, 'Kill').click();
  await expect(node(page, 'Consumer consumer-1')).toContainText('killed');
  await expect(node(page, 'Queue packing')).toContainText('1 ready · 0 unacked');
  expect(await warren.api('GET', '/api/queues/%2F/packing')).toMatchObject({ messages: 1, consumers: 0 });
});

test('binds, changes, deletes and undoes by keyboard, and says what is lost', async ({ page, warren, openStudio }) => {
  const bindings = () => warren.api('GET', '/api/exchanges/%2F/amq.direct/bindings/source');
  const dialog = page.getByRole('dialog');
  await openLive(page, openStudio);
  await create(page, 'Queue', 'a/b');
  await button(page, 'Bind…').press('Enter');
  await page.getByLabel('From exchange').fill('amq.direct');
  await page.getByLabel('Binding key').fill('k');
  await page.keyboard.press('Enter');
  await expect(node(page, 'Exchange amq.direct')).toBeVisible();

  await page.getByRole('tab', { name: 'Publish' }).press('Enter');
  await page.getByLabel('Routing key', { exact: true }).fill('a/b');
  await page.keyboard.press('Enter');
  await expect(node(page, 'Queue a/b')).toContainText('1 ready');

  await button(page, 'Change…').press('Enter');
  await button(dialog, 'Add a known one…').press('Enter');
  await page.getByRole('menuitem', { name: 'x-message-ttl' }).press('Enter');
  await expect(dialog).toContainText('How long a message may wait');
  await page.getByLabel('Value: x-message-ttl').fill('-5');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('x-message-ttl');
  expect(await warren.api('GET', '/api/queues/%2F/a%2Fb')).toMatchObject({ messages: 1 });
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();

  await inspect(page, 'a/b');
  await page.keyboard.press('Delete');
  await expect(dialog).toContainText('Its messages (1) and bindings (1) go with it');
  await button(dialog, 'Delete').press('Enter');
  await expect(node(page, 'Queue a/b')).toBeHidden();
  await button(page, 'Undo: delete a/b').waitFor();
  await page.keyboard.press('Control+z');
  await expect(page.getByText('The 1 message that it destroyed cannot come back')).toBeVisible();
  expect(await bindings()).toMatchObject([{ destination: 'a/b', routing_key: 'k' }]);

  await inspect(page, 'a/b');
  await button(page, 'Change…').press('Enter');
  await dialog.getByLabel('Type', { exact: true }).selectOption('quorum');
  await button(dialog, 'Delete and declare again').press('Enter');
  await expect(node(page, 'Queue a/b')).toContainText('quorum');
  await button(page, 'Undo: change a/b').press('Enter');
  await expect(page.getByText('Undone: change a/b')).toBeVisible();
  expect(await bindings()).toHaveLength(1);
  await button(page, 'Undo: bind amq.direct → a/b').press('Enter');
  await expect.poll(bindings).toEqual([]);
  expect(await warren.api('GET', '/api/queues')).toMatchObject([{ name: 'a/b', type: 'classic' }]);
});

test('opens a ready-made scene, saves it, and opens the file again', async ({ page, warren, openStudio }) => {
  async function openFile(buffer: Buffer) {
    await button(page, 'Scene').click();
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByRole('menuitem', { name: 'Open a file' }).click(),
    ]);
    await chooser.setFiles({ name: 'mine.json', mimeType: 'application/json', buffer });
  }

  await openLive(page, openStudio);
  await button(page, 'Ready-made scenes').click();
  await expect(page.getByRole('radio')).toHaveCount(5);
  await page.getByRole('radio', { name: 'Work Queues' }).check();
  await button(page, 'Open').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await button(page, 'Scene').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Save to a file' }).click(),
  ]);
  const saved = readFileSync(await download.path(), 'utf8');
  await warren.api('PUT', '/api/queues/%2F/made-since', {});
  await expect(node(page, 'Queue made-since')).toBeVisible();
  await button(page, 'Undo: open Work Queues').click();
  await expect(page.getByRole('dialog')).toContainText('also deletes what was made since: made-since');
  await button(page.getByRole('dialog'), 'Undo').click();
  await expect(page.getByText('Nothing here yet')).toBeVisible();

  await openFile(Buffer.from('{"version": 99}'));
  await expect(page.getByText(/mine.json is not a Warren scene: .*newer Warren/)).toBeVisible();
  await openFile(Buffer.from(`\uFEFF${saved.replaceAll('\n', '\r\n')}`, 'utf16le'));
  await button(page, 'Open').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await warren.api('GET', '/api/warren/scene/%2F')).toEqual(JSON.parse(saved));
});
