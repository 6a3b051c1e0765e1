import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findTestBrowser } from './find-browser.ts';

if (!findTestBrowser()) {
  const asDebianRoot = process.getuid?.() === 0 && existsSync('/etc/debian_version');
  const command = asDebianRoot
    ? 'apt-get update && apt-get install -y --no-install-recommends chromium-headless-shell fonts-noto-cjk'
    : 'playwright install chromium';
  console.log(`No Chrome or Chromium was found, so one is being installed: ${command}`);
  execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}
