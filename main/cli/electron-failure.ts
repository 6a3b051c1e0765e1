import { dirname, join } from 'node:path';

/** Why there will be no window. Its message is one clause, and `advice` says how to get one. */
export class NoWindowError extends Error {
  readonly advice: string | undefined;

  constructor(message: string, advice?: string) {
    super(message);
    this.advice = advice;
  }
}

export const shellWord = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

export const isGpuFailure = (stderr: string): boolean => stderr.includes("GPU process isn't usable");

/** Electron gives a cause only in what it prints. `ending`, its signal or exit code, stands in if it printed none. */
export function startFailure(binary: string, stderr: string, ending: string): NoWindowError {
  if (/Running as root/i.test(stderr)) {
    return new NoWindowError('Electron does not run as root', 'For a window, start Warren as an ordinary user.');
  }
  if (/sandbox helper|No usable sandbox|Failed to move to new namespace/i.test(stderr)) {
    const helper = shellWord(join(dirname(binary), 'chrome-sandbox'));
    return new NoWindowError(
      "this system refuses Electron's sandbox helper, as Ubuntu 24.04 does, until root owns it",
      `For a window, run this once: sudo chown root:root ${helper} && sudo chmod 4755 ${helper}`,
    );
  }
  const library = /error while loading shared libraries: ([^\s:]+)/.exec(stderr)?.[1];
  if (library !== undefined) {
    return new NoWindowError(
      `Electron needs ${library}, which this system lacks`,
      `For a window, install the packages of the libraries that this lists: ldd ${shellWord(binary)} | grep 'not found'`,
    );
  }
  if (/Missing X server|cannot open display|Failed to connect to Wayland/i.test(stderr)) {
    return new NoWindowError('the display that DISPLAY or WAYLAND_DISPLAY names does not answer');
  }
  const lines = stderr.trim().split('\n');
  const said = lines.find((line) => line.includes('FATAL')) ?? lines.at(-1);
  return new NoWindowError(`Electron did not start (${said || ending})`);
}
