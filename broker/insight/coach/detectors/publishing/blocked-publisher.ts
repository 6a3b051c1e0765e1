import type { Hint } from '../../../../contract/index.ts';
import { type BrokerNode, clientsIn, type Vhost } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';

const MOST_NAMED = 3;
const ROOM_TO_WORK_BYTES = 100_000_000;

function largestQueues({ queues }: Vhost): Hint[] {
  const names = [...queues.values()]
    .filter(({ ready, unacked }) => ready + unacked > 0)
    .sort((a, b) => b.readyBytes + b.unackedBytes - a.readyBytes - a.unackedBytes)
    .slice(0, MOST_NAMED)
    .map(({ name, ready, unacked }) => `${name} (${ready + unacked})`);
  return names.length > 0 ? [{ code: 'largest-queues', facts: { names: names.join(', ') } }] : [];
}

function diskLimitStep({ alarms, settings: { diskFreeLimitBytes } }: BrokerNode): Hint[] {
  const { diskFreeBytes } = alarms;
  if (diskFreeBytes >= diskFreeLimitBytes || diskFreeBytes < ROOM_TO_WORK_BYTES) return [];
  return [
    {
      code: 'lower-disk-limit',
      facts: { limit: Math.ceil(diskFreeLimitBytes / 1e6), free: Math.floor(diskFreeBytes / 1e6) },
    },
  ];
}

function causeIn({ broker: { alarms } }: Vhost): 'disk' | 'fault' | undefined {
  if (alarms.active.includes('disk')) return 'disk';
  return alarms.active.includes('memory') ? undefined : 'fault';
}

/** A client publishes under an alarm. */
export const blockedPublisher: Detector = ({ findings, profiles }) => ({
  clientChanged(client) {
    const { state, vhost } = client;
    if (state !== 'blocked' || !vhost) return;
    const { program } = profiles.of(client);
    findings.report({
      code: 'publisher-blocked',
      variant: causeIn(vhost),
      vhost,
      client: profiles.of(client),
      facts: { alarm: vhost.alarms.join(' & ') },
      advise: () => ({ hints: [...largestQueues(vhost), ...diskLimitStep(vhost.broker)] }),
      // One finding stands for all of a program's connections.
      isOver: (now) =>
        !(now ? clientsIn(now) : []).some(
          (other) => other.state === 'blocked' && profiles.of(other).program === program,
        ),
    });
  },
});
