// Plays the start of the Topics lesson on a real broker, for the README's screenshots and animation.
// It takes the usual ports, since they show in the pictures.
import { writeFileSync } from 'node:fs';
import { chromium, type Browser, type Locator, type Page, type ViewportSize } from '@playwright/test';
import { serveWarren } from '../tests/support/serve.ts';
import { film } from './film.ts';
import { findBrowser } from './find-browser.ts';

const FOLDER = 'docs/images';
/** The pauses are for whoever watches. */
const BEAT_MS = 700;
const FLIGHT_MS = 2800;

async function inLesson(
  browser: Browser,
  locale: string,
  viewport: ViewportSize,
  act: (page: Page) => Promise<void>,
): Promise<void> {
  const warren = await serveWarren({ portArgs: [] });
  const page = await browser.newPage({ locale, viewport });
  try {
    await page.goto(await warren.launchUrl());
    await page.locator('a[href="#/learn/topics"]').first().click();
    await page.getByRole('group', { name: /editor$/ }).waitFor();
    await page.waitForTimeout(FLIGHT_MS);
    await act(page);
  } finally {
    await page.close();
    await warren.stop();
  }
}

async function send(page: Page, key: string): Promise<void> {
  const form = page.getByRole('form', { name: /^(Send|发送)$/ });
  const field = form.getByRole('textbox');
  if ((await field.inputValue()) !== key) {
    await field.clear();
    await field.pressSequentially(key, { delay: 60 });
  }
  await page.waitForTimeout(BEAT_MS);
  await form.getByRole('button').click();
  await page.waitForTimeout(FLIGHT_MS);
}

const predictions = (page: Page): Locator =>
  page.getByRole('region', { name: /^(Predict|猜一猜)/ }).getByRole('button');

async function predictAndSend(page: Page): Promise<void> {
  for (const option of await predictions(page).all()) {
    await page.waitForTimeout(BEAT_MS);
    await option.click();
  }
  await send(page, 'china.news');
}

/** On to the step with three queues, paused so that the messages can be seen waiting. */
async function fillThreeQueues(page: Page): Promise<void> {
  for (const keys of [['china.news'], ['china.weather', 'japan.news']]) {
    for (const key of keys) await send(page, key);
    await page.getByRole('button', { name: /^(Next|下一步)$/ }).click();
    await page.waitForTimeout(FLIGHT_MS);
  }
  await predictions(page).first().click();
  await page.getByRole('button', { name: /^(Pause|暂停)$/ }).click();
  for (const key of ['china.news', 'japan.weather', 'japan.news', 'china.beijing.weather']) await send(page, key);
}

async function askWhy(page: Page): Promise<void> {
  await page
    .getByRole('tabpanel')
    .getByRole('button', { name: /^(Message|消息) \d+/ })
    .first()
    .click();
  await page.waitForTimeout(BEAT_MS);
}

const browser = await chromium.launch({ executablePath: findBrowser() });
try {
  for (const [locale, name] of Object.entries({ 'en-US': 'studio', 'zh-CN': 'studio.zh-CN' })) {
    await inLesson(browser, locale, { width: 1600, height: 860 }, async (page) => {
      await fillThreeQueues(page);
      await askWhy(page);
      await page.screenshot({ path: `${FOLDER}/${name}.png` });
    });
  }
  await inLesson(browser, 'en-US', { width: 1280, height: 720 }, async (page) => {
    const gif = await film(page, async () => {
      await predictAndSend(page);
      await send(page, 'japan.news');
      await askWhy(page);
    });
    writeFileSync(`${FOLDER}/lesson.gif`, gif);
  });
} finally {
  await browser.close();
}
