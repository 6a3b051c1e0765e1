import { join } from 'node:path';
import { app, clipboard, Menu, shell, Tray, type MenuItemConstructorOptions as Item } from 'electron';
import type { HostThread } from './host-thread.ts';
import type { StudioWindow } from './studio-window.ts';
import { textFor, type Text } from './text.ts';

const IS_MAC = process.platform === 'darwin';

function brokerItems(text: Text, host: HostThread, window: StudioWindow): Item[] {
  const { summary } = host;
  if (!summary) return [];
  return [
    { label: text.copyUrl, click: () => void clipboard.writeText(summary.amqpUrl) },
    { label: text.openInBrowser, click: () => void window.openInBrowser() },
    { label: text.openDataDir, click: () => void shell.openPath(summary.dataDir) },
    { type: 'separator' },
  ];
}

/** A custom menu replaces Electron's, and without the edit roles macOS has no copy and paste. */
function applicationMenu(text: Text, host: HostThread, window: StudioWindow): Item[] {
  const pages = Object.entries(text.pages).map(([page, label], index): Item => ({
    label,
    accelerator: `CmdOrCtrl+${index + 1}`,
    click: () => window.goTo(page),
  }));
  return [
    ...(IS_MAC ? [{ role: 'appMenu' } as const] : []),
    {
      label: text.file,
      submenu: [...brokerItems(text, host, window), IS_MAC ? { role: 'close' } : { role: 'quit', label: text.quit }],
    },
    { role: 'editMenu', label: text.edit },
    { role: 'viewMenu', label: text.view },
    { label: text.go, submenu: pages },
    { role: 'windowMenu', label: text.window },
  ];
}

/** Keeps the menu bar and the tray item in step with the host. The listener's hold on the tray keeps it alive. */
export function installMenus(host: HostThread, window: StudioWindow, iconDir: string): void {
  const tray = new Tray(join(iconDir, IS_MAC ? 'trayTemplate.png' : 'tray.png'));
  const update = (): void => {
    const { summary } = host;
    const text = textFor(summary?.preferences.language);
    const status = summary ? text.running(summary.ports.amqp) : text.stopped;
    Menu.setApplicationMenu(Menu.buildFromTemplate(applicationMenu(text, host, window)));
    tray.setToolTip(`${app.name}: ${status}`);
    // A menu, since clicks on the item itself are unreliable on Linux.
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: status, enabled: false },
        ...(summary ? [{ label: summary.amqpUrl, enabled: false }] : []),
        { type: 'separator' },
        { label: text.show, enabled: summary !== undefined, click: () => window.show() },
        ...brokerItems(text, host, window),
        { label: text.quit, click: () => app.quit() },
      ]),
    );
  };
  update();
  host.on('change', update);
}
