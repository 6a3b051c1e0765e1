// Takes the place of the `electron` module. It keeps Electron's ordering and its refusals, and draws nothing.
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';

/** What a user would see. */
export const desk = { windows: [], trays: [], dialogs: [], opened: [], blockers: new Set(), menu: [], clipboard: '' };

let isReady = false;
let quitting = false;
const paths = { userData: tmpdir() };

function needReady(what) {
  if (!isReady) throw new Error(`${what} was used before the app was ready`);
}

function needImage(path) {
  if (!existsSync(path)) throw new Error(`Failed to load image from path ${path}`);
}

/** Emits a cancellable event, and answers whether it went ahead. */
export function attempt(emitter, name, details) {
  let prevented = false;
  emitter.emit(name, { ...details, preventDefault: () => (prevented = true) });
  return !prevented;
}

export const app = Object.assign(new EventEmitter(), {
  name: 'Warren',
  whenReady: () => new Promise((resolve) => (isReady ? resolve() : app.once('ready', resolve))),
  getLocale: () => (needReady('getLocale'), process.env.STAND_IN_LOCALE ?? 'en-US'),
  getPath: (name) => paths[name],
  setPath(name, path) {
    if (isReady || !existsSync(path)) throw new Error('setPath needs an existing folder, before the app is ready');
    paths[name] = path;
  },
  requestSingleInstanceLock() {
    desk.lockedIn = paths.userData;
    return !process.env.STAND_IN_SECOND_INSTANCE;
  },
  quit() {
    if (!attempt(app, 'before-quit')) return;
    quitting = true;
    for (const window of [...desk.windows]) window.close();
    process.exit(0);
  },
}).prependOnceListener('ready', () => (isReady = true));

export class BrowserWindow extends EventEmitter {
  visible = false;
  minimized = false;
  url = '';
  webContents = Object.assign(new EventEmitter(), {
    getURL: () => this.url,
    setWindowOpenHandler: (handler) => (this.openWindow = handler),
    session: {
      setPermissionRequestHandler: (handler) => (this.requestPermission = handler),
      setPermissionCheckHandler: (handler) => (this.checkPermission = handler),
    },
  });

  constructor(options) {
    super();
    needReady('BrowserWindow');
    needImage(options.icon);
    this.options = options;
    this.bounds = { x: options.x ?? 0, y: options.y ?? 0, width: options.width, height: options.height };
    desk.windows.push(this);
  }

  async loadURL(url) {
    if (process.env.STAND_IN_LOAD_ERROR) throw Object.assign(new Error(url), { code: process.env.STAND_IN_LOAD_ERROR });
    this.page = await (await fetch(url)).text();
    this.url = url;
    this.webContents.emit('did-navigate');
    if (!process.env.STAND_IN_WAYLAND) this.emit('ready-to-show');
  }

  close() {
    if (!attempt(this, 'close')) return;
    desk.windows.splice(desk.windows.indexOf(this), 1);
    this.emit('closed');
    if (!quitting && desk.windows.length === 0) app.emit('window-all-closed');
  }

  show = () => (this.visible = true);
  focus = () => (this.focused = true);
  maximize = () => (this.maximized = true);
  minimize = () => ((this.minimized = true), this.emit('minimize'));
  restore = () => ((this.minimized = false), this.emit('restore'));
  isMinimized = () => this.minimized;
  isMaximized = () => this.maximized === true;
  getNormalBounds = () => this.bounds;
}

export class Tray {
  constructor(image) {
    needReady('Tray');
    needImage(image);
    desk.trays.push(this);
  }

  setToolTip = (text) => (this.toolTip = text);
  setContextMenu = (menu) => (this.menu = menu.items);
}

export const Menu = {
  buildFromTemplate: (items) => ({ items, popup: () => (desk.popup = items) }),
  setApplicationMenu: (menu) => (desk.menu = menu.items),
};

export const dialog = {
  showMessageBox(options) {
    needReady('dialog');
    return new Promise((resolve) => desk.dialogs.push({ ...options, answer: (response) => resolve({ response }) }));
  },
};

export const screen = {
  getPrimaryDisplay: () => (needReady('screen'), { workArea: { x: 0, y: 0, width: 1366, height: 740 } }),
  getAllDisplays: () => [screen.getPrimaryDisplay()],
};

let blockerIds = 0;
export const powerSaveBlocker = {
  start: () => (desk.blockers.add(blockerIds), blockerIds++),
  stop: (id) => desk.blockers.delete(id),
};

export const shell = {
  openExternal: async (url) => desk.opened.push(url),
  openPath: async (path) => desk.opened.push(path),
};
export const clipboard = { writeText: async (text) => (desk.clipboard = text) };
export const nativeTheme = { themeSource: 'system' };
export const powerMonitor = new EventEmitter();
