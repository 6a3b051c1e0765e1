import { REFUSED, STORED } from '../../core/index.ts';
import type { Channel } from './channel.ts';

/** Up to this many publishes at a time are answered frame for frame as RabbitMQ would. More are a stream. */
const FEW = 64;
/** Of a run that is withheld, only the stories of so many of the newest messages are told of its confirm. */
const MOST_WITHHELD_TRACES = 10_000;

/** Consecutive publishes that get the same answer. */
interface Run {
  from: number;
  upTo: number;
  ack: boolean;
  /** It waits for the disk. */
  unsynced: boolean;
  /** When it was closed to further publishes, or undefined while more may come. */
  sealedAt: number | undefined;
  traceIds: number[] | undefined;
}

const countOf = (runs: Run[]): number => runs.reduce((sum, { from, upTo }) => sum + upTo - from + 1, 0);

/**
 * A channel's publisher confirms, which never come before the sync. As in RabbitMQ, an unroutable publish is answered
 * at once, and one that is not stored may overtake those that wait for the disk. A stream of publishes is answered in
 * order, with one frame for as many as possible.
 */
export class Confirms {
  outstanding = 0;
  readonly #channel: Channel;
  /** Unanswered, in order. */
  readonly #runs: Run[] = [];
  #unsealed: Run[] = [];
  #open: Run | undefined;
  #published = 0;
  #publishedAtSeal = 0;
  /** How many of the first runs `#joinWithheld` has been through. */
  #joined = 0;
  #delay: NodeJS.Timeout | undefined;

  constructor(channel: Channel) {
    this.#channel = channel;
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
    this.#channel.vhost.messages.synced(() => {
      for (const run of runs) run.unsynced = false;
      this.send();
    });
  }

  /** Sends every confirm that is due. */
  send(): void {
    const { withholdConfirms, confirmDelayMs } = this.#channel.vhost.faults;
    if (withholdConfirms) return this.#joinWithheld();
    this.#joined = 0;
    const runs = this.#runs;
    const now = performance.now();
    const waitMs = ({ unsynced, sealedAt }: Run): number =>
      unsynced || sealedAt === undefined ? Infinity : sealedAt + confirmDelayMs - now;
    if (this.outstanding <= FEW) {
      const due: Run[] = [];
      for (const run of runs.splice(0)) (waitMs(run) > 0 ? runs : due).push(run);
      this.#answerFew(due);
    } else {
      const firstWaiting = runs.findIndex((run) => waitMs(run) > 0);
      this.#answerInOrder(runs.splice(0, firstWaiting < 0 ? Infinity : firstWaiting));
    }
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
    this.#channel.connection.unsealed.add(this);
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

  #answerInOrder(due: Run[]): void {
    let count = 0;
    due.forEach((run, place) => {
      count += this.#account(run);
      if (due[place + 1]?.ack === run.ack) return;
      this.#write(run.ack, run.upTo, count > 1 || !run.ack);
      count = 0;
    });
  }

  /** Acks go first. One frame covers all that lie below any publish with another answer, or with none yet. */
  #answerFew(due: Run[]): void {
    for (const ack of [true, false]) {
      const alike = due.filter((run) => run.ack === ack);
      if (alike.length === 0) continue;
      const cutoff = Math.min(this.#runs[0]?.from ?? Infinity, due.find((run) => run.ack !== ack)?.from ?? Infinity);
      // RabbitMQ spares a lone ack the `multiple` flag, but not a lone nack.
      const covered = ack && countOf(alike) === 1 ? undefined : alike.findLast(({ upTo }) => upTo < cutoff);
      if (covered) this.#write(ack, covered.upTo, true);
      for (const run of alike) {
        this.#account(run);
        if (covered && run.upTo <= covered.upTo) continue;
        for (let tag = run.from; tag <= run.upTo; tag++) this.#write(ack, tag, false);
      }
    }
  }

  /** Notes that a run is answered, and returns its length. */
  #account({ from, upTo, ack, traceIds }: Run): number {
    const { vhost } = this.#channel;
    const count = upTo - from + 1;
    this.outstanding -= count;
    if (ack) {
      vhost.counts.confirmed += count;
      this.#channel.counts.confirmed += count;
    }
    for (const traceId of traceIds ?? []) this.#channel.connection.broker.observer.confirmed?.(vhost, traceId, ack);
    return count;
  }

  #write(ack: boolean, deliveryTag: number, multiple: boolean): void {
    this.#channel.send(ack ? 'basic.ack' : 'basic.nack', { deliveryTag, multiple });
  }
}
