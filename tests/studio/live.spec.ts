import type { Page } from '@playwright/test';
import { expect, test } from '../support/studio.ts';
import { button, declareNews, inspect, inspector, LIVE, node, openLive, timeline } from './workbench.ts';

/** Keeps every word that is painted on the canvas, since a message in flight has no element. */
async function recordPainting(page: Page) {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.painted = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      window.painted.add(text);
      fillText.call(this, text, ...rest);
    };
  });
  return () => page.evaluate(() => [...window.painted]);
}

test('follows an outside client’s messages to their ends, and says why', async ({
  page,
  openStudio,
  connectClient,
}) => {
  const painted = await recordPainting(page);
  await openStudio(LIVE);
  await expect(page.getByText('Nothing here yet')).toBeVisible();
  const channel = await declareNews(await connectClient({ name: 'newsroom' }));
  const editor = await (await connectClient({ name: 'editor' })).createChannel();
  const held = [];
  await editor.prefetch(1);
  await editor.consume('china-desk', (message) => held.push(message));
  await expect(node(page, 'Consumer editor')).toContainText('0/1');
  await expect(node(page, 'Exchange amq.topic')).toHaveCount(0);

  channel.publish('news', 'china.news', Buffer.from('one'));
  channel.publish('news', 'japan.sport', Buffer.from('two'));
  await expect(node(page, 'Queue all-news')).toContainText('1 ready · 0 unacked');
  await expect(node(page, 'Queue china-desk')).toContainText('0 ready · 1 unacked');
  await expect(node(page, 'Exchange news')).toContainText('1 dropped');
  await expect(node(page, 'Producer newsroom')).toContainText('2 sent');
  await expect.poll(painted).toEqual(expect.arrayContaining(['1', '2', '✕ no match: dropped']));

  await button(node(page, 'Consumer editor'), 'Message 1').click();
  await expect(inspector(page)).toContainText('# took one word.');
  await expect(inspector(page)).toContainText('Word 2 must be weather, and is news.');
  await expect(button(page, 'matched china.#')).toBeVisible();
  await expect(button(page, 'did not match *.weather')).toBeVisible();
  await page.getByLabel('Try another key').fill('japan.weather');
  await expect(inspector(page)).toContainText('It would reach forecasts.');
  await expect(button(page, 'matched *.weather')).toBeVisible();
  expect((await channel.checkQueue('forecasts')).messageCount).toBe(0);

  editor.nack(held[0]);
  await expect.poll(() => held.length).toBe(2);
  editor.ack(held[1]);
  await expect(node(page, 'Consumer editor')).toContainText('2 got · 1 acked');
  await expect.poll(painted).toEqual(expect.arrayContaining(['↩ requeued', '✓ ack']));
  await page.getByRole('tab', { name: 'Journey' }).click();
  await expect(inspector(page).locator('li strong').filter({ hasNotText: 'confirmed' })).toHaveText([
    'published',
    'delivered',
    'requeued',
    'delivered',
    'acked',
  ]);
});

test('draws expiry, dead letters, delays, hops and streams', async ({ page, openStudio, connectClient }) => {
  const painted = await recordPainting(page);
  await openStudio(LIVE);
  await expect(page.getByText('Nothing here yet')).toBeVisible();
  const channel = await (await connectClient()).createChannel();
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } });
  await channel.assertExchange('spare', 'fanout');
  await channel.assertExchange('picky', 'direct', { alternateExchange: 'spare' });
  await channel.assertExchange('morgue', 'fanout');
  await channel.assertQueue('brief', { messageTtl: 1, deadLetterExchange: 'morgue' });
  await channel.assertQueue('log', { arguments: { 'x-queue-type': 'stream' } });
  await channel.bindExchange('picky', 'later', '');
  await channel.bindQueue('brief', 'spare', '');
  await channel.bindQueue('log', 'morgue', '');
  await expect(page.getByText('dead letters', { exact: true })).toBeVisible();
  await expect(page.getByText('if unroutable')).toBeVisible();
  await page.getByLabel('Animation speed').selectOption('2×');

  channel.publish('later', 'any', Buffer.from('x'), { headers: { 'x-delay': 20 } });
  await expect(node(page, 'Queue log')).toContainText('1 kept in the log');
  await expect.poll(painted).toEqual(expect.arrayContaining(['held until due', 'expired']));
  await button(node(page, 'Queue log'), 'Message 1').click();
  await expect(inspector(page)).toContainText('Then at picky (direct), bound to later');
  await expect(inspector(page)).toContainText('Then at spare (fanout), the alternate of picky');
  await expect(inspector(page)).toContainText('Later it was routed again, at morgue');
});

test('pauses and steps the real broker, and rewinds to the past', async ({ page, openStudio, connectClient }) => {
  await openLive(page, openStudio);
  const channel = await (await connectClient({ name: 'app' })).createConfirmChannel();
  const received = [];
  await channel.assertQueue('tasks');
  await channel.consume('tasks', (message) => received.push(String(message.content)), { noAck: true });
  await button(page, 'Pause').click();
  await expect(page.getByText('Deliveries paused')).toBeVisible();
  for (const body of ['a', 'b', 'c']) channel.sendToQueue('tasks', Buffer.from(body));
  await expect(node(page, 'Queue tasks')).toContainText('3 ready');
  expect(received).toEqual([]);
  await page.keyboard.press('.');
  await expect(node(page, 'Queue tasks')).toContainText('2 ready');
  await expect.poll(() => received).toEqual(['a']);

  await page.getByRole('link', { name: 'Messages' }).click();
  await button(page, 'Resume deliveries').click();
  await expect.poll(() => received).toEqual(['a', 'b', 'c']);
  await page.getByRole('link', { name: 'Live' }).click();
  await expect(node(page, 'Consumer app')).toContainText('3 received');

  const scrubber = page.getByLabel('Moment in the recent past');
  await scrubber.press('Home');
  await expect(node(page, 'Queue tasks')).toHaveCount(0);
  await expect(async () => {
    await scrubber.press('ArrowRight');
    expect((await node(page, 'Queue tasks').allInnerTexts()).join()).toContain('3 ready');
  }).toPass({ intervals: [0] });
  await page.getByLabel('Animation speed').selectOption('4×');
  await button(page, 'Rewind').click();
  await expect(button(page, 'Back to live')).toBeHidden();
  await expect(node(page, 'Queue tasks')).toContainText('0 ready');
});

test('shows a flood as a flow with exact counts, and comes back after a restart', async ({
  page,
  warren,
  openStudio,
  connectClient,
}) => {
  await openLive(page, openStudio);
  const channel = await (await connectClient()).createConfirmChannel();
  await channel.assertQueue('flood');
  let sent = 0;
  await expect(async () => {
    for (const end = sent + 2000; sent < end; sent++) channel.sendToQueue('flood', Buffer.from('x'));
    await channel.waitForConfirms();
    expect(await page.getByText(/^[\d,]+\/s$/).count()).toBe(2);
    expect(await page.getByText('Drawing a sample').count()).toBe(1);
  }).toPass({ intervals: [100] });
  await expect(node(page, 'Queue flood')).toContainText(`${sent.toLocaleString('en')} ready`);

  await warren.restart();
  await expect(node(page, 'Queue flood')).toContainText(/(?<![\d,])0 ready/);
  await (await (await connectClient()).createChannel()).assertQueue('afterwards');
  await expect(timeline(page)).toContainText('queue afterwards');
});

test('groups a crowd, finds one of it, and draws nothing when idle', async ({ page, warren, openStudio }) => {
  const names = Array.from({ length: 300 }, (_, index) => `tenant-${index}`);
  await warren.api('POST', '/api/definitions/%2F', {
    exchanges: [{ name: 'events', type: 'direct' }],
    queues: [...names, '"><b>odd</b> 队列'].map((name) => ({ name })),
    bindings: names.map((name) => ({
      source: 'events',
      destination: name,
      destination_type: 'queue',
      routing_key: name,
    })),
  });
  await openLive(page, openStudio);
  await expect(node(page, 'Queue tenant-*')).toContainText('300 queues');
  await inspect(page, '"><b>odd</b> 队列');

  await page.keyboard.press('/');
  await page.getByPlaceholder('Type any part of a name').fill('tenant-217');
  await page.getByRole('option', { name: 'tenant-217' }).click();
  await expect(node(page, 'Queue tenant-217')).toBeVisible();
  await expect(node(page, 'Exchange events')).toBeVisible();
  await expect(node(page, 'Queue tenant-*')).toHaveCount(0);
  await button(page, 'In focus · show everything').click();

  await page.keyboard.press('Control+k');
  await page.getByPlaceholder('Type any part of a name').fill('tenant-42');
  await expect(page.getByRole('option', { name: 'tenant-42', selected: true })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(inspector(page).getByRole('heading', { name: 'tenant-42' })).toBeVisible();

  // Counts the frames that the page asks for while this function waits out ten of its own.
  const framesAskedFor = () =>
    page.evaluate(async () => {
      const own = window.requestAnimationFrame;
      let asked = 0;
      window.requestAnimationFrame = (callback) => (asked++, own(callback));
      for (let frame = 0; frame < 10; frame++) await new Promise((resolve) => own(resolve));
      window.requestAnimationFrame = own;
      return asked;
    });
  await expect.poll(framesAskedFor).toBe(0);
});

test('rewinds to what a program did before the studio opened', async ({ page, openStudio, connectClient }) => {
  const client = await connectClient({ name: 'script' });
  const channel = await client.createConfirmChannel();
  await channel.assertQueue('tasks');
  channel.sendToQueue('tasks', Buffer.from('early'));
  await channel.waitForConfirms();
  await channel.deleteQueue('tasks');
  await client.close();

  await openLive(page, openStudio);
  await expect(timeline(page)).toContainText('script → (default) · key tasks');
  await expect(node(page, 'Queue tasks')).toHaveCount(0);
  const scrubber = page.getByLabel('Moment in the recent past');
  await scrubber.press('Home');
  await expect(async () => {
    await scrubber.press('ArrowRight');
    expect((await node(page, 'Queue tasks').allInnerTexts()).join()).toContain('1 ready');
  }).toPass({ intervals: [0] });
});

test('draws nothing while hidden, and is current when shown again', async ({ page, openStudio, connectClient }) => {
  // Playwright keeps every page visible. Frames therefore still come here, so only the studio's own restraint is tested.
  const setHidden = (hidden: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
    }, hidden);
  const channel = await (await connectClient()).createConfirmChannel();
  await channel.assertQueue('tasks');
  channel.sendToQueue('tasks', Buffer.from('seen'));
  await channel.waitForConfirms();
  const painted = await recordPainting(page);
  await openLive(page, openStudio);
  await expect(node(page, 'Queue tasks')).toContainText('1 ready');

  await setHidden(true);
  for (let sent = 0; sent < 5; sent++) channel.sendToQueue('tasks', Buffer.from('unseen'));
  await expect(node(page, 'Queue tasks')).toContainText('6 ready');
  expect(await painted()).toEqual([]);
  await expect(button(timeline(page), 'Message 6')).toHaveCount(0);

  await setHidden(false);
  await expect(button(timeline(page), 'Message 6').first()).toBeVisible();
  channel.sendToQueue('tasks', Buffer.from('seen'));
  await expect.poll(painted).toEqual(['7']);
});
