import type { Vhost } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import type { Advice } from '../findings.ts';

const MOST_NAMED = 3;

function largestQueues({ queues }: Vhost): Advice {
  const names = [...queues.values()]
    .filter(({ ready, unacked }) => ready + unacked > 0)
    .sort((a, b) => b.readyBytes + b.unackedBytes - a.readyBytes - a.unackedBytes)
    .slice(0, MOST_NAMED)
    .map(({ name, ready, unacked }) => `${name} (${ready + unacked})`);
  return { hints: names.length > 0 ? [{ code: 'largest-queues', facts: { names: names.join(', ') } }] : [] };
}

/** A client publishes under an alarm. */
export const blockedPublisher: Detector = ({ findings, clients }) => ({
  connectionChanged(connection) {
    const { state, vhost } = connection;
    if (state !== 'blocked' || !vhost) return;
    const facts = { alarm: vhost.alarms.join(' & ') };
    findings.report({
      code: 'publisher-blocked',
      vhost,
      client: clients.of(connection),
      facts,
      advise: () => largestQueues(vhost),
    });
  },
});
