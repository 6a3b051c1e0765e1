import type { Consumer, Queue } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { speaksAmqp10 } from '../../refusals/amqp10.ts';
import { type Advice, placeOf } from '../../findings.ts';
import { howToSet } from '../../settings.ts';

/** The consumer's own timeout comes before the queue's, and the queue's before the broker's. */
function timeoutAdvice(queue: Queue, consumer: Consumer | undefined): Advice {
  if (consumer?.arguments.has('x-consumer-timeout')) return { variant: 'consumer' };
  const isOfQueue = queue.arguments.has('x-consumer-timeout') || 'consumer-timeout' in queue.policy.definition;
  return isOfQueue ? { variant: 'queue', hints: howToSet(queue, 'consumer-timeout') } : {};
}

/** A client stays silent past its heartbeat, or holds a delivery past the ack timeout. */
export const timeouts: Detector = ({ findings, profiles }) => ({
  clientClosing(client, cause) {
    if (cause !== 'heartbeat') return;
    const held = [...client.sessions.values()].reduce((sum, { deliveries }) => sum + deliveries.unacked.size, 0);
    findings.report({
      code: 'missed-heartbeats',
      variant: client.clientId === undefined ? undefined : 'mqtt',
      vhost: client.vhost,
      client: profiles.of(client),
      facts: { heartbeatMs: client.terms.heartbeatSeconds * 1000 },
      hints: held > 0 ? [{ code: 'work-interrupted', facts: { held } }] : [],
    });
  },

  consumerTimedOut({ queue, consumer, session, message, deliveredAt }, timeoutMs) {
    if (!queue || !session) return;
    const about = { ...placeOf(queue), client: profiles.of(session.client), message: message.traceId };
    const facts = { heldMs: queue.vhost.clock.now() - deliveredAt, timeoutMs };
    const advice: Advice = speaksAmqp10(session.client) ? { variant: 'link' } : timeoutAdvice(queue, consumer);
    findings.report({ code: 'ack-timeout', ...advice, ...about, facts });
  },
});
