import type { Hint } from '../../../contract/index.ts';
import type { ConnectionView } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import type { Case } from '../findings.ts';
import { queueFix } from '../fixes.ts';

/** A program that asks this often for something that is never there is waiting for it, not checking. */
const MOST_PROBES = 3;

/** A queue or an exchange is used before anything has declared it. */
export const missingObject: Detector = ({ findings, memory, clients }) => {
  /** By channel number, the failed publish whose followers are being discarded. */
  const aftermaths = new WeakMap<ConnectionView, Map<number, { current: Case; facts: { publishes: number } }>>();

  function followPublishes(connection: ConnectionView, channel: number, current: Case): void {
    aftermaths.set(
      connection,
      (aftermaths.get(connection) ?? new Map<number, never>()).set(channel, { current, facts: { publishes: 0 } }),
    );
  }

  return {
    diagnose({ connection, channel, error: { facts }, method }) {
      const { vhost, user } = connection;
      const { rule, kind, name = '' } = facts ?? {};
      if (rule !== 'not-found' || !vhost || !channel || (kind !== 'queue' && kind !== 'exchange')) return undefined;
      if (method && 'passive' in method && method.passive) {
        const probe = { code: 'passive-probe', [kind]: name, facts: { name } } as const;
        const probes = findings.find({ ...probe, vhost, client: clients.of(connection) })?.finding.count ?? 0;
        if (probes < MOST_PROBES - 1) return probe;
      }
      const advise = (): { hints: Hint[] } => ({ hints: memory.whyMissing(vhost, kind, name, user) });
      if (kind === 'queue') return { code: 'missing-queue', queue: name, fix: queueFix(name), advise };
      const reported = (current: Case): void => followPublishes(connection, channel.number, current);
      return { code: 'missing-exchange', exchange: name, advise, reported };
    },

    publishDiscarded(connection, number, after) {
      const aftermath = after === 'channel' ? aftermaths.get(connection)?.get(number) : undefined;
      if (!aftermath) return;
      const { current, facts } = aftermath;
      if (++facts.publishes === 1) findings.amend(current, { code: 'discarded-after', facts });
      else findings.add(current, 0);
    },
  };
};
