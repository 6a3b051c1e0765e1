import { z } from 'zod';
import type { LessonSummary, StepView } from './lesson.ts';

/** Holds a step whose prediction the learner missed, with enough of its text to ask again. */
export interface ReviewQuestion extends Required<Pick<StepView, 'title' | 'body' | 'outcome' | 'prediction'>> {
  lesson: string;
  lessonTitle: string;
  step: string;
}

export interface ListedLesson extends LessonSummary {
  /** Counts the predictions that the chapter's review would ask again. */
  missed: number;
}

export interface Review {
  /** Counts the chapter's predictions that the learner has made and seen answered. */
  answered: number;
  missed: ReviewQuestion[];
}

export const reviewAnswerSchema = z.object({
  lesson: z.string(),
  step: z.string(),
  choice: z.array(z.string()).min(1).max(20),
});
export type ReviewAnswer = z.output<typeof reviewAnswerSchema>;

export function isRightChoice(choice: readonly string[], answer: string | readonly string[]): boolean {
  const wanted = [answer].flat();
  return choice.length === wanted.length && wanted.every((value) => choice.includes(value));
}
