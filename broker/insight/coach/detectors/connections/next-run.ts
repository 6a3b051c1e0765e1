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
export const nextRun: Detector = ({ findings, clients }) => ({
  consumerAdded({ queue: { vhost, name }, channel, noAck }) {
    const { program } = clients.of(channel.connection);
    for (const code of noAck ? HABITS_OF_CONSUMERS : [...HABITS_OF_CONSUMERS, 'auto-ack-crash' as const]) {
      const current = findings.find({ code, vhost, queue: name });
      const { client } = current ?? {};
      if (client && !client.connection && client.program === program) findings.withdraw(current);
    }
  },
});
