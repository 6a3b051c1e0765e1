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

function causeIn({ broker: { alarms } }: Vhost): 'disk' | 'fault' | undefined {
  if (alarms.active.includes('disk')) return 'disk';
  return alarms.active.includes('memory') ? undefined : 'fault';
}

/** A client publishes under an alarm. */
export const blockedPublisher: Detector = ({ findings, clients }) => ({
  connectionChanged(connection) {
    const { state, vhost } = connection;
    if (state !== 'blocked' || !vhost) return;
    const { program } = clients.of(connection);
    findings.report({
      code: 'publisher-blocked',
      variant: causeIn(vhost),
      vhost,
      client: clients.of(connection),
      facts: { alarm: vhost.alarms.join(' & ') },
      advise: () => largestQueues(vhost),
      // One finding stands for all of a program's connections.
      isOver: (now) =>
        ![...(now?.connections ?? [])].some(
          (other) => other.state === 'blocked' && clients.of(other).program === program,
        ),
    });
  },
});
