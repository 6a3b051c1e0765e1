import { asClient, type Consumer } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { speaksAmqp10 } from '../../refusals/amqp10.ts';
import { placeOf } from '../../findings.ts';

/** A stream's consumer names no offset or, in the stream protocol, starts at `next`, and so sees nothing of what is there. */
export const streamStart: Detector = ({ findings, profiles }) => {
  function report({ queue, session }: Consumer, variant?: 'next' | 'link'): void {
    if (queue.type !== 'stream' || queue.ready === 0) return;
    const about = { ...placeOf(queue), client: profiles.of(session.client) };
    findings.report({ code: 'stream-starts-at-end', variant, ...about, facts: { messages: queue.ready } });
  }

  return {
    consumerAdded(consumer) {
      const isOverAmqp = asClient(consumer.session.client).protocol !== 'stream';
      if (isOverAmqp && !consumer.arguments.has('x-stream-offset'))
        report(consumer, speaksAmqp10(consumer.session.client) ? 'link' : undefined);
    },
    startedAtNext: (consumer) => report(consumer, 'next'),
  };
};
