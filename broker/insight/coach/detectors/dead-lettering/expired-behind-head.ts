import { type Message, type Queue, type Route, Timer } from '../../../../core/index.ts';
import { readyEntries } from '../../../queues/browse.ts';
import type { Detector } from '../../detector.ts';

const MOST_SEARCHED = 500;
/** Long enough for the queue's own timer to have taken a message that is at a head. */
const GRACE_MS = 100;

interface ExpiryCheck {
  /** Expiries have been counted up to this time on the vhost's clock. */
  countedTo: number;
  timer: Timer;
}

function hasOverdue(queue: Queue | undefined): boolean {
  if (!queue) return false;
  const now = queue.vhost.clock.now();
  for (const { time } of readyEntries(queue, 0, MOST_SEARCHED)) if (time !== 0 && time <= now) return true;
  return false;
}

/** A message whose own time is up waits behind one that has longer to live. */
export const expiredBehindHead: Detector = ({ findings }) => {
  const checks = new WeakMap<Queue, ExpiryCheck>();

  function lookAt(queue: Queue, time: number): void {
    const check: ExpiryCheck = checks.get(queue) ?? {
      countedTo: 0,
      timer: new Timer(queue.vhost.clock, () => look(queue, check)),
    };
    checks.set(queue, check);
    check.timer.by(time + 2 * GRACE_MS);
  }

  function look(queue: Queue, check: ExpiryCheck): void {
    const { vhost } = queue;
    const now = vhost.clock.now() - GRACE_MS;
    let latestAhead = 0;
    for (const { time, message } of readyEntries(queue, 0, MOST_SEARCHED)) {
      if (time > now && time < latestAhead) lookAt(queue, time);
      else if (time > check.countedTo && time <= now && latestAhead > now) {
        const facts = { ttlMs: Number(message.properties.expiration ?? queue.settings.messageTtlMs) };
        const about = { vhost, queue: queue.name, message: message.traceId };
        findings.report({
          code: 'expired-behind-head',
          ...about,
          facts,
          isOver: (current) => !hasOverdue(current?.queues.get(about.queue)),
        });
      }
      latestAhead = Math.max(latestAhead, time || Infinity);
    }
    check.countedTo = now;
  }

  function arriving({ ttlMs }: Message, { queues }: Route): void {
    for (const queue of ttlMs < 0 ? [] : queues) {
      if (queue.ready > 0 && queue.type !== 'stream') lookAt(queue, queue.vhost.clock.now() + ttlMs);
    }
  }

  return {
    published: (_publisher, message, route) => arriving(message, route),
    queueRemoved: (queue) => checks.get(queue)?.timer.cancel(),
  };
};
