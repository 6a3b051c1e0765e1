import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { connect, type ChannelModel } from 'amqplib';
import { serveWarren, type ServedWarren } from './serve.ts';

interface Fixtures {
  /** A fresh `warren serve` for this test alone. */
  warren: ServedWarren;
  /** Logs in as the launcher does, and goes to a route such as `/live/%2F`. */
  openStudio: (route?: string) => Promise<void>;
  /** An outside amqplib client, closed after the test. */
  connectClient: (options?: { vhost?: string; name?: string }) => Promise<ChannelModel>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  warren: async ({}, use, info) => {
    const warren = await serveWarren();
    await use(warren);
    await warren.stop();
    if (info.status !== info.expectedStatus) await info.attach('warren serve', { body: warren.output });
  },

  openStudio: async ({ page, warren }, use) => {
    const uncaught: Error[] = [];
    page.on('pageerror', (error) => uncaught.push(error));
    await use(async (route) => {
      const url = await warren.launchUrl();
      await Promise.all([page.waitForResponse('**/api/warren/status'), page.goto(url)]);
      if (route) await page.goto(`${warren.httpUrl}/#${route}`);
    });
    expect(uncaught, 'uncaught errors in the page').toEqual([]);
  },

  connectClient: async ({ warren }, use) => {
    const open = new Set<ChannelModel>();
    await use(async ({ vhost, name } = {}) => {
      const client = await connect(warren.amqpUrl(vhost), { clientProperties: name ? { connection_name: name } : {} });
      open.add(client);
      // Tests provoke connection errors on purpose, and amqplib throws those that nobody listens for.
      client.on('error', () => open.delete(client)).on('close', () => open.delete(client));
      return client;
    });
    for (const client of open) client.close().catch(() => open.delete(client));
  },
});

export async function expectAccessible(page: Page): Promise<void> {
  // The studio has no frames, so axe need not open a second page to gather their results.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}

export { expect };
