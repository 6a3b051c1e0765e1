import type { Hint } from '../../contract/index.ts';
import { isPolicyAboveArgument, owningVhost, type Queue } from '../../core/index.ts';
import { integerOf } from '../../fields/index.ts';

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
  const { name, operatorName, definition } = queue.policy;
  const { policies } = owningVhost(queue);
  const steps: Hint[] = [];
  if (queue.arguments.has(`x-${key}`) && !isPolicyAboveArgument(queue.type, key))
    steps.push({ code: 'set-by-argument', facts: { key } });
  if (operatorName !== undefined && policies.of('operator-policy').get(operatorName)?.definition[key] !== undefined)
    steps.push({ code: 'set-by-operator-policy', facts: { key, policy: operatorName } });
  if (name !== undefined && policies.of('policy').get(name)?.definition[key] !== undefined)
    steps.push({ code: 'set-by-policy', facts: { key, policy: name } });
  if (steps.length > 0) return typeof definition[key] === 'number' ? steps : steps.slice(0, 1);
  return [
    name === undefined
      ? { code: 'add-policy', facts: { key } }
      : { code: 'add-to-policy', facts: { key, policy: name } },
  ];
}
