import type { Locator, Page } from '@playwright/test';
import type { ChannelModel } from 'amqplib';

export const LIVE = '/live/%2F';

/** A node on the canvas, such as `Queue orders`. */
export function node(page: Page, name: string) {
  return page.getByRole('region', { name: 'Canvas' }).getByRole('group', { name, exact: true });
}

/** Where a node is in the canvas's own coordinates, whatever the zoom. */
export function placeOf(page: Page, name: string) {
  return node(page, name).evaluate((element) => {
    const { e, f } = new DOMMatrix(element.parentElement.style.transform);
    return { x: Math.round(e), y: Math.round(f) };
  });
}

export function inspector(page: Page) {
  return page.getByRole('complementary', { name: 'Inspector' });
}

export function timeline(page: Page) {
  return page.getByRole('list', { name: 'Timeline' });
}

export function button(within: Page | Locator, name: string) {
  return within.getByRole('button', { name, exact: true });
}

export async function inspect(page: Page, name: string) {
  await button(page, `Inspect ${name}`).press('Enter');
  await inspector(page).getByRole('heading', { name, exact: true }).waitFor();
}

/** Opens Live and waits until it follows the broker, so that no event is missed. */
export async function openLive(page: Page, openStudio: (route: string) => Promise<void>) {
  await openStudio(LIVE);
  await page.getByLabel('Animation speed').selectOption('4×');
}

/** A topic exchange `news` with three queues. */
export async function declareNews(client: ChannelModel) {
  const channel = await client.createConfirmChannel();
  await channel.assertExchange('news', 'topic');
  for (const [queue, key] of [
    ['china-desk', 'china.#'],
    ['all-news', '#.news'],
    ['forecasts', '*.weather'],
  ]) {
    await channel.assertQueue(queue);
    await channel.bindQueue(queue, 'news', key);
  }
  return channel;
}

/** Chooses Scene → Open a file…, and gives it these bytes as `mine.json`. */
export async function openFile(page: Page, buffer: Buffer) {
  await button(page, 'Scene').click();
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('menuitem', { name: 'Open a file' }).click(),
  ]);
  await chooser.setFiles({ name: 'mine.json', mimeType: 'application/json', buffer });
}
