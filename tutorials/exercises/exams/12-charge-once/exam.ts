import { randomUUID } from 'node:crypto';
import type { ProbedMessage } from '#broker/contract';
import type { Subject } from '../../judge/subject.ts';
import type { Exam } from '../../judge/trial.ts';
import { AFTERMATH_MS, jsonTo, quoted } from '../../kit/messages.ts';
import { unfinished } from '../../kit/unfinished.ts';

const COFFEE = { customer: 'ada', amount: 4 };
const BOOK = { customer: 'lin', amount: 30 };

/** Each message names its payment. Repeats come both at once and far apart, and one has a body of its own. */
const WAITING: [payment: number, body: object][] = [
  [1, BOOK],
  [2, COFFEE],
  [2, COFFEE],
  [3, COFFEE],
  [4, { customer: 'omar', amount: 12 }],
  [5, { customer: 'ada', amount: 75 }],
  [1, BOOK],
  [6, BOOK],
  [4, { customer: 'omar', amount: 12, attempt: 2 }],
  [7, { customer: 'lin', amount: 9 }],
  [2, COFFEE],
];
/** These come once payment 1 is over and done with. A second charge for it would come before the one for payment 8. */
const LATER: typeof WAITING = [
  [1, BOOK],
  [8, COFFEE],
];

const carries = ({ messageId, correlationId, headerTexts, body }: ProbedMessage, id: string): boolean =>
  [messageId, correlationId, ...headerTexts, body].some((text) => text?.includes(id));

export const exam: Exam = {
  lesson: 'duplicates',
  async judge(trial) {
    const payments = trial.subjects('payment', 8);
    // The ids are new each time, so that a program which keeps them on disk gets the same verdict on its next attempt.
    const ids = new Map(payments.map((payment) => [payment, randomUUID()]));
    const firstBodies = new Map<Subject, object>();
    const charged = new Set<Subject>();
    const isDone = (payment: Subject): boolean => charged.has(payment);
    const isSettled = (payment: Subject): boolean =>
      payment.count('acked', 'auto-acked', 'rejected') >= payment.count('sent', 'sent-again');

    function send([number, body]: (typeof WAITING)[number]): void {
      const payment = payments[number - 1] as Subject;
      const isRepeat = firstBodies.has(payment);
      if (!isRepeat) firstBodies.set(payment, body);
      trial.send(
        payment,
        { ...jsonTo('payments', body), messageId: ids.get(payment) },
        isRepeat ? 'sent-again' : 'sent',
      );
    }

    trial.rules = {
      identify: (message) => [...ids].find(([, id]) => carries(message, id))?.[0],
      publishing({ subject, queues, message }) {
        if (!queues.includes('charges')) return 'accept';
        if (!subject) trial.fail({ code: 'no-id', facts: { body: quoted(message.body) } });
        else if (charged.has(subject)) trial.fail({ code: 'charged-twice', subject });
        else charged.add(subject);
        return 'accept';
      },
    };
    trial.declare('payments', 'charges');
    WAITING.forEach(send);
    const run = trial.start();

    const isDrained = (): boolean => trial.depth('payments') === 0;
    if (await trial.until(isDrained)) await trial.pause(AFTERMATH_MS, () => charged.size === firstBodies.size);
    const waiting = [...firstBodies.keys()];
    const wasDrained = isDrained();
    if (wasDrained && run.state === 'running') LATER.forEach(send);
    await trial.until(() => isDrained() && charged.size === firstBodies.size);
    await trial.pause(AFTERMATH_MS);

    // A program that stops when it finds the queue empty owes nothing for what came afterwards.
    const hasLeft = wasDrained && run.end?.exit === 0;
    const work = { from: 'payments', to: 'charges', isDone };
    const failure = hasLeft
      ? unfinished(waiting, { ...work, isSettled: () => true })
      : unfinished([...firstBodies.keys()], { ...work, isSettled });
    const subject = failure?.subject;
    if (failure?.code !== 'no-result' || !subject) return failure;
    const twin = payments.find((other) => isDone(other) && firstBodies.get(other) === firstBodies.get(subject));
    return twin ? { code: 'taken-for-repeat', subject, facts: { twin } } : failure;
  },
};
