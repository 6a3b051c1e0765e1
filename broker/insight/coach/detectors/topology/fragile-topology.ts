import type { Detector } from '../../detector.ts';
import { placeOf } from '../../findings.ts';
import { howToSet } from '../../settings.ts';

/** A declaration is accepted, and will lose messages later. */
export const fragileTopology: Detector = () => ({
  *survey(vhost) {
    for (const source of vhost.exchanges.values()) {
      const { name: exchange, alternateExchange: alternate, durable, autoDelete, bindings } = source;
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
      const hints = howToSet(queue, 'expires');
      yield { code: 'expires-before-ttl', ...placeOf(queue), facts: { expiresMs, ttlMs }, hints };
    }
  },
});
