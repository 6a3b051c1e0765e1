import type { FindingCode } from '../../../../contract/index.ts';
import type { Queue, Vhost } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { placeOf, type Report } from '../../findings.ts';
import { LossCounter } from '../../loss-counter.ts';
import { howToSet } from '../../settings.ts';

/** A rejection or an expiry may well be meant, so those two are notes. */
const CODES = {
  delivery_limit: 'delivery-limit',
  rejected: 'rejected-for-good',
  expired: 'expired-for-good',
} as const satisfies Record<string, FindingCode>;

/** Messages die in a queue with no dead-letter exchange, or a stream drops them before a consumer has them. */
export const unkept: Detector = ({ findings, profiles }) => {
  const counters = {
    delivery_limit: new LossCounter(findings),
    rejected: new LossCounter(findings),
    expired: new LossCounter(findings),
  };

  function describe(queue: Queue, reason: keyof typeof CODES): Report {
    const { name } = queue;
    const about = { code: CODES[reason], vhost: queue.vhost, queue: name };
    const advise = (): Pick<Report, 'hints'> => ({ hints: howToSet(queue, 'dead-letter-exchange') });
    if (reason === 'delivery_limit') return { ...about, advise, facts: { limit: queue.settings.deliveryLimit } };
    // A note is shown on its queue, so it goes with it, or once the queue has a dead-letter exchange.
    function isOver(vhost: Vhost | undefined): boolean {
      const now = vhost?.queues.get(name);
      return !now || now.settings.deadLetterExchange !== undefined;
    }
    return { ...about, advise, isOver };
  }

  return {
    died(queue, { traceId }, reason) {
      if (reason === 'maxlen' || reason === 'refused' || queue.settings.deadLetterExchange !== undefined) return;
      counters[reason].count(queue, traceId, () => describe(queue, reason));
    },

    overtaken({ queue, session }, count) {
      const profile = profiles.of(session.client);
      findings.report({ code: 'retention-overtook', ...placeOf(queue), client: profile, count });
    },
  };
};
