import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, nativeTheme } from 'electron';
import { resolveDataDir } from '../host/data-dir.ts';
import { OPTIONS_VARIABLE, type LaunchOptions } from '../host/launch-options.ts';
import { offerAnotherStart, offerRestart } from './dialogs.ts';
import { HostThread } from './host-thread.ts';
import { installMenus } from './menus.ts';
import { quitWhenAsked, stopHostOnQuit } from './quit.ts';
import { StudioWindow } from './studio-window.ts';
import { textFor } from './text.ts';

const iconDir = join(import.meta.dirname, '../studio/icons');
const options = JSON.parse(process.env[OPTIONS_VARIABLE] ?? '{}') as LaunchOptions;

function start(): void {
  const host = new HostThread(join(import.meta.dirname, 'worker.js'));
  const window = new StudioWindow(host, join(iconDir, 'icon.png'));
  const startHost = (chosenPorts?: LaunchOptions['chosenPorts']): void => {
    options.chosenPorts = { ...options.chosenPorts, ...chosenPorts };
    host.start(options);
  };

  installMenus(host, window, iconDir);
  stopHostOnQuit(host);
  app.dock?.setIcon(join(iconDir, 'icon.png'));
  app.on('second-instance', () => window.show());
  app.on('activate', () => window.show());

  host.on('started', () => {
    // They are saved now, and must not undo a later change in Settings.
    delete options.chosenPorts;
    window.load();
  });
  host.on('change', () => {
    const theme = host.summary?.preferences.theme;
    if (theme) nativeTheme.themeSource = theme === 'auto' ? 'system' : theme;
  });
  host.on('refused', (refusal) => void offerAnotherStart(textFor(), refusal, startHost));
  host.on('died', (reason) => void offerRestart(textFor(), reason, () => startHost()));
  startHost();
}

/** The instance lock lives in the profile, so there is one window for each data directory. */
function keepProfileWithData(): void {
  const profileDir = join(resolveDataDir(options.dataDir), 'desktop');
  try {
    mkdirSync(profileDir, { recursive: true, mode: 0o700 });
    app.setPath('userData', profileDir);
  } catch (error) {
    // Electron's usual folder will do. If the host cannot use the data directory either, it says so in a dialog.
    console.error(`The window's profile cannot be kept in ${profileDir}: ${(error as Error).message}`);
  }
}

keepProfileWithData();
quitWhenAsked();

// Not awaited: `ready` itself waits for this module to finish.
if (app.requestSingleInstanceLock()) void app.whenReady().then(start);
else {
  console.log('Warren is open already, so this start changes nothing. To use other flags, quit it first.');
  app.quit();
}
