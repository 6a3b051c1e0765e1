import { type ChannelView, type Consumer, REPLY_TO } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import type { Case } from '../findings.ts';

/** A prefetch that the broker accepts and that binds nobody. */
export const idlePrefetch: Detector = ({ findings, clients }) => {
  const tooLate = new WeakMap<ChannelView, Case[]>();

  function note({ queue, channel, noAck }: Consumer, prefetch: number): Case[] {
    // Direct reply-to must use auto-ack, whatever else its channel consumes.
    if (queue.name.startsWith(REPLY_TO)) return [];
    const about = { vhost: queue.vhost, queue: queue.name, client: clients.of(channel.connection) };
    return [
      findings.report({ code: noAck ? 'prefetch-with-auto-ack' : 'prefetch-too-late', ...about, facts: { prefetch } }),
    ];
  }

  return {
    method(_connection, channel, method) {
      if (method.name !== 'basic.qos' || method.global || method.prefetchCount === 0 || !channel) return;
      const unaffected = [...channel.consumers.values()].filter(({ prefetch }) => prefetch !== method.prefetchCount);
      tooLate.set(
        channel,
        unaffected.flatMap((consumer) => note(consumer, method.prefetchCount)),
      );
    },
    consumerAdded(consumer) {
      // The prefetch was meant for this one.
      for (const current of tooLate.get(consumer.channel) ?? []) findings.withdraw(current);
      if (consumer.noAck && consumer.prefetch > 0) note(consumer, consumer.prefetch);
    },
  };
};
