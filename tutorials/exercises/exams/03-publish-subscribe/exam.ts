import type { Exam } from '../../judge/trial.ts';
import { judgeSubscriber } from '../../kit/subscriber.ts';

export const exam: Exam = {
  lesson: 'publish-subscribe',
  judge: (trial) =>
    judgeSubscriber(trial, {
      exchange: 'news',
      type: 'fanout',
      keys: Array.from({ length: 4 }, () => ['', true]),
      to: 'seen',
      copies: 2,
    }),
};
