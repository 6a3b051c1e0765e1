import type { Exam } from '../../judge/trial.ts';
import { judgeWorker } from '../../kit/worker.ts';

export const exam: Exam = { lesson: 'acknowledgements', judge: (trial) => judgeWorker(trial, { killAt: 7 }) };
