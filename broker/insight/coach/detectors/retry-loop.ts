import { crc32 } from 'node:zlib';
import { type ConnectionView, DIED, type Message, type Queue } from '../../../core/index.ts';
import { integerOf } from '../../../protocol/index.ts';
import type { Detector } from '../detector.ts';

/** Above the number of tries that programs give on purpose. */
const MANY_LAPS = 25;
const MOST_FOLLOWED = 1000;
/** The start of a body, with its size, is enough to know it again. */
const COMPARED_BYTES = 1024;

const markOf = ({ body }: Message): number => crc32(body.subarray(0, COMPARED_BYTES), body.length);

function remember<Value>(map: Map<number, Value>, key: number, value: Value): void {
  const [oldest = 0] = map.set(key, value).keys();
  if (map.size > MOST_FOLLOWED) map.delete(oldest);
}

/** How often the message has died as it just did. */
function deathCountOf(message: Message): number {
  const deaths = message.header('x-death');
  const latest = deaths?.type === 'A' ? deaths.value[0] : undefined;
  return (latest?.type === 'F' ? integerOf(latest.value.get('count')) : 0) ?? 0;
}

/** A message circles through a dead-letter queue and back, because it is rejected or published again every time. */
export const retryLoop: Detector = ({ findings, clients }) => {
  /** By their marks, the dead letters that each connection was last given. */
  const given = new WeakMap<ConnectionView, Map<number, { queue: Queue; laps: number }>>();
  /** By trace id, how often a republished message has been round. */
  const lapsSoFar = new Map<number, number>();

  return {
    deadLettered(queue, message, reason) {
      const laps = reason === 'rejected' && message.traceId !== 0 ? deathCountOf(message) : 0;
      if (laps < MANY_LAPS) return;
      findings.report({
        code: 'retry-loop',
        vhost: queue.vhost,
        queue: queue.name,
        message: message.traceId,
        count: 0,
        facts: { laps },
      });
    },

    delivered(queue, { channel, message }) {
      if (!channel || !(message.flags & DIED)) return;
      const letters = given.get(channel.connection) ?? new Map<number, never>();
      given.set(channel.connection, letters);
      remember(letters, markOf(message), { queue, laps: (lapsSoFar.get(message.traceId) ?? 0) + 1 });
      lapsSoFar.delete(message.traceId);
    },

    published({ vhost, actor }, message) {
      const letters = actor.connection && given.get(actor.connection);
      // Without the header it is a new message, as the tick of a timer made from a TTL is.
      const letter = letters?.size && message.header('x-death') ? letters.get(markOf(message)) : undefined;
      if (!letter) return;
      const { queue, laps } = letter;
      letters?.delete(markOf(message));
      remember(lapsSoFar, message.traceId, laps);
      if (laps < MANY_LAPS) return;
      const about = { vhost, queue: queue.name, client: clients.behind(actor), message: message.traceId };
      findings.report({ code: 'retry-loop', variant: 'republished', ...about, count: 0, facts: { laps } });
    },
  };
};
