import type { Detector } from '../../detector.ts';
import { howToSet } from '../../settings.ts';

/** A declaration is accepted, and will lose messages later. */
export const fragileTopology: Detector = () => ({
  *survey(vhost) {
    for (const {
      name: exchange,
      alternateExchange: alternate,
      durable,
      autoDelete,
      bindings,
    } of vhost.exchanges.values()) {
      if (alternate !== undefined && !vhost.exchanges.has(alternate))
        yield { code: 'missing-alternate-exchange', vhost, exchange, facts: { alternate } };
      for (const { destination } of durable || autoDelete ? [] : bindings.values()) {
        if (destination.kind === 'queue' && destination.durable && !destination.autoDelete)
          yield { code: 'transient-exchange', vhost, exchange, queue: destination.name };
      }
    }
    for (const queue of vhost.queues.values()) {
      const { expiresMs, messageTtlMs: ttlMs, deadLetterExchange } = queue.settings;
      if (deadLetterExchange === undefined || ttlMs === Infinity || expiresMs > ttlMs || queue.consumers.size > 0)
        continue;
      yield {
        code: 'expires-before-ttl',
        vhost,
        queue: queue.name,
        facts: { expiresMs, ttlMs },
        hints: howToSet(queue, 'expires'),
      };
    }
  },
});
