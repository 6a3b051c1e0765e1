import { isDeepStrictEqual } from 'node:util';
import { Pattern } from '../../access/pattern.ts';
import { type AppliedPolicy, NO_POLICY } from '../../queue/queue-settings.ts';
import type { Queue } from '../../queue/queue.ts';
import { atOnce, type Steps } from '../../scheduling/slices.ts';
import type { Exchange } from '../exchange.ts';
import type { Namespace } from '../namespace.ts';
import type { VhostDefinitions } from '../vhost-definitions.ts';
import { checkPolicyDefinition, mergeDefinitions, type PolicyKind } from './policy-keys.ts';
import { type Policy, PolicySet, type Subject } from './policy-set.ts';

export type PolicyOfKind = [PolicyKind, Policy];

type PolicyHost = Namespace & { readonly definitions: VhostDefinitions };
type Target = Queue | Exchange;
type Sets = Record<PolicyKind, PolicySet>;

/** A vhost's policies as they will be once some are added, worked out beforehand. */
export interface StagedPolicies {
  added: PolicyOfKind[];
  sets: Sets;
  applied: Map<Subject, AppliedPolicy>;
  /** It holds only while `Policies.revision` is this. */
  revision: number;
}

const emptySets = (): Sets => ({ policy: new PolicySet(), 'operator-policy': new PolicySet() });

/** Throws if the policy is not valid. It needs no vhost. */
export function checkPolicy(kind: PolicyKind, { pattern, definition }: Policy): Pattern {
  checkPolicyDefinition(kind, definition);
  return new Pattern(pattern);
}

function combine(policy: Policy | undefined, operator: Policy | undefined): AppliedPolicy {
  if (!policy && !operator) return NO_POLICY;
  const definition = mergeDefinitions(policy?.definition ?? {}, operator?.definition ?? {});
  return { name: policy?.name, operatorName: operator?.name, definition };
}

function* resolve<S extends Subject>(
  sets: Sets,
  subjects: S[],
  tooSlow: (policy: Policy, error: unknown) => void,
): Steps<Map<S, AppliedPolicy>> {
  const own = yield* sets.policy.winners(subjects, tooSlow);
  const operators = yield* sets['operator-policy'].winners(subjects, tooSlow);
  const applied = new Map<S, AppliedPolicy>();
  // Neighbours mostly fall under the same policies, and then share what those come to.
  let last = NO_POLICY;
  for (const subject of subjects) {
    const [policy, operator] = [own.get(subject), operators.get(subject)];
    if (policy?.name !== last.name || operator?.name !== last.operatorName) last = combine(policy, operator);
    applied.set(subject, last);
    yield;
  }
  return applied;
}

/** Changes nothing, and the vhost need not exist. Throws if a pattern is too slow on the names there will be. */
export function* stagePolicies(
  current: Policies | undefined,
  added: PolicyOfKind[],
  newcomers: Subject[],
): Steps<StagedPolicies> {
  const revision = current?.revision ?? 0;
  const sets = added.length === 0 && current ? current.sets : emptySets();
  const subjects = added.length === 0 ? newcomers : [...(current?.targets() ?? []), ...newcomers];
  for (const [kind, policy] of added.length === 0 ? [] : [...(current?.all() ?? []), ...added]) {
    sets[kind].put(policy);
    yield;
  }
  const applied = yield* resolve(sets, subjects, (_policy, error) => {
    throw error;
  });
  return { added, sets, applied, revision };
}

/** A vhost's policies. Of each kind one applies to a queue or an exchange: see `PolicySet`. */
export class Policies {
  readonly #vhost: PolicyHost;
  /** Change them only through this class. */
  sets = emptySets();
  /** Rises with each put and delete. */
  revision = 0;

  constructor(vhost: PolicyHost) {
    this.#vhost = vhost;
  }

  of(kind: PolicyKind): ReadonlyMap<string, Policy> {
    return this.sets[kind].byName;
  }

  all(): PolicyOfKind[] {
    const kinds = Object.keys(this.sets) as PolicyKind[];
    return kinds.flatMap((kind) => Array.from(this.of(kind).values(), (policy): PolicyOfKind => [kind, policy]));
  }

  targets(): Target[] {
    return [...this.#vhost.exchanges.values(), ...this.#vhost.queues.values()];
  }

  /** Throws, and changes nothing, if the policy is not valid or its pattern is too slow on the names there are. */
  put(kind: PolicyKind, policy: Policy): void {
    this.#vhost.checkRunning();
    const pattern = checkPolicy(kind, policy);
    const matching = pattern.filter(this.targets().map(({ name }) => name));
    this.revision++;
    this.restore(kind, policy);
    this.#vhost.definitions.putPolicy(kind, policy);
    this.applyAll((target) => matching.has(target.name) || isUnder(target, policy.name));
  }

  delete(kind: PolicyKind, name: string): void {
    this.#vhost.checkRunning();
    if (!this.of(kind).has(name)) return;
    this.revision++;
    this.sets[kind].delete(name);
    this.#vhost.definitions.deletePolicy(kind, name);
    this.applyAll((target) => isUnder(target, name));
  }

  restore(kind: PolicyKind, policy: Policy): void {
    this.sets[kind].put(policy);
  }

  /** Finds the policy of a new queue or exchange. Throws if a pattern is too slow on its name. */
  find(subject: Subject): AppliedPolicy {
    return combine(this.sets.policy.winner(subject), this.sets['operator-policy'].winner(subject));
  }

  /**
   * The policies whose pattern and `apply-to` take the subject in, best first. The first for which `keysUnsupportedBy`
   * is empty applies. Throws if a pattern is too slow on its name.
   */
  matching(kind: PolicyKind, subject: Subject): Policy[] {
    return this.sets[kind].matching(subject);
  }

  applyAll(concerns: (target: Target) => boolean): void {
    atOnce(this.#switchTo(this.#resolve(this.targets().filter(concerns))));
  }

  /** Takes the staged policies in. The queues and exchanges that are there keep theirs until `switchToStaged`. */
  adopt({ added, sets, revision }: StagedPolicies): void {
    if (revision === this.revision) this.sets = sets;
    else for (const [kind, policy] of added) this.restore(kind, policy);
    for (const [kind, policy] of added) this.#vhost.definitions.putPolicy(kind, policy);
  }

  /** It works like `find` after `adopt`, but does not throw. */
  findStaged({ applied, revision }: StagedPolicies, subject: Subject): AppliedPolicy {
    return (revision === this.revision ? applied : this.#resolve([subject])).get(subject) ?? NO_POLICY;
  }

  /** After `adopt`, moves everything to its new policy at once. Returns the work of acting on the new limits. */
  switchToStaged({ applied, revision }: StagedPolicies): Steps {
    const targets = this.targets();
    const known = revision === this.revision ? applied : new Map<Subject, AppliedPolicy>();
    const next = new Map<Target, AppliedPolicy>();
    for (const target of targets) if (known.has(target)) next.set(target, known.get(target) as AppliedPolicy);
    const others = targets.filter((target) => !known.has(target));
    return this.#switchTo([...next, ...this.#resolve(others)]);
  }

  #resolve<S extends Subject>(subjects: S[]): Map<S, AppliedPolicy> {
    const { broker, name: vhost } = this.#vhost;
    // A pattern that was quick enough when it was put may not be on a busy machine; that must not stop a start.
    const tooSlow = ({ name: policy }: Policy, err: unknown): void =>
      broker.log.error({ vhost, policy, err }, 'A policy was not applied');
    return atOnce(resolve(this.sets, subjects, tooSlow));
  }

  /** Every queue has its new limits before any acts on them, since one queue's dead letters go to another. */
  #switchTo(applied: Iterable<[Target, AppliedPolicy]>): Steps {
    const changed: Target[] = [];
    this.#vhost.version++;
    for (const [target, policy] of applied) {
      if (isDeepStrictEqual(target.policy, policy)) continue;
      if (target.kind === 'queue') target.setPolicy(policy);
      else target.policy = policy;
      changed.push(target);
    }
    return this.#enforce(changed);
  }

  *#enforce(targets: Target[]): Steps {
    const { running, queues, exchanges, observer } = this.#vhost;
    for (const target of running ? targets : []) {
      if ((target.kind === 'queue' ? queues : exchanges).get(target.name) !== target) continue;
      if (target.kind === 'queue') target.applyPolicy(target.policy);
      observer.policyApplied?.(target);
      yield;
    }
  }
}

function isUnder({ policy }: Target, name: string): boolean {
  return policy.name === name || policy.operatorName === name;
}
