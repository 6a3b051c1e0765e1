import { BrowserWindow, Menu, shell } from 'electron';
import { SHOWN_LINE } from '../host/launch-options.ts';
import { rememberedPlacement, rememberPlacement } from './bounds.ts';
import { offerReload } from './dialogs.ts';
import type { HostThread } from './host-thread.ts';
import { restrict, WEB_PREFERENCES } from './restrictions.ts';
import { stayAwakeDuringLessons } from './stay-awake.ts';
import { textFor } from './text.ts';

/** On Wayland a hidden window may never paint, and so never say that it is ready to show. */
const REVEAL_DEADLINE_MS = 1500;

/** The app's one window. It is made when first shown, and again after macOS closes it without quitting. */
export class StudioWindow {
  readonly #host: HostThread;
  readonly #icon: string;
  #window: BrowserWindow | undefined;
  #isAsking = false;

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
      .catch(this.#loadFailed);
  }

  /** The same studio, logged in, in the user's browser. */
  async openInBrowser(): Promise<void> {
    await shell.openExternal(await this.#host.launchUrl());
  }

  goTo(page: string): void {
    const studioUrl = this.#host.summary?.studioUrl;
    if (studioUrl) this.#window?.loadURL(`${studioUrl}#/${page}`).catch(this.#loadFailed);
    this.show();
  }

  /** Names only the code, since Electron's message repeats the address and its token. */
  readonly #loadFailed = (error: unknown): void => {
    const { code = 'unknown error' } = error as NodeJS.ErrnoException;
    if (code !== 'ERR_ABORTED') this.#offerReload(code);
  };

  #offerReload(reason: string): void {
    const { summary } = this.#host;
    // A crash also fails the load, and a host that has died has a dialog of its own.
    if (this.#isAsking || !summary || !this.#window) return;
    this.#isAsking = true;
    const answering = (act: () => unknown) => (): void => {
      this.#isAsking = false;
      act();
    };
    const [reload, browse] = [answering(() => this.load()), answering(() => this.openInBrowser())];
    void offerReload(textFor(summary.preferences.language), reason, reload, browse);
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

    revealWhenReady(window, maximized);
    window.on('close', () => rememberPlacement(window));
    window.on('closed', () => (this.#window = undefined));
    // Windows logs off without `before-quit`.
    window.on('query-session-end', () => void this.#host.flush());
    window.webContents.on('render-process-gone', (_, { reason }) => {
      if (reason !== 'clean-exit') this.#offerReload(reason);
    });
    window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
      if (!isEditable && !selectionText) return;
      const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
      Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
    });
    return window;
  }
}

function revealWhenReady(window: BrowserWindow, maximized: boolean): void {
  const deadline = setTimeout(reveal, REVEAL_DEADLINE_MS);
  function reveal(): void {
    clearTimeout(deadline);
    window.off('ready-to-show', reveal);
    if (maximized) window.maximize();
    window.show();
    console.log(SHOWN_LINE);
  }
  window.on('ready-to-show', reveal).once('closed', () => clearTimeout(deadline));
}
