import type { Exam } from '../../judge/trial.ts';
import { judgeSubscriber } from '../../kit/subscriber.ts';

export const exam: Exam = {
  lesson: 'topics',
  judge: (trial) =>
    judgeSubscriber(trial, {
      exchange: 'events',
      type: 'topic',
      keys: [
        ['eu.order.created', true],
        ['eu.payment.taken', false],
        ['us.payment.failed', true],
        ['asia.order.item.added', true],
        ['us.stock.order.placed', false],
        ['eu.payment.card.check.failed', true],
        ['eu.payment.failed.refunded', false],
        ['africa.order', true],
        ['us.order.failed', true],
      ],
      to: 'audit',
      copies: 1,
    }),
};
