import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '#broker/contract';
import { lessonVhost, type GoalState, type Move, type PlayState } from '../contract/index.ts';
import { controlsOf, initialValue, type Lesson, type Step } from '../kit/lesson.ts';
import { sceneOf } from '../kit/parts.ts';
import type { User } from '../playground/place.ts';
import type { Revision } from '../playground/revision.ts';
import type { Scenes } from '../playground/scenes.ts';
import { Charts } from './charts.ts';
import { allMet, judge, unjudged } from './judge.ts';
import { Lookout } from './feed-watcher.ts';
import type { Progress } from './progress.ts';
import { Hitch, Stage } from './driver.ts';
import { watchForStrays } from './strays.ts';
import { Venue } from './sandbox.ts';

/** Between the presses of Show me, so that the eye can follow. */
const SHOW_PACE_MS = 600;

type Display = Pick<PlayState, 'activity' | 'pressed' | 'reply' | 'problem' | 'stray'>;

/** One lesson being played: its current step, the moves made on it, and the verdict on its goals. */
export class Play {
  /** Shared with the vhost's actors, whose statuses are part of the state. */
  readonly revision: Revision;
  readonly #id: string;
  readonly #lesson: Lesson;
  readonly #progress: Progress;
  readonly #venue: Venue;
  readonly #lookout: Lookout;
  readonly #charts = new Charts();
  #step: Step;
  #goals: GoalState[];
  #isSet = false;
  #display: Display = { activity: null, pressed: null, reply: null, problem: null, stray: null };
  #attempt = new AbortController();
  #turn: Promise<unknown> = Promise.resolve();
  #unwatchStrays: (() => void) | undefined;

  constructor(id: string, lesson: Lesson, user: User, scenes: Scenes, progress: Progress) {
    this.#id = id;
    this.#lesson = lesson;
    this.#progress = progress;
    this.#venue = new Venue(scenes, { user, vhost: lessonVhost(id) });
    this.revision = scenes.troupe.revision(lessonVhost(id));
    this.#lookout = new Lookout(scenes.control, this.#venue.place, () => this.#judge());
    const { current } = progress.of(id);
    this.#step = this.#find(lesson.steps.some((step) => step.id === current) ? current : lesson.steps[0]?.id);
    this.#goals = unjudged(this.#step);
  }

  get state(): PlayState {
    const { done, predictions } = this.#progress.of(this.#id);
    return {
      ...this.#display,
      revision: this.revision.value,
      vhost: this.#venue.place.vhost,
      step: this.#step.id,
      goals: this.#goals,
      done,
      prediction: predictions[this.#step.id] ?? [],
      charts: this.#charts.data(this.#step.charts ?? []),
      actors: this.#venue.scenes.troupe.list(this.#venue.place),
      aside: [...this.#venue.aside],
    };
  }

  async make(move: Move): Promise<void> {
    switch (move.type) {
      case 'open':
        return this.#inTurn('preparing', (stage) => this.#resume(stage));
      case 'go': {
        const step = this.#find(move.step);
        const follows = this.#lesson.steps[this.#lesson.steps.indexOf(step) - 1] === this.#step && allMet(this.#goals);
        return this.#startOver('preparing', step, (stage) => this.#enter(stage, follows && step.carriesOn === true));
      }
      case 'reset':
        return this.#startOver('preparing', this.#step, (stage) => this.#enter(stage, false));
      case 'show':
        return this.#startOver('showing', this.#step, (stage) => this.#show(stage));
      case 'press':
        return this.#inTurn('acting', (stage) => this.#press(stage, move.control, move.values));
      case 'predict': {
        const { predictions } = this.#progress.of(this.#id);
        const choice = this.#step.prediction?.options.filter((option) => move.choice.includes(option)) ?? [];
        this.#progress.update(this.#id, { predictions: { ...predictions, [this.#step.id]: choice } });
        this.revision.bump();
        return;
      }
      case 'aside':
        return this.#inTurn('acting', () => this.#stepAside(move.actor, move.aside));
    }
  }

  /** Stops judging. The vhost and its actors stay as they are. */
  halt(): void {
    this.#attempt.abort();
    this.#lookout.stop();
    this.#unwatchStrays?.();
    this.revision.bump();
  }

  async close(): Promise<void> {
    this.halt();
    await this.#turn;
    await this.#venue.close();
  }

  #find(id: string | undefined): Step {
    const step = this.#lesson.steps.find((candidate) => candidate.id === id);
    if (!step) throw new ApiError(404, `lesson '${this.#id}' has no step '${id ?? ''}'`);
    return step;
  }

  /** Calls off whatever is being done, and begins the step again. */
  #startOver(activity: Display['activity'], step: Step, task: (stage: Stage) => Promise<void>): Promise<void> {
    this.#attempt.abort();
    this.#attempt = new AbortController();
    this.#isSet = false;
    this.#step = step;
    this.#goals = unjudged(step);
    this.#charts.clearLines();
    this.#progress.update(this.#id, { current: step.id });
    this.#showing({ activity, pressed: null, reply: null });
    return this.#inTurn(activity, task);
  }

  #inTurn(activity: Display['activity'], task: (stage: Stage) => Promise<void>): Promise<void> {
    const { signal } = this.#attempt;
    const stage = new Stage({
      venue: this.#venue,
      lookout: this.#lookout,
      charts: this.#charts,
      stepCharts: this.#step.charts ?? [],
      signal,
      onChange: () => this.revision.bump(),
      onReply: (reply) => this.#showing({ reply }),
    });
    const run = async (): Promise<void> => {
      try {
        signal.throwIfAborted();
        this.#showing({ activity, problem: null });
        await task(stage);
      } catch (error) {
        if (error instanceof Hitch) this.#showing({ problem: error.problem });
        else if (!signal.aborted) throw error;
      } finally {
        if (!signal.aborted) this.#showing({ activity: null, pressed: null });
      }
    };
    const result = this.#turn.then(run);
    this.#turn = Promise.allSettled([result]);
    return result;
  }

  async #resume(stage: Stage): Promise<void> {
    if (!this.#isSet || this.#lookout.isLost) await this.#enter(stage, false);
  }

  async #enter(stage: Stage, carryOn: boolean): Promise<void> {
    const step = this.#step;
    const { signal } = this.#attempt;
    if (carryOn) await this.#venue.liftRules();
    else {
      await this.#venue.open();
      await this.#venue.arrange(sceneOf(step.scene));
    }
    await stage.afresh();
    if (!carryOn) await this.#venue.withEveryProducer(() => step.prepare?.(stage));
    signal.throwIfAborted();
    this.#isSet = true;
    this.#judge();
  }

  async #press(stage: Stage, id: string, given: Record<string, string>): Promise<void> {
    const control = controlsOf(this.#step).get(id);
    if (!control) throw new ApiError(404, `step '${this.#step.id}' has no control '${id}'`);
    const values = Object.fromEntries(
      Object.entries(control.fields).map(([name, field]) => {
        const value = given[name] ?? initialValue(field);
        if (typeof field === 'string' || field.includes(value)) return [name, value];
        throw new ApiError(400, `${name}: expected one of ${field.join(', ')}`);
      }),
    );
    this.#showing({ pressed: { control: id, values } });
    await control.run(stage, values);
  }

  async #show(stage: Stage): Promise<void> {
    const step = this.#step;
    for (const actor of this.#venue.aside) await this.#stepAside(actor, false);
    await this.#enter(stage, false);
    await step.repair?.(stage);
    for (const move of step.solution ?? Object.keys(step.controls)) {
      if (typeof move === 'function') {
        await stage.until(move);
        continue;
      }
      await stage.wait(SHOW_PACE_MS);
      const [control, values] = typeof move === 'string' ? [move, {}] : move;
      await this.#press(stage, control, values);
    }
  }

  async #stepAside(actor: string, aside: boolean): Promise<void> {
    const { scenes, place } = this.#venue;
    const isHere = scenes.troupe.list(place).some((status) => status.actor.name === actor);
    if (aside || isHere) await scenes.troupe.command(place, actor, { type: aside ? 'stop' : 'start' });
    this.#venue.aside[aside ? 'add' : 'delete'](actor);
    this.#unwatchStrays?.();
    this.#unwatchStrays = undefined;
    this.#showing({ stray: null });
    if (this.#venue.aside.size === 0) return;
    this.#unwatchStrays = await watchForStrays(scenes.control, place, (stray) => this.#showing({ stray }));
  }

  #judge(): void {
    if (!this.#isSet) return;
    const goals = judge(this.#step, this.#goals, this.#lookout.seen);
    if (isDeepStrictEqual(goals, this.#goals)) return;
    this.#goals = goals;
    const { done } = this.#progress.of(this.#id);
    if (allMet(goals) && !done.includes(this.#step.id))
      this.#progress.update(this.#id, { done: [...done, this.#step.id] });
    this.revision.bump();
  }

  #showing(change: Partial<Display>): void {
    this.#display = { ...this.#display, ...change };
    this.revision.bump();
  }
}
