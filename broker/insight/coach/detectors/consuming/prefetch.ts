import { type ChannelView, type Consumer, REPLY_TO } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import type { Case } from '../../findings.ts';

/** The broker accepts a prefetch that binds nobody. */
export const idlePrefetch: Detector = ({ findings, clients }) => {
  const unused = new WeakMap<ChannelView, Case[]>();
  /** The prefetch of these channels binds a consumer, and so was not set for the auto-ack ones beside it. */
  const inUse = new WeakSet<ChannelView>();

  function note({ queue, channel, noAck }: Consumer, prefetch: number): Case[] {
    // Direct reply-to must use auto-ack, whatever else its channel consumes.
    if (queue.name.startsWith(REPLY_TO) || (noAck && inUse.has(channel))) return [];
    const about = { vhost: queue.vhost, queue: queue.name, client: clients.of(channel.connection) };
    return [
      findings.report({ code: noAck ? 'prefetch-with-auto-ack' : 'prefetch-too-late', ...about, facts: { prefetch } }),
    ];
  }

  return {
    requested(channel, request) {
      if (request.action !== 'prefetch' || request.shared || request.count === 0) return;
      const unaffected = [...channel.consumers.values()].filter(({ prefetch }) => prefetch !== request.count);
      unused.set(
        channel,
        unaffected.flatMap((consumer) => note(consumer, request.count)),
      );
    },
    consumerAdded(consumer) {
      const { channel, noAck, prefetch } = consumer;
      if (prefetch === 0) return;
      const notes = unused.get(channel) ?? [];
      unused.set(channel, notes);
      if (noAck) return void notes.push(...note(consumer, prefetch));
      // The prefetch was meant for this one.
      inUse.add(channel);
      for (const current of notes.splice(0)) findings.withdraw(current);
    },
  };
};
