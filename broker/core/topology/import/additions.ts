import type { Trimmed } from '../../../contract/index.ts';
import { Refusal } from '../../../fields/index.ts';
import type { UserChange } from '../../access/users.ts';
import { BROKER_ITSELF } from '../../queue/client-refs.ts';
import { overflowOf } from '../../queue/overflow.ts';
import { type AppliedPolicy, NO_POLICY, resolveSettings } from '../../queue/queue-settings.ts';
import type { Queue } from '../../queue/queue.ts';
import { atOnce, inSlices, type Steps } from '../../scheduling/slices.ts';
import { type BindingDeclaration, checkBindingRule } from '../exchange-operations.ts';
import { bindingIdentity, type Exchange } from '../exchange.ts';
import { putGlobalParameter } from '../global-parameters.ts';
import { type StagedPolicies, stagePolicies } from '../policies/policies.ts';
import type { Subject } from '../policies/policy-set.ts';
import { restoreDefinitions } from '../recovery.ts';
import type { VhostOptions } from '../settings.ts';
import { defaultVhostOptions } from '../vhost-defaults.ts';
import { storedVhostNames } from '../vhost-definitions.ts';
import { type BrokerNode, Vhost } from '../vhost.ts';
import { type Addition, clearPending, type Declaration, pendingAdditions, recordPending } from './pending-import.ts';

/** So few changes are made in one turn, which the store keeps whole by itself. More would hold up clients. */
const ONE_TURN_CHANGES = 500;

type ImportHost = BrokerNode & { putVhost(name: string, options: Partial<VhostOptions>): Vhost };

/** An end that a client has deleted or replaced meanwhile would have taken the binding with it anyway. */
function addBinding(vhost: Vhost, item: BindingDeclaration): void {
  const source = vhost.exchanges.get(item.source);
  const destination = (item.destinationKind === 'queue' ? vhost.queues : vhost.exchanges).get(item.destination);
  if (!source || !destination || source.bindings.has(bindingIdentity(destination, item.key, item.arguments))) return;
  try {
    checkBindingRule(source, item.key, item.arguments, destination);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return vhost.broker.log.warn({ vhost: vhost.name, err: error }, 'An exchange was replaced during an import');
  }
  vhost.topology.addBinding(source, destination, item.key, item.arguments, BROKER_ITSELF);
}

/** What is there already is kept, also if a client has only just declared it. */
function declare(
  vhost: Vhost,
  item: Declaration,
  policyOf: (subject: Subject) => AppliedPolicy,
): Queue | Exchange | undefined {
  const { topology, queues, exchanges } = vhost;
  if (item.kind === 'binding') addBinding(vhost, item);
  else if (item.kind === 'exchange' && !exchanges.has(item.name))
    return topology.addExchange(item, BROKER_ITSELF, policyOf(item));
  else if (item.kind === 'queue' && !queues.has(item.name))
    return topology.addQueue(item, undefined, BROKER_ITSELF, policyOf(item));
  return undefined;
}

/** A change with no credential is to a user who was there, and does not bring back one who was deleted meanwhile. */
function changeUser({ users }: ImportHost, name: string, change: UserChange): void {
  if (change.credential ?? users.get(name)) users.put(name, change);
}

/** Works out the policy of everything as it will be. This is the last point at which an import can be refused. */
function* stage(broker: ImportHost, additions: Addition[]): Steps<Map<string, StagedPolicies>> {
  const newcomers = new Map<string, Subject[]>();
  for (const item of additions) {
    if (item.kind === 'vhost') newcomers.set(item.vhost, []);
    else if (item.kind === 'queue' || item.kind === 'exchange') newcomers.get(item.vhost)?.push(item);
  }
  const staged = new Map<string, StagedPolicies>();
  for (const item of additions) {
    if (item.kind !== 'vhost') continue;
    const existing = broker.vhosts.get(item.vhost);
    existing?.checkRunning();
    staged.set(item.vhost, yield* stagePolicies(existing?.policies, item.policies, newcomers.get(item.vhost) ?? []));
    yield;
  }
  return staged;
}

/**
 * What is new falls under the new policies from the start. What was there moves to them last, in one step, when any
 * dead-letter exchange that they name is there and bound. Returns the work of acting on the new limits.
 */
function* make(broker: ImportHost, additions: Addition[], staged: Map<string, StagedPolicies>): Steps<Steps[]> {
  const stagedFor = (vhost: string): StagedPolicies => staged.get(vhost) as StagedPolicies;
  const vhostOf = (name: string): Vhost => broker.vhosts.get(name) as Vhost;
  for (const item of additions) {
    if (item.kind === 'user') changeUser(broker, item.name, item);
    else if (item.kind === 'global-parameter') putGlobalParameter(broker, item.parameter);
    else if (item.kind === 'vhost') broker.putVhost(item.vhost, item.options).policies.adopt(stagedFor(item.vhost));
    else {
      const [vhost, policies] = [vhostOf(item.vhost), stagedFor(item.vhost)];
      const made = declare(vhost, item, (subject) => vhost.policies.findStaged(policies, subject));
      if (made) policies.applied.set(made, made.policy);
    }
    yield;
  }
  const enforcements: Steps[] = [];
  for (const [name, policies] of staged) {
    if (policies.added.length > 0) enforcements.push(vhostOf(name).policies.switchToStaged(policies));
    yield;
  }
  return enforcements;
}

function* trimmedBy({ vhosts, settings }: ImportHost, staged: Map<string, StagedPolicies>): Steps<Trimmed[]> {
  const trimmed: Trimmed[] = [];
  for (const [vhost, { applied, added }] of staged) {
    for (const queue of added.length > 0 ? (vhosts.get(vhost)?.queues.values() ?? []) : []) {
      const policy = applied.get(queue);
      if (!policy || queue.ready === 0) continue;
      const overflow = overflowOf(queue, resolveSettings(queue.type, queue.arguments, policy.definition, settings));
      if (overflow.count > 0) trimmed.push({ vhost, queue: queue.name, ...overflow });
      yield;
    }
  }
  return trimmed;
}

function sizeOf(item: Addition): number {
  if (item.kind === 'vhost') return 1 + item.policies.length;
  return item.kind === 'user' ? 1 + (item.permissions?.length ?? 0) + (item.topicPermissions?.length ?? 0) : 1;
}

/**
 * Makes all of the additions or, if it throws or is only a `trial`, none. Call it within `Broker.whileVhostsStay`.
 * Many are first recorded whole and then made in slices, so that `finishPendingImport` can complete them after a kill.
 * Resolves with what its policies push out of the queues that are there.
 */
export async function addAll(broker: ImportHost, additions: Addition[], trial = false): Promise<Trimmed[]> {
  const staged = await inSlices(stage(broker, additions));
  const trimmed = await inSlices(trimmedBy(broker, staged));
  if (trial) return trimmed;
  const { definitions } = broker.store;
  const steps = make(broker, additions, staged);
  const isLarge = additions.reduce((sum, item) => sum + sizeOf(item), 0) > ONE_TURN_CHANGES;
  let enforcements: Steps[];
  try {
    // A policy may drop messages, and their log must not say so before the import is sure to outlast a kill.
    if (isLarge || additions.some((item) => item.kind === 'vhost' && item.policies.length > 0)) {
      await inSlices(recordPending(definitions, additions));
      await definitions.attempt();
    }
    enforcements = isLarge ? await inSlices(steps) : atOnce(steps);
  } finally {
    clearPending(definitions);
  }
  for (const enforcement of enforcements) await inSlices(enforcement);
  return trimmed;
}

/**
 * Completes, in the stored definitions alone, an import that a kill cut short. No message has been recovered yet.
 * Returns the names of the vhosts that it added.
 */
export function finishPendingImport(broker: ImportHost): string[] {
  const { definitions } = broker.store;
  const additions = pendingAdditions(definitions);
  const stored = new Set(storedVhostNames(definitions));
  const drafts = new Map<string, Vhost>();
  for (const item of additions) {
    if (item.kind === 'user') changeUser(broker, item.name, item);
    else if (item.kind === 'global-parameter') putGlobalParameter(broker, item.parameter);
    else if (item.kind === 'vhost') {
      const draft = new Vhost(broker, item.vhost);
      draft.clock.freeze();
      draft.setOptions({ ...draft.options, ...defaultVhostOptions(broker.settings, item.vhost) });
      restoreDefinitions(draft);
      draft.definitions.putOptions({ ...draft.options, ...item.options });
      for (const [kind, policy] of item.policies) draft.definitions.putPolicy(kind, policy);
      drafts.set(item.vhost, draft);
    } else {
      // A vhost is missing only where the file was damaged.
      const draft = drafts.get(item.vhost);
      if (draft) declare(draft, item, () => NO_POLICY);
    }
  }
  clearPending(definitions);
  if (additions.length > 0) broker.log.info({}, 'Completed an import of definitions that had been cut short');
  return [...drafts.keys()].filter((name) => !stored.has(name));
}
