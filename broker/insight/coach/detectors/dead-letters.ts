import type { Fix } from '../../../contract/index.ts';
import { explainRoute, recordRoute } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import { LossCounter } from '../loss-counter.ts';
import { adviseOnMiss } from './unroutable.ts';

function exchangeFix(exchange: string): Fix | null {
  return exchange.startsWith('amq.') ? null : { action: 'declare-exchange', exchange };
}

/** Dead letters that go nowhere, and beforehand a dead-letter exchange that is missing. */
export const deadLetters: Detector = ({ findings }) => {
  const withoutExchange = new LossCounter(findings);
  const withoutBinding = new LossCounter(findings);

  return {
    deadLettered(queue, message, _reason, route) {
      if (route && (route.queues.length > 0 || route.delayLines)) return;
      const { vhost } = queue;
      (route ? withoutBinding : withoutExchange).count(queue, message.traceId, () => {
        const exchange = queue.settings.deadLetterExchange ?? '';
        const about = { vhost, queue: queue.name, exchange };
        if (!route) return { code: 'dead-letter-no-exchange', ...about, fix: exchangeFix(exchange) };
        // A binding matched and yet no queue is on the route: the broker took out one that the message had died in.
        if (route.hops.some(({ matched }) => matched.some(({ destination }) => destination.kind === 'queue'))) {
          return { code: 'dead-letter-cycle', ...about };
        }
        const recorded = recordRoute(route, message);
        const facts = { routingKey: route.routingKey };
        return {
          code: 'dead-letter-unroutable',
          ...about,
          facts,
          advise: () => adviseOnMiss(explainRoute(recorded, vhost), vhost),
        };
      });
    },

    *survey(vhost) {
      for (const { name, settings } of vhost.queues.values()) {
        const exchange = settings.deadLetterExchange;
        if (exchange === undefined || vhost.exchanges.has(exchange)) continue;
        yield { code: 'missing-dead-letter-exchange', vhost, queue: name, exchange, fix: exchangeFix(exchange) };
      }
    },
  };
};
