import { listExams } from '../../../tutorials/exercises/index.ts';
import type { CheckOptions } from './index.ts';

export function list({ json, language }: Pick<CheckOptions, 'json' | 'language'>): void {
  const exams = listExams(language);
  const width = Math.max(...exams.map(({ id }) => id.length));
  console.log(
    json ? JSON.stringify(exams) : exams.map(({ id, summary }) => `${id.padEnd(width)}  ${summary}`).join('\n'),
  );
}
