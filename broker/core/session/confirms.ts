import { REFUSED, STORED } from '../message/outcome.ts';
import type { Vhost, VhostObserver } from '../topology/vhost.ts';
import type { ConfirmRun, SessionSink } from './sink.ts';

/** Up to this many publishes at a time are answered in the order that RabbitMQ would. More are a stream. */
const FEW = 64;
/** Of a run that is withheld, only the stories of so many of the newest messages are told of its confirm. */
const MOST_WITHHELD_TRACES = 10_000;

interface Run extends ConfirmRun {
  /** It waits for the disk. */
  unsynced: boolean;
  /** It is undefined while more publishes may join the run. */
  sealedAt: number | undefined;
  traceIds: number[] | undefined;
}

export interface ConfirmHooks {
  /** This comes for a traced message alone. */
  confirmed(vhost: Vhost, traceId: number, ack: boolean): void;
}

interface Owner {
  readonly vhost: Vhost;
  readonly sink: Pick<SessionSink, 'confirmed'>;
  readonly counts: { confirmed: number };
}

/**
 * A session's publisher confirms, which never come before the sync. As in RabbitMQ, an unroutable publish is answered
 * at once, and one that is not stored may overtake those that wait for the disk. A stream is answered in order.
 */
export class Confirms {
  outstanding = 0;
  readonly #session: Owner;
  readonly #toSeal: Set<Confirms>;
  /** These are unanswered, and in order. */
  readonly #runs: Run[] = [];
  #unsealed: Run[] = [];
  #open: Run | undefined;
  #published = 0;
  #publishedAtSeal = 0;
  /** `#joinWithheld` has been through this many of the first runs. */
  #joined = 0;
  #delay: NodeJS.Timeout | undefined;

  /** It adds itself to `toSeal` whenever it needs a call of `seal`. */
  constructor(session: Owner, toSeal: Set<Confirms>) {
    this.#session = session;
    this.#toSeal = toSeal;
  }

  record(outcome: number, traceId: number): void {
    const ack = (outcome & REFUSED) === 0;
    const unsynced = ack && (outcome & STORED) !== 0;
    const isStream = ++this.#published - this.#publishedAtSeal > FEW;
    const isUnroutable = outcome === 0 && !isStream;
    const open = this.#open;
    const joins = open?.ack === ack && (isStream || (open.unsynced === unsynced && !isUnroutable));
    const run = joins ? open : this.#startRun(ack);
    this.outstanding++;
    run.upTo = this.#published;
    if (unsynced) run.unsynced = true;
    if (traceId !== 0) (run.traceIds ??= []).push(traceId);
    if (!isUnroutable) return;
    this.#open = undefined;
    run.sealedAt = performance.now();
    this.send();
  }

  /** No more publishes are coming for now. */
  seal(): void {
    const runs = this.#unsealed;
    if (runs.length === 0) return;
    this.#unsealed = [];
    this.#open = undefined;
    this.#publishedAtSeal = this.#published;
    const now = performance.now();
    for (const run of runs) run.sealedAt ??= now;
    if (runs.some(({ unsynced }) => !unsynced)) this.send();
    if (!runs.some(({ unsynced }) => unsynced)) return;
    this.#session.vhost.messages.synced(() => {
      for (const run of runs) run.unsynced = false;
      this.send();
    });
  }

  /** Sends every confirm that is due. */
  send(): void {
    const { withholdConfirms, confirmDelayMs } = this.#session.vhost.faults;
    if (withholdConfirms) return this.#joinWithheld();
    this.#joined = 0;
    const runs = this.#runs;
    const now = performance.now();
    const waitMs = ({ unsynced, sealedAt }: Run): number =>
      unsynced || sealedAt === undefined ? Infinity : sealedAt + confirmDelayMs - now;
    const inOrder = this.outstanding > FEW;
    let due: Run[] = [];
    if (inOrder) {
      const firstWaiting = runs.findIndex((run) => waitMs(run) > 0);
      due = runs.splice(0, firstWaiting < 0 ? Infinity : firstWaiting);
    } else for (const run of runs.splice(0)) (waitMs(run) > 0 ? runs : due).push(run);
    for (const run of due) this.#account(run);
    if (due.length > 0) this.#session.sink.confirmed(due, runs[0]?.from ?? Infinity, inOrder);
    const nextMs = runs[0] ? waitMs(runs[0]) : Infinity;
    clearTimeout(this.#delay);
    if (nextMs < Infinity) this.#delay = setTimeout(() => this.send(), nextMs + 1).unref();
  }

  abandon(): void {
    clearTimeout(this.#delay);
    this.#runs.length = this.#unsealed.length = this.outstanding = this.#joined = 0;
    this.#open = undefined;
  }

  #startRun(ack: boolean): Run {
    const run = { from: this.#published, upTo: 0, ack, unsynced: false, sealedAt: undefined, traceIds: undefined };
    this.#runs.push(run);
    this.#unsealed.push(run);
    this.#toSeal.add(this);
    return (this.#open = run);
  }

  /** The fault may be on for days, so neighbours that wait for nothing else and get the same answer become one run. */
  #joinWithheld(): void {
    const runs = this.#runs;
    for (const run of runs.splice(this.#joined)) {
      const last = runs.at(-1);
      const isFinal = runs.length === this.#joined && !run.unsynced && run.sealedAt !== undefined;
      if (isFinal && last?.ack === run.ack) {
        last.upTo = run.upTo;
        last.sealedAt = run.sealedAt;
        const traceIds = (last.traceIds ??= []);
        for (const traceId of run.traceIds ?? []) traceIds.push(traceId);
        if (traceIds.length > 2 * MOST_WITHHELD_TRACES) last.traceIds = traceIds.slice(-MOST_WITHHELD_TRACES);
      } else {
        runs.push(run);
        if (isFinal) this.#joined++;
      }
    }
  }

  #account({ from, upTo, ack, traceIds }: Run): void {
    const { vhost, counts } = this.#session;
    const count = upTo - from + 1;
    this.outstanding -= count;
    if (ack) {
      vhost.counts.confirmed += count;
      counts.confirmed += count;
    }
    const observer: VhostObserver & Partial<ConfirmHooks> = vhost.observer;
    for (const traceId of traceIds ?? []) observer.confirmed?.(vhost, traceId, ack);
  }
}
