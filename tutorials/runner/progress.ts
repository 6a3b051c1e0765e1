import { join } from 'node:path';
import { z } from 'zod';
import { DataFile } from '../data-file.ts';

const VERSION = 1;

const recordSchema = z.object({
  current: z.string().optional(),
  done: z.array(z.string()).default([]),
  shown: z.array(z.string()).default([]),
  predictions: z.record(z.string(), z.array(z.string())).default({}),
});
const fileSchema = z.object({ version: z.literal(VERSION), lessons: z.record(z.string(), recordSchema) });

/** Steps are kept by id, so a later release can add or reorder them. */
export type LessonRecord = z.output<typeof recordSchema>;

/** `progress.json` in the data directory. */
export class Progress {
  readonly #file: DataFile<z.output<typeof fileSchema>>;

  constructor(dataDir: string, onError: (error: unknown) => void) {
    this.#file = new DataFile(join(dataDir, 'progress.json'), fileSchema, { version: VERSION, lessons: {} }, onError);
  }

  of(lesson: string): LessonRecord {
    return this.#file.content.lessons[lesson] ?? recordSchema.parse({});
  }

  update(lesson: string, change: Partial<LessonRecord>): void {
    this.#file.change({ lessons: { ...this.#file.content.lessons, [lesson]: { ...this.of(lesson), ...change } } });
  }

  /** Notes that a step's goals were met. Having been shown never takes away having solved it. */
  finish(lesson: string, step: string, how: 'done' | 'shown'): void {
    const record = this.of(lesson);
    if (record.done.includes(step) || record[how].includes(step)) return;
    this.update(lesson, { shown: record.shown.filter((each) => each !== step), [how]: [...record[how], step] });
  }

  clear(): void {
    this.#file.change({ lessons: {} });
  }

  saved(): Promise<void> {
    return this.#file.saved();
  }
}
