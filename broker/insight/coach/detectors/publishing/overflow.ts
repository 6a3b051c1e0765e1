import type { Detector } from '../../detector.ts';
import { placeOf } from '../../findings.ts';
import { LossCounter } from '../../loss-counter.ts';
import { howToSet } from '../../settings.ts';

/** A full queue drops its oldest message, with no dead-letter exchange to take it. */
export const overflow: Detector = ({ findings }) => {
  const losses = new LossCounter(findings);
  return {
    died(queue, { traceId }, reason) {
      if (reason !== 'maxlen' || queue.settings.deadLetterExchange !== undefined) return;
      losses.count(queue, traceId, () => ({ code: 'overflow', ...placeOf(queue), hints: howToSet(queue, 'overflow') }));
    },
  };
};
