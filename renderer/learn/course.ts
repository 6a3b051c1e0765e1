import type { Chapter, LessonSummary, ListedLesson } from '#tutorials/contract';
import { api, href } from '../api/index.ts';
import { preferences } from '../i18n/index.ts';

export function loadCourse(): Promise<ListedLesson[]> {
  return api('GET /warren/lessons', { query: { language: preferences.activeLanguage } });
}

export function reviewHref(chapter: Chapter): string {
  return href(['learn'], { review: chapter });
}

export function isFinished({ stepsDone, stepCount }: LessonSummary): boolean {
  return stepsDone === stepCount;
}

/** In a lesson's address, this presses the first control as soon as the canvas can show the result. */
export const AUTOSTART = 'start';
