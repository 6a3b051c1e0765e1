import type { Broker } from '../core/index.ts';

const CHECK_EVERY_MS = 1000;
/** What is kept is weighed by estimate, and may really take this much more. */
const MARGIN = 2;

export interface Kept {
  readonly bytes: number;
  forgetAll(): void;
}

/**
 * Forgets the past when it may be all that keeps the memory alarm up. An alarm with a larger cause leaves the past
 * alone, since that is where people look for the cause.
 */
export class MemoryRelief {
  readonly #broker: Broker;
  readonly #kept: Kept[];
  #timer: NodeJS.Timeout | undefined;

  constructor(broker: Broker, kept: Kept[]) {
    this.#broker = broker;
    this.#kept = kept;
  }

  alarmsChanged(): void {
    if (!this.#broker.alarms.active.includes('memory')) this.stop();
    else this.#timer ??= setInterval(() => this.#relieve(), CHECK_EVERY_MS).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #relieve(): void {
    const { alarms, settings } = this.#broker;
    const keptBytes = this.#kept.reduce((sum, { bytes }) => sum + bytes, 0);
    if (alarms.memoryUsedBytes - settings.memoryLimitBytes > MARGIN * keptBytes) return;
    for (const kept of this.#kept) kept.forgetAll();
  }
}
