import type { Queue } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import type { Case } from '../findings.ts';

const TOO_MANY_REQUEUES = 10;

/** One message is requeued again and again. The count is of such messages. */
export const requeueLoop: Detector = ({ findings, clients }) => {
  const cases = new WeakMap<Queue, Case>();
  return {
    requeued(queue, { returns, channel, message }) {
      // Looking at a queue through the HTTP API requeues too.
      if (returns < TOO_MANY_REQUEUES || !channel) return;
      const current = cases.get(queue);
      if (current?.isOpen) {
        current.finding.facts = { requeues: Math.max(returns, Number(current.finding.facts.requeues)) };
        findings.add(current, Number(returns === TOO_MANY_REQUEUES));
        return;
      }
      const about = {
        vhost: queue.vhost,
        queue: queue.name,
        client: clients.of(channel.connection),
        message: message.traceId,
      };
      cases.set(queue, findings.report({ code: 'requeue-loop', ...about, facts: { requeues: returns } }));
    },
  };
};
