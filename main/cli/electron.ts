import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { OPTIONS_VARIABLE, QUIT_MESSAGE, SHOWN_LINE, type LaunchOptions } from '../host/launch-options.ts';
import { findElectron } from './electron-binary.ts';
import { isGpuFailure, NoWindowError, startFailure } from './electron-failure.ts';

interface Ending {
  code: number | null;
  how: string;
  wasShown: boolean;
  stderr: string;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;
/** Longer than the shell gives the host to flush. */
const QUIT_DEADLINE_MS = 15_000;
const SLOW_START_MS = 20_000;
const KEPT_STDERR = 8000;

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return ['darwin', 'win32'].includes(process.platform) || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

/**
 * Electron is kept apart from the terminal, whose Ctrl+C would otherwise reach it and its helpers directly: on Windows
 * that ends them at once. It hears of a quit from the launcher alone, and quits too if the launcher dies.
 */
function spawnDetached(
  binary: string,
  args: string[],
  options: LaunchOptions,
): ChildProcessByStdio<null, Readable, Readable> {
  const env = {
    ...process.env,
    // The first would turn the app into plain Node, and the second may hold a flag that Electron stops at.
    ELECTRON_RUN_AS_NODE: undefined,
    NODE_OPTIONS: undefined,
    ELECTRON_NO_ATTACH_CONSOLE: '1',
    [OPTIONS_VARIABLE]: JSON.stringify(options),
  };
  const child = spawn(binary, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  return child as ChildProcessByStdio<null, Readable, Readable>;
}

async function run(binary: string, args: string[], options: LaunchOptions, quit: AbortSignal): Promise<Ending> {
  const child = spawnDetached(binary, args, options);
  const seen = { wasShown: false, stderr: '' };
  const slowStart = setTimeout(() => {
    console.log('No window has appeared yet. To use a browser instead, press Ctrl+C and run "warren serve".');
  }, SLOW_START_MS);
  createInterface(child.stdout).on('line', (line) => {
    if (line !== SHOWN_LINE) return console.log(line);
    if (!seen.wasShown) console.log('Warren is open in its own window.');
    seen.wasShown = true;
    clearTimeout(slowStart);
  });
  createInterface(child.stderr).on('line', (line) => {
    if (seen.wasShown) console.error(line);
    seen.stderr = `${seen.stderr}\n${line}`.slice(-KEPT_STDERR);
  });
  quit.addEventListener('abort', () => {
    // A failure to send means that it has gone already.
    child.send(QUIT_MESSAGE, () => undefined);
    // A signal also reaches an Electron that has not loaded the app yet, but on Windows it is no more than a kill.
    if (process.platform !== 'win32') child.kill('SIGTERM');
    setTimeout(() => child.kill('SIGKILL'), QUIT_DEADLINE_MS).unref();
  });

  try {
    const [code, signal] = (await once(child, 'close')) as [number | null, string | null];
    return { ...seen, code, how: signal ?? `exit code ${String(code)}` };
  } catch (error) {
    return { ...seen, code: null, how: `it cannot be run: ${String((error as NodeJS.ErrnoException).code)}` };
  } finally {
    clearTimeout(slowStart);
  }
}

async function runToEnd(packageRoot: string, options: LaunchOptions, quit: AbortSignal): Promise<number> {
  const binary = await findElectron(packageRoot, quit);
  quit.throwIfAborted();
  let ending = await run(binary, [packageRoot], options, quit);
  if (ending.code !== 0 && !quit.aborted && isGpuFailure(ending.stderr)) {
    console.log('Electron cannot use this graphics driver, so it starts again without it.');
    ending = await run(binary, [packageRoot, '--disable-gpu'], options, quit);
  }
  // A second launch exits with 0 and no window of its own, having raised the first.
  if (ending.code === 0 || quit.aborted) return ending.code ?? 1;
  if (!ending.wasShown) throw startFailure(binary, ending.stderr, ending.how);
  console.error(
    `The app ended unexpectedly (${ending.how}). "warren serve" runs it for a browser, with the same data.`,
  );
  return ending.code ?? 1;
}

/** Runs the desktop app to its end, and resolves with its exit code. */
export async function runDesktop(packageRoot: string, options: LaunchOptions): Promise<number> {
  if (!hasDisplay()) throw new NoWindowError('there is no display');
  // It aborts only once, which matters: npm repeats the terminal's Ctrl+C, and a second signal would cut the flush short.
  const quit = new AbortController();
  const abort = (): void => quit.abort();
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await runToEnd(packageRoot, options, quit.signal);
  } catch (error) {
    if (quit.signal.aborted) return 1;
    throw error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}
