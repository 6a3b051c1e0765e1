import type { Detector } from '../../detector.ts';
import { placeOf } from '../../findings.ts';
import { LossCounter } from '../../loss-counter.ts';

/** A stream client's messages are confirmed and yet never arrive: dropped as repeats, or compressed and so not read. */
export const streamBatches: Detector = ({ findings, profiles }) => {
  const repeats = new LossCounter(findings);
  return {
    repeatDropped({ client }, publisher, id, highest) {
      const { stream, reference } = publisher;
      repeats.count(publisher, 0, () => ({
        code: 'repeats-dropped',
        ...placeOf(stream),
        subject: reference,
        client: profiles.of(client),
        facts: { reference, id: String(id), highest: String(highest) },
      }));
    },

    batchSkipped({ queue, session }, count) {
      findings.report({
        code: 'compressed-batch-skipped',
        ...placeOf(queue),
        client: profiles.of(session.client),
        count,
      });
    },
  };
};
