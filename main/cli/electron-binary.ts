import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { temporaryDataDir } from '../host/data-dir.ts';
import { NoWindowError } from './electron-failure.ts';

export interface Download {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** It is told how much has arrived, whenever that has grown. */
  onProgress: (bytes: number) => void;
}

/** A download may take as long as it likes while bytes flow. Ticks are counted, so a laptop's sleep is no stall. */
const STALL_TICKS = 120;
const TICK_MS = 500;

const ELSEWHERE = 'Behind a proxy, set HTTPS_PROXY. To use a mirror, set ELECTRON_MIRROR to its address.';

/** Looks for itself, since loading the `electron` package starts a download that shows nothing and never gives up. */
function installedBinary(
  packageDir: string,
  { ELECTRON_OVERRIDE_DIST_PATH: own }: NodeJS.ProcessEnv,
): string | undefined {
  const pathFile = join(packageDir, 'path.txt');
  // The installer writes it last, so without it what lies in `dist` is only a part.
  if (!own && !existsSync(pathFile)) return undefined;
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const binary = join(own || join(packageDir, 'dist'), name);
  return existsSync(binary) ? binary : undefined;
}

function bytesUnder(folder: string): number {
  if (!existsSync(folder)) return 0;
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    const stats = names.map((name) => statSync(join(folder, name)));
    return stats.reduce((sum, stat) => sum + (stat.isFile() ? stat.size : 0), 0);
  } catch {
    // The installer is moving its files.
    return 0;
  }
}

/** The installer heeds a proxy only when told to, only in two variables, and only with a scheme. */
function proxyVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const first = (...names: string[]): string | undefined => names.map((name) => env[name]).find(Boolean);
  const withScheme = (proxy?: string): string | undefined => proxy?.replace(/^(?!\w+:\/\/)/, 'http://');
  const plain = withScheme(first('http_proxy', 'HTTP_PROXY', 'npm_config_proxy', 'all_proxy', 'ALL_PROXY'));
  const secure = withScheme(first('https_proxy', 'HTTPS_PROXY', 'npm_config_https_proxy')) ?? plain;
  if (secure === undefined) return {};
  // Both spellings are set, since on Windows they are one variable and either may be the one that is kept.
  const proxies = { http_proxy: plain, HTTP_PROXY: plain, https_proxy: secure, HTTPS_PROXY: secure };
  return { ...proxies, ELECTRON_GET_USE_PROXY: '1' };
}

function downloadFailure(installer: string, stderr: string): NoWindowError {
  if (/EACCES|EPERM|EROFS|permission denied|access is denied/i.test(stderr)) {
    const advice = `For a window, run this once as the user who installed Warren: node "${installer}"`;
    return new NoWindowError(`Electron cannot be saved in ${dirname(installer)}`, advice);
  }
  if (/ENOSPC|no space left/i.test(stderr)) return new NoWindowError('the disk has no room for Electron');
  if (stderr.includes('does not have a published')) return new NoWindowError('there is no Electron for this processor');
  if (/checksum/i.test(stderr)) return new NoWindowError('what was downloaded is not Electron', ELSEWHERE);
  const status = /Response code (\d+)/.exec(stderr)?.[1];
  const how = status === undefined ? '' : `: the server answered ${status}`;
  return new NoWindowError(`Electron could not be downloaded${how}`, ELSEWHERE);
}

/** Runs Electron's own installer, which checks and caches the download, and follows it by the size of what it writes. */
export async function downloadElectron(packageDir: string, download: Download): Promise<string> {
  const { env, signal, onProgress } = download;
  const installer = join(packageDir, 'install.js');
  const scratch = temporaryDataDir();
  const child = spawn(process.execPath, [installer], {
    stdio: ['ignore', 'ignore', 'pipe'],
    env: {
      ...env,
      ...proxyVariables(env),
      ELECTRON_MIRROR: env.ELECTRON_MIRROR?.replace(/[^/]$/, '$&/'),
      TMPDIR: scratch.path,
      TEMP: scratch.path,
    },
  });
  const seen = { arrived: 0, written: 0, silentTicks: 0 };
  const ticker = setInterval(() => {
    const arrived = bytesUnder(scratch.path);
    if (arrived > seen.arrived) onProgress((seen.arrived = arrived));
    const written = arrived + bytesUnder(join(packageDir, 'dist'));
    seen.silentTicks = written === seen.written ? seen.silentTicks + 1 : 0;
    seen.written = written;
    if (seen.silentTicks >= STALL_TICKS || signal.aborted) child.kill();
  }, TICK_MS);
  const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]).finally(() => {
    clearInterval(ticker);
    scratch.remove();
  });
  const binary = installedBinary(packageDir, env);
  if (binary !== undefined) return binary;
  if (seen.silentTicks >= STALL_TICKS) throw new NoWindowError('the download of Electron has stalled', ELSEWHERE);
  throw downloadFailure(installer, stderr);
}

/** A terminal gets one line that changes, and a log a line for every ten megabytes. */
function progressLine(): { show: (bytes: number) => void; end: () => void } {
  const { stdout } = process;
  let shownMb = -Infinity;
  return {
    show(bytes) {
      const mb = bytes / 1e6;
      if (!stdout.isTTY && mb < shownMb + 10) return;
      shownMb = mb;
      stdout.write(`  ${mb.toFixed(1)} MB so far${stdout.isTTY ? '\r' : '\n'}`);
    },
    end() {
      if (stdout.isTTY) stdout.clearLine(0);
    },
  };
}

export async function findElectron(packageRoot: string, signal: AbortSignal): Promise<string> {
  const { env } = process;
  let packageDir: string;
  try {
    packageDir = dirname(createRequire(join(packageRoot, 'package.json')).resolve('electron'));
  } catch {
    throw new NoWindowError(
      'Electron is not installed',
      'For a window, install Warren again with its peer dependencies.',
    );
  }
  const installed = installedBinary(packageDir, env);
  if (installed !== undefined) return installed;
  if (env.ELECTRON_OVERRIDE_DIST_PATH) throw new NoWindowError('ELECTRON_OVERRIDE_DIST_PATH holds no Electron');

  console.log('Downloading Electron, which happens once. To do without a window, press Ctrl+C and run "warren serve".');
  const progress = progressLine();
  return downloadElectron(packageDir, { env, signal, onProgress: progress.show }).finally(progress.end);
}
