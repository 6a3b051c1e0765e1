import { defineConfig } from '@playwright/test';
import { findTestBrowser } from './scripts/find-browser.ts';

export default defineConfig({
  testMatch: '*.spec.ts',
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  projects: [
    {
      name: 'studio',
      testDir: 'tests/studio',
      use: {
        viewport: { width: 1280, height: 720 },
        locale: 'en-US',
        actionTimeout: 30_000,
        screenshot: 'only-on-failure',
        launchOptions: { executablePath: findTestBrowser() },
      },
    },
    { name: 'electron', testDir: 'tests/desktop' },
  ],
});
