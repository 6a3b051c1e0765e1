import type { Consumer } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { LossCounter } from '../../loss-counter.ts';

const HASTY_MS = 1000;

/** A client closes too soon: before its publishes, before its commit, or right after consuming. */
export const hastyClose: Detector = ({ findings, profiles }) => {
  const overtaken = new LossCounter(findings);
  const closedByClient = new WeakSet<object>();
  const startedAt = new WeakMap<Consumer, number>();

  return {
    consumerAdded: (consumer) => startedAt.set(consumer, Date.now()),
    clientClosing(client, cause) {
      if (cause === 'clean') closedByClient.add(client);
    },
    publishDiscarded(client, _channel, after) {
      if (after !== 'connection' || !closedByClient.has(client)) return;
      overtaken.count(client, 0, () => ({
        code: 'publish-after-close',
        vhost: client.vhost,
        client: profiles.of(client),
      }));
    },
    sessionClosing({ client, number, publishing: { uncommitted }, consumers }, cause) {
      const about = { vhost: client.vhost, client: profiles.of(client) };
      if (uncommitted.publishes > 0) {
        findings.report({ code: 'uncommitted', ...about, count: uncommitted.publishes, facts: { channel: number } });
      }
      for (const consumer of cause === 'clean' && client.clientId === undefined ? consumers.values() : []) {
        const afterMs = Date.now() - (startedAt.get(consumer) ?? 0);
        if (afterMs > HASTY_MS || consumer.counts.delivered > 0) continue;
        findings.report({ code: 'closed-after-consume', ...about, queue: consumer.queue.name, facts: { afterMs } });
      }
    },
  };
};
