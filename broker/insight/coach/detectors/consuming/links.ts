import { clientsIn, type Consumer, type Vhost } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { placeOf, type Report } from '../../findings.ts';
import { speaksAmqp10 } from '../../refusals/amqp10.ts';

const PATIENCE_MS = 2000;
/** A consumer that has been working may only be slow, or may fetch a message when it wants one. */
const LONG_PATIENCE_MS = 10_000;
const MOST_FILTERS_TOLD = 4;

/** An AMQP 1.0 link stands still, for want of credit, of outcomes or of a window, or has a filter that does nothing. */
export const stillLinks: Detector = ({ findings, profiles }) => {
  const lastMoves = new WeakMap<Consumer, { settled: number; delivered: number; at: number }>();

  /** A delivery is a move only until the consumer holds some, or one that never settles would never seem still. */
  function stillMsOf(consumer: Consumer): number {
    const { delivered, unacked } = consumer.counts;
    const now = consumer.queue.vhost.clock.now();
    const last = lastMoves.get(consumer);
    const settled = delivered - unacked;
    const isFirstHeld = last !== undefined && last.delivered === last.settled && unacked > 0;
    if (last?.settled === settled && !isFirstHeld) return now - last.at;
    lastMoves.set(consumer, { settled, delivered, at: now });
    return 0;
  }

  function check(consumer: Consumer): Report | undefined {
    const { queue, credit, counts, session } = consumer;
    const stillMs = stillMsOf(consumer);
    const available = credit === 0 ? queue.availableTo(consumer) : 0;
    const isStuckAtOnce = available > 0 && counts.delivered === counts.unacked;
    if (stillMs < (isStuckAtOnce ? PATIENCE_MS : LONG_PATIENCE_MS)) return undefined;
    const about = { ...placeOf(queue), client: profiles.of(session.client) };
    if (counts.unacked > 0)
      return { code: 'never-settles', ...about, facts: { held: counts.unacked, heldMs: stillMs } };
    if (available === 0) return undefined;
    return { code: 'no-credit', variant: counts.delivered > 0 ? 'used-up' : undefined, ...about, facts: { available } };
  }

  function* closedWindows(vhost: Vhost): Iterable<Report> {
    for (const client of vhost.alarms.length > 0 ? clientsIn(vhost) : []) {
      const links = [...client.sessions.values()].flatMap(({ sink }) => sink.describe?.().incoming_links ?? []);
      if (links.length > 0)
        yield { code: 'window-closed', vhost, client: profiles.of(client), facts: { alarm: vhost.alarms.join(' & ') } };
    }
  }

  return {
    requested({ vhost, client }, request) {
      if (request.action !== 'subscribe') return;
      const about = { code: 'filter-ignored', vhost, queue: request.queue, client: profiles.of(client) } as const;
      for (const { name: filter, why: reason } of request.ignoredFilters?.slice(0, MOST_FILTERS_TOLD) ?? [])
        findings.report({
          ...about,
          variant: reason ? undefined : 'not-a-stream',
          subject: filter,
          facts: { filter, reason },
        });
    },
    *survey(vhost) {
      for (const client of clientsIn(vhost).filter(speaksAmqp10))
        for (const { consumers } of client.sessions.values())
          for (const consumer of consumers.values()) {
            const report = check(consumer);
            if (report) yield report;
          }
      yield* closedWindows(vhost);
    },
  };
};
