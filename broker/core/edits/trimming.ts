import type { Casualty } from '../../contract/index.ts';
import { overflowOf } from '../queue/overflow.ts';
import { type QueueSettings, resolveSettings } from '../queue/queue-settings.ts';
import type { Queue } from '../queue/queue.ts';
import { Policies } from '../topology/policies/policies.ts';
import type { PolicyKind } from '../topology/policies/policy-keys.ts';
import type { Policy } from '../topology/policies/policy-set.ts';
import { owningVhost, type Vhost } from '../topology/vhost.ts';
import { holdingsOf } from './losses.ts';

/** Dead letters that are sent to an exchange which is missing, or bound to nothing, are as lost as any. */
function leadsAnywhere({ exchanges }: Vhost, name: string | undefined): boolean {
  const exchange = name === undefined ? undefined : exchanges.get(name);
  return (
    exchange !== undefined && (name === '' || exchange.bindings.size > 0 || exchange.alternateExchange !== undefined)
  );
}

function lossesUnder(queue: Queue, settings: QueueSettings): Casualty[] {
  const { expiresMs, deadLetterExchange: exchange } = settings;
  const whole = { subject: queue, kind: 'queue', name: queue.name, ...holdingsOf(queue), isAsked: false } as const;
  const { count, isEstimate } = overflowOf(queue, settings);
  const losses: Casualty[] = [];
  if (count > 0) {
    const deadLetterExchange = leadsAnywhere(owningVhost(queue), exchange) ? exchange : undefined;
    losses.push({ ...whole, fate: 'trimmed', counts: { ready: count }, isEstimate, deadLetterExchange });
  }
  if (expiresMs < queue.settings.expiresMs && queue.consumers.size === 0) {
    losses.push({ ...whole, fate: 'expiring', counts: { ...whole.counts, ready: queue.ready - count }, expiresMs });
  }
  return losses;
}

/**
 * What the vhost's queues would lose if the policy of that name were this one, or were deleted. A TTL costs nothing
 * here, since a message keeps the deadline that it was given when it arrived.
 */
export function lossesToPolicy(vhost: Vhost, changed: PolicyKind, name: string, policy?: Policy): Casualty[] {
  const policies = new Policies(vhost);
  for (const [kind, other] of vhost.policies.all()) {
    if (kind !== changed || other.name !== name) policies.restore(kind, other);
  }
  if (policy) policies.restore(changed, policy);
  const field = changed === 'policy' ? 'name' : 'operatorName';
  return [...vhost.queues.values()].flatMap((queue) => {
    const applied = policies.find(queue);
    if (applied[field] !== name && queue.policy[field] !== name) return [];
    return lossesUnder(queue, resolveSettings(queue.type, queue.arguments, applied.definition, vhost.broker.settings));
  });
}
