import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { LaunchOptions } from '../host/launch-options.ts';
import type { FromWorker, HostSummary, ToWorker } from '../host/worker-messages.ts';

export type Refusal = Extract<FromWorker, { type: 'refused' }>;

interface Events {
  /** The summary is new, or gone. */
  change: [];
  started: [];
  refused: [Refusal];
  died: [reason: string];
  launch: [url: string];
  flush: [];
}

/** Confirmed messages are on disk already, so a quit that cannot flush loses nothing that was promised. */
const FLUSH_DEADLINE_MS = 10_000;

/** The host, in a worker thread so that a flood of messages never freezes the window. */
export class HostThread extends EventEmitter<Events> {
  /** Undefined unless the host is running. */
  summary: HostSummary | undefined;
  readonly #workerFile: string;
  #worker: Worker | undefined;
  #stopping = false;

  constructor(workerFile: string) {
    super();
    this.#workerFile = workerFile;
  }

  start(options: LaunchOptions): void {
    let refusal: Refusal | undefined;
    let failure: Error | undefined;
    this.#worker = new Worker(this.#workerFile, { workerData: options })
      .on('message', (message: FromWorker) => {
        if (message.type === 'refused') refusal = message;
        else if (message.type === 'running') this.#running(message.summary);
        else if (message.type === 'launch') this.emit('launch', message.url);
        else this.emit('flush');
      })
      .on('error', (error) => (failure = error))
      // Reported only now, when the ports and the data directory are free for another try.
      .on('exit', (code) => {
        this.#worker = this.summary = undefined;
        if (this.#stopping) return;
        this.emit('change');
        if (refusal) this.emit('refused', refusal);
        else this.emit('died', failure?.message ?? `exit code ${code}`);
      });
  }

  /** An address that opens the studio logged in, once. */
  async launchUrl(): Promise<string> {
    this.#send({ type: 'launch' });
    const [url] = (await once(this, 'launch')) as Events['launch'];
    return url;
  }

  async flush(): Promise<void> {
    if (!this.summary) return;
    this.#send({ type: 'flush' });
    await Promise.race([once(this, 'flush'), delay(FLUSH_DEADLINE_MS, undefined, { ref: false })]);
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    const worker = this.#worker;
    if (!worker) return;
    this.#send({ type: 'stop' });
    const exit = new Promise((resolve) => worker.once('exit', resolve));
    await Promise.race([exit, delay(FLUSH_DEADLINE_MS, undefined, { ref: false })]);
  }

  #running(summary: HostSummary): void {
    const isFirst = !this.summary;
    this.summary = summary;
    this.emit('change');
    if (isFirst && !this.#stopping) this.emit('started');
  }

  #send(message: ToWorker): void {
    this.#worker?.postMessage(message);
  }
}
