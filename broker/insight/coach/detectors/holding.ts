import type { Hint } from '../../../contract/index.ts';
import type { Consumer, Entry } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import type { Case, Report } from '../findings.ts';

const PATIENCE_MS = 2000;

function oldestHeldBy(consumer: Consumer): Entry | undefined {
  for (const entry of consumer.channel.unacked()) if (entry.consumer === consumer) return entry;
  return undefined;
}

function isStuck({ prefetch, counts, queue }: Consumer): boolean {
  return prefetch > 0 && counts.unacked >= prefetch && counts.delivered === counts.unacked && queue.ready > 0;
}

/** What consumers hold: one that never acks, one that hoards beside an idle one, and several that take turns. */
export const holding: Detector = ({ findings, clients }) => {
  const stuck = new WeakMap<Consumer, Case>();

  /** These notes outlast their consumer, so they are reported and not yielded. */
  function note(consumer: Consumer, code: 'never-acks' | 'hoarding', facts: Report['facts']): Case | undefined {
    const { queue, channel, counts } = consumer;
    const oldest = oldestHeldBy(consumer);
    const heldMs = oldest ? queue.vhost.clock.now() - oldest.deliveredAt : 0;
    if (!oldest || heldMs < PATIENCE_MS) return undefined;
    const cameBack = code === 'never-acks' && oldest.returns >= 2;
    const hints: Hint[] = cameBack ? [{ code: 'came-back', facts: { consumers: oldest.returns } }] : [];
    const about = {
      vhost: queue.vhost,
      queue: queue.name,
      client: clients.of(channel.connection),
      message: oldest.message.traceId,
    };
    return findings.report({ code, ...about, count: 0, hints, facts: { held: counts.unacked, heldMs, ...facts } });
  }

  return {
    settled(_queue, { consumer }, verdict) {
      // It was only slow.
      if (consumer && verdict !== 'closed') findings.withdraw(stuck.get(consumer));
    },
    *survey(vhost) {
      for (const queue of vhost.queues.values()) {
        if (queue.consumers.size === 0 || queue.type === 'stream') continue;
        const active = [...queue.consumers].filter((consumer) => consumer.active);
        const idle = active.find(({ counts }) => counts.unacked === 0);
        for (const consumer of active) {
          const current = isStuck(consumer) && note(consumer, 'never-acks', {});
          if (current) stuck.set(consumer, current);
          const isUnlimited = consumer.prefetch === 0 && consumer.channel.globalPrefetch === 0;
          if (idle && isUnlimited && consumer.counts.unacked > 1)
            note(consumer, 'hoarding', { idle: clients.of(idle.channel.connection).view.name });
        }
        if (active.length > 1)
          yield { code: 'shared-queue', vhost, queue: queue.name, facts: { consumers: active.length } };
      }
    },
  };
};
