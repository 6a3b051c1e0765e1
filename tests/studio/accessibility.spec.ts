import { expect, expectAccessible, test } from '../support/studio.ts';
import { button, declareNews, inspect, inspector, LIVE, node } from './workbench.ts';

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing serious on any page in the ${colorScheme} theme${colorScheme === 'dark' ? ' @long' : ''}`, async ({
    page,
    warren,
    openStudio,
    connectClient,
  }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await openStudio(LIVE);
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    await expect(page.getByText('Nothing here yet')).toBeVisible();
    const channel = await declareNews(await connectClient({ name: 'newsroom' }));
    await warren.api('POST', '/api/warren/actors/%2F', {
      kind: 'consumer',
      name: 'editor',
      queue: 'china-desk',
      ack: 'hand',
    });
    await warren.api('POST', '/api/warren/actors/%2F', {
      kind: 'producer',
      name: 'idle',
      exchange: 'news',
      running: false,
    });
    for (const key of ['china.news', 'china.weather', 'nowhere']) channel.publish('news', key, Buffer.from('{}'));

    await button(node(page, 'Consumer editor'), 'Message 1').click();
    await expect(inspector(page)).toContainText('took one word');
    await expectAccessible(page);
    await inspect(page, 'editor');
    await page.getByText('More settings').click();
    await page.getByRole('tab', { name: 'Publish' }).click();
    await expectAccessible(page);
    await page.keyboard.press('Control+k');
    await expect(page.getByRole('option', { name: 'china-desk' })).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press('Escape');

    for (const link of await page.getByRole('navigation', { name: 'Pages' }).getByRole('link').all()) {
      if ((await link.innerText()) === 'Live') continue;
      const heading = await page.getByRole('heading', { level: 1 }).elementHandle();
      await link.click();
      await heading.waitForElementState('hidden');
      await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
      await expectAccessible(page);
    }

    await page.getByRole('button', { name: 'Log out' }).click();
    await page.getByLabel('Username').fill('guest');
    await page.getByLabel('Password').fill('wrong');
    await button(page, 'Log in').click();
    await expect(page.getByRole('alert')).toContainText('do not match');
    await expectAccessible(page);
    await page.getByLabel('Password').fill('guest');
    await button(page, 'Log in').click();
    await expect(page.getByText('Broker running')).toBeVisible();
  });
}
