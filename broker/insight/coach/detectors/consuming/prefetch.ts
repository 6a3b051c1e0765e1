import { type Consumer, REPLY_TO, type SessionRef } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { type Case, placeOf } from '../../findings.ts';

/** The broker accepts a prefetch that binds nobody. */
export const idlePrefetch: Detector = ({ findings, profiles }) => {
  const unused = new WeakMap<SessionRef, Case[]>();
  /** The prefetch of these channels binds a consumer, and so was not set for the auto-ack ones beside it. */
  const inUse = new WeakSet<SessionRef>();

  function note({ queue, session, noAck }: Consumer, prefetch: number): Case[] {
    // Direct reply-to must use auto-ack, whatever else its channel consumes.
    if (queue.name.startsWith(REPLY_TO) || (noAck && inUse.has(session))) return [];
    const about = { ...placeOf(queue), client: profiles.of(session.client) };
    return [
      findings.report({ code: noAck ? 'prefetch-with-auto-ack' : 'prefetch-too-late', ...about, facts: { prefetch } }),
    ];
  }

  return {
    requested(session, request) {
      if (request.action !== 'prefetch' || request.shared || request.count === 0) return;
      const unaffected = [...session.consumers.values()].filter(({ prefetch }) => prefetch !== request.count);
      unused.set(
        session,
        unaffected.flatMap((consumer) => note(consumer, request.count)),
      );
    },
    consumerAdded(consumer) {
      const { session, noAck, prefetch } = consumer;
      if (prefetch === 0) return;
      const notes = unused.get(session) ?? [];
      unused.set(session, notes);
      if (noAck) return void notes.push(...note(consumer, prefetch));
      // The prefetch was meant for this one.
      inUse.add(session);
      for (const current of notes.splice(0)) findings.withdraw(current);
    },
  };
};
