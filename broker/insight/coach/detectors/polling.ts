import type { Queue } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';

const MANY_POLLS = 200;
const WITHIN_MS = 4000;

/** A loop asks an empty queue for a message again and again. */
export const busyPolling: Detector = ({ findings, clients }) => {
  const starts = new WeakMap<Queue, { emptyGets: number; at: number }>();
  return {
    method(connection, _channel, method) {
      const queue = method.name === 'basic.get' ? connection.vhost?.queues.get(method.queue) : undefined;
      if (!queue || queue.ready > 0) return;
      const [emptyGets, now] = [queue.counts.getEmpty, Date.now()];
      const start = starts.get(queue);
      if (!start || now - start.at > WITHIN_MS) starts.set(queue, { emptyGets, at: now });
      else if (emptyGets - start.emptyGets === MANY_POLLS) {
        const about = { vhost: queue.vhost, queue: queue.name, client: clients.of(connection) };
        findings.report({ code: 'busy-polling', ...about, facts: { polls: MANY_POLLS } });
      }
    },
  };
};
