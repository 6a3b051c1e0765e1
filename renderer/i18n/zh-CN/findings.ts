import type { FindingWords } from '#broker/contract';
import { errorWords } from './findings/errors.ts';
import { hintWords, stepWords } from './findings/hints.ts';
import { lossWords } from './findings/losses.ts';
import { noteWords } from './findings/notes.ts';

export const chineseFindingWords: FindingWords = {
  findings: { ...errorWords, ...lossWords, ...noteWords },
  hints: hintWords,
  steps: stepWords,
  sentenceGap: '',
};
