import type { LessonSummary } from '#tutorials/contract';
import { api } from '../api/index.ts';
import { preferences } from '../i18n/index.ts';

export function loadCourse(): Promise<LessonSummary[]> {
  return api('GET /warren/lessons', { query: { language: preferences.activeLanguage } });
}

export function isFinished({ stepsDone, stepCount }: LessonSummary): boolean {
  return stepsDone === stepCount;
}

/** In a lesson's address, this presses the first control as soon as the canvas can show the result. */
export const AUTOSTART = 'start';
