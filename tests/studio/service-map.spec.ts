import { readFile } from 'node:fs/promises';
import { expect, expectAccessible, test } from '../support/studio.ts';
import { button, inspector, LIVE } from './workbench.ts';

test('the example shop has a bug that following an order shows, and can be stopped and removed', async ({
  page,
  openStudio,
  warren,
}) => {
  const get = (path) => warren.api('GET', `/api/warren/${path}`);
  await openStudio(LIVE);
  await button(page, 'Start the example shop').click();
  await page.getByRole('link', { name: 'Find order 3' }).click();
  const flows = page.getByRole('button', { name: /^Flow of message/ });
  await expect(flows).toHaveCount(3, { timeout: 20_000 });
  await flows.last().click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.locator('ol > li')).toHaveText([/→ billing/, /→ warehouse-\d/, /shop.ledger → ledger/]);
  await expect(dialog).not.toContainText('shipping');
  await dialog
    .getByRole('button', { name: /^Message \d+$/ })
    .last()
    .click();
  await expect(inspector(page)).toContainText(/\*\.\*.*shop\.shipping/s);

  await inspector(page)
    .getByRole('button', { name: /^Flow of message/ })
    .click();
  await dialog.getByRole('link', { name: 'Show on the map' }).click();
  const services = page.getByRole('button', { name: /^Focus on/ }).locator('.name');
  await expect(services).toHaveText(['billing', 'ledger', 'storefront', 'warehouse']);
  await page.getByTitle('Show all services').click();
  await expect(services).toHaveText(['billing', 'ledger', 'mailer', 'shipping', 'storefront', 'warehouse']);
  await page.getByRole('link', { name: 'Live' }).click();
  await expect(services).toHaveCount(0);

  await warren.api('POST', '/api/bindings/%2F/e/shop.packed/q/shop.shipping', { routing_key: '#' });
  await expect(page.getByRole('region', { name: 'Example shop' })).toContainText('Fixed');
  const states = async () => new Set((await get('actors/%2F')).actors.map(({ state }) => state));
  for (const [name, state] of [
    ['Stop the shop', 'stopped'],
    ['Start the shop again', 'running'],
    ['Stop the shop', 'stopped'],
  ]) {
    await button(page, name).click();
    await expect.poll(states).toEqual(new Set([state]));
  }
  // An order that is still waiting for its retry would change what the dialog has said.
  const retrying = async () => (await get('queues/%2F/shop.billing.retry/messages')).total;
  await expect.poll(retrying).toBe(0);
  await button(page, 'Remove the shop').click();
  await button(dialog, 'Delete').click();
  await expect(button(page, 'Start the example shop')).toBeVisible();
  expect(await get('scene/%2F')).toMatchObject({ actors: [], queues: [], exchanges: [] });
  expect((await get('map/%2F')).services).toEqual([]);
});

test('15 services and 60 queues are legible at once, and names stay text in the SVG', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const names = ['<script>&"\u0001', ...Array.from({ length: 14 }, (_, number) => `service-${number + 2}`)];
  const channels = await Promise.all(names.map(async (name) => (await connectClient({ name })).createConfirmChannel()));
  const queuesOf = (number) => ['commands', 'events'].map((kind) => `s${number + 1}.${kind}`);
  await Promise.all(
    channels.map(async (channel, number) => {
      for (const queue of queuesOf(number)) {
        await channel.assertQueue(`${queue}.dlq`, { durable: false, exclusive: true });
        await channel.assertQueue(queue, { durable: false, exclusive: true });
        await channel.consume(queue, (message) => channel.ack(message));
      }
    }),
  );
  for (const [number, channel] of channels.slice(0, -1).entries())
    channel.sendToQueue(queuesOf(number + 1)[0], Buffer.from('next'));
  await page.setViewportSize({ width: 1280, height: 720 });
  await openStudio(`${LIVE}?map`);
  const services = page.getByRole('button', { name: /^Focus on/ });
  await expect(services).toHaveCount(15);
  for (const service of await services.all()) await expect(service).toBeInViewport({ ratio: 1 });
  const picture = page.getByRole('group', { name: 'Map of services' });
  expect(await picture.evaluate((svg: SVGSVGElement) => svg.getScreenCTM().a)).toBeGreaterThanOrEqual(0.85);
  await expectAccessible(page);

  await button(page, 'Export').click();
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'SVG' }).click(),
  ]);
  const read = (text) => {
    const svg = new DOMParser().parseFromString(text, 'image/svg+xml');
    return [svg.querySelectorAll('script, parsererror').length, svg.documentElement.textContent];
  };
  expect(await page.evaluate(read, await readFile(await file.path(), 'utf8'))).toEqual([
    0,
    expect.stringContaining('<script>&"\uFFFD'),
  ]);

  await button(page, 'Focus on service-7').press('Enter');
  await expect(services).toHaveCount(3);
  await page.getByRole('tab', { name: 'Times' }).click();
  await expect(page.getByRole('row', { name: /s7\.commands/ })).toContainText(/s7\.commands\.dlq.*\d ms.*\d ms/s);
});
