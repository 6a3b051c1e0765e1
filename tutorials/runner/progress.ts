import { join } from 'node:path';
import { z } from 'zod';
import { DataFile } from '../data-file.ts';
import type { Learner } from './learner.ts';

const VERSION = 1;

const recordSchema = z.object({
  current: z.string().optional(),
  done: z.array(z.string()).default([]),
  shown: z.array(z.string()).default([]),
  predictions: z.record(z.string(), z.array(z.string())).default({}),
});
const lessonsSchema = z.record(z.string(), recordSchema);
const fileSchema = z.object({
  version: z.literal(VERSION),
  /** These belong to the machine's own learner, and are all that an earlier release wrote. */
  lessons: lessonsSchema,
  users: z.array(z.object({ name: z.string(), lessons: lessonsSchema })).default([]),
});

/** Steps are kept by id, so a later release can add or reorder them. */
export type LessonRecord = z.output<typeof recordSchema>;
type Lessons = z.output<typeof lessonsSchema>;

/** Keeps every learner's progress, in `progress.json` in the data directory. */
export class ProgressFile {
  readonly #file: DataFile<z.output<typeof fileSchema>>;

  constructor(dataDir: string, onError: (error: unknown) => void) {
    const empty = fileSchema.parse({ version: VERSION, lessons: {} });
    this.#file = new DataFile(join(dataDir, 'progress.json'), fileSchema, empty, onError);
  }

  read(learner: Learner): Lessons {
    const { lessons, users } = this.#file.content;
    return learner === null ? lessons : (users.find(({ name }) => name === learner)?.lessons ?? {});
  }

  write(learner: Learner, lessons: Lessons): void {
    if (learner === null) return this.#file.change({ lessons });
    const others = this.#file.content.users.filter(({ name }) => name !== learner);
    this.#file.change({ users: Object.keys(lessons).length > 0 ? [...others, { name: learner, lessons }] : others });
  }

  saved(): Promise<void> {
    return this.#file.saved();
  }
}

/** Reads and changes one learner's progress. */
export class Progress {
  readonly #file: ProgressFile;
  readonly #learner: Learner;

  constructor(file: ProgressFile, learner: Learner) {
    this.#file = file;
    this.#learner = learner;
  }

  of(lesson: string): LessonRecord {
    return this.#file.read(this.#learner)[lesson] ?? recordSchema.parse({});
  }

  update(lesson: string, change: Partial<LessonRecord>): void {
    this.#file.write(this.#learner, { ...this.#file.read(this.#learner), [lesson]: { ...this.of(lesson), ...change } });
  }

  /** Notes that a step's goals were met. Having been shown never takes away having solved it. */
  finish(lesson: string, step: string, how: 'done' | 'shown'): void {
    const record = this.of(lesson);
    if (record.done.includes(step) || record[how].includes(step)) return;
    this.update(lesson, { shown: record.shown.filter((each) => each !== step), [how]: [...record[how], step] });
  }

  clear(): void {
    if (Object.keys(this.#file.read(this.#learner)).length > 0) this.#file.write(this.#learner, {});
  }
}
