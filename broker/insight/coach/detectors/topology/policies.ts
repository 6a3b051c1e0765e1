import {
  type Exchange,
  keysUnsupportedBy,
  owningVhost,
  type Policy,
  type PolicyKind,
  type Queue,
  type Vhost,
} from '../../../../core/index.ts';
import { fieldToJson } from '../../../../fields/index.ts';
import type { Detector } from '../../detector.ts';
import { placeOf, type Report } from '../../findings.ts';
import { doesArgumentWin, winningPolicy } from '../../settings.ts';

type Target = Queue | Exchange;

/** Matching every name against every policy is done this many names at a survey, and then remembered. */
const MOST_MATCHED_AT_ONCE = 200;
/** Fewer names are matched where there are so many policies that they would hold up clients. */
const MOST_PAIRS_AT_ONCE = 20_000;

/** An exchange reads this key alone, and a queue all the others. */
const keysFor = ({ kind }: Target, { definition }: Policy): string[] =>
  Object.keys(definition).filter((key) => (key === 'alternate-exchange') === (kind === 'exchange'));

const matching = (target: Target, kind: PolicyKind): Policy[] => owningVhost(target).policies.matching(kind, target);

function shadowed(target: Target): Report[] {
  const { kind, name, policy: applied } = target;
  const winner = winningPolicy(target, 'policy');
  return matching(target, 'policy').flatMap((policy): Report[] => {
    // A key that the queue gets from elsewhere was overridden on purpose.
    const lost = keysFor(target, policy).filter(
      (key) => !(key in applied.definition) && !target.arguments.has(kind === 'queue' ? `x-${key}` : key),
    );
    if (policy === winner || lost.length === 0) return [];
    const about = { code: 'shadowed-policy', ...placeOf(target), subject: policy.name } as const;
    const facts = { name, policy: policy.name, type: target.type };
    const unsupported = target.kind === 'queue' ? keysUnsupportedBy(target.type, policy.definition) : [];
    if (unsupported.length > 0) {
      // A policy made only of another type's keys was not meant for this queue, nor is one needed where it has its own.
      if (winner || lost.every((key) => unsupported.includes(key))) return [];
      return [{ ...about, variant: 'unsupported', facts: { ...facts, keys: unsupported.join(', ') } }];
    }
    if (!winner) return [];
    const variant = winner.priority === policy.priority ? 'tie' : undefined;
    return [
      { ...about, variant, facts: { ...facts, winner: winner.name, priority: winner.priority, keys: lost.join(', ') } },
    ];
  });
}

/** Operator policies compete among themselves, in the same way. */
function shadowedOperator(queue: Queue): Report[] {
  const winner = winningPolicy(queue, 'operator-policy');
  if (!winner) return [];
  return matching(queue, 'operator-policy').flatMap(({ name: policy, definition }): Report[] => {
    const lost = Object.keys(definition).filter((key) => !(key in winner.definition));
    if (lost.length === 0 || keysUnsupportedBy(queue.type, definition).length > 0) return [];
    const facts = { name: queue.name, policy, winner: winner.name, priority: winner.priority, keys: lost.join(', ') };
    return [{ code: 'shadowed-policy', variant: 'operator', ...placeOf(queue), subject: `operator ${policy}`, facts }];
  });
}

function overridden(queue: Queue): Report[] {
  const policy = winningPolicy(queue, 'policy');
  return Object.entries(policy?.definition ?? {}).flatMap(([key, value]): Report[] => {
    const field = queue.arguments.get(`x-${key}`);
    if (!field || fieldToJson(field) === value || !doesArgumentWin(queue, key)) return [];
    return [{ code: 'overridden-policy', ...placeOf(queue), subject: key, facts: { key, policy: policy?.name } }];
  });
}

/** A policy matches, and yet what it sets has no effect. */
export const idlePolicies: Detector = () => {
  const known = new WeakMap<Vhost, { policies: Policy[]; reports: WeakMap<Target, Report[]> }>();

  function reportsIn(vhost: Vhost): WeakMap<Target, Report[]> {
    const policies = [...vhost.policies.of('policy').values(), ...vhost.policies.of('operator-policy').values()];
    const last = known.get(vhost);
    if (last?.policies.length === policies.length && last.policies.every((policy, index) => policy === policies[index]))
      return last.reports;
    const reports = new WeakMap<Target, Report[]>();
    known.set(vhost, { policies, reports });
    return reports;
  }

  return {
    policyApplied: (target) => known.get(owningVhost(target))?.reports.delete(target),
    *survey(vhost) {
      const policies = vhost.policies.of('policy').size + vhost.policies.of('operator-policy').size;
      if (policies === 0) return;
      const reports = reportsIn(vhost);
      let left = Math.min(MOST_MATCHED_AT_ONCE, MOST_PAIRS_AT_ONCE / policies);
      for (const target of [...vhost.exchanges.values(), ...vhost.queues.values()]) {
        if (!reports.has(target) && left-- > 0) {
          // It is set first, so that a pattern that is too slow on this name is tried only once.
          reports.set(target, []);
          const ofQueue = target.kind === 'queue' ? [...shadowedOperator(target), ...overridden(target)] : [];
          reports.set(target, [...shadowed(target), ...ofQueue]);
        }
        yield* reports.get(target) ?? [];
      }
    },
  };
};
