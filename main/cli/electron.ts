import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { OPTIONS_VARIABLE, SHOWN_LINE, type LaunchOptions } from '../host/launch-options.ts';

/** Why there will be no window. Its message is one clause. */
export class NoWindowError extends Error {}

const DOWNLOAD_DEADLINE_MS = 180_000;

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return ['darwin', 'win32'].includes(process.platform) || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

/** Looks for itself, since loading the `electron` package starts a download that has no deadline. */
function installedBinary(packageDir: string): string | undefined {
  const pathFile = join(packageDir, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const binary = join(process.env.ELECTRON_OVERRIDE_DIST_PATH ?? join(packageDir, 'dist'), name);
  return existsSync(binary) ? binary : undefined;
}

async function findElectron(packageRoot: string): Promise<string> {
  let packageDir: string;
  try {
    packageDir = dirname(createRequire(join(packageRoot, 'package.json')).resolve('electron'));
  } catch (cause) {
    throw new NoWindowError('Electron is not installed', { cause });
  }
  const installed = installedBinary(packageDir);
  if (installed) return installed;
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) throw new NoWindowError('ELECTRON_OVERRIDE_DIST_PATH holds no Electron');

  console.log('Downloading Electron, which happens once. To do without a window, run "warren serve" instead.');
  const install = spawn(process.execPath, [join(packageDir, 'install.js')], {
    stdio: ['ignore', 'inherit', 'ignore'],
    timeout: DOWNLOAD_DEADLINE_MS,
  });
  await once(install, 'exit');
  const downloaded = installedBinary(packageDir);
  if (downloaded) return downloaded;
  throw new NoWindowError('Electron could not be downloaded (set ELECTRON_MIRROR to use a mirror)');
}

/** Runs the desktop app to its end, and resolves with its exit code. */
export async function runDesktop(packageRoot: string, options: LaunchOptions): Promise<number> {
  if (!hasDisplay()) throw new NoWindowError('there is no display');
  // Inherited from an editor's terminal, ELECTRON_RUN_AS_NODE would turn the app into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, [OPTIONS_VARIABLE]: JSON.stringify(options) };
  const child = spawn(await findElectron(packageRoot), [packageRoot], { env, stdio: ['ignore', 'pipe', 'pipe'] });

  const seen = { shown: false, interrupted: false, complaint: '' };
  createInterface(child.stdout).on('line', (line) => {
    if (line !== SHOWN_LINE) return console.log(line);
    if (!seen.shown) console.log('Warren is open in its own window.');
    seen.shown = true;
  });
  createInterface(child.stderr).on('line', (line) => {
    if (seen.shown) console.error(line);
    else if (line.trim() && !seen.complaint.includes('FATAL')) seen.complaint = line.trim();
  });
  const forward = (signal: NodeJS.Signals): void => {
    seen.interrupted = true;
    child.kill(signal);
  };
  process.on('SIGINT', forward).on('SIGTERM', forward);

  try {
    const [code, signal] = (await once(child, 'close')) as [number | null, string | null];
    // A second launch exits with 0 and no window of its own, having raised the first.
    if (seen.shown || seen.interrupted || code === 0) return code ?? 1;
    throw new Error(seen.complaint || (signal ?? `exit code ${String(code)}`));
  } catch (cause) {
    throw new NoWindowError(`Electron did not start (${(cause as Error).message})`, { cause });
  } finally {
    process.off('SIGINT', forward).off('SIGTERM', forward);
  }
}
