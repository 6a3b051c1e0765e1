import { rmSync } from 'node:fs';
import { isOutOfSpace, type Log } from '#broker';
import { writePrivateFile } from './private-file.ts';

const RETRY_MS = 1000;

/** Writes the host's small files. A full disk only puts that off, since Warren must run for its queues to be drained. */
export class HostFiles {
  readonly #log: Log;
  /** This holds, by path, the content for which the disk had no room. */
  readonly #unwritten = new Map<string, string | Buffer>();
  #retry: NodeJS.Timeout | undefined;

  constructor(log: Log) {
    this.#log = log;
  }

  write(path: string, content: string | Buffer): void {
    try {
      writePrivateFile(path, content);
      this.#unwritten.delete(path);
    } catch (error) {
      if (!isOutOfSpace(error)) throw error;
      if (!this.#unwritten.has(path)) this.#log.warn({}, `The disk is full: ${path} is written when there is room`);
      this.#unwritten.set(path, content);
      this.#retry ??= setTimeout(() => this.#writeAgain(), RETRY_MS).unref();
    }
  }

  remove(path: string): void {
    this.#unwritten.delete(path);
    rmSync(path, { force: true });
  }

  stop(): void {
    clearTimeout(this.#retry);
  }

  #writeAgain(): void {
    this.#retry = undefined;
    for (const [path, content] of this.#unwritten) {
      try {
        this.write(path, content);
      } catch (error) {
        this.#unwritten.delete(path);
        this.#log.error({ err: error }, `${path} could not be written`);
      }
    }
  }
}
