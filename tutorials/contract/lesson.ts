import { z } from 'zod';
import type { ProgramView } from './program.ts';

export const languageSchema = z.enum(['en', 'zh-CN']).default('en');
export type Language = z.output<typeof languageSchema>;

export const CHAPTERS = [
  'models',
  'why',
  'connecting',
  'reliability',
  'patterns',
  'logs',
  'challenges',
  'spring',
  'protocols',
] as const;
export type Chapter = (typeof CHAPTERS)[number];

export function lessonVhost(lessonId: string): string {
  return `lesson-${lessonId}`;
}

export function isLessonVhost(vhost: string): boolean {
  return vhost.startsWith(lessonVhost(''));
}

export interface LessonSummary {
  id: string;
  chapter: Chapter;
  title: string;
  summary: string;
  minutes: number;
  /** The lesson needs this plugin to be on. */
  plugin?: string;
  stepCount: number;
  stepsDone: number;
  /** Counts the steps that only Show me has solved. */
  stepsShown: number;
}

/** A value that the learner types, or picks from `options`, before pressing a control. */
export interface ControlField {
  name: string;
  label: string;
  initial: string;
  options?: { value: string; label: string }[];
}

/** Every text of a step is Markdown that ships with Warren. */
export interface StepView {
  id: string;
  title: string;
  body: string;
  hint: string;
  /** What the step showed, told once its goals are met. */
  outcome: string;
  prediction?: { question: string; options: { value: string; label: string }[]; several: boolean; answer: string[] };
  controls: { id: string; label: string; fields: ControlField[] }[];
  goals: { id: string; label: string }[];
  /** Actors whose own counts are shown beside the controls. */
  spotlight: readonly string[];
  /** The name of each series on the step's charts. */
  series: Record<string, string>;
  program?: ProgramView;
}

export interface LessonView extends LessonSummary {
  steps: StepView[];
  recap: string;
  /** The studio leaves out the controls that the lesson does not use. */
  isPlain: boolean;
}

export interface GlossaryTerm {
  id: string;
  term: string;
  definition: string;
}
