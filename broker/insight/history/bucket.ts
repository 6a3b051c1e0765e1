export class Bucket {
  readonly #perMs: number;
  readonly #capacity: number;
  #tokens: number;
  #filledAt = 0;

  constructor(perSecond: number, capacity: number) {
    this.#perMs = perSecond / 1000;
    this.#tokens = this.#capacity = capacity;
  }

  /** It may go into debt by `borrowed` tokens. */
  take(cost: number, now: number, borrowed = 0): boolean {
    this.#tokens = Math.min(this.#capacity, this.#tokens + (now - this.#filledAt) * this.#perMs);
    this.#filledAt = now;
    if (this.#tokens + borrowed < 1) return false;
    this.#tokens -= cost;
    return true;
  }
}
