import {
  type Exchange,
  explainRoute,
  type Message,
  owningVhost,
  type Queue,
  recordRoute,
  type Route,
} from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { type Advice, placeOf, type Report } from '../../findings.ts';
import { deadLetterFix, isDeclarable, queueFix } from '../../fixes.ts';
import { LossCounter } from '../../loss-counter.ts';
import { type Memory, onceDeclared } from '../../memory.ts';
import { howToSet } from '../../settings.ts';
import { adviseOnMiss, readsKeys } from '../publishing/unroutable.ts';

function adviseOnMissing(queue: Queue, exchange: string): Advice {
  if (!isDeclarable(exchange)) return { variant: 'reserved', hints: howToSet(queue, 'dead-letter-exchange') };
  const fix = deadLetterFix(exchange);
  return { fix: fix && !owningVhost(queue).queues.has(fix.queue) ? fix : null };
}

function variantFor({ settings }: Queue, exchange: Exchange): Advice['variant'] {
  if (exchange.name === '') return 'by-name';
  if (!readsKeys(exchange)) return 'keyless';
  return settings.deadLetterRoutingKey === undefined ? undefined : 'key-set';
}

function adviseOnUnroutable(
  queue: Queue,
  message: Message,
  route: Route,
  memory: Memory,
): Advice & Pick<Report, 'advise'> {
  const vhost = owningVhost(queue);
  const variant = variantFor(queue, route.exchange);
  const steps = variant === 'keyless' ? [] : howToSet(queue, 'dead-letter-routing-key');
  if (variant === 'by-name') return { variant, hints: steps, fix: queueFix(vhost, route.routingKey, memory) };
  const recorded = recordRoute(route, message);
  function advise(): Advice {
    const { hints = [], fix = null } = adviseOnMiss(explainRoute(recorded, vhost), vhost);
    // A queue with dead letters of its own may be the one that they came from, or lead back to it.
    const isSafe = fix && vhost.queues.get(fix.queue)?.settings.deadLetterExchange === undefined;
    return { hints: [...hints, ...steps], fix: isSafe ? fix : null };
  }
  return { variant, advise };
}

/** Dead letters go nowhere, or will because their exchange is missing. */
export const deadLetters: Detector = ({ findings, memory }) => {
  const withoutExchange = new LossCounter(findings);
  const withoutBinding = new LossCounter(findings);
  const inCircles = new LossCounter(findings);

  return {
    deadLettered(queue, { message, route, isCycle }) {
      if (route && (route.queues.length > 0 || route.delayLines)) return;
      const losses = isCycle ? inCircles : route ? withoutBinding : withoutExchange;
      losses.count(queue, message.traceId, () => {
        const exchange = queue.settings.deadLetterExchange ?? '';
        const about = { ...placeOf(queue), exchange };
        if (!route) {
          const isOver = onceDeclared('exchange', exchange);
          return { code: 'dead-letter-no-exchange', ...about, ...adviseOnMissing(queue, exchange), isOver };
        }
        if (isCycle) {
          const key = readsKeys(route.exchange) ? 'dead-letter-routing-key' : 'dead-letter-exchange';
          return { code: 'dead-letter-cycle', ...about, hints: howToSet(queue, key) };
        }
        const facts = { routingKey: route.routingKey };
        return {
          code: 'dead-letter-unroutable',
          ...about,
          facts,
          ...adviseOnUnroutable(queue, message, route, memory),
        };
      });
    },

    *survey(vhost) {
      for (const queue of vhost.queues.values()) {
        const exchange = queue.settings.deadLetterExchange;
        if (exchange === undefined || vhost.exchanges.has(exchange)) continue;
        yield {
          code: 'missing-dead-letter-exchange',
          ...placeOf(queue),
          exchange,
          ...adviseOnMissing(queue, exchange),
        };
      }
    },
  };
};
