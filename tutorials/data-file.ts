import { readFileSync, renameSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { ZodType } from 'zod';

/** A JSON file in the data directory. It is read on first use, and each change replaces it whole. */
export class DataFile<Content extends { version: number }> {
  readonly #path: string;
  readonly #schema: ZodType<Content>;
  readonly #empty: Content;
  readonly #onError: (error: unknown) => void;
  readonly #inTurn = pLimit(1);
  #content: Content | undefined;
  #isStale = false;

  constructor(path: string, schema: ZodType<Content>, empty: Content, onError: (error: unknown) => void) {
    this.#path = path;
    this.#schema = schema;
    this.#empty = empty;
    this.#onError = onError;
  }

  get content(): Content {
    return (this.#content ??= this.#read());
  }

  /** Changes that come while a write is waiting share it. */
  change(part: Partial<Content>): void {
    this.#content = { ...this.content, ...part };
    if (!this.#isStale) void this.#inTurn(() => this.#write().catch(this.#onError));
    this.#isStale = true;
  }

  saved(): Promise<void> {
    return this.#inTurn(() => undefined);
  }

  /** A file that cannot be understood is set aside, never written over: a newer Warren may have made it. */
  #read(): Content {
    try {
      return this.#schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(this.#path))));
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return this.#empty;
      const kept = `${this.#path}.unreadable-${Date.now()}`;
      renameSync(this.#path, kept);
      this.#onError(
        new Error(`${this.#path} is not in format ${this.#empty.version}, and was moved to ${kept}`, { cause }),
      );
      return this.#empty;
    }
  }

  async #write(): Promise<void> {
    this.#isStale = false;
    const draft = `${this.#path}.new`;
    await writeFile(draft, JSON.stringify(this.#content, null, 2), { flush: true });
    await rename(draft, this.#path);
  }
}
