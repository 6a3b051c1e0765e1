import { JAVA_HEADER_BYTES, javaClassOf, type Message, type Queue, type Route } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import type { Report } from '../../findings.ts';

type About = Pick<Report, 'vhost' | 'client' | 'message'>;

/** What traced messages give away: Java serialisation, headers that do nothing, and priorities that a queue lacks. */
export const messageHabits: Detector = ({ findings, profiles }) => {
  const lastPriorities = new WeakMap<Queue, number>();

  function checkHeaders(message: Message, { hops, queues }: Route, about: About & Pick<Report, 'exchange'>): void {
    const asksForDelay = Number(message.header('x-delay')?.value) > 0;
    // A consumer that passes on a message which was delayed, or dead-lettered, passes on its headers too.
    if (asksForDelay && !hops.some(({ exchange }) => exchange.delayLine) && !message.header('x-death'))
      findings.report({ code: 'delay-ignored', ...about });
    const argument = 'x-message-ttl';
    const asksForTtl = message.ttlMs < 0 && message.header(argument);
    if (!asksForTtl || queues.some(({ settings }) => settings.messageTtlMs !== Infinity)) return;
    findings.report({
      code: 'misplaced-argument',
      variant: 'header',
      ...about,
      subject: 'header',
      facts: { argument },
    });
  }

  function checkPriority({ priority }: Message, queue: Queue, about: About): void {
    const { name } = queue;
    const { maxPriority } = queue.settings;
    const last = lastPriorities.get(queue) ?? priority;
    lastPriorities.set(queue, priority);
    // The two are different, and the queue cannot tell them apart.
    if (last === priority || Math.min(last, priority) < maxPriority || queue.type === 'stream') return;
    findings.report({
      ...about,
      code: maxPriority === 0 ? 'priority-ignored' : 'priority-capped',
      queue: name,
      facts: { priority: Math.max(last, priority), maxPriority },
      isOver: (vhost) => (vhost?.queues.get(name)?.settings.maxPriority ?? maxPriority) !== maxPriority,
    });
  }

  return {
    published({ vhost, requester }, message, route) {
      const about = { vhost, client: profiles.behind(requester), message: message.traceId };
      const place = { ...about, exchange: route.exchange.name, queue: route.queues[0]?.name };
      const javaClass = javaClassOf(message.bodyUpTo(JAVA_HEADER_BYTES));
      if (javaClass !== null) findings.report({ code: 'java-serialised', ...place, facts: { javaClass } });
      checkHeaders(message, route, place);
      for (const queue of route.queues) checkPriority(message, queue, about);
    },
  };
};
