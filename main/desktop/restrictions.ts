import { shell, type WebContents, type WebPreferences } from 'electron';

/** The studio is an ordinary web page: no preload and no IPC. The spellchecker would download dictionaries. */
export const WEB_PREFERENCES: WebPreferences = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  spellcheck: false,
};

const ALLOWED_PERMISSION = 'clipboard-sanitized-write';

function openOutside(url: string): void {
  if (url.startsWith('https://')) void shell.openExternal(url);
}

/** Keeps a window on the studio, whose origin changes when the user moves the HTTP port. */
export function restrict(contents: WebContents, studioUrl: () => string | undefined): void {
  contents.on('will-navigate', (event) => {
    if (`${new URL(event.url).origin}/` === studioUrl()) return;
    event.preventDefault();
    openOutside(event.url);
  });
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url);
    return { action: 'deny' };
  });
  contents.session.setPermissionRequestHandler((_, permission, answer) => answer(permission === ALLOWED_PERMISSION));
  contents.session.setPermissionCheckHandler((_, permission) => permission === ALLOWED_PERMISSION);
}
