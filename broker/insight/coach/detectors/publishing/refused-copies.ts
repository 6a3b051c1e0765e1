import { asSession, type Queue, type Requester, type Sender } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { placeOf, type Report } from '../../findings.ts';
import { LossCounter } from '../../loss-counter.ts';
import { howToSet } from '../../settings.ts';

/** A nack, a failed commit and an HTTP error all tell the publisher, which then still has the message. */
const isTold = ({ session }: Requester): boolean => !session || asSession(session).publishing.mode !== 'plain';

/** A full queue refuses a message whose sender is not told, and so does not send it again. */
export const refusedCopies: Detector = ({ findings, profiles }) => {
  const counters = new WeakMap<object, LossCounter>();

  function counterOf(source: object): LossCounter {
    const counter = counters.get(source) ?? new LossCounter(findings);
    counters.set(source, counter);
    return counter;
  }

  function describe(full: Queue, sender: NonNullable<Sender>): Report {
    const { vhost, name, settings } = full;
    if ('requester' in sender) {
      return { code: 'refused-unconfirmed', vhost, queue: name, client: profiles.behind(sender.requester) };
    }
    const key = full.ready >= settings.maxLength ? 'max-length' : 'max-length-bytes';
    const about = { vhost, subject: name, facts: { full: name }, advise: () => ({ hints: howToSet(full, key) }) };
    return sender.kind === 'queue'
      ? { code: 'dead-letter-refused', queue: sender.name, ...about }
      : { code: 'delayed-refused', exchange: sender.name, ...about };
  }

  return {
    copyRefused(queue, { traceId }, sender) {
      const { overflow, deadLetterExchange } = queue.settings;
      if (!sender || (overflow === 'reject-publish-dlx' && deadLetterExchange !== undefined)) return;
      if ('requester' in sender && isTold(sender.requester)) return;
      counterOf(sender).count(queue, traceId, () => describe(queue, sender));
    },

    deadLetterShed(queue, { traceId }) {
      const exchange = queue.settings.deadLetterExchange;
      counterOf(queue.vhost).count(queue, traceId, () => ({
        code: 'dead-letters-multiply',
        ...placeOf(queue),
        exchange,
      }));
    },
  };
};
