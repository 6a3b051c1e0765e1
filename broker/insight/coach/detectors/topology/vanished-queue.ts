import { type Consumer, type Queue, REPLY_TO } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import type { Report } from '../../findings.ts';
import { howToSet } from '../../settings.ts';

const CODES = { 'auto-delete': 'auto-deleted', 'owner-closed': 'owner-left', expired: 'queue-expired' } as const;
/** Celery's workers leave these behind on purpose, with whatever broadcasts were in them. */
const BEST_EFFORT = /^celeryev\.|\.pidbox$/;

/** The broker named it, so it was made for one run of one program, to subscribe or to hear replies. */
const isTemporary = ({ name }: Queue): boolean => name.startsWith('amq.gen-');

/** The queue has gone, so an argument of its own needs no more than a new declaration. */
function expiryAdvice(queue: Queue): Pick<Report, 'variant' | 'hints' | 'facts'> {
  const hints = howToSet(queue, 'expires').filter(({ code }) => code !== 'set-by-argument');
  return { variant: hints.length > 0 ? 'policy' : undefined, hints, facts: { expiresMs: queue.settings.expiresMs } };
}

/** A queue that nobody deleted on purpose goes, with messages in it. */
export const vanishedQueue: Detector = ({ findings, profiles }) => {
  const cancelled = new WeakSet<Consumer['queue']>();
  /** Nobody else was to have what the client of a temporary queue had been given when it chose to leave. */
  const handedOver = new WeakMap<Queue, number>();
  return {
    consumerAdded: ({ queue }) => handedOver.delete(queue),
    sessionClosing({ consumers }, cause) {
      for (const { queue } of cause === 'clean' ? consumers.values() : [])
        if (isTemporary(queue)) handedOver.set(queue, queue.unacked);
    },
    consumerRemoved({ queue }, cause) {
      if (cause === 'cancel') cancelled.add(queue);
      else cancelled.delete(queue);
    },
    queueRemoved(queue, cause, requester) {
      const { vhost, name, ready, unacked } = queue;
      // What a clean MQTT session still had at its end, its client has chosen not to have.
      if (queue.cleanSession) return;
      if (cause === 'deleted' || name.startsWith(REPLY_TO) || BEST_EFFORT.test(name)) return;
      // A consumer that cancels can still finish what it holds.
      const finishing = cause === 'auto-delete' && cancelled.has(queue) ? unacked : 0;
      const count = ready + unacked - (handedOver.get(queue) ?? finishing);
      if (count > 0)
        findings.report({
          code: CODES[cause],
          vhost,
          queue: name,
          client: profiles.behind(requester),
          count,
          ...(cause === 'expired' ? expiryAdvice(queue) : { variant: isTemporary(queue) ? 'temporary' : undefined }),
        });
    },
  };
};
