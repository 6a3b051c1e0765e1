import {
  AMQP10,
  JAVA_HEADER_BYTES,
  javaClassOf,
  type Message,
  type Publisher,
  type Queue,
  type Route,
} from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import type { Report } from '../../findings.ts';

const JAVA_FIRST_BYTE = 0xac;

/** What traced messages give away: Java serialisation, headers that do nothing, and priorities that a queue lacks. */
export const messageHabits: Detector = ({ findings, profiles }) => {
  const lastPriorities = new WeakMap<Queue, number>();

  /** It is made only for a finding, since these checks run for every traced message. */
  function about({ vhost, requester }: Publisher, message: Message, route?: Route): Omit<Report, 'code'> {
    const place = route && { exchange: route.exchange.name, queue: route.queues[0]?.name };
    return { vhost, client: profiles.behind(requester), message: message.traceId, ...place };
  }

  function checkBody(publisher: Publisher, message: Message, route: Route): void {
    if (message.bytes[message.bodyStart] !== JAVA_FIRST_BYTE && !(message.flags & AMQP10)) return;
    const javaClass = javaClassOf(message.bodyUpTo(JAVA_HEADER_BYTES));
    if (javaClass !== null)
      findings.report({ code: 'java-serialised', ...about(publisher, message, route), facts: { javaClass } });
  }

  function checkHeaders(publisher: Publisher, message: Message, route: Route): void {
    const { hops, queues } = route;
    const asksForDelay = Number(message.header('x-delay')?.value) > 0;
    // A consumer that passes on a message which was delayed, or dead-lettered, passes on its headers too.
    if (asksForDelay && !hops.some(({ exchange }) => exchange.delayLine) && !message.header('x-death'))
      findings.report({ code: 'delay-ignored', ...about(publisher, message, route) });
    const argument = 'x-message-ttl';
    const asksForTtl = message.ttlMs < 0 && message.header(argument);
    if (!asksForTtl || queues.some(({ settings }) => settings.messageTtlMs !== Infinity)) return;
    findings.report({
      code: 'misplaced-argument',
      variant: 'header',
      ...about(publisher, message, route),
      subject: 'header',
      facts: { argument },
    });
  }

  function checkPriority(publisher: Publisher, message: Message, queue: Queue): void {
    const { priority } = message;
    const last = lastPriorities.get(queue);
    if (last === priority) return;
    lastPriorities.set(queue, priority);
    const { name } = queue;
    const { maxPriority } = queue.settings;
    // The two are different, and the queue cannot tell them apart.
    if (last === undefined || Math.min(last, priority) < maxPriority || queue.type === 'stream') return;
    findings.report({
      ...about(publisher, message),
      code: maxPriority === 0 ? 'priority-ignored' : 'priority-capped',
      queue: name,
      facts: { priority: Math.max(last, priority), maxPriority },
      isOver: (vhost) => (vhost?.queues.get(name)?.settings.maxPriority ?? maxPriority) !== maxPriority,
    });
  }

  return {
    published(publisher, message, route) {
      checkBody(publisher, message, route);
      checkHeaders(publisher, message, route);
      for (const queue of route.queues) checkPriority(publisher, message, queue);
    },
  };
};
