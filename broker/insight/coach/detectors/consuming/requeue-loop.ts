import type { Hint } from '../../../../contract/index.ts';
import type { Entry, Queue, Disposition } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { speaksAmqp10 } from '../../refusals/amqp10.ts';
import type { Advice, Case } from '../../findings.ts';
import { howToSet } from '../../settings.ts';

const TOO_MANY_REQUEUES = 10;

/** Returns that count against a delivery limit are a retry by design. Nothing puts an end to the others. */
const endlessReturns = ({ settings }: Queue, { returns, failures }: Entry): number =>
  settings.deliveryLimit === Infinity ? returns : returns - failures;

function adviceFor(queue: Queue, verdict: Disposition): Advice {
  const { type, settings } = queue;
  const keeping: Hint[] =
    settings.deadLetterExchange === undefined ? [{ code: 'needs-dead-letter-exchange', facts: {} }] : [];
  if (verdict === 'closed') return { variant: 'closed', hints: keeping };
  if (type !== 'quorum') return { hints: keeping };
  if (settings.deliveryLimit !== Infinity) return { variant: 'nack', hints: keeping };
  return { variant: 'unlimited', hints: [...howToSet(queue, 'delivery-limit'), ...keeping] };
}

/** One message is requeued again and again. The count is of such messages. */
export const requeueLoop: Detector = ({ findings, profiles }) => {
  const loops = new WeakMap<Queue, { current: Case; ended: number }>();
  return {
    requeued(queue, entry, verdict) {
      const { returns, consumer, session, message } = entry;
      const endless = endlessReturns(queue, entry);
      // Looking at a queue through the HTTP API requeues too.
      if (endless < TOO_MANY_REQUEUES || !session) return;
      // A consumer that timed out has been ended, and has its own finding.
      if (verdict === 'requeue' && consumer && !queue.consumers.has(consumer)) return;
      if (verdict !== 'requeue' && queue.settings.deliveryLimit !== Infinity) return;
      // A consumer that did some work and left gives back what it had prefetched, which was only waiting its turn.
      if (verdict === 'closed' && consumer && consumer.counts.acked > 0) return;
      const current = loops.get(queue)?.current;
      if (current?.isOpen) {
        current.finding.facts.requeues = Math.max(returns, Number(current.finding.facts.requeues));
        findings.add(current, Number(endless === TOO_MANY_REQUEUES));
        return;
      }
      const { vhost, name, settings } = queue;
      const reported = findings.report({
        code: 'requeue-loop',
        ...adviceFor(queue, verdict),
        ...(speaksAmqp10(session.client) && verdict !== 'closed' && { variant: 'released' as const }),
        vhost,
        queue: name,
        client: profiles.of(session.client),
        message: message.traceId,
        facts: { requeues: returns, limit: settings.deliveryLimit === Infinity ? undefined : settings.deliveryLimit },
        isOver(now) {
          const { ready = 0, unacked = 0 } = now?.queues.get(name) ?? {};
          return ready + unacked === 0;
        },
      });
      loops.set(queue, { current: reported, ended: 0 });
    },

    // The program was counting its own tries, or what it waited for has come: nothing is stuck.
    settled(queue, entry, verdict) {
      const loop = loops.get(queue);
      if (!loop || (verdict !== 'ack' && verdict !== 'reject') || endlessReturns(queue, entry) < TOO_MANY_REQUEUES)
        return;
      if (++loop.ended >= loop.current.finding.count) findings.withdraw(loop.current);
    },
  };
};
