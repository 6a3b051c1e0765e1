import { type Definition, limitsSchema, parseInput, policyRequestSchema } from '../../contract/index.ts';
import { checkGlobalParameter, checkPolicy, isPolicyKey, type PolicyKind } from '../../core/index.ts';
import { checkLimits, VHOST_LIMITS } from '../users/limits.ts';
import { policyFrom } from '../topology/policies.ts';
import type { Plan } from './plan.ts';

/** Keys that Warren lacks, such as those of mirroring and federation, are dropped and reported; the rest still apply. */
export function planPolicy(plan: Plan, item: Definition<'policies'>, kind: PolicyKind = 'policy'): void {
  const vhost = plan.vhostOf(item);
  const entries = Object.entries(item.definition);
  const isUsable = ([key]: [string, unknown]): boolean => isPolicyKey(kind, key);
  const keys = entries.filter((entry) => !isUsable(entry)).map(([key]) => key);
  if (keys.length > 0) {
    plan.leaveOut({ kind, name: item.name, vhost: vhost.name, why: 'unsupported-keys', keys });
    if (keys.length === entries.length) return;
  }
  const policy = policyFrom(item.name, { ...item, definition: Object.fromEntries(entries.filter(isUsable)) });
  checkPolicy(kind, policy);
  const current = vhost.existing?.policies.of(kind).get(policy.name);
  if (plan.replaces('policies', [kind, vhost.name, policy.name], current, policy)) vhost.policies.push([kind, policy]);
}

export function planParameter(plan: Plan, item: Definition<'parameters'>): void {
  const { component, name, value } = item;
  if (component === 'operator_policy') {
    planPolicy(plan, { ...parseInput(policyRequestSchema, value), name, vhost: item.vhost }, 'operator-policy');
  } else if (component === 'vhost-limits') {
    plan.vhostOf(item).changes.limits = checkLimits(VHOST_LIMITS, parseInput(limitsSchema, value));
  } else {
    plan.leaveOut({ kind: component, name, vhost: plan.into ?? item.vhost, why: 'unsupported' });
  }
}

/** RabbitMQ's own bookkeeping is no loss, and goes unmentioned. */
export function planGlobalParameter(plan: Plan, item: Definition<'global_parameters'>, current: unknown): void {
  const { name } = item;
  if (/^(internal_cluster_id|imported_definition_hash_value)$/.test(name)) return;
  if (plan.into !== undefined) return plan.leaveOut({ kind: 'global parameter', name, why: 'whole-broker-only' });
  checkGlobalParameter(item);
  if (plan.replaces('global_parameters', [name], current, item.value)) plan.globalParameters.push(item);
}
