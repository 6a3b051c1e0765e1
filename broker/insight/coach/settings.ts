import type { Hint } from '../../contract/index.ts';
import type { Queue } from '../../core/index.ts';

/**
 * The steps that change one of a queue's settings, such as `max-length`, given what sets it now. Of several limits
 * the lowest counts, so all that set one are named; of other settings only the one that wins.
 */
export function howToSet(queue: Queue, key: string): Hint[] {
  const { name, operatorName, definition } = queue.policy;
  const { policies } = queue.vhost;
  const steps: Hint[] = [];
  if (queue.arguments.has(`x-${key}`)) steps.push({ code: 'set-by-argument', facts: { key } });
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
