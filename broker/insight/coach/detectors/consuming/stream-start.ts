import type { Detector } from '../../detector.ts';
import { placeOf } from '../../findings.ts';

/** A stream's consumer names no offset, and so sees nothing of what is there. */
export const streamStart: Detector = ({ findings, profiles }) => ({
  consumerAdded({ queue, session, arguments: args }) {
    if (queue.type !== 'stream' || queue.ready === 0 || args.has('x-stream-offset')) return;
    const about = { ...placeOf(queue), client: profiles.of(session.client) };
    findings.report({ code: 'stream-starts-at-end', ...about, facts: { messages: queue.ready } });
  },
});
