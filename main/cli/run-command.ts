import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { amqpUrl } from '#broker/contract';
import { LISTENER_NAMES } from '../host/addresses.ts';
import type { Host } from '../host/host.ts';
import { pluginStatuses } from '../host/plugins/plugin-status.ts';
import { StartError } from '../host/start-error.ts';
import { startHost } from '../host/start.ts';
import { CliError, statusAfter } from './cli-error.ts';
import { logPrinter } from './print-log.ts';
import { describeFinding } from './serve.ts';

export interface RunOptions {
  strict?: boolean;
  plugins?: string[];
  config?: string;
  definitions?: string;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** The last that a command sent may still be on its way. A program that it left running is not waited for longer. */
const LAST_BYTES_MS = 1000;
const LOOK_EVERY_MS = 10;

/** These are the statuses that a shell gives. */
const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;

function variablesOf(host: Host): NodeJS.ProcessEnv {
  const { engine, dataDir } = host.parts;
  const { defaultUser, defaultPassword } = engine.broker.settings;
  const endpoint = host.endpoint(undefined, '127.0.0.1');
  const password = endpoint.password ?? (endpoint.username === defaultUser ? defaultPassword : null);
  const listeners = pluginStatuses(host, '127.0.0.1').flatMap((plugin) =>
    plugin.state === 'off' ? [] : plugin.listeners,
  );
  return {
    ...Object.fromEntries(listeners.map(({ name, url }) => [`${name.toUpperCase().replace('-', '_')}_URL`, url])),
    AMQP_URL: amqpUrl({ ...endpoint, password }),
    WARREN_HTTP_URL: `http://127.0.0.1:${endpoint.ports.http}`,
    WARREN_DATA_DIR: dataDir,
  };
}

async function runToExit([program = '', ...args]: string[], host: Host): Promise<number> {
  if (program === '') throw new CliError('The name of the program to run is empty.', NOT_FOUND);
  const child = spawn(program, args, { env: { ...process.env, ...variablesOf(host) }, stdio: 'inherit' });
  for (const signal of SIGNALS) {
    // A terminal gives Ctrl+C to the command itself, and a second one would cut its clean-up short.
    process.on(signal, () => (signal === 'SIGINT' && process.stdin.isTTY) || child.kill(signal));
  }
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? statusAfter(signal);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const [reason, status] = code === 'ENOENT' ? ['there is no such program', NOT_FOUND] : [message, NOT_EXECUTABLE];
    throw new CliError(`"${program}" could not be started: ${reason}.`, status, { cause });
  }
}

/** Returns the status to exit with. The standard output is the command's alone. */
export async function runCommand(command: string[], options: RunOptions, codeDir: string): Promise<number> {
  const { strict, plugins, config: configFile, definitions: definitionsFile } = options;
  // Exiting deletes the temporary directory, which a signal alone would not.
  const exitOn = (signal: NodeJS.Signals): never => process.exit(statusAfter(signal));
  for (const signal of SIGNALS) process.on(signal, exitOn);
  const host = await startHost(
    {
      ephemeral: true,
      ports: Object.fromEntries(LISTENER_NAMES.map((name) => [name, 0])),
      plugins,
      configFile,
      definitionsFile,
    },
    { codeDir, onLog: logPrinter(console.error) },
  ).catch((cause: unknown) => {
    throw cause instanceof StartError ? new CliError(cause.message, 1, { cause }) : cause;
  });
  try {
    const { broker, insight } = host.parts.engine;
    for (const signal of SIGNALS) process.off(signal, exitOn);
    const status = await runToExit(command, host);
    for (let left = LAST_BYTES_MS; left > 0 && broker.clients.size > 0; left -= LOOK_EVERY_MS)
      await sleep(LOOK_EVERY_MS);

    // A test may well delete its own vhost.
    const findings = [...insight.findingsOfDeletedVhosts, ...insight.findings()].filter(({ muted }) => !muted);
    for (const finding of findings) console.error(describeFinding(finding));
    const serious = findings.filter(({ kind }) => kind !== 'note').length;
    console.error(`Warren found ${serious || 'no'} ${serious === 1 ? 'error or loss' : 'errors or losses'}.`);
    return status === 0 && strict && serious > 0 ? 1 : status;
  } finally {
    await host.stop();
  }
}
