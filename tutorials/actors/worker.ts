import { setMaxListeners } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { ActorPool } from './pool.ts';
import type { Call, Report } from './messages.ts';

const REPORT_INTERVAL_MS = 80;

// Every send in progress listens for the end of its connection.
setMaxListeners(0);

let pending: NodeJS.Timeout | undefined;
const pool = new ActorPool(() => (pending ??= setTimeout(report, REPORT_INTERVAL_MS)));

function report(answer?: Report['answer']): void {
  clearTimeout(pending);
  pending = undefined;
  parentPort?.postMessage({ changes: pool.takeChanges(), answer } satisfies Report);
}

async function answer({ id, method, parameters }: Call): Promise<void> {
  try {
    report({ id, result: await (pool[method] as (...parameters: unknown[]) => unknown).apply(pool, parameters) });
  } catch (error) {
    report({ id, error: (error as Error).message });
  }
}

parentPort?.on('message', (call: Call) => void answer(call));
