import { app, powerMonitor } from 'electron';
import { QUIT_MESSAGE } from '../host/launch-options.ts';
import type { HostThread } from './host-thread.ts';

/** Electron's quit waits for no promise, so the first one is held back until the host has flushed and stopped. */
export function stopHostOnQuit(host: HostThread): void {
  let stopping: Promise<void> | undefined;
  let stopped = false;
  app.on('before-quit', (event) => {
    if (stopped) return;
    event.preventDefault();
    stopping ??= host.stop().then(() => {
      stopped = true;
      app.quit();
    });
  });
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  powerMonitor.on('shutdown', () => void host.flush());
}

/** Quits at a signal, at the launcher's word, which stands for one on Windows, and when the launcher has died. */
export function quitWhenAsked(): void {
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect'] as const) process.on(event, () => app.quit());
  process.on('message', (message) => {
    if (message === QUIT_MESSAGE) app.quit();
  });
  // With the launcher gone these fail, and Electron would hold up the quit with a dialog about it.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
}
