import { join } from 'node:path';
import open from 'open';
import { temporaryDataDir } from '../host/data-dir.ts';
import type { LaunchOptions } from '../host/launch-options.ts';
import { NoWindowError } from './electron-failure.ts';
import { hasDisplay, runDesktop } from './electron.ts';
import { printable } from './printable.ts';

/** Opens the desktop app, or else says why not and serves the same studio for a browser. */
export async function launch(options: LaunchOptions, codeDir: string): Promise<void> {
  try {
    // It is made here, so that it also holds Electron's profile and instance lock, and is deleted once Electron has
    // gone.
    const dataDir = options.ephemeral ? temporaryDataDir().path : options.dataDir;
    process.exitCode = await runDesktop(join(codeDir, '../..'), { ...options, dataDir });
    return;
  } catch (error) {
    if (!(error instanceof NoWindowError)) throw error;
    console.log(`No window, because ${printable(error.message)}. Serving the studio for a browser instead.`);
    if (error.advice) console.log(printable(error.advice));
  }
  const { serve } = await import('./serve.ts');
  const host = await serve(options, codeDir, process.stdin.isTTY && process.stdout.isTTY);
  if (!hasDisplay()) return;
  const sayToOpen = (): void => console.log(`No browser could be started. Open ${host.studioUrl} yourself.`);
  await open(host.launchUrl()).then((browser) => browser.on('error', sayToOpen), sayToOpen);
}
