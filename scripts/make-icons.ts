// Draws the app's and the tray's PNG icons from icon.svg.
import { readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findBrowser } from './find-browser.ts';

const FOLDER = 'renderer/public/icons';
const drawing = readFileSync(`${FOLDER}/icon.svg`, 'utf8');

// macOS tints a template image itself, and reads only its transparency: the white parts, without the tile.
const asMask = `<img src="data:image/svg+xml,${encodeURIComponent(
  drawing
    .replaceAll('#e8590c', '#000')
    .replace('0 0 64 64', '9 8 46 46')
    .replace(/(<svg[^>]*>)(.*)(<\/svg>)/s, '$1<mask id="m">$2</mask><rect width="64" height="64" mask="url(#m)"/>$3'),
)}">`;

const ICONS: [name: string, size: number, markup: string][] = [
  ['icon', 1024, drawing],
  ['tray', 32, drawing],
  ['trayTemplate', 16, asMask],
  ['trayTemplate@2x', 32, asMask],
];

const browser = await chromium.launch({ executablePath: findBrowser() });
const page = await browser.newPage();
for (const [name, size, markup] of ICONS) {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<style>body { margin: 0 } body > * { display: block; width: 100vw }</style>${markup}`);
  await page.screenshot({ path: `${FOLDER}/${name}.png`, omitBackground: true });
}
await browser.close();
