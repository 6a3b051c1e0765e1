import { chromium, type Locator } from '@playwright/test';
import { connect } from 'amqplib';
import { arch, availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { findBrowser } from '../scripts/find-browser.ts';
import { WireClient } from './client.ts';
import { Peer } from './peers.ts';
import { openShop } from './shop.ts';
import { withStolen } from './stolen.ts';
import { shownAndHidden } from './studio-hidden.ts';
import { percentile, Probe } from './studio-page.ts';
import { Producer, Tally } from './traffic.ts';

const { values: options, positionals: wanted } = parseArgs({
  options: { shots: { type: 'string' } },
  allowPositionals: true,
});

const warren = await Peer.start('Warren');
const { port: amqpPort, httpPort } = warren.ports;
const browser = await chromium.launch({ executablePath: findBrowser() });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, locale: 'en-US' });
const probe = await Probe.attach(page);

/** With `--shots DIR`, keeps a picture of what was measured. */
async function shoot(name: string): Promise<void> {
  if (options.shots) await page.screenshot({ path: `${options.shots}/${name}.png` });
}

function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

async function api(method: string, path: string, body: unknown = {}): Promise<void> {
  const headers = { authorization: `Basic ${btoa('guest:guest')}` };
  const response = await fetch(`http://127.0.0.1:${httpPort}/api/${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
}

/** Loads the studio afresh at a page, until that shows something. */
async function openMs(route: string, selector: string): Promise<number> {
  await page.goto('about:blank');
  const startedAt = performance.now();
  await page.goto(`http://127.0.0.1:${httpPort}/#/${route}`);
  await page.locator(selector).first().waitFor();
  return Math.round(performance.now() - startedAt);
}

/** Fills a vhost with queues `q-N`, each bound to some of the exchanges `x-N` by its own name, and opens it. */
async function openVhost(vhost: string, queues: number, exchanges: number, bindingsEach: number): Promise<number> {
  await api('POST', 'definitions', {
    vhosts: [{ name: vhost }],
    permissions: [{ vhost, user: 'guest', configure: '.*', write: '.*', read: '.*' }],
    exchanges: range(exchanges).map((index) => ({ vhost, name: `x-${index}`, type: 'topic' })),
    queues: range(queues).map((index) => ({ vhost, name: `q-${index}` })),
    bindings: range(queues).flatMap((index) =>
      range(bindingsEach).map((offset) => ({
        vhost,
        source: `x-${(index + offset) % exchanges}`,
        destination: `q-${index}`,
        destination_type: 'queue',
        routing_key: `q-${index}`,
      })),
    ),
  });
  return openMs(`live/${encodeURIComponent(vhost)}`, '.node.queue');
}

/** Five exchanges, five producers, twenty queues and twenty consumers, with 200 messages a second through them. */
async function underSteadyTraffic<T>(vhost: string, measure: () => Promise<T>): Promise<T> {
  await openVhost(vhost, 20, 5, 1);
  const clients = await Promise.all(range(6).map(() => connect(`amqp://127.0.0.1:${amqpPort}/${vhost}`)));
  const [consumer, ...producers] = await Promise.all(clients.map((client) => client.createChannel()));
  for (const index of range(20)) await consumer?.consume(`q-${index}`, (message) => message && consumer.ack(message));
  const startedAt = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    for (; sent < (performance.now() - startedAt) / 5; sent++)
      producers[sent % 5]?.publish(`x-${sent % 5}`, `q-${sent % 20}`, Buffer.from('hello'));
  }, 5);
  await sleep(6000);
  const result = await measure();
  await shoot(vhost);
  clearInterval(timer);
  await Promise.all(clients.map((client) => client.close()));
  return result;
}

async function notingStolen(measure: () => Promise<object>): Promise<object> {
  const { result, stolenPercent } = await withStolen(measure);
  return { ...result, stolenPercent };
}

/** Twelve clicks, taking turns among the targets. */
function clicks<Target>(targets: [Target, Target], click: (target: Target) => Promise<number>): Promise<object> {
  return notingStolen(async () => {
    const times: number[] = [];
    for (const target of range(6).flatMap(() => targets)) {
      times.push(await click(target));
      await sleep(400);
    }
    return { medianMs: percentile(times, 0.5), worstMs: percentile(times, 1) };
  });
}

/** Opens Messages, and holds its list still by pointing at it. */
async function twoListedMessages(): Promise<[string, string]> {
  await page.getByRole('link', { name: 'Messages', exact: true }).click();
  await page.locator('thead').hover();
  await page.getByText('newer will show').waitFor();
  const [first, second] = await page.locator('tbody button', { hasText: /\d/ }).allInnerTexts();
  return [`Message ${first ?? ''}`, `Message ${second ?? ''}`];
}

async function large(vhost: string, queues: number, bindingsEach: number): Promise<object> {
  const liveMs = await openVhost(vhost, queues, 10, bindingsEach);
  await shoot(vhost);
  const startedAt = performance.now();
  await page.keyboard.press('/');
  await page.getByPlaceholder('Type any part of a name').fill('q-777');
  await page.keyboard.press('Enter');
  await page.getByRole('group', { name: 'Queue q-777', exact: true }).waitFor();
  const result = {
    liveMs,
    findAndFocusMs: Math.round(performance.now() - startedAt),
    click: await clicks(['x-0', 'q-777'], (name) => probe.inspectMs(name)),
    queuesMs: await openMs('manage/queues', 'tbody a'),
    bindingsMs: await openMs('manage/bindings', 'tbody a'),
  };
  await api('DELETE', `vhosts/${vhost}`);
  return result;
}

/** From a click until something shows, as Playwright sees it. */
async function clickMs(target: Locator, shown: Locator): Promise<number> {
  await target.hover();
  const startedAt = performance.now();
  await target.click();
  while ((await shown.count()) === 0) await sleep(5);
  return Math.round(performance.now() - startedAt);
}

/** Opens the map of so many services, and the flow of an order with so many messages. */
async function shop(services: number, messages: number): Promise<object> {
  const vhost = `shop-${services}`;
  await api('PUT', `vhosts/${vhost}`);
  const running = await openShop(`amqp://127.0.0.1:${amqpPort}/${vhost}`, services);
  await running.order(messages / 2);
  const mapMs = await openMs(`live/${vhost}?map`, '[aria-label^="Focus on"]');
  await shoot(`${vhost}-map`);
  await openMs(`messages/${vhost}`, 'tbody button');
  const dialog = page.getByRole('dialog');
  const flowMs = await clickMs(
    page.getByRole('button', { name: /^Flow of message/ }).first(),
    dialog.locator('ol > li'),
  );
  await shoot(`${vhost}-flow`);
  const waterfallMs = await clickMs(
    dialog.getByRole('tab', { name: 'Waterfall' }),
    dialog.getByRole('heading', { level: 3 }),
  );
  await shoot(`${vhost}-waterfall`);
  await running.close();
  await api('DELETE', `vhosts/${vhost}`);
  return { mapMs, flowMs, waterfallMs };
}

const cases: Record<string, () => Promise<object>> = {
  async latency() {
    const liveMs = await openVhost('latency', 1, 1, 1);
    const client = await connect(`amqp://127.0.0.1:${amqpPort}/latency`);
    const channel = await client.createChannel();
    const times: number[] = [];
    while (times.length < 9)
      times.push(await probe.showsAfterMs(() => channel.publish('x-0', 'q-0', Buffer.from('hello'))));
    await sleep(5000);
    const before = await probe.layouts();
    await sleep(5000);
    const idleLayouts = (await probe.layouts()) - before;
    await client.close();
    return { liveMs, showsMedianMs: percentile(times, 0.5), showsWorstMs: percentile(times, 1), idleLayouts };
  },

  steady: () =>
    underSteadyTraffic('steady', async () => ({
      nodes: await page.locator('.node').count(),
      ...(await notingStolen(() => probe.frames(10_000))),
    })),

  hidden: () => underSteadyTraffic('hidden', () => shownAndHidden(browser, page)),

  shop: () => shop(15, 100),
  largeShop: () => shop(150, 1000),

  async editor() {
    await openMs('learn/hello-world', 'nav[aria-label=Steps] button');
    const code = page.getByRole('textbox', { name: /^The code of/ });
    const opensMs = await clickMs(page.getByRole('navigation', { name: 'Steps' }).getByRole('button').last(), code);
    const runsMs: number[] = [];
    for (const word of ['first', 'second']) {
      await code.press('ControlOrMeta+End');
      await page.keyboard.insertText(`\nawait channel.assertQueue('${word}'); console.log('${word} run');`);
      const said = page.getByRole('log', { name: 'Output' }).getByText(`${word} run`);
      runsMs.push(await clickMs(page.getByRole('button', { name: /^(Run|Restart)/ }), said));
    }
    return { opensMs, runsMs };
  },

  large: () => large('large', 1000, 5),
  huge: () => large('huge', 10_000, 10),

  async flood() {
    await openVhost('/', 1, 1, 1);
    const [sender, receiver] = [await WireClient.connect(warren.ports), await WireClient.connect(warren.ports)];
    const tally = new Tally();
    await tally.consume(receiver, 'q-0', { ack: 'auto' }, 16, true, () => undefined);
    const producer = new Producer(sender, { size: 16, exchange: 'x-0', keys: ['q-0'] });
    const stop = new AbortController();
    const sending = (async (): Promise<void> => {
      while (!stop.signal.aborted) await producer.send(producer.batch).then(() => new Promise(setImmediate));
    })();
    await sleep(6000);
    const [startedAt, before] = [performance.now(), tally.count];
    const result = {
      click: await clicks(['x-0', 'q-0'], (name) => probe.inspectMs(name)),
      ...(await probe.frames(5000)),
    };
    await shoot('flood');
    const perSecond = Math.round(((tally.count - before) / (performance.now() - startedAt)) * 1000);
    const pause = await clicks(['Pause', 'Resume'] as const, (button) => probe.pauseMs(button));
    const message = await clicks(await twoListedMessages(), (name) => probe.messageMs(name));
    stop.abort();
    await sending;
    for (const client of [sender, receiver]) client.socket.destroy();
    return { perSecond, ...result, pause, message };
  },

  memory: () =>
    underSteadyTraffic('memory', async () => {
      await sleep(114_000);
      const minute2MiB = await probe.heapMiB();
      await sleep(480_000);
      return { minute2MiB, minute10MiB: await probe.heapMiB() };
    }),
};

try {
  await page.goto(`http://127.0.0.1:${httpPort}/#/live`);
  await page.getByLabel('Username').fill('guest');
  await page.getByLabel('Password').fill('guest');
  await page.keyboard.press('Enter');
  await page.getByText('Broker running').waitFor();
  console.log(
    `${availableParallelism()} cores (${arch()}), Node ${process.versions.node}, Chromium ${browser.version()}`,
  );
  for (const [name, run] of Object.entries(cases)) {
    // The memory case takes ten minutes, so it runs only when named.
    if (wanted.length > 0 ? !wanted.includes(name) : name === 'memory') continue;
    console.log(name, JSON.stringify(await run()));
  }
} finally {
  await browser.close();
  await warren.stop();
}
