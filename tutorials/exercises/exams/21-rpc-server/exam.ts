import type { Subject } from '../../judge/subject.ts';
import type { Exam } from '../../judge/trial.ts';
import { AFTERMATH_MS, quoted, textTo } from '../../kit/messages.ts';
import { unfinished } from '../../kit/unfinished.ts';

/** Callers take turns. Two ask for the same number, and two happen on the same correlation id. */
const CALLS: [caller: string, correlationId: string, number: number][] = [
  ['ada', 'ada-k4', 3],
  ['lin', 'lin-p9', 12],
  ['omar', '1', 7],
  ['ada', 'ada-w2', 12],
  ['omar', '2', 0],
  ['lin', '1', 25],
  ['lin', 'lin-c5', 100],
  ['ada', 'ada-r8', 999],
  ['omar', '3', 41],
];

export const exam: Exam = {
  lesson: 'request-reply',
  async judge(trial) {
    const calls = trial.subjects('request', CALLS.length).map((subject, index) => {
      const [caller, correlationId, number] = CALLS[index] as (typeof CALLS)[number];
      return { subject, replyTo: `replies.${caller}`, correlationId, number };
    });
    const replyQueues = new Set(calls.map(({ replyTo }) => replyTo));
    const answered = new Set<Subject>();
    trial.rules = {
      identify({ routingKey, replyTo, correlationId }) {
        const caller = routingKey === 'square' ? replyTo : routingKey;
        const withId = calls.filter((call) => call.correlationId === correlationId);
        return (withId.find((call) => call.replyTo === caller) ?? withId[0])?.subject;
      },
      publishing({ subject, queues, message }) {
        const queue = queues.find((name) => replyQueues.has(name));
        if (queue === undefined) return 'accept';
        const answer = message.body.trim();
        const isAnswerTo = ({ number }: (typeof calls)[number]): boolean =>
          answer !== '' && Number(answer) === number ** 2;
        const call = calls.find((candidate) => candidate.subject === subject);
        const facts = { queue, body: quoted(answer) };
        if (!call) {
          const meant = calls.find((candidate) => candidate.replyTo === queue && isAnswerTo(candidate));
          trial.fail({ code: 'uncorrelated-answer', subject: meant?.subject, facts });
        } else if (call.replyTo !== queue)
          trial.fail({ code: 'wrong-caller', subject, facts: { ...facts, replyTo: call.replyTo } });
        else if (!isAnswerTo(call))
          trial.fail({ code: 'wrong-answer', subject, facts: { ...facts, number: call.number } });
        else answered.add(call.subject);
        return 'accept';
      },
    };
    trial.declare('square', ...replyQueues);
    for (const { subject, number, ...address } of calls)
      trial.send(subject, { ...textTo('square', String(number)), ...address });
    trial.start();

    if (await trial.until(() => answered.size === calls.length && trial.depth('square') === 0))
      await trial.pause(AFTERMATH_MS);
    const subjects = calls.map(({ subject }) => subject);
    const failure = unfinished(subjects, {
      from: 'square',
      to: 'reply_to',
      isDone: (subject) => answered.has(subject),
    });
    return failure?.code === 'no-result' ? { ...failure, code: 'unanswered' } : failure;
  },
};
