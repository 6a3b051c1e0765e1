import type { Queue } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import type { Report } from '../../findings.ts';
import { howToSet } from '../../settings.ts';

function retention({ vhost, name, settings, retained }: Queue): Report | undefined {
  const obstacle = retained?.obstacle;
  if (!obstacle) return undefined;
  const { cause, ...facts } = obstacle;
  return {
    code: 'dead-letters-retained',
    variant: cause === 'no-exchange' ? undefined : cause,
    vhost,
    queue: name,
    subject: cause,
    facts: { ...facts, retained: retained.count, exchange: settings.deadLetterExchange },
  };
}

/** A quorum queue keeps dead letters that cannot leave, or has a strategy that is set but is not in force. */
export const atLeastOnce: Detector = () => ({
  *survey(vhost) {
    for (const queue of vhost.queues.values()) {
      const stuck = retention(queue);
      if (stuck) yield stuck;
      const { deadLetterStrategy, atLeastOnce } = queue.settings;
      if (deadLetterStrategy !== 'at-least-once' || atLeastOnce) continue;
      yield { code: 'at-least-once-ignored', vhost, queue: queue.name, hints: howToSet(queue, 'overflow') };
    }
  },
});
