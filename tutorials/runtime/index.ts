// The entry of the worker in which the editor runs a program. It is built for the browser by scripts/program-runtime.ts.
import './globals.ts';
import { inspect } from 'node-inspect-extracted';
import type { Launch } from '../contract/index.ts';
import { lineToBlame } from './call-sites.ts';
import { compile, type Compiled, CompileError, type Hooks } from './compile.ts';
import { nodeConsole } from './console.ts';
import { browser, handles } from './event-loop.ts';
import { noteRound, noteTurn } from './loop-guard.ts';
import { importModule, MissingModuleError, requireModule } from './modules.ts';
import { receive } from './net.ts';
import { flushOutput } from './output.ts';
import { nodeProcess } from './process.ts';
import { type Port, studio } from './studio.ts';

const TICK_MS = 50;
const TICKS_PER_SIGN_OF_LIFE = 10;
/** The browser reports an unhandled rejection a turn late, so a program is idle for this many ticks before it exits. */
const IDLE_TICKS = 2;
/** Node exits with this code when a top-level await can never settle. */
const UNSETTLED_AWAIT = 13;

type WorkerEvent = Event & { error: unknown; reason: unknown; data: Launch; ports: [Port] };
const worker = globalThis as unknown as {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

function crash(error: unknown): void {
  const text = error instanceof Error ? `${error.name}: ${error.message}` : `Uncaught ${inspect(error)}`;
  const line = error instanceof CompileError ? error.line : lineToBlame(error);
  studio.end({ reason: 'error', text, line, isMissingModule: error instanceof MissingModuleError });
}

/** As in Node, the program dies unless it listens for one of these events. */
function uncaught(error: unknown, ...events: string[]): void {
  try {
    if (!events.some((event) => nodeProcess.emit(event, error))) crash(error);
  } catch (failure) {
    crash(failure);
  }
}

async function run({ file, source, args, env }: Launch): Promise<void> {
  Object.assign(nodeProcess, { argv: ['node', file, ...args], env });
  Object.assign(console, nodeConsole);
  const module = { exports: {} };
  const require = Object.assign((name: string) => requireModule(name), { main: module });
  const scope = { require, module, exports: module.exports, __filename: file, __dirname: '/' };
  const hooks: Hooks = {
    import: importModule,
    importLater: (name) => new Promise((resolve) => resolve(importModule(name))),
    meta: { url: `file:///${file}`, filename: file, dirname: '/', main: true },
    loop: noteRound,
  };
  await (globalThis.eval(compile(source, Object.keys(scope))) as Compiled)(hooks, scope)();
}

function start(launch: Launch, port: Port): void {
  studio.attach(port, receive);
  let [ticks, idleTicks, isSettled] = [0, 0, false];
  browser.setInterval(() => {
    noteTurn();
    flushOutput();
    if (++ticks % TICKS_PER_SIGN_OF_LIFE === 0) studio.send({ type: 'alive' });
    idleTicks = handles.size === 0 ? idleTicks + 1 : 0;
    if (idleTicks >= IDLE_TICKS) nodeProcess.exit(nodeProcess.exitCode ?? (isSettled ? 0 : UNSETTLED_AWAIT));
  }, TICK_MS);
  studio.send({ type: 'alive' });
  void run(launch)
    .catch((error: unknown) => uncaught(error, 'uncaughtException'))
    .finally(() => (isSettled = true));
}

worker.addEventListener('message', ({ data, ports: [port] }) => start(data, port));
worker.addEventListener('error', (event) => {
  event.preventDefault();
  uncaught(event.error, 'uncaughtException');
});
worker.addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  uncaught(event.reason, 'unhandledRejection', 'uncaughtException');
});
