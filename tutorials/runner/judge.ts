import type { Actor, GoalState, Missing, Scene } from '../contract/index.ts';
import { isBound, missing } from '../kit/checks.ts';
import type { Step } from '../kit/lesson.ts';
import { sceneOf } from '../kit/parts.ts';
import type { Seen, Uses } from './seen.ts';

/** Holds what the judge needs, beyond the broker's report, to tell that a goal is out of reach. */
export interface Circumstances {
  actors: readonly Actor[];
  aside: ReadonlySet<string>;
  /** A control is at work, and what it has taken apart is not lost. */
  isBusy: boolean;
}

export function unjudged(step: Step): GoalState[] {
  return Object.keys(step.goals).map((id) => ({ id, met: false, missing: null }));
}

export function allMet(goals: readonly GoalState[]): boolean {
  return goals.every(({ met }) => met);
}

const neededScenes = new WeakMap<Step, Scene>();

/** Returns the step's scene, less what its controls can put back. */
function neededScene(step: Step): Scene {
  const scene = neededScenes.get(step) ?? sceneOf(step.scene.filter((part) => !step.restores?.includes(part)));
  neededScenes.set(step, scene);
  return scene;
}

/** Finds a part of the step's scene that a goal uses, and that is no longer there. */
function removedPart(step: Step, uses: Uses, seen: Seen, { actors }: Circumstances): Missing | undefined {
  const scene = neededScene(step);
  const { exchange, targets = [], queues = [], consumed = [] } = uses;
  const { state } = seen;
  if (exchange && !state.exchanges.has(exchange) && scene.exchanges.some(({ name }) => name === exchange))
    return missing('noExchange', { exchange });
  const queue = scene.queues.find(({ name }) => [...targets, ...queues].includes(name) && !state.queues.has(name));
  if (queue) return missing('noQueue', { queue: queue.name });
  const binding = scene.bindings.find(
    ({ source, destination }) =>
      source === exchange && targets.includes(destination) && !isBound(state, source, destination),
  );
  if (binding) return missing('bindingRemoved', { exchange: binding.source, queue: binding.destination });
  const reads = (name: string) => (actor: Actor) => actor.kind === 'consumer' && actor.queue === name;
  const unread = consumed.find(
    (name) => scene.actors.some(reads(name)) && !actors.some(reads(name)) && seen.consumersOf(name).length === 0,
  );
  return unread === undefined ? undefined : missing('consumerRemoved', { queue: unread });
}

function deadEnd(step: Step, goal: string, uses: Uses, seen: Seen, around: Circumstances): Missing | undefined {
  if (around.isBusy) return undefined;
  const required = step.requires?.[goal]?.(seen) ?? true;
  // The learner's own program can come and go as the actor that it replaces cannot.
  if (required === true || around.aside.has(String(required.facts.actor))) return removedPart(step, uses, seen, around);
  return missing(required.code, required.facts);
}

/** Returns the step's goals after what has now been seen. */
export function judge(step: Step, before: GoalState[], seen: Seen, around: Circumstances): GoalState[] {
  if (allMet(before) && step.judged !== 'eachRun') return before;
  const staysMet = step.judged === undefined || step.judged === 'inOrder';
  let isWaiting = false;
  return Object.entries(step.goals).map(([id, check], index) => {
    if (before[index]?.met && staysMet) return { id, met: true, missing: null };
    if (isWaiting) return { id, met: false, missing: null };
    const result = check(seen);
    if (result === true) return { id, met: true, missing: null };
    isWaiting = step.judged === 'inOrder';
    const obstacle = deadEnd(step, id, result.uses ?? {}, seen, around);
    if (obstacle) return { id, met: false, missing: obstacle, isOutOfReach: true };
    return { id, met: false, missing: missing(result.code, result.facts) };
  });
}
