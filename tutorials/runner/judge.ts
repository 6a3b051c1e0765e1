import type { GoalState } from '../contract/index.ts';
import type { Step } from '../kit/lesson.ts';
import type { Seen } from './seen.ts';

export function unjudged(step: Step): GoalState[] {
  return Object.keys(step.goals).map((id) => ({ id, met: false, missing: null }));
}

export function allMet(goals: readonly GoalState[]): boolean {
  return goals.every(({ met }) => met);
}

/** The step's goals after what has now been seen. */
export function judge(step: Step, before: GoalState[], seen: Seen): GoalState[] {
  if (allMet(before)) return before;
  let isWaiting = false;
  return Object.entries(step.goals).map(([id, check], index) => {
    if (before[index]?.met && step.judged !== 'together') return { id, met: true, missing: null };
    if (isWaiting) return { id, met: false, missing: null };
    const result = check(seen);
    isWaiting = result !== true && step.judged === 'inOrder';
    return { id, met: result === true, missing: result === true ? null : result };
  });
}
