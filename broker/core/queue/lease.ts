import { Timer, type VhostClock } from '../scheduling/clock.ts';

/** Says when a queue has gone unused for as long as `x-expires`, or a policy, allows. */
export class Lease {
  readonly #clock: VhostClock;
  readonly #timer: Timer;
  #endsAt = 0;

  constructor(clock: VhostClock, expire: () => void) {
    this.#clock = clock;
    this.#timer = new Timer(clock, () => (this.#endsAt <= clock.now() ? expire() : this.#timer.by(this.#endsAt)));
  }

  renew(lengthMs: number): void {
    this.#timer.by((this.#endsAt = this.#clock.now() + lengthMs));
  }

  cancel(): void {
    this.#timer.cancel();
  }
}
