import type { FindingCode } from '../../../../contract/index.ts';
import type { Detector } from '../../detector.ts';

const HABITS_OF_CONSUMERS: FindingCode[] = [
  'never-acks',
  'stopped-acking',
  'hoarding',
  'unlimited-prefetch',
  'prefetch-too-late',
  'prefetch-with-auto-ack',
  'stream-starts-at-end',
  'closed-after-consume',
  'consumer-leak',
];

/** When a program consumes again, the notes on its last run go. If it has not been put right, they come back. */
export const nextRun: Detector = ({ findings, profiles }) => ({
  consumerAdded({ queue: { vhost, name }, session, noAck }) {
    const { program } = profiles.of(session.client);
    for (const code of noAck ? HABITS_OF_CONSUMERS : [...HABITS_OF_CONSUMERS, 'auto-ack-crash' as const]) {
      const current = findings.find({ code, vhost, queue: name });
      const { client: profile } = current ?? {};
      if (profile && !profile.client && profile.program === program) findings.withdraw(current);
    }
  },
});
