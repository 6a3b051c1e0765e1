import { crc32 } from 'node:zlib';
import { type ClientRef, DIED, type Message, type Queue } from '../../../../core/index.ts';
import { type Field, type Table, textOf } from '../../../../fields/index.ts';
import type { Detector } from '../../detector.ts';
import { placeOf } from '../../findings.ts';

/** This is above the number of tries that programs give on purpose. */
const MANY_LAPS = 25;
const MOST_FOLLOWED = 1000;
/** The start of a body, with its size, is enough to know it again. */
const COMPARED_BYTES = 1024;

interface DeadLetter {
  queue: Queue;
  laps: number;
}

function lastDeathOf(message: Message): Table | undefined {
  const deaths = message.header('x-death');
  const latest = deaths?.type === 'A' ? deaths.value[0] : undefined;
  return latest?.type === 'F' ? latest.value : undefined;
}

/** A message that died in no queue is a new one, as the tick of a timer made from a TTL is, and has no fingerprint. */
function fingerprintOf(message: Message, diedIn: Field | undefined): number | undefined {
  return diedIn && crc32(message.bodyUpTo(COMPARED_BYTES), crc32(textOf(diedIn) ?? '', message.bodySize));
}

function remember<Value>(map: Map<number, Value>, key: number, value: Value): void {
  if (map.set(key, value).size <= 2 * MOST_FOLLOWED) return;
  // A map finds its first key by stepping over all that were deleted before it, so the oldest go many at a time.
  for (const oldest of [...map.keys()].slice(0, MOST_FOLLOWED)) map.delete(oldest);
}

/** A message circles through a dead-letter queue and back, because it is rejected or published again every time. */
export const retryLoop: Detector = ({ findings, profiles }) => {
  /** It holds the dead letters that each connection was last given, by their fingerprints. */
  const given = new WeakMap<ClientRef, Map<number, DeadLetter>>();
  /** It counts, by trace id, how often a republished message has been round. */
  const lapsSoFar = new Map<number, number>();

  return {
    deadLettered(queue, { message, reason, count: laps }) {
      if (laps < MANY_LAPS || reason !== 'rejected' || message.traceId === 0) return;
      findings.report({ code: 'retry-loop', ...placeOf(queue), message: message.traceId, count: 0, facts: { laps } });
    },

    delivered(queue, { session, message }) {
      // The broker wrote both headers, and this one is far quicker to read than `x-death`.
      const fingerprint =
        message.flags & DIED ? fingerprintOf(message, message.header('x-last-death-queue')) : undefined;
      if (!session || fingerprint === undefined) return;
      const letters = given.get(session.client) ?? new Map<number, DeadLetter>();
      given.set(session.client, letters);
      // Of two that look alike the lower count is taken, so that one never inherits the other's.
      const laps = Math.min((lapsSoFar.get(message.traceId) ?? 0) + 1, letters.get(fingerprint)?.laps ?? Infinity);
      remember(letters, fingerprint, { queue, laps });
      lapsSoFar.delete(message.traceId);
    },

    published({ requester }, message) {
      const letters = requester.client && given.get(requester.client);
      const fingerprint = letters?.size ? fingerprintOf(message, lastDeathOf(message)?.get('queue')) : undefined;
      const letter = letters?.get(fingerprint ?? -1);
      if (fingerprint === undefined || !letter) return;
      const { queue, laps } = letter;
      letters?.delete(fingerprint);
      remember(lapsSoFar, message.traceId, laps);
      if (laps < MANY_LAPS) return;
      const about = { ...placeOf(queue), client: profiles.behind(requester), message: message.traceId };
      findings.report({ code: 'retry-loop', variant: 'republished', ...about, count: 0, facts: { laps } });
    },
  };
};
