import { readFileSync, renameSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';

const VERSION = 1;

const recordSchema = z.object({
  current: z.string().optional(),
  done: z.array(z.string()).default([]),
  predictions: z.record(z.string(), z.array(z.string())).default({}),
});
const fileSchema = z.object({ version: z.literal(VERSION), lessons: z.record(z.string(), recordSchema) });

/** Steps are kept by id, so a later release can add or reorder them. */
export type LessonRecord = z.output<typeof recordSchema>;

/** `progress.json` in the data directory. */
export class Progress {
  readonly #path: string;
  readonly #onError: (error: unknown) => void;
  #lessons: Record<string, LessonRecord> | undefined;
  #saving = Promise.resolve();

  constructor(dataDir: string, onError: (error: unknown) => void) {
    this.#path = join(dataDir, 'progress.json');
    this.#onError = onError;
  }

  of(lesson: string): LessonRecord {
    return (this.#lessons ??= this.#read())[lesson] ?? recordSchema.parse({});
  }

  update(lesson: string, change: Partial<LessonRecord>): void {
    const record = { ...this.of(lesson), ...change };
    this.#save({ ...this.#lessons, [lesson]: record });
  }

  clear(): void {
    this.#save({});
  }

  saved(): Promise<void> {
    return this.#saving;
  }

  #save(lessons: Record<string, LessonRecord>): void {
    this.#lessons = lessons;
    this.#saving = this.#saving.then(() => this.#write()).catch(this.#onError);
  }

  /** A file that cannot be understood is set aside, never written over: a newer Warren may have made it. */
  #read(): Record<string, LessonRecord> {
    try {
      return fileSchema.parse(JSON.parse(new TextDecoder().decode(readFileSync(this.#path)))).lessons;
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return {};
      const kept = `${this.#path}.unreadable-${Date.now()}`;
      renameSync(this.#path, kept);
      this.#onError(new Error(`lesson progress is not in format ${VERSION}, and was moved to ${kept}`, { cause }));
      return {};
    }
  }

  async #write(): Promise<void> {
    const draft = `${this.#path}.new`;
    await writeFile(draft, JSON.stringify({ version: VERSION, lessons: this.#lessons }, null, 2), { flush: true });
    await rename(draft, this.#path);
  }
}
