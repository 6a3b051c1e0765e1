import type { ProbedMessage } from '#broker/contract';
import type { Failure } from '../../judge/exam.ts';
import type { Run } from '../../judge/run.ts';
import type { Subject } from '../../judge/subject.ts';
import type { Exam } from '../../judge/trial.ts';
import { membersOf, quoted, textTo, unexpected } from '../../kit/messages.ts';
import { badExit } from '../../kit/unfinished.ts';

const COPIES = 2;
const ITEMS = 5;
/** The server answers for this item only after the caller has given up. */
const SLOW_ITEM = 3;
/** The brief says two seconds. The caller's clock starts before the broker sees the request, so half of it will do. */
const LEAST_WAIT_MS = 1000;
const STRAY = { correlationId: 'an-earlier-call', price: '1' };

interface Call {
  subject: Subject;
  copy: number;
  item: number;
  price: number;
  request?: { replyTo: string; correlationId: string; callId: Uint8Array | undefined; at: number };
  isQuoted: boolean;
}

export const exam: Exam = {
  lesson: 'request-reply',
  async judge(trial) {
    const calls = Array.from({ length: COPIES }, (_, index) => index + 1).flatMap((copy) =>
      trial.subjects('call', ITEMS).map((subject): Call => {
        const item = Number(subject.name);
        return { subject, copy, item, price: 100 + ((item * 373 + copy * 211) % 800), isQuoted: false };
      }),
    );

    function callOf(message: ProbedMessage, { number }: Run): Call | undefined {
      const own = calls.filter(({ copy }) => copy === number);
      if (message.routingKey === 'prices') return own.find(({ item }) => String(item) === message.body.trim());
      if (message.routingKey === 'quotes') return own.find(({ item }) => item === membersOf(message).item);
      return own.find(({ request }) => request && request.correlationId === message.correlationId);
    }

    function answer({ subject, price, request }: Call, step: 'answered' | 'answered-late'): void {
      if (!request) return;
      const { replyTo, correlationId, callId } = request;
      // A rule may not publish, and this comes as soon as the broker has done with the event.
      queueMicrotask(() => {
        trial.send(subject, { ...textTo(replyTo, STRAY.price), correlationId: STRAY.correlationId }, 'stray');
        trial.send(subject, { ...textTo(replyTo, String(price)), correlationId, callId }, step);
      });
    }

    function ask(call: Call, message: ProbedMessage): Failure | undefined {
      const { subject } = call;
      const { replyTo, callId } = message;
      // In AMQP 1.0 a call may go by its message id, as it does in the official clients.
      const correlationId = message.correlationId ?? (callId && message.messageId);
      if (!replyTo || !correlationId) return { code: 'no-return-address', subject };
      const alike = calls.filter((other) => other !== call && other.request?.replyTo === replyTo);
      if (alike.some(({ copy }) => copy !== call.copy))
        return { code: 'shared-reply-queue', subject, facts: { queue: replyTo } };
      const twin = alike.find(({ request }) => request?.correlationId === correlationId);
      if (twin) return { code: 'reused-correlation-id', subject, facts: { twin: twin.subject } };
      call.request = { replyTo, correlationId, callId, at: call.request?.at ?? performance.now() };
      if (call.item !== SLOW_ITEM) answer(call, 'answered');
      return undefined;
    }

    function quote(call: Call, message: ProbedMessage): Failure | undefined {
      const { subject, request } = call;
      const { price = null } = membersOf(message);
      const right = call.item === SLOW_ITEM ? null : call.price;
      if (call.isQuoted) return { code: 'passed-on-twice', subject, facts: { queue: 'quotes' } };
      call.isQuoted = true;
      if (!request) return { code: 'not-published', subject, facts: { to: 'prices' } };
      if (price === null && right !== null) return { code: 'answer-missed', subject };
      if (price !== right) return { code: 'wrong-quote', subject, facts: { body: quoted(message.body) } };
      if (price !== null) return undefined;
      if (performance.now() - request.at < LEAST_WAIT_MS) return { code: 'gave-up-early', subject };
      answer(call, 'answered-late');
      return undefined;
    }

    trial.rules = {
      identify: (message, run) => callOf(message, run)?.subject,
      publishing(publish) {
        const { message, run, queues } = publish;
        const step = queues.includes('prices') ? ask : queues.includes('quotes') && quote;
        const call = callOf(message, run);
        const failure = step && (call ? step(call, message) : unexpected(publish));
        if (failure) trial.fail(failure);
        return 'accept';
      },
    };
    trial.declare('prices', 'quotes');
    const runs = Array.from({ length: COPIES }, () => trial.start());
    await trial.until(() => runs.every(({ state }) => state === 'over'));

    const open = calls.filter(({ isQuoted }) => !isQuoted);
    const call = open.find(({ request }) => request) ?? open[0];
    if (!call) return runs.map(badExit).find(Boolean);
    const { subject } = call;
    if (!call.request) return { code: 'not-published', subject, facts: { to: 'prices' } };
    return { code: call.item === SLOW_ITEM ? 'no-timeout' : 'answer-missed', subject };
  },
};
