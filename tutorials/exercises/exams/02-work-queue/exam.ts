import type { Exam } from '../../judge/trial.ts';
import { judgeWorker } from '../../kit/worker.ts';

export const exam: Exam = { lesson: 'work-queues', judge: (trial) => judgeWorker(trial, { mostHeld: 5 }) };
