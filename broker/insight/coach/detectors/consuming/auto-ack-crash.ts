import type { Consumer } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { placeOf } from '../../findings.ts';

/** Deliveries belong together while no pause between them is longer than this. */
const RECENT_MS = 30_000;

/** A socket drops soon after auto-ack deliveries. Which of them were handled, the broker cannot know. */
export const autoAckCrash: Detector = ({ findings, profiles }) => {
  const runs = new WeakMap<Consumer, { before: number; at: number; message: number }>();
  return {
    delivered(queue, { consumer, message }, autoAck) {
      // A stream keeps what it delivers.
      if (queue.type === 'stream' || !autoAck || !consumer) return;
      const run = runs.get(consumer);
      const at = queue.vhost.clock.wall();
      if (run && at - run.at < RECENT_MS) {
        run.at = at;
        run.message = message.traceId;
      } else runs.set(consumer, { before: consumer.counts.delivered - 1, at, message: message.traceId });
    },
    sessionClosing({ client, consumers }, cause) {
      for (const consumer of cause === 'dropped' || cause === 'heartbeat' ? consumers.values() : []) {
        const run = runs.get(consumer);
        // With acks too, nothing would have come back to a queue that goes with its consumer.
        const { owner, autoDelete, consumers: all } = consumer.queue;
        // An MQTT client that chose QoS 0 has no acks to turn on.
        if (client.clientId !== undefined) continue;
        if (owner ?? (autoDelete && all.size === 1)) continue;
        if (!run || Date.now() - run.at > RECENT_MS) continue;
        const about = { ...placeOf(consumer.queue), client: profiles.of(client), message: run.message };
        const facts = { delivered: consumer.counts.delivered - run.before };
        findings.report({ code: 'auto-ack-crash', ...about, facts });
      }
    },
  };
};
