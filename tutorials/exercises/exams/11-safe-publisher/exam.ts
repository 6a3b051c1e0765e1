import type { Failure } from '../../judge/exam.ts';
import type { Subject } from '../../judge/subject.ts';
import type { Exam } from '../../judge/trial.ts';
import { byId, unexpected } from '../../kit/messages.ts';
import { badExit } from '../../kit/unfinished.ts';

const ORDERS = 100;
/** How often each of these orders is nacked. The last one catches a program that exits without waiting. */
const NACKS = new Map<Subject['name'], number>([
  [7, 1],
  [42, 2],
  [ORDERS, 2],
]);
/** The last nack is late, so that a short sleep does not pass for waiting. */
const LATE_NACK_MS = 600;

function whyMissing(order: Subject, wasThere: boolean): Failure['code'] {
  if (wasThere) return 'transient';
  if (order.steps.some(({ kind, place }) => kind === 'published' && place === 'orders')) return 'vanished';
  if (order.count('dropped') > 0) return 'no-confirms';
  if (order.count('nacked') > 0) return 'nack-ignored';
  return order.count('published', 'unrouted') > 0 ? 'misrouted' : 'not-published';
}

export const exam: Exam = {
  lesson: 'confirms',
  async judge(trial) {
    const orders = trial.subjects('order', ORDERS);
    const identify = byId(orders);
    const inQueue = (): Set<Subject | undefined> => new Set(trial.vhost.browse('orders').map(identify));
    trial.rules = {
      identify,
      publishing(publish) {
        const { subject, queues, mode } = publish;
        if (!queues.includes('orders')) return 'accept';
        if (!subject) trial.fail(unexpected(publish));
        // A transaction has no nacks. Without confirms nobody hears of a refusal, so it is not taken back.
        if (!subject || mode === 'tx' || subject.count('nacked') >= (NACKS.get(subject.name) ?? 0)) return 'accept';
        if (subject.name === ORDERS && subject.count('nacked') === 0) trial.vhost.withholdConfirms(LATE_NACK_MS);
        return 'refuse';
      },
    };
    trial.declare('orders');
    const run = trial.start();
    await trial.until(() => run.state === 'over');

    const before = inQueue();
    if (run.end) await trial.crash();
    const after = inQueue();
    const missing = orders.find((order) => !after.has(order));
    if (!missing) return badExit(run);
    return { code: whyMissing(missing, before.has(missing)), subject: missing, facts: { to: 'orders' } };
  },
};
