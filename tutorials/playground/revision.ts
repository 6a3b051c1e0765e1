const LONG_POLL_MS = 25_000;

/** A number that rises with each change, which a request can wait on. */
export class Revision {
  /** Starts from the clock, so that a number from before a restart is never taken for the current one. */
  value = Date.now();
  readonly #waiting = new Set<() => void>();

  bump(): void {
    this.value++;
    for (const wake of this.#waiting) wake();
  }

  /** Resolves when the revision is no longer `known`, the request is abandoned, or it has waited long enough. */
  async past(known: number | undefined, abandoned: AbortSignal): Promise<void> {
    if (known !== this.value) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, LONG_POLL_MS).unref();
      this.#waiting.add(wake);
      abandoned.addEventListener('abort', wake);
    });
  }
}
