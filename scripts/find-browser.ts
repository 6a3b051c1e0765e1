import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chromium-headless-shell'];
const MAC_APPS = ['Google Chrome', 'Chromium'];

/** An installed Chrome or Chromium: `CHROME_PATH`, then the system's, then Playwright's own download. */
export function findBrowser(commands = COMMANDS): string | undefined {
  const { CHROME_PATH, PATH = '', PROGRAMFILES, LOCALAPPDATA } = process.env;
  return [
    CHROME_PATH,
    ...PATH.split(delimiter).flatMap((folder) => commands.map((command) => join(folder, command))),
    ...MAC_APPS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...[PROGRAMFILES, LOCALAPPDATA].map((root) => root && join(root, 'Google/Chrome/Application/chrome.exe')),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

/** The tests take a third less of the processor in Chromium's headless shell, so that is taken if it is installed. */
export function findTestBrowser(): string | undefined {
  return findBrowser(['chromium-headless-shell', ...COMMANDS]);
}
