import type { Exchange } from './exchange.ts';
import { atOnce, type Steps } from './pace.ts';
import { Pattern } from './pattern.ts';
import type { Queue } from './queue.ts';
import {
  checkPolicyDefinition,
  mergeDefinitions,
  type PolicyDefinition,
  type PolicyKind,
} from './topology/policy-keys.ts';
import { type Policy, PolicySet, type Subject } from './topology/policy-set.ts';
import type { Vhost } from './vhost.ts';

export { isPolicyKey, keysUnsupportedBy, type PolicyKind } from './topology/policy-keys.ts';
export type { Policy } from './topology/policy-set.ts';

/** The policies that a queue or an exchange falls under, and what they come to together. */
export interface AppliedPolicy {
  name: string | undefined;
  operatorName: string | undefined;
  definition: PolicyDefinition;
}

export const NO_POLICY: AppliedPolicy = { name: undefined, operatorName: undefined, definition: {} };

type Target = Queue | Exchange;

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

/** A vhost's policies. Of each kind one applies to a queue or an exchange: see `PolicySet`. */
export class Policies {
  readonly #vhost: Vhost;
  readonly #sets = { policy: new PolicySet(), 'operator-policy': new PolicySet() };

  constructor(vhost: Vhost) {
    this.#vhost = vhost;
  }

  of(kind: PolicyKind): ReadonlyMap<string, Policy> {
    return this.#sets[kind].byName;
  }

  /** Throws, and changes nothing, if the policy is not valid or its pattern is too slow on the names there are. */
  put(kind: PolicyKind, policy: Policy): void {
    this.#vhost.checkRunning();
    const pattern = checkPolicy(kind, policy);
    const matching = pattern.filter(this.#targets().map(({ name }) => name));
    this.restore(kind, policy);
    this.#vhost.definitions.putPolicy(kind, policy);
    this.applyAll((target) => matching.has(target.name) || isUnder(target, policy.name));
  }

  delete(kind: PolicyKind, name: string): void {
    this.#vhost.checkRunning();
    if (!this.of(kind).has(name)) return;
    this.#sets[kind].delete(name);
    this.#vhost.definitions.deletePolicy(kind, name);
    this.applyAll((target) => isUnder(target, name));
  }

  restore(kind: PolicyKind, policy: Policy): void {
    this.#sets[kind].put(policy);
  }

  /** For a new queue or exchange. Throws if a pattern is too slow on its name. */
  find(subject: Subject): AppliedPolicy {
    return combine(this.#sets.policy.winner(subject), this.#sets['operator-policy'].winner(subject));
  }

  /**
   * The policies whose pattern and `apply-to` take the subject in, best first. The first for which `keysUnsupportedBy`
   * is empty applies. Throws if a pattern is too slow on its name.
   */
  matching(kind: PolicyKind, subject: Subject): Policy[] {
    return this.#sets[kind].matching(subject);
  }

  applyAll(concerns: (target: Target) => boolean): void {
    atOnce(this.#switchTo(atOnce(this.#resolve(this.#targets().filter(concerns)))));
  }

  *#resolve(targets: Target[]): Steps<Map<Target, AppliedPolicy>> {
    const { broker, name: vhost } = this.#vhost;
    // A pattern that was quick enough when it was put may not be on a busy machine; that must not stop a start.
    const tooSlow = ({ name: policy }: Policy, err: unknown): void =>
      broker.log.error({ vhost, policy, err }, 'A policy was not applied');
    const own = yield* this.#sets.policy.winners(targets, tooSlow);
    const operators = yield* this.#sets['operator-policy'].winners(targets, tooSlow);
    return new Map(targets.map((target) => [target, combine(own.get(target), operators.get(target))]));
  }

  /** Every queue has its new limits before any acts on them, since one queue's dead letters go to another. */
  *#switchTo(applied: Map<Target, AppliedPolicy>): Steps {
    const vhost = this.#vhost;
    vhost.version++;
    for (const [target, policy] of applied) {
      if (target.kind === 'queue') target.setPolicy(policy);
      else target.applyPolicy(policy);
    }
    if (!vhost.running) return;
    for (const target of applied.keys()) {
      target.applyPolicy(target.policy);
      vhost.observer.policyApplied?.(target);
      yield;
    }
  }

  #targets(): Target[] {
    return [...this.#vhost.exchanges.values(), ...this.#vhost.queues.values()];
  }
}

function isUnder({ policy }: Target, name: string): boolean {
  return policy.name === name || policy.operatorName === name;
}
