import { explainRoute, owningVhost, recordRoute } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { LossCounter } from '../../loss-counter.ts';
import { adviseOnMiss } from './unroutable.ts';

/** Nothing takes a delayed message when it is due, or it goes with an exchange that nobody deleted on purpose. */
export const delayedLosses: Detector = ({ findings }) => {
  const unrouted = new LossCounter(findings);
  return {
    released(exchange, message, route) {
      if (route.queues.length > 0 || route.delayLines) return;
      unrouted.count(exchange, message.traceId, () => {
        const [vhost, { name }] = [owningVhost(exchange), exchange];
        const recorded = recordRoute(route, message);
        return {
          code: 'delayed-unroutable',
          vhost,
          exchange: name,
          facts: { routingKey: route.routingKey },
          advise: () => adviseOnMiss(explainRoute(recorded, vhost), vhost),
        };
      });
    },

    exchangeRemoved({ vhost, name, delayLine }, cause) {
      const count = delayLine?.count ?? 0;
      if (cause === 'auto-delete' && count > 0)
        findings.report({ code: 'delayed-auto-deleted', vhost, exchange: name, count });
    },
  };
};
