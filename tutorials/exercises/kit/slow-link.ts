import type { Origin } from '../judge/exam.ts';
import type { Run } from '../judge/run.ts';
import type { Trial } from '../judge/trial.ts';

const DELAY_MS = 1000;

/**
 * Nothing orders a publish on one connection before an ack on another, so which arrives first is luck. This takes the
 * luck out: the first such publish is late. A program that waits for its confirm is only slower for it.
 */
export class SlowLink {
  readonly #trial: Trial;
  /** These connections have had a delivery. */
  readonly #consuming = new Map<number, Run>();
  #state: 'unused' | 'holding' | 'used' = 'unused';

  constructor(trial: Trial) {
    this.#trial = trial;
  }

  noteDelivery({ connection, run }: Origin): void {
    this.#consuming.set(connection, run);
  }

  holds(origin: Origin): boolean {
    const canBeOvertaken = [...this.#consuming].some(
      ([connection, run]) => run === origin.run && connection !== origin.connection,
    );
    if (this.#state === 'used' || !canBeOvertaken) return false;
    if (this.#state === 'unused') void this.#holdAWhile();
    return true;
  }

  async #holdAWhile(): Promise<void> {
    this.#state = 'holding';
    await this.#trial.pause(DELAY_MS);
    this.#state = 'used';
    this.#trial.vhost.release();
  }
}
