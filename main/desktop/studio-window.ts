import { BrowserWindow, Menu } from 'electron';
import { SHOWN_LINE } from '../host/launch-options.ts';
import { rememberedPlacement, rememberPlacement } from './bounds.ts';
import { offerReload } from './dialogs.ts';
import type { HostThread } from './host-thread.ts';
import { restrict, WEB_PREFERENCES } from './restrictions.ts';
import { stayAwakeDuringLessons } from './stay-awake.ts';
import { textFor } from './text.ts';

/** The app's one window. It is made when first shown, and again after macOS closes it without quitting. */
export class StudioWindow {
  readonly #host: HostThread;
  readonly #icon: string;
  #window: BrowserWindow | undefined;

  constructor(host: HostThread, icon: string) {
    this.#host = host;
    this.#icon = icon;
  }

  show(): void {
    if (!this.#window) return this.load();
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    this.#window.focus();
  }

  /** Loads the studio afresh and logged in. */
  load(): void {
    if (!this.#host.summary) return;
    const window = (this.#window ??= this.#create());
    this.#host
      .launchUrl()
      .then((url) => window.loadURL(url))
      .catch(reportLoadFailure);
  }

  goTo(page: string): void {
    const studioUrl = this.#host.summary?.studioUrl;
    if (studioUrl) this.#window?.loadURL(`${studioUrl}#/${page}`).catch(reportLoadFailure);
    this.show();
  }

  #create(): BrowserWindow {
    const { bounds, maximized } = rememberedPlacement();
    const window = new BrowserWindow({
      ...bounds,
      minWidth: 960,
      minHeight: 600,
      show: false,
      icon: this.#icon,
      webPreferences: WEB_PREFERENCES,
    });
    restrict(window.webContents, () => this.#host.summary?.studioUrl);
    stayAwakeDuringLessons(window);

    window.once('ready-to-show', () => {
      if (maximized) window.maximize();
      window.show();
      console.log(SHOWN_LINE);
    });
    window.on('close', () => rememberPlacement(window));
    window.on('closed', () => (this.#window = undefined));
    // Windows logs off without `before-quit`.
    window.on('query-session-end', () => void this.#host.flush());
    window.webContents.on('render-process-gone', (_, { reason }) => {
      if (reason === 'clean-exit') return;
      void offerReload(textFor(this.#host.summary?.preferences.language), reason, () => this.load());
    });
    window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
      if (!isEditable && !selectionText) return;
      const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
      Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
    });
    return window;
  }
}

/** Names only the code, since Electron's message repeats the address and its token. */
function reportLoadFailure(error: unknown): void {
  const { code = 'unknown error' } = error as NodeJS.ErrnoException;
  if (code !== 'ERR_ABORTED') console.error(`The studio did not load: ${code}`);
}
