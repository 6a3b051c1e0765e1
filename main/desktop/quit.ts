import { app, powerMonitor } from 'electron';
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
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => app.quit());
}
