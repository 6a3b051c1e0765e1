import { createInterface } from 'node:readline/promises';
import { amqpUrl, findingText, type Finding } from '#broker/contract';
import { alwaysOnNote } from '../config/plugin-names.ts';
import type { Host } from '../host/host.ts';
import type { LaunchOptions } from '../host/launch-options.ts';
import { pluginStatuses } from '../host/plugins/plugin-status.ts';
import { PortsBusyError, StartError } from '../host/start-error.ts';
import { startHost } from '../host/start.ts';
import { CliError } from './cli-error.ts';
import { clock, logPrinter } from './print-log.ts';
import { printable } from './printable.ts';

/** Confirmed messages are on disk already, so a stop that cannot finish loses nothing that was promised. */
const STOP_DEADLINE_MS = 10_000;

export function describeFinding(finding: Finding): string {
  const { title, why, hints, fix } = findingText(finding);
  const place = finding.vhost === null ? '' : ` in vhost '${finding.vhost}'`;
  const lines = [`${clock(finding.lastAt)} coach, ${finding.kind}${place}: ${title}`, why, ...hints, `Fix: ${fix}`];
  return lines.map(printable).join('\n         ');
}

function printReady(host: Host): void {
  const endpoint = host.endpoint();
  const { status } = host.tls;
  const { dataDir, engine } = host.parts;
  const rows = [
    ['Studio', host.studioUrl],
    ['AMQP', amqpUrl(endpoint)],
    ['TLS', status.state === 'ready' && endpoint.ports.amqps !== 0 && amqpUrl(endpoint, { tls: true })],
    ...pluginStatuses(host)
      .filter(({ state }) => state !== 'off')
      .map(({ title, listeners }) => [title, listeners.map(({ url }) => url).join('  ')] as const),
    ['CA file', status.state === 'ready' && status.caFile],
    ['Data', dataDir],
    ['Open as', host.network.isOpen && host.network.names.join(', ')],
  ] as const;
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  const lines = rows.flatMap(([label, value]) => (value ? `  ${label.padEnd(width)}${printable(value)}` : []));
  lines.push(...alwaysOnNote(host.network.fixedPlugins));
  console.log([`Warren ${engine.broker.settings.version} is ready.`, ...lines, 'Press Ctrl+C to stop.'].join('\n'));
}

function fail(error: unknown): never {
  console.error(printable((error as Error).message));
  process.exit(1);
}

async function acceptsOtherPorts({ message, suggested }: PortsBusyError): Promise<boolean> {
  const terminal = createInterface(process.stdin, process.stdout).on('SIGINT', () => process.exit(1));
  const answer = await terminal.question(`${message}\nUse ${Object.values(suggested).join(', ')} from now on? [Y/n] `);
  terminal.close();
  return /^(y|yes|)$/i.test(answer.trim());
}

async function start(options: LaunchOptions, codeDir: string, mayAsk: boolean): Promise<Host> {
  try {
    return await startHost(options, {
      codeDir,
      onLog: logPrinter(console.error),
      onFinding: (finding) => console.log(describeFinding(finding)),
    });
  } catch (cause) {
    if (!(cause instanceof StartError)) throw cause;
    if (!(cause instanceof PortsBusyError)) throw new CliError(cause.message, 1, { cause });
    if (mayAsk && (await acceptsOtherPorts(cause))) {
      return start({ ...options, chosenPorts: { ...options.chosenPorts, ...cause.suggested } }, codeDir, mayAsk);
    }
    const flags = Object.entries(cause.suggested).map(([name, port]) => `--${name}-port ${port}`);
    throw new CliError(`${cause.message}\nStop it, or choose other ports: ${flags.join(' ')}`, 1, { cause });
  }
}

/** Runs Warren in this process until a signal ends it. `mayAsk` allows a question about busy ports. */
export async function serve(options: LaunchOptions, codeDir: string, mayAsk = false): Promise<Host> {
  const starting = start(options, codeDir, mayAsk);
  let stopping: Promise<never> | undefined;
  // npm passes on a Ctrl+C that the terminal has delivered already, so a repeat must not cut the flush short.
  function stop(): void {
    setTimeout(() => process.exit(1), STOP_DEADLINE_MS);
    stopping ??= starting.then((host) => host.stop()).then(() => process.exit(0), fail);
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK']) process.on(signal, stop);

  const host = await starting;
  await host.tlsSettled;
  if (!stopping) printReady(host);
  return host;
}
