import { AmqpError, type Json, tableFromJson, textField } from '../protocol/index.ts';
import { type Check, fitsFrame, natural, notZero, text } from './argument-checks.ts';
import type { Exchange } from './exchange.ts';
import { Pattern } from './pattern.ts';
import { QUEUE_ARGUMENTS } from './queue-arguments.ts';
import type { Queue } from './queue.ts';
import type { Vhost } from './vhost.ts';

export const POLICY_TARGETS = ['all', 'exchanges', 'queues', 'classic_queues', 'quorum_queues', 'streams'] as const;

const TARGET_OF_TYPE = { classic: 'classic_queues', quorum: 'quorum_queues', stream: 'streams' } as const;
const OTHER_KEYS = new Map<string, Check>([
  ['alternate-exchange', text(fitsFrame)],
  ['queue-master-locator', text()],
  ['target-group-size', natural(notZero)],
]);
const OPERATOR_KEYS =
  /^(expires|message-ttl|max-(in-memory-)?(length|bytes)|max-length-bytes|delivery-limit|queue-version|overflow|target-group-size)$/;

export type PolicyKind = 'policy' | 'operator-policy';

export interface Policy {
  name: string;
  pattern: string;
  applyTo: (typeof POLICY_TARGETS)[number];
  definition: Record<string, Json>;
  priority: number;
}

/** The policies that a queue or an exchange falls under, and what they come to together. */
export interface AppliedPolicy {
  name: string | undefined;
  operatorName: string | undefined;
  definition: Record<string, Json>;
}

export const NO_POLICY: AppliedPolicy = { name: undefined, operatorName: undefined, definition: {} };

type Target = Queue | Exchange;
type Matches = (policy: Policy, name: string) => boolean;

export function isPolicyKey(kind: PolicyKind, key: string): boolean {
  if (kind === 'operator-policy') return OPERATOR_KEYS.test(key);
  return OTHER_KEYS.has(key) || QUEUE_ARGUMENTS.get(`x-${key}`)?.policy === true;
}

/** Throws if the policy is not valid. It needs no vhost. */
export function checkPolicy(kind: PolicyKind, { pattern, definition }: Policy): Pattern {
  const refuse = (problem: string): AmqpError =>
    new AmqpError('PRECONDITION_FAILED', `Validation failed\n\n${problem}\n`);
  const fields = tableFromJson(definition);
  if (fields.size === 0) throw refuse('no policy provided');
  const unknown = [...fields.keys()].filter((key) => !isPolicyKey(kind, key));
  if (unknown.length > 0) throw refuse(`[${unknown.join(',')}] are not recognised policy settings`);
  // A policy's dead-letter key may go with an exchange that an argument names.
  const others = new Map([['x-dead-letter-exchange', textField('')]]);
  for (const [key, field] of fields) {
    const check = OTHER_KEYS.get(key) ?? QUEUE_ARGUMENTS.get(`x-${key}`)?.check;
    if (check?.(field, others)) throw refuse(`${JSON.stringify(definition[key])} is not a valid value for ${key}`);
  }
  return new Pattern(pattern);
}

function covers({ applyTo }: Policy, target: Target): boolean {
  if (target.kind === 'exchange') return target.name !== '' && (applyTo === 'all' || applyTo === 'exchanges');
  return applyTo === 'all' || applyTo === 'queues' || applyTo === TARGET_OF_TYPE[target.type];
}

/** An operator's limit caps the user's. */
function combine(policy: Policy | undefined, operator: Policy | undefined): AppliedPolicy {
  if (!policy && !operator) return NO_POLICY;
  const definition = { ...policy?.definition };
  for (const [key, cap] of Object.entries(operator?.definition ?? {})) {
    const own = definition[key];
    definition[key] = typeof own === 'number' && typeof cap === 'number' && own >= 0 ? Math.min(own, cap) : cap;
  }
  return { name: policy?.name, operatorName: operator?.name, definition };
}

/** A vhost's policies. Of each kind, only the matching one of highest priority applies. */
export class Policies {
  readonly #vhost: Vhost;
  readonly #byKind = { policy: new Map<string, Policy>(), 'operator-policy': new Map<string, Policy>() };
  readonly #patterns = new WeakMap<Policy, Pattern>();

  constructor(vhost: Vhost) {
    this.#vhost = vhost;
  }

  of(kind: PolicyKind): ReadonlyMap<string, Policy> {
    return this.#byKind[kind];
  }

  /** Throws, and changes nothing, if the policy is not valid or its pattern is too slow on the names there are. */
  put(kind: PolicyKind, policy: Policy): void {
    this.#vhost.checkRunning();
    const pattern = checkPolicy(kind, policy);
    const matching = pattern.filter(this.#targets().map(({ name }) => name));
    this.restore(kind, policy);
    this.#vhost.definitions.putPolicy(kind, policy);
    this.applyAll((target) => matching.has(target.name) || this.#isUnder(target, policy.name));
  }

  delete(kind: PolicyKind, name: string): void {
    this.#vhost.checkRunning();
    if (!this.#byKind[kind].delete(name)) return;
    this.#vhost.definitions.deletePolicy(kind, name);
    this.applyAll((target) => this.#isUnder(target, name));
  }

  restore(kind: PolicyKind, policy: Policy): void {
    this.#byKind[kind].set(policy.name, policy);
    this.#patterns.set(policy, new Pattern(policy.pattern));
  }

  /** For a new queue or exchange. Throws if a pattern is too slow on its name. */
  find(target: Target, matches: Matches = (policy, name) => this.#patternOf(policy).test(name)): AppliedPolicy {
    const best = (policies: Map<string, Policy>): Policy | undefined => {
      let winner: Policy | undefined;
      for (const policy of policies.values()) {
        if ((!winner || policy.priority > winner.priority) && covers(policy, target) && matches(policy, target.name))
          winner = policy;
      }
      return winner;
    };
    return combine(best(this.#byKind.policy), best(this.#byKind['operator-policy']));
  }

  applyAll(concerns: (target: Target) => boolean): void {
    const vhost = this.#vhost;
    const targets = this.#targets().filter(concerns);
    const names = targets.map(({ name }) => name);
    const matching = new Map<Policy, Set<string>>();
    const matches: Matches = (policy, name) => {
      if (!matching.has(policy)) matching.set(policy, this.#filter(policy, names));
      return matching.get(policy)?.has(name) === true;
    };
    vhost.version++;
    for (const target of targets) {
      target.applyPolicy(this.find(target, matches));
      if (vhost.running) vhost.observer.policyApplied?.(target);
    }
  }

  /** A pattern that was quick enough when it was put may not be on a busy machine; that must not stop a start. */
  #filter(policy: Policy, names: string[]): Set<string> {
    try {
      return this.#patternOf(policy).filter(names);
    } catch (error) {
      this.#vhost.broker.log.error(
        { vhost: this.#vhost.name, policy: policy.name, err: error },
        'A policy was not applied',
      );
      return new Set();
    }
  }

  #isUnder({ policy }: Target, name: string): boolean {
    return policy.name === name || policy.operatorName === name;
  }

  #patternOf(policy: Policy): Pattern {
    return this.#patterns.get(policy) as Pattern;
  }

  #targets(): Target[] {
    return [...this.#vhost.exchanges.values(), ...this.#vhost.queues.values()];
  }
}
