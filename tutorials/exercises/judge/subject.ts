import type { Noun, StepKind } from '../words/index.ts';

/** A story shows no more steps than this, however often the message went round. */
const MOST_STEPS = 24;

export interface Step {
  kind: StepKind;
  /** The queue or exchange where it happened. */
  place: string;
}

/** One of an exam's messages, such as task 7, with all that the broker saw of it and of what was made from it. */
export class Subject {
  readonly noun: Noun;
  readonly name: number | string;
  readonly steps: Step[] = [];
  readonly #counts = new Map<StepKind, number>();

  constructor(noun: Noun, name: number | string) {
    this.noun = noun;
    this.name = name;
  }

  get deliveries(): number {
    return this.count('delivered', 'redelivered', 'auto-acked');
  }

  count(...kinds: StepKind[]): number {
    return kinds.reduce((sum, kind) => sum + (this.#counts.get(kind) ?? 0), 0);
  }

  add(kind: StepKind, place = ''): void {
    this.#counts.set(kind, this.count(kind) + 1);
    if (this.steps.length < MOST_STEPS) this.steps.push({ kind, place });
  }
}
