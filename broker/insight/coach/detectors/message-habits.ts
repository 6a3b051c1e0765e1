import { javaClassOf, type Queue } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';

/** What traced messages give away: Java serialisation, and priorities sent to a queue that has none. */
export const messageHabits: Detector = ({ findings, clients }) => {
  const lastPriorities = new WeakMap<Queue, number>();
  return {
    published({ vhost, actor }, message, { exchange, queues }) {
      const about = { vhost, client: clients.behind(actor), message: message.traceId };
      const javaClass = javaClassOf(message.body);
      if (javaClass !== null) {
        findings.report({
          code: 'java-serialised',
          ...about,
          exchange: exchange.name,
          queue: queues[0]?.name,
          facts: { javaClass },
        });
      }
      for (const queue of queues) {
        if (queue.type !== 'classic' || queue.settings.maxPriority > 0) continue;
        const last = lastPriorities.get(queue) ?? message.priority;
        lastPriorities.set(queue, message.priority);
        if (last !== message.priority) findings.report({ code: 'priority-ignored', ...about, queue: queue.name });
      }
    },
  };
};
