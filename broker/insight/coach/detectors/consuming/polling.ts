import { clientsIn, type Queue, type Session } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { placeOf } from '../../findings.ts';

const MANY_POLLS = 200;
const WITHIN_MS = 4000;
const PATIENCE_MS = 10_000;

/** How many messages a channel has got from each queue and long left unacked. */
function forgottenOn(session: Session): Map<Queue, number> {
  const held = new Map<Queue, number>();
  for (const { queue, consumer, deliveredAt } of session.deliveries.unacked) {
    if (!queue || consumer) continue;
    // They are in the order of delivery, so the first of a queue is its oldest.
    if (held.has(queue) || queue.vhost.clock.now() - deliveredAt >= PATIENCE_MS)
      held.set(queue, (held.get(queue) ?? 0) + 1);
  }
  return held;
}

/** A client calls `basic.get` in a loop on an empty queue, or acks nothing afterwards. */
export const busyPolling: Detector = ({ findings, profiles }) => {
  const starts = new WeakMap<Queue, { emptyGets: number; at: number }>();
  const getters = new WeakSet<Session>();
  return {
    *survey(vhost) {
      for (const client of clientsIn(vhost)) {
        for (const session of client.state === 'blocked' ? [] : client.sessions.values()) {
          for (const [{ name: queue }, held] of getters.has(session) ? forgottenOn(session) : [])
            yield { code: 'unacked-gets', vhost, queue, client: profiles.of(client), facts: { held } };
        }
      }
    },

    requested(session, request) {
      if (request.action !== 'get') return;
      if (!request.noAck) getters.add(session);
      const queue = session.vhost.queues.get(request.queue);
      if (!queue || queue.ready > 0) return;
      const [emptyGets, now] = [queue.counts.getEmpty, Date.now()];
      const start = starts.get(queue);
      if (!start || now - start.at > WITHIN_MS) starts.set(queue, { emptyGets, at: now });
      else if (emptyGets - start.emptyGets === MANY_POLLS) {
        const about = { ...placeOf(queue), client: profiles.of(session.client) };
        findings.report({ code: 'busy-polling', ...about, facts: { polls: MANY_POLLS } });
      }
    },
  };
};
