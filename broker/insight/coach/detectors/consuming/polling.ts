import type { ChannelView, Queue } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';

const MANY_POLLS = 200;
const WITHIN_MS = 4000;
const PATIENCE_MS = 10_000;

/** How many messages a channel has got from each queue and long left unacked. */
function forgottenOn(channel: ChannelView): Map<Queue, number> {
  const held = new Map<Queue, number>();
  for (const { queue, consumer, deliveredAt } of channel.deliveries.unacked) {
    if (!queue || consumer) continue;
    // They are in the order of delivery, so the first of a queue is its oldest.
    if (held.has(queue) || queue.vhost.clock.now() - deliveredAt >= PATIENCE_MS)
      held.set(queue, (held.get(queue) ?? 0) + 1);
  }
  return held;
}

/** A client calls `basic.get` in a loop on an empty queue, or acks nothing afterwards. */
export const busyPolling: Detector = ({ findings, clients }) => {
  const starts = new WeakMap<Queue, { emptyGets: number; at: number }>();
  const getters = new WeakSet<ChannelView>();
  return {
    *survey(vhost) {
      for (const connection of vhost.connections) {
        for (const channel of connection.state === 'blocked' ? [] : connection.channels.values()) {
          for (const [{ name: queue }, held] of getters.has(channel) ? forgottenOn(channel) : [])
            yield { code: 'unacked-gets', vhost, queue, client: clients.of(connection), facts: { held } };
        }
      }
    },

    requested(channel, request) {
      if (request.action !== 'get') return;
      if (!request.noAck) getters.add(channel);
      const queue = channel.vhost.queues.get(request.queue);
      if (!queue || queue.ready > 0) return;
      const [emptyGets, now] = [queue.counts.getEmpty, Date.now()];
      const start = starts.get(queue);
      if (!start || now - start.at > WITHIN_MS) starts.set(queue, { emptyGets, at: now });
      else if (emptyGets - start.emptyGets === MANY_POLLS) {
        const about = { vhost: queue.vhost, queue: queue.name, client: clients.of(channel.connection) };
        findings.report({ code: 'busy-polling', ...about, facts: { polls: MANY_POLLS } });
      }
    },
  };
};
