import { ApiError, type FindingCode } from '#broker/contract';
import type { Chapter } from '../contract/index.ts';
import type { Chart } from '../runner/charts.ts';
import type { Check } from '../runner/seen.ts';
import type { Driver } from '../runner/driver.ts';
import type { Part } from './parts.ts';

export interface StepControl {
  /** A string is a text box with that text in it. A list is a choice, which starts at the first. */
  fields: Record<string, string | readonly string[]>;
  run: (driver: Driver, values: Record<string, string>) => Promise<unknown>;
}

/** Press a control, press it with these values, or wait until a check holds. */
export type SolutionMove = string | readonly [control: string, values: Record<string, string>] | Check;

export interface Step {
  id: string;
  /** The whole start state, so that a step can be entered from anywhere. */
  scene: readonly Part[];
  /** Puts in the messages that the step starts with. */
  prepare?: (driver: Driver) => Promise<unknown>;
  /** Coming from the step before, with its goals met, keep the vhost as it is in place of `scene` and `prepare`. */
  carriesOn?: boolean;
  /** A list as the answer lets the learner choose several. */
  prediction?: { options: readonly string[]; answer: string | readonly string[] };
  controls: Record<string, StepControl | ((driver: Driver) => Promise<unknown>)>;
  goals: Record<string, Check>;
  /**
   * A goal stays met once it has been. With `inOrder` it is judged only after those before it. With `together` none
   * stays met until all hold at once. With `eachRun` none ever does, and they show a challenge's latest run.
   */
  judged?: 'inOrder' | 'together' | 'eachRun';
  /** Says, by goal, what must hold for the controls to be able to meet it. When it does not, Reset is offered. */
  requires?: Record<string, Check>;
  /** The controls can put back these parts of `scene`, so removing one is no dead end. */
  restores?: readonly Part[];
  charts?: readonly Chart[];
  /** Actors whose own side of the story is shown: their confirms, returns and replies, or what they have finished. */
  spotlight?: readonly string[];
  /**
   * The learner completes the lesson's `program.js`. After each start of the step, `test` runs once, when `ready` first
   * holds. Show me only starts the step, and leaves running the solution to the studio.
   */
  program?: { ready: Check; test: (driver: Driver) => Promise<unknown> };
  /** The buttons direct these actors in a way that a generated program cannot follow, and Use my code says so. */
  staged?: readonly string[];
  /** Show me does this first, in a step that is solved on the canvas. */
  repair?: (driver: Driver) => Promise<unknown>;
  /** Show me makes these moves. Without them it presses each control once, in order. */
  solution?: readonly SolutionMove[];
}

export interface Lesson {
  chapter: Chapter;
  minutes: number;
  /** Its actors speak this plugin's protocol, and the studio offers to turn it on. */
  plugin?: string;
  steps: readonly Step[];
  /** The scene offered ready-made in the playground. */
  showcase?: readonly Part[];
  /** The errors and losses that the lesson provokes on purpose. Its solution may raise no others. */
  provokes?: readonly FindingCode[];
  /** Tutorials elsewhere use this queue too, and their programs can take part as they are. */
  tutorialQueue?: string;
  /** The studio shows a newcomer only the canvas, the timeline, and this vhost's findings. */
  isPlain?: boolean;
}

/** A control with fields. */
export function form<Name extends string>(
  fields: Record<Name, string | readonly string[]>,
  run: (driver: Driver, values: Record<Name, string>) => Promise<unknown>,
): StepControl {
  return { fields, run };
}

export function controlsOf(step: Step): Map<string, StepControl> {
  return new Map(
    Object.entries(step.controls).map(([id, control]) => [
      id,
      'run' in control ? control : { fields: {}, run: control },
    ]),
  );
}

export function initialValue(field: string | readonly string[]): string {
  return typeof field === 'string' ? field : (field[0] ?? '');
}

/** Gives each field of a control its value. Throws for a choice that the field does not offer. */
export function valuesOf({ fields }: StepControl, given: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => {
      const value = given[name] ?? initialValue(field);
      if (typeof field === 'string' || field.includes(value)) return [name, value];
      throw new ApiError(400, `${name}: expected one of ${field.join(', ')}`);
    }),
  );
}

export function solutionOf(step: Step): Exclude<SolutionMove, string>[] {
  const moves = step.solution ?? Object.keys(step.controls);
  return moves.map((move) => (typeof move === 'string' ? [move, {}] : move));
}
