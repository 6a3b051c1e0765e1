/** A binary format can hold a value in one byte, and each takes far longer to decode than to send. */
export const MOST_VALUES = 50_000;

export class TooManyValues extends Error {}

/** Counts the values that the decoding of one body makes, so that it ends before it can keep clients waiting. */
export class Work {
  #left = MOST_VALUES;

  spend(values = 1): void {
    if ((this.#left -= values) < 0) throw new TooManyValues();
  }
}
