import type { Probe, ProbedVhost, PreparedMessage } from '#broker/contract';
import type { RunEnd } from '../../contract/index.ts';
import type { Noun, StepKind } from '../words/index.ts';
import type { Failure, Rules } from './exam.ts';
import { probeFor } from './probe.ts';
import type { Run } from './run.ts';
import { Subject } from './subject.ts';

/** Time is counted in ticks, so that a busy or sleeping host does not use up the program's patience. */
const TICK_MS = 25;
const CONNECT_PATIENCE_FACTOR = 2.5;
/** How long the frames of a program that has exited may take to arrive. */
const DRAIN_MS = 2000;
/** How long a driver may take to kill a run. */
const KILL_MS = 10_000;
/** A step is progress only the first few times, so that a program which goes round in circles runs out of patience. */
const MOST_USEFUL_REPEATS = 6;

export interface Exam {
  lesson: string;
  /** Sets the vhost up, starts the program, and returns what it did wrong, if anything. */
  judge(trial: Trial): Promise<Failure | undefined>;
}

/** An exam under way: its vhost, its messages, the program's runs and the clock. The exam itself says what is right. */
export class Trial {
  readonly vhost: ProbedVhost;
  readonly runs: Run[] = [];
  readonly patienceMs: number;
  rules: Rules = { identify: () => undefined };
  /** The program has connected by these. */
  readonly protocols = new Set<string>();
  lastRefusal: string | undefined;
  /** Whether a wait ended because the program made no progress. */
  hasStalled = false;
  readonly #subjects: Subject[] = [];
  readonly #waits = new Set<() => void>();
  readonly #onRunsChanged: () => void;
  readonly #ticker: NodeJS.Timeout;
  #conclude: ((failure: Failure | undefined) => void) | undefined;
  #nowMs = 0;
  #progressMs = 0;

  constructor(open: (probe: Probe) => ProbedVhost, patienceMs: number, onRunsChanged: () => void) {
    this.vhost = open(probeFor(this));
    this.patienceMs = patienceMs;
    this.#onRunsChanged = onRunsChanged;
    this.#ticker = setInterval(() => this.#tick(), TICK_MS);
  }

  /** Resolves with the first failure, be it the exam's own or one that any exam has. */
  judge(exam: Exam, onError: (error: unknown) => void): Promise<Failure | undefined> {
    return new Promise((resolve) => {
      this.#conclude = resolve;
      exam.judge(this).then(
        (failure) => this.#finish(failure),
        (error: unknown) => {
          onError(error);
          this.fail({ code: 'interrupted' });
        },
      );
    });
  }

  subjects(noun: Noun, names: number | (number | string)[]): Subject[] {
    const all = typeof names === 'number' ? Array.from({ length: names }, (_, index) => index + 1) : names;
    const subjects = all.map((name) => new Subject(noun, name));
    this.#subjects.push(...subjects);
    return subjects;
  }

  declare(...queues: string[]): void {
    for (const queue of queues) this.vhost.declareQueue(queue);
  }

  send(subject: Subject, message: PreparedMessage, step: StepKind = 'sent'): void {
    this.note(subject, step, message.exchange ?? message.routingKey);
    this.vhost.publish(message);
  }

  depth(queue: string): number {
    return this.vhost.queues().find(({ name }) => name === queue)?.depth ?? 0;
  }

  note(subject: Subject, kind: StepKind, place?: string): void {
    subject.add(kind, place);
    if (subject.count(kind) <= MOST_USEFUL_REPEATS) this.progress();
  }

  progress(): void {
    this.#progressMs = this.#nowMs;
  }

  start(): Run {
    const run: Run = {
      ...this.vhost.addLogin(),
      number: this.runs.length + 1,
      state: 'running',
      sinceMs: this.#nowMs,
      restarts: false,
      hasConnected: false,
      reads: new Set(),
      end: undefined,
    };
    this.runs.push(run);
    this.progress();
    this.#onRunsChanged();
    return run;
  }

  /** From this moment nothing that the run sends takes effect. A rule may call it. */
  kill(run: Run, { restarts } = { restarts: false }): void {
    if (run.state === 'killed' || run.state === 'over') return;
    const hasExited = run.state === 'exited';
    Object.assign(run, { state: 'killed', sinceMs: this.#nowMs, restarts, end: undefined });
    // The step that the rule was asked about is noted first.
    queueMicrotask(() => {
      this.#noteForAll('killed');
      if (hasExited) this.#bury(run);
    });
    this.#onRunsChanged();
  }

  /** Takes a driver's report. */
  ended(run: Run, end: RunEnd): void {
    if (run.state === 'killed') return this.#bury(run);
    if (run.state !== 'running') return;
    Object.assign(run, { state: 'exited', sinceMs: this.#nowMs, end });
    if (end.limit) this.fail({ code: end.limit === 'output' ? 'output-flood' : 'forks' });
    else if (!run.hasConnected) this.fail({ code: 'exited-unconnected' });
    this.#onRunsChanged();
  }

  async crash(): Promise<void> {
    this.#noteForAll('crashed');
    await this.vhost.crash();
  }

  /** Ends the trial at once, unless it has ended. A rule may call it. */
  fail(failure: Failure): void {
    this.#finish(failure);
  }

  /** Resolves when the check holds, or with `false` once the program has ended or stalled. After a failure it never does. */
  async until(check: () => boolean): Promise<boolean> {
    await this.#wait(() => check() || this.#hasStopped());
    return check();
  }

  /** Waits so long, or until the check holds. */
  async pause(ms: number, check = (): boolean => false): Promise<void> {
    const endMs = this.#nowMs + ms;
    await this.#wait(() => this.#nowMs >= endMs || check());
  }

  /** Cuts off whatever is still connected. */
  disconnect(): void {
    for (const run of this.runs) this.#bury(run);
  }

  #finish(failure: Failure | undefined): void {
    this.#conclude?.(failure);
    this.#conclude = undefined;
    clearInterval(this.#ticker);
    for (const run of this.runs) if (run.state === 'running' || run.state === 'exited') run.state = 'killed';
  }

  #noteForAll(kind: StepKind): void {
    for (const subject of this.#subjects) if (subject.steps.length > 0) subject.add(kind);
  }

  #bury(run: Run): void {
    if (run.state === 'over') return;
    run.state = 'over';
    this.vhost.removeLogin(run.username);
    if (!run.restarts || !this.#conclude) return;
    this.#noteForAll('restarted');
    this.start();
  }

  #hasStopped(): boolean {
    const live = this.runs.filter(({ state }) => state !== 'over');
    if (live.length === 0 || this.runs.some(({ state, end }) => state === 'over' && end && end.exit !== 0)) return true;
    if (live.some(({ state, hasConnected }) => state !== 'running' || !hasConnected)) return false;
    return (this.hasStalled ||= this.#nowMs - this.#progressMs > this.patienceMs);
  }

  #wait(isOver: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const look = (): void => {
        if (!isOver()) return;
        this.#waits.delete(look);
        resolve();
      };
      this.#waits.add(look);
    });
  }

  #tick(): void {
    this.#nowMs += TICK_MS;
    if (!this.vhost.isIntact) return this.fail({ code: 'interrupted' });
    const connectMs = this.patienceMs * CONNECT_PATIENCE_FACTOR;
    for (const run of this.runs) {
      const elapsedMs = this.#nowMs - run.sinceMs;
      if (run.state === 'exited' && (elapsedMs > DRAIN_MS || !this.vhost.isConnected(run.username))) this.#bury(run);
      else if (run.state === 'killed' && elapsedMs > KILL_MS) return this.fail({ code: 'interrupted' });
      else if (run.state === 'running' && !run.hasConnected && elapsedMs > connectMs)
        return this.fail({ code: 'never-connected', facts: { seconds: connectMs / 1000 } });
    }
    for (const look of this.#waits) look();
  }
}
