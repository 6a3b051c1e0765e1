import { z } from 'zod';
import { languageSchema } from './lesson.ts';
import { SAMPLE_CLIENTS } from './samples.ts';

export interface ExamSummary {
  id: string;
  title: string;
  summary: string;
  /** The lesson that teaches what it asks. */
  lesson: { id: string; title: string };
}

export interface ExamView extends ExamSummary {
  /** Markdown that ships with Warren: what the program must do, and what the judge does. */
  brief: string;
}

export const examProjectSchema = z.object({
  client: z.enum(SAMPLE_CLIENTS),
  /** A starter leaves the essential lines to write. */
  variant: z.enum(['starter', 'solution']).default('starter'),
  language: languageSchema,
});
export type ExamProjectChoice = z.output<typeof examProjectSchema>;

export interface ExamProject {
  /** The path of the file that the learner edits. For amqplib it is the whole program. */
  main: string;
  files: { path: string; text: string }[];
}

export const DEFAULT_PATIENCE_SECONDS = 8;

export const attemptOptionsSchema = z.object({
  language: languageSchema,
  /** How long the program may go without progress. It has two and a half times as long to connect. */
  patienceSeconds: z.number().min(1).max(600).default(DEFAULT_PATIENCE_SECONDS),
});
export type AttemptOptions = z.output<typeof attemptOptionsSchema>;

/** One start of the program. Its address has a login of its own, which works in the attempt's vhost alone. */
export interface ExamRun {
  number: number;
  amqpUrl: string;
}

/** What a driver reports, once for each run, when nothing of that run is left running. */
export const runEndSchema = z.object({
  /** The exit code, or the name of the signal. It is ignored for a run that the judge had killed. */
  exit: z.union([z.number().int(), z.string().max(20)]),
  /** The driver's own reason for ending the program: it printed too much, or started too many processes. */
  limit: z.enum(['output', 'processes']).optional(),
  /** How many processes outlived the program, and were ended. */
  leftBehind: z.number().int().min(0).optional(),
});
export type RunEnd = z.output<typeof runEndSchema>;

/** All of its text is plain, and may quote the program's messages: never render it as markup. */
export interface ExamVerdict {
  passed: boolean;
  /** `passed`, or the name of the mistake. */
  code: string;
  /** What went wrong, or what was proved, as a clause to follow "Failed:" or "Passed:". */
  story: string;
  /** What the broker saw of the message in the story, in order. */
  steps: string[];
  /** How the program ended, and what the broker last refused it. */
  notes: string[];
  advice: string | null;
  lesson: { id: string; title: string };
}

/**
 * One sitting of an exam. The judge starts no program: a driver does. It follows the attempt by its `revision`, and
 * keeps what is running equal to `runs`. It starts each run that appears, with `AMQP_URL` set to its address, and kills
 * each that disappears, with no warning. It reports the end of every run, whatever the cause. An attempt with a verdict
 * has no runs and never changes again.
 */
export interface ExamAttempt {
  id: string;
  exam: string;
  vhost: string;
  revision: number;
  runs: ExamRun[];
  verdict: ExamVerdict | null;
}
