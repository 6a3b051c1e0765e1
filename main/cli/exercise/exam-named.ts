import { type ExamEntry, findExam } from '../../../tutorials/exercises/index.ts';
import { CliError } from '../cli-error.ts';

export function examNamed(id: string): ExamEntry {
  try {
    return findExam(id);
  } catch (cause) {
    throw new CliError(`error: ${(cause as Error).message}`, 1, { cause });
  }
}
