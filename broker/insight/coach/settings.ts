import type { Hint } from '../../contract/index.ts';
import {
  type Exchange,
  isPolicyAboveArgument,
  owningVhost,
  type Policy,
  type PolicyKind,
  type Queue,
} from '../../core/index.ts';
import { integerOf } from '../../fields/index.ts';

export function winningPolicy(target: Queue | Exchange, kind: PolicyKind): Policy | undefined {
  const name = kind === 'policy' ? target.policy.name : target.policy.operatorName;
  return name === undefined ? undefined : owningVhost(target).policies.of(kind).get(name);
}

/** Whether the queue goes by its own argument and not by what its policies say. */
export function doesArgumentWin({ type, arguments: args, policy }: Queue, key: string): boolean {
  const [field, value] = [args.get(`x-${key}`), policy.definition[key]];
  if (!field || isPolicyAboveArgument(type, key)) return false;
  const asLimit = (limit = -1): number => (limit < 0 ? Infinity : limit);
  return typeof value !== 'number' || asLimit(integerOf(field)) < asLimit(value);
}

/**
 * Gives the steps that change a setting such as `max-length`. Of several limits the lowest counts, so all that set one
 * are named; of other settings only the one that wins is.
 */
export function howToSet(queue: Queue, key: string): Hint[] {
  const [own, operator] = [winningPolicy(queue, 'policy'), winningPolicy(queue, 'operator-policy')];
  const steps: Hint[] = [];
  if (queue.arguments.has(`x-${key}`) && !isPolicyAboveArgument(queue.type, key))
    steps.push({ code: 'set-by-argument', facts: { key } });
  if (operator?.definition[key] !== undefined)
    steps.push({ code: 'set-by-operator-policy', facts: { key, policy: operator.name } });
  if (own?.definition[key] !== undefined) steps.push({ code: 'set-by-policy', facts: { key, policy: own.name } });
  if (steps.length > 0) return typeof queue.policy.definition[key] === 'number' ? steps : steps.slice(0, 1);
  return [own ? { code: 'add-to-policy', facts: { key, policy: own.name } } : { code: 'add-policy', facts: { key } }];
}
