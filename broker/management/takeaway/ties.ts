import type { ApiPolicy } from '../../contract/index.ts';
import type { PolicyKind, Vhost } from '../../core/index.ts';

function tieWinners({ policies }: Vhost, kind: PolicyKind): Set<string> {
  const winners = policies.targets().flatMap((target) => {
    const name = kind === 'policy' ? target.policy.name : target.policy.operatorName;
    if (name === undefined) return [];
    const priority = policies.of(kind).get(name)?.priority;
    return policies.matching(kind, target).some((rival) => rival.priority === priority && rival.name !== name)
      ? [name]
      : [];
  });
  return new Set(winners);
}

/** RabbitMQ gives a tie to any one, so each winner is raised above its rivals, along with all that outrank it. */
export function withoutTies<P extends Pick<ApiPolicy, 'name' | 'priority'>>(
  vhost: Vhost,
  kind: PolicyKind,
  policies: P[],
): P[] {
  const winners = tieWinners(vhost, kind);
  let raise = 0;
  return policies
    .toSorted((a, b) => a.priority - b.priority || (a.name < b.name ? 1 : -1))
    .map((policy) => ({ ...policy, priority: policy.priority + (winners.has(policy.name) ? ++raise : raise) }))
    .reverse();
}
