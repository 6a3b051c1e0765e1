import { REFUSED, STORED } from '../core/index.ts';
import type { Channel } from './channel.ts';

/** Consecutive publishes that get the same answer. */
interface Run {
  upTo: number;
  ack: boolean;
  /** It waits for the disk. */
  unsynced: boolean;
  /** When it was closed to further publishes, or undefined while it is open. */
  sealedAt: number | undefined;
  traceIds: number[] | undefined;
}

/** A channel's publisher confirms. They go out in order, one frame for as many as possible, and never before the sync. */
export class Confirms {
  readonly #channel: Channel;
  #runs: Run[] = [];
  #open: Run | undefined;
  #published = 0;
  #answered = 0;
  #delay: NodeJS.Timeout | undefined;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  get outstanding(): number {
    return this.#published - this.#answered;
  }

  record(outcome: number, traceId: number): void {
    const ack = (outcome & REFUSED) === 0;
    const run = this.#open?.ack === ack ? this.#open : this.#startRun(ack);
    run.upTo = ++this.#published;
    if (outcome & STORED) run.unsynced = true;
    if (traceId !== 0) (run.traceIds ??= []).push(traceId);
  }

  /** No more publishes are coming for now. */
  seal(): void {
    const run = this.#open;
    if (!run) return;
    this.#open = undefined;
    run.sealedAt = performance.now();
    if (!run.unsynced) return this.send();
    this.#channel.vhost.messages.synced(() => {
      run.unsynced = false;
      this.send();
    });
  }

  /** Sends every confirm that is due. */
  send(): void {
    const { vhost } = this.#channel;
    const { withholdConfirms, confirmDelayMs } = vhost.faults;
    if (withholdConfirms) return;
    const now = performance.now();
    const waitMs = ({ unsynced, sealedAt }: Run): number =>
      unsynced || sealedAt === undefined ? Infinity : sealedAt + confirmDelayMs - now;
    const firstWaiting = this.#runs.findIndex((run) => waitMs(run) > 0);
    const due = this.#runs.splice(0, firstWaiting < 0 ? Infinity : firstWaiting);
    due.forEach((run, place) => {
      for (const traceId of run.traceIds ?? []) vhost.observer.confirmed?.(vhost, traceId, run.ack);
      if (due[place + 1]?.ack !== run.ack) this.#answer(run);
    });
    const nextMs = this.#runs[0] ? waitMs(this.#runs[0]) : Infinity;
    clearTimeout(this.#delay);
    if (nextMs < Infinity) this.#delay = setTimeout(() => this.send(), nextMs + 1).unref();
  }

  abandon(): void {
    clearTimeout(this.#delay);
    this.#runs = [];
    this.#open = undefined;
  }

  #startRun(ack: boolean): Run {
    this.seal();
    const run = { upTo: 0, ack, unsynced: false, sealedAt: undefined, traceIds: undefined };
    this.#runs.push(run);
    this.#channel.connection.unsealed.add(this);
    return (this.#open = run);
  }

  #answer({ upTo, ack }: Run): void {
    const count = upTo - this.#answered;
    this.#answered = upTo;
    if (ack) this.#channel.vhost.counts.confirmed += count;
    this.#channel.send(ack ? 'basic.ack' : 'basic.nack', { deliveryTag: upTo, multiple: count > 1 });
  }
}
