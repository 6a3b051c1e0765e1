import type { ConnectionView, Queue } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';

/** One client deletes a queue that another is consuming from, which then waits for nothing. */
export const endedConsumer: Detector = ({ findings, clients }) => {
  const ended = new WeakMap<Queue, Set<ConnectionView>>();
  return {
    consumerRemoved({ queue, channel }) {
      if (queue.deleted) ended.set(queue, (ended.get(queue) ?? new Set<ConnectionView>()).add(channel.connection));
    },
    queueRemoved(queue, cause, actor) {
      const deleter = clients.behind(actor)?.view.name ?? 'HTTP API';
      for (const connection of cause === 'deleted' ? (ended.get(queue) ?? []) : []) {
        const client = clients.of(connection);
        // A client knows what it has deleted itself, and a built-in consumer comes back unasked.
        if (connection === actor.connection || client.view.actor !== null) continue;
        findings.report({
          code: 'queue-deleted-under-consumer',
          vhost: queue.vhost,
          queue: queue.name,
          client,
          facts: { deleter },
        });
      }
    },
  };
};
