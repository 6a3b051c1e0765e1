import type { Damage } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { survivalOf } from '../../readiness.ts';

const SECTION = 'restart-losses';
const MOST_TOLD = 100;

interface StoredLosses {
  vhost: string;
  queues: { queue: string; count: number; variant?: 'durable' }[];
  /** The first release did not store it. */
  exchanges?: { exchange: string; count: number }[];
}

function worst<Loss extends { count: number }>(losses: Loss[]): Loss[] {
  return losses
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_TOLD);
}

/** A restart would lose or has lost messages, or recovery could not read stored data. */
export const restart: Detector = ({ broker, findings }) => {
  const { store } = broker;
  const told = new WeakSet<Damage>();

  // The losses go through the store, so that they are told after the whole broker restarts as well.
  function tell(): void {
    for (const { vhost: name, queues, exchanges = [] } of store.definitions.values(SECTION) as StoredLosses[]) {
      for (const lost of queues) findings.report({ code: 'lost-in-restart', vhost: { name }, ...lost });
      for (const lost of exchanges) findings.report({ code: 'delayed-lost-in-restart', vhost: { name }, ...lost });
      store.definitions.delete(SECTION, name);
    }
    for (const damage of store.damage.filter((candidate) => !told.has(candidate))) {
      const { vhost, file, unreadableBytes, lostMessages } = damage;
      told.add(damage);
      findings.report({
        code: 'storage-damage',
        vhost: vhost === undefined ? undefined : { name: vhost },
        subject: file,
        count: lostMessages,
        facts: { unreadableBytes, lostMessages },
        hints: file === undefined ? [] : [{ code: 'set-aside', facts: { file } }],
      });
    }
  }

  tell();
  return {
    vhostStarted: tell,
    vhostStopped(vhost, how) {
      if (how === 'delete') return;
      const queues = worst(
        Array.from(vhost.queues.values(), survivalOf).map(({ name, messages, surviving, survives }) => ({
          queue: name,
          count: messages - surviving,
          ...(survives && { variant: 'durable' }),
        })),
      );
      const exchanges = worst(
        Array.from(vhost.exchanges.values(), ({ name, durable, delayLine }) => ({
          exchange: name,
          count: durable ? 0 : (delayLine?.count ?? 0),
        })),
      );
      if (queues.length + exchanges.length > 0)
        store.definitions.put(SECTION, vhost.name, { vhost: vhost.name, queues, exchanges });
    },
    *survey(vhost) {
      for (const queue of vhost.queues.values()) {
        const { name, survives, messages, surviving } = survivalOf(queue);
        if (survives && surviving < messages)
          yield { code: 'transient-messages', vhost, queue: name, facts: { messages, surviving } };
      }
    },
  };
};
