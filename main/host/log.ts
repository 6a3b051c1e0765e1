import type { Log } from '#broker';
import type { LogEntry } from '#broker/contract';

const KEPT_ENTRIES = 2000;
const LONGEST_MESSAGE = 2000;

export type LogListener = (entry: LogEntry, facts: object) => void;

function describe(facts: object, text: string): string {
  const pairs = Object.entries(facts).flatMap(([name, value]: [string, unknown]) => {
    if (value instanceof Error) return value.stack ?? value.message;
    return value === undefined ? [] : `${name}=${JSON.stringify(value)}`;
  });
  return pairs.length === 0 ? text : `${text} (${pairs.join(' ')})`;
}

/** Keeps the broker's recent log for the studio. It is never given a password or a token. */
export class HostLog implements Log {
  readonly #entries: LogEntry[] = [];
  readonly #onEntry: LogListener | undefined;
  #count = 0;

  constructor(onEntry?: LogListener) {
    this.#onEntry = onEntry;
  }

  info(facts: object, text: string): void {
    this.#add('info', facts, text);
  }

  warn(facts: object, text: string): void {
    this.#add('warn', facts, text);
  }

  error(facts: object, text: string): void {
    this.#add('error', facts, text);
  }

  /** The oldest entry comes first. */
  recent(): LogEntry[] {
    return this.#entries.toSorted((a, b) => a.id - b.id);
  }

  #add(level: LogEntry['level'], facts: object, text: string): void {
    const message = describe(facts, text);
    const entry = { id: ++this.#count, time: Date.now(), level, message: message.slice(0, LONGEST_MESSAGE) };
    this.#entries[(entry.id - 1) % KEPT_ENTRIES] = entry;
    this.#onEntry?.(entry, facts);
  }
}
