import { type Consumer, REPLY_TO } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';

const CODES = { 'auto-delete': 'auto-deleted', 'owner-closed': 'owner-left', expired: 'queue-expired' } as const;
/** Celery's workers leave these behind on purpose, with whatever broadcasts were in them. */
const BEST_EFFORT = /^celeryev\.|\.pidbox$/;

/** A queue that nobody deleted on purpose goes, with messages in it. */
export const vanishedQueue: Detector = ({ findings, clients }) => {
  const cancelled = new WeakSet<Consumer['queue']>();
  return {
    consumerRemoved({ queue }, cause) {
      if (cause === 'cancel') cancelled.add(queue);
      else cancelled.delete(queue);
    },
    queueRemoved(queue, cause, actor) {
      const { vhost, name, ready, unacked } = queue;
      if (cause === 'deleted' || name.startsWith(REPLY_TO) || BEST_EFFORT.test(name)) return;
      // A consumer that cancels can still finish what it holds.
      const count = ready + (cause === 'auto-delete' && cancelled.has(queue) ? 0 : unacked);
      if (count > 0) findings.report({ code: CODES[cause], vhost, queue: name, client: clients.behind(actor), count });
    },
  };
};
