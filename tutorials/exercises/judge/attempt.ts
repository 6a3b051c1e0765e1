import { randomUUID } from 'node:crypto';
import { ApiError, type Probe, type ProbedVhost } from '#broker/contract';
import type { AttemptOptions, ExamAttempt, ExamVerdict, RunEnd } from '../../contract/index.ts';
import { Revision } from '../../playground/revision.ts';
import type { ExamEntry } from '../catalog.ts';
import { Trial } from './trial.ts';
import { verdictOf } from './verdict.ts';

/** A driver gets this long to end the program after the verdict. Cutting its connections sooner would fill its output with errors. */
const CUT_AFTER_MS = 3000;

/** One sitting of an exam, as its driver sees it. */
export class Attempt {
  readonly id = randomUUID();
  readonly owner: string;
  readonly revision = new Revision();
  /** Settles once there is a verdict. */
  readonly judged: Promise<void>;
  readonly #entry: ExamEntry;
  readonly #trial: Trial;
  #verdict: ExamVerdict | null = null;

  constructor(
    owner: string,
    entry: ExamEntry,
    { language, patienceSeconds }: AttemptOptions,
    open: (probe: Probe) => ProbedVhost,
    onError: (error: unknown) => void,
  ) {
    this.owner = owner;
    this.#entry = entry;
    const trial = (this.#trial = new Trial(open, patienceSeconds * 1000, () => this.revision.bump()));
    this.judged = trial.judge(entry.exam, onError).then((failure) => {
      this.#verdict = verdictOf(entry, trial, failure, language);
      this.revision.bump();
      setTimeout(() => trial.disconnect(), CUT_AFTER_MS).unref();
    });
  }

  get isJudged(): boolean {
    return this.#verdict !== null;
  }

  get view(): ExamAttempt {
    const { vhost, runs } = this.#trial;
    return {
      id: this.id,
      exam: this.#entry.id,
      vhost: vhost.name,
      revision: this.revision.value,
      runs: runs.filter(({ state }) => state === 'running').map(({ number, url }) => ({ number, amqpUrl: url })),
      verdict: this.#verdict,
    };
  }

  report(runNumber: number, end: RunEnd): void {
    const run = this.#trial.runs[runNumber - 1];
    if (!run) throw new ApiError(404, `this attempt has no run ${runNumber}`);
    this.#trial.ended(run, end);
  }

  /** Interrupts it if it is under way, and deletes its vhost. */
  async remove(): Promise<void> {
    this.#trial.fail({ code: 'interrupted' });
    await this.judged;
    this.#trial.disconnect();
    await this.#trial.vhost.remove();
  }
}
