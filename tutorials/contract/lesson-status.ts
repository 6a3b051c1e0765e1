import { z } from 'zod';
import type { ActorStatus } from './actor.ts';
import type { Missing } from './missing.ts';

export interface GoalState {
  id: string;
  met: boolean;
  missing: Missing | null;
  /** The step's buttons can no longer meet the goal, for the reason in `missing`. Reset brings it back within reach. */
  isOutOfReach?: true;
}

/** Figures measured while the step runs. `x` is in seconds on a line chart, and counts the runs on a bar chart. */
export interface ChartData {
  kind: 'bars' | 'lines';
  unit: 'ms' | 'perSecond' | 'messages';
  series: { id: string; points: [x: number, y: number][] }[];
}

/** The values of a control's fields, and the revision at which they were entered. */
export interface Entry {
  revision: number;
  values: Record<string, string>;
}

export interface LessonStatus {
  revision: number;
  vhost: string;
  step: string;
  /** `preparing` the step's scene, `acting` on a control, or `showing` the solution. */
  activity: 'preparing' | 'acting' | 'showing' | null;
  /** The control being carried out. */
  pressed: string | null;
  /** What Show me last entered, by control. It stays until the step begins anew, as a poll can miss a whole press. */
  entries: Record<string, Entry>;
  goals: GoalState[];
  /** The learner has met the goals of these steps, now or on an earlier day. */
  done: string[];
  /** Show me has met the goals of these, and the learner has not. */
  shown: string[];
  /** The learner's prediction for this step. */
  prediction: string[];
  charts: ChartData[];
  actors: ActorStatus[];
  /** What the last one-off client was told, word for word. */
  reply: { ok: boolean; text: string } | null;
  /** Why the last control had no effect. */
  problem: { code: 'aside' | 'holdsNothing' | 'gone'; actor: string } | null;
  /** Built-in actors that have made way for the learner's own program. */
  aside: string[];
  /** A program that connected to another vhost while an actor was waiting for it here. */
  stray: { client: string; vhost: string } | null;
  /**
   * Tells of a program from a tutorial. Its message was `copied` from the vhost `/`, its declaration of the lesson's
   * queue was `refused`, or the lesson has `adopted` that declaration.
   */
  tutorial: { event: 'copied' | 'refused' | 'adopted'; queue: string } | null;
}

export const moveSchema = z.discriminatedUnion('type', [
  /** Resumes the lesson where it was left. */
  z.object({ type: z.literal('open') }),
  z.object({ type: z.literal('go'), step: z.string() }),
  z.object({ type: z.literal('reset') }),
  z.object({ type: z.literal('show') }),
  /** Declares the lesson's queue as the refused program did, for as long as the lesson is open, and resets the step. */
  z.object({ type: z.literal('adopt') }),
  z.object({ type: z.literal('press'), control: z.string(), values: z.record(z.string(), z.string()).default({}) }),
  z.object({ type: z.literal('predict'), choice: z.array(z.string()).max(20) }),
  z.object({ type: z.literal('aside'), actor: z.string(), aside: z.boolean() }),
]);
export type Move = z.output<typeof moveSchema>;
