import type { Exam } from '../../judge/trial.ts';
import { judgeSubscriber } from '../../kit/subscriber.ts';

export const exam: Exam = {
  lesson: 'routing',
  judge: (trial) =>
    judgeSubscriber(trial, {
      exchange: 'logs',
      type: 'direct',
      keys: [
        ['info', false],
        ['error', true],
        ['debug', false],
        ['warning', true],
        ['info', false],
        ['error', true],
      ],
      to: 'alerts',
      copies: 1,
    }),
};
