import { parentPort, workerData } from 'node:worker_threads';
import { amqpUrl } from '#broker/contract';
import { logPrinter } from '../cli/print-log.ts';
import type { Host } from './host.ts';
import type { LaunchOptions } from './launch-options.ts';
import { PortsBusyError, StartError } from './start-error.ts';
import { startHost } from './start.ts';
import type { FromWorker, ToWorker } from './worker-messages.ts';

const send = (message: FromWorker): void => parentPort?.postMessage(message);

let running: Host | undefined;

function announce(): void {
  if (!running) return;
  const { studioUrl, network, parts } = running;
  const { dataDir, saved } = parts;
  const { preferences } = saved.current;
  send({
    type: 'running',
    summary: { studioUrl, amqpUrl: amqpUrl(running.endpoint()), dataDir, ports: network.ports, preferences },
  });
}

async function obey(host: Host, { type }: ToWorker): Promise<void> {
  if (type === 'launch') send({ type, url: host.launchUrl() });
  else if (type === 'flush') await host.flush().then(() => send({ type }));
  else await host.stop().then(() => process.exit());
}

function refuse(error: unknown): void {
  if (!(error instanceof StartError)) throw error;
  const busy =
    error instanceof PortsBusyError
      ? { ports: error.busy.map(({ port }) => port), suggested: error.suggested }
      : undefined;
  send({ type: 'refused', message: error.message, busy });
  process.exit(1);
}

// The log goes to standard output, since the launcher holds back standard error until a window shows.
const surroundings = { codeDir: import.meta.dirname, onChange: announce, onLog: logPrinter(console.log) };

// In a worker, process.exit ends this thread alone.
void startHost(workerData as LaunchOptions, surroundings).then((host) => {
  running = host;
  parentPort?.on('message', (message: ToWorker) => void obey(host, message));
  announce();
}, refuse);
