import { literalPattern } from '../../access/pattern.ts';
import { isPolicyAboveArgument, type QueueSettings, resolveSettings } from '../../queue/queue-settings.ts';
import type { Queue } from '../../queue/queue.ts';
import type { Vhost } from '../vhost.ts';
import { keysUnsupportedBy, mergeDefinitions, type PolicyDefinition, type PolicyKind } from './policy-keys.ts';
import type { Policy } from './policy-set.ts';

/*
 * Release 0.1.0 chose a queue's policy by other rules: a tie went to the oldest, a key that the queue's type lacks was
 * passed over, and an argument overrode every word of a policy. Today's rules must not cost stored messages.
 */

const KINDS: PolicyKind[] = ['policy', 'operator-policy'];
/** A policy needs a key, and this one changes nothing. */
const NO_EFFECT: PolicyDefinition = { 'queue-version': 2 };

function earlierDefinition(queue: Queue, candidates: Policy[], ages: Map<Policy, number>): PolicyDefinition {
  const [winner] = candidates.toSorted((a, b) => b.priority - a.priority || (ages.get(a) ?? 0) - (ages.get(b) ?? 0));
  const definition = winner?.definition ?? {};
  const unsupported = keysUnsupportedBy(queue.type, definition);
  const wasOverridden = (key: string): boolean =>
    typeof definition[key] === 'string' && isPolicyAboveArgument(queue.type, key) && queue.arguments.has(`x-${key}`);
  return Object.fromEntries(
    Object.entries(definition).filter(([key]) => !unsupported.includes(key) && !wasOverridden(key)),
  );
}

function losesMore(now: QueueSettings, before: QueueSettings): boolean {
  return (
    (['maxLength', 'maxBytes', 'maxAgeMs', 'expiresMs'] as const).some((limit) => now[limit] < before[limit]) ||
    (now.limited && now.overflow === 'drop-head' && before.overflow !== 'drop-head') ||
    (before.deadLetterExchange !== undefined && now.deadLetterExchange !== before.deadLetterExchange)
  );
}

/** Gives each queue whose messages today's rules would put at risk a policy of its own, with the settings that it had. */
export function upgradePolicies(vhost: Vhost): void {
  const { policies, broker } = vhost;
  const stored = policies.all();
  const ages = new Map(stored.map(([, policy], age) => [policy, age]));
  for (const queue of vhost.queues.values()) {
    if (queue.ready === 0) continue;
    const earlier = KINDS.map((kind) => {
      const candidates = policies.matching(kind, queue);
      return { kind, best: candidates[0], definition: earlierDefinition(queue, candidates, ages) };
    });
    const together = earlier.map(({ definition }) => definition).reduce(mergeDefinitions);
    if (!losesMore(queue.settings, resolveSettings(queue.type, queue.arguments, together, broker.settings))) continue;
    const name = `kept-${queue.ownerId.toString(16)}`;
    const pattern = `^${literalPattern(queue.name)}$`;
    for (const { kind, best, definition } of earlier) {
      if (!best) continue;
      const kept = Object.keys(definition).length > 0 ? definition : NO_EFFECT;
      policies.restore(kind, { name, pattern, applyTo: 'queues', priority: best.priority + 1, definition: kept });
    }
    broker.log.warn(
      { vhost: vhost.name, queue: queue.name, policy: name },
      'Policies are now chosen as RabbitMQ chooses them, so a policy was added that keeps the settings of a queue with messages',
    );
  }
  // Written again, they are marked as being under today's rules.
  for (const [kind, policy] of policies.all()) vhost.definitions.putPolicy(kind, policy);
  policies.applyAll(() => true);
}
