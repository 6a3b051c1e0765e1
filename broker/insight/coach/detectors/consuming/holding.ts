import type { Hint } from '../../../../contract/index.ts';
import {
  asSession,
  clientsIn,
  type Consumer,
  type Entry,
  type Session,
  type SessionRef,
} from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { type Case, placeOf, type Report } from '../../findings.ts';

const PATIENCE_MS = 2000;
/** With no prefetch nothing is held up, and many programs ack in batches. */
const UNLIMITED_PATIENCE_MS = 10_000;
/** A consumer that has acked before has stopped only once it has been still this many times longer than ever before. */
const STALL_FACTOR = 3;
const LEAST_STALL_MS = 4000;
/** From here on, having no prefetch matters even to a queue's only consumer. */
const MANY_HELD = 500;

/** What one consumer has been seen to do, from one survey to the next. */
interface Progress {
  settled: number;
  movedAt: number;
  stillMs: number;
  longestStillMs: number;
  stuck?: Case;
}

function oldestHeldBy(consumer: Consumer): Entry | undefined {
  for (const entry of asSession(consumer.session).deliveries.unacked) if (entry.consumer === consumer) return entry;
  return undefined;
}

const isUnlimited = ({ prefetch, session }: Consumer): boolean =>
  prefetch === 0 && asSession(session).deliveries.sharedPrefetch === 0;

function isHeldUp({ prefetch, session, counts, queue }: Consumer): boolean {
  const limit = prefetch || asSession(session).deliveries.sharedPrefetch;
  return limit > 0 && counts.unacked >= limit && queue.ready > 0;
}

/** A consumer does not ack, takes all that it can, or shares its queue with others. */
export const holding: Detector = ({ findings, profiles }) => {
  const progresses = new WeakMap<Consumer, Progress>();
  /** These consumers were cancelled under a note, and may yet finish what they hold. */
  const finishing = new WeakMap<SessionRef, Consumer[]>();

  /** These notes outlast their consumer, so they are reported and not yielded. */
  function note(
    consumer: Consumer,
    patienceMs: number,
    report: Pick<Report, 'code' | 'variant' | 'facts' | 'isOver'>,
  ): Case | undefined {
    const { queue, session, counts } = consumer;
    const oldest = oldestHeldBy(consumer);
    // What a transaction has acked is held still, but no longer listed.
    const heldMs = oldest ? queue.vhost.clock.now() - oldest.deliveredAt : (progresses.get(consumer)?.stillMs ?? 0);
    if (counts.unacked === 0 || heldMs < patienceMs) return undefined;
    const { returns = 0, message } = oldest ?? {};
    const hints: Hint[] =
      report.code === 'never-acks' && returns >= 2 ? [{ code: 'came-back', facts: { returns } }] : [];
    const about = { ...placeOf(queue), client: profiles.of(session.client), message: message?.traceId };
    const facts = { held: counts.unacked, heldMs, ...report.facts };
    return findings.report({ ...report, ...about, count: 0, hints, facts });
  }

  function progressOf(consumer: Consumer): Progress {
    const now = consumer.queue.vhost.clock.now();
    const settled = consumer.counts.delivered - consumer.counts.unacked;
    const progress = progresses.get(consumer) ?? { settled, movedAt: now, stillMs: 0, longestStillMs: 0 };
    progresses.set(consumer, progress);
    if (settled !== progress.settled) {
      // It was only slow.
      findings.withdraw(progress.stuck);
      progress.longestStillMs = Math.max(progress.longestStillMs, progress.stillMs);
    }
    if (settled !== progress.settled || consumer.counts.unacked === 0) progress.movedAt = now;
    return Object.assign(progress, { settled, stillMs: now - progress.movedAt });
  }

  function checkAcks(consumer: Consumer): void {
    const progress = progressOf(consumer);
    const { settled, stillMs, longestStillMs } = progress;
    const isOver = (): boolean => !consumer.queue.consumers.has(consumer);
    const { client, publishing } = asSession(consumer.session);
    // Nothing is read from a blocked connection, not even its acks.
    if (client.state === 'blocked') return;
    if (publishing.uncommitted.acks > 0) {
      if (stillMs >= UNLIMITED_PATIENCE_MS || isHeldUp(consumer))
        progress.stuck = note(consumer, PATIENCE_MS, { code: 'never-acks', variant: 'uncommitted', isOver });
    } else if (settled === 0 && isUnlimited(consumer))
      progress.stuck = note(consumer, UNLIMITED_PATIENCE_MS, { code: 'never-acks', variant: 'no-prefetch', isOver });
    else if (!isHeldUp(consumer)) return;
    else if (settled === 0) progress.stuck = note(consumer, PATIENCE_MS, { code: 'never-acks', isOver });
    else if (stillMs >= Math.max(LEAST_STALL_MS, STALL_FACTOR * longestStillMs))
      progress.stuck = note(consumer, 0, { code: 'stopped-acking', facts: { heldMs: stillMs }, isOver });
  }

  function checkFinishing(session: Session): void {
    const still = finishing.get(session)?.filter((consumer) => progressOf(consumer).stuck?.isOpen);
    if (still) finishing.set(session, still);
  }

  function checkShare(consumer: Consumer, idle: Consumer | undefined): void {
    const { unacked } = consumer.counts;
    if (!isUnlimited(consumer) || unacked <= 1) return;
    if (idle)
      note(consumer, PATIENCE_MS, { code: 'hoarding', facts: { idle: profiles.of(idle.session.client).view.name } });
    else if (unacked >= MANY_HELD) note(consumer, PATIENCE_MS, { code: 'unlimited-prefetch' });
  }

  return {
    consumerRemoved(consumer, cause) {
      // It may have acked since the last survey, and what it holds is about to be taken back.
      const { stuck } = progresses.has(consumer) ? progressOf(consumer) : {};
      const { session } = consumer;
      if (stuck?.isOpen && cause === 'cancel') finishing.set(session, [...(finishing.get(session) ?? []), consumer]);
    },
    sessionClosing: checkFinishing,
    *survey(vhost) {
      for (const { sessions } of clientsIn(vhost)) for (const session of sessions.values()) checkFinishing(session);
      for (const queue of vhost.queues.values()) {
        if (queue.consumers.size === 0) continue;
        const active = [...queue.consumers].filter((consumer) => consumer.active);
        const idle = active.find(({ counts }) => counts.unacked === 0);
        for (const consumer of active.filter(({ noAck, credited }) => !noAck && !credited)) {
          checkAcks(consumer);
          checkShare(consumer, idle);
        }
        if (active.length > 1 && queue.type !== 'stream')
          yield { code: 'shared-queue', vhost, queue: queue.name, facts: { consumers: active.length } };
      }
    },
  };
};
