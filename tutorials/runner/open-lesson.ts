import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { ApiError, type Finding } from '#broker/contract';
import type { GoalState, LessonStatus, Move } from '../contract/index.ts';
import { controlsOf, solutionOf, valuesOf, type Lesson, type Step } from '../kit/lesson.ts';
import { sceneOf } from '../kit/parts.ts';
import type { Place } from '../playground/place.ts';
import type { Revision } from '../playground/revision.ts';
import type { Scenes } from '../playground/scenes.ts';
import { Charts } from './charts.ts';
import { allMet, judge, unjudged } from './judge.ts';
import { FeedWatcher } from './feed-watcher.ts';
import type { Progress } from './progress.ts';
import { ControlError, Driver } from './driver.ts';
import { hasProgramRun, mismatchOf, requestedQueue, TutorialPrograms } from './tutorial-programs.ts';
import { watchForStrays } from './strays.ts';
import { Sandbox, type Work } from './sandbox.ts';

/** Show me pauses between its presses, so that the eye can follow. */
const SHOW_PACE_MS = 600;

type Display = Pick<LessonStatus, 'activity' | 'pressed' | 'entries' | 'reply' | 'problem' | 'stray' | 'tutorial'>;

/** Owns an open lesson's current step, the moves made on it, and the state of its goals. */
export class OpenLesson {
  /** The revision is shared with the vhost's actors, whose statuses are part of the state. */
  readonly revision: Revision;
  readonly #id: string;
  readonly #lesson: Lesson;
  readonly #progress: Progress;
  readonly #sandbox: Sandbox;
  readonly #watcher: FeedWatcher;
  readonly #charts = new Charts();
  readonly #tutorials: TutorialPrograms | undefined;
  #step: Step;
  #goals: GoalState[];
  #isSet = false;
  /** Show me set the step up, so meeting its goals is not the learner's doing. */
  #isShown = false;
  /** The step's test of the learner's program has begun. */
  #isTested = false;
  readonly #onError: (error: unknown) => void;
  readonly #work = new Map<Step, Work | undefined>();
  #display: Display = {
    activity: null,
    pressed: null,
    entries: {},
    reply: null,
    problem: null,
    stray: null,
    tutorial: null,
  };
  #attempt = new AbortController();
  readonly #turns = pLimit(1);
  #unwatchStrays: (() => void) | undefined;

  constructor(
    id: string,
    lesson: Lesson,
    place: Place,
    scenes: Scenes,
    progress: Progress,
    onError: (error: unknown) => void,
  ) {
    this.#onError = onError;
    this.#id = id;
    this.#lesson = lesson;
    this.#progress = progress;
    this.#sandbox = new Sandbox(scenes, place);
    this.revision = scenes.registry.revision(place.vhost);
    this.#watcher = new FeedWatcher(scenes.control, this.#sandbox.place, () => this.#judge());
    const queue = lesson.tutorialQueue;
    if (queue)
      this.#tutorials = new TutorialPrograms(this.#sandbox, queue, () =>
        this.#showing({ tutorial: { event: 'copied', queue } }),
      );
    const { current } = progress.of(id);
    this.#step = this.#find(lesson.steps.some((step) => step.id === current) ? current : lesson.steps[0]?.id);
    this.#goals = unjudged(this.#step);
    this.#charts.enter(this.#step.id);
  }

  get step(): Step {
    return this.#step;
  }

  get state(): LessonStatus {
    const { done, shown, predictions } = this.#progress.of(this.#id);
    return {
      ...this.#display,
      revision: this.revision.value,
      vhost: this.#sandbox.place.vhost,
      step: this.#step.id,
      goals: this.#goals,
      done,
      shown,
      prediction: predictions[this.#step.id] ?? [],
      charts: this.#charts.data(this.#step.charts ?? []),
      actors: this.#sandbox.scenes.registry.list(this.#sandbox.place),
      aside: [...this.#sandbox.aside],
    };
  }

  async make(move: Move): Promise<void> {
    switch (move.type) {
      case 'open':
        return this.#inTurn('preparing', (driver) => this.#resume(driver));
      case 'go':
        return this.#go(this.#find(move.step));
      case 'reset':
        return this.#go(this.#step);
      case 'adopt':
        return this.#adopt();
      case 'show':
        return this.#startOver('showing', this.#step, (driver) => this.#show(driver));
      case 'press':
        return this.#inTurn('acting', (driver) => this.#press(driver, move.control, move.values));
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
    this.#watcher.stop();
    this.#tutorials?.stop();
    this.#unwatchStrays?.();
    this.revision.bump();
  }

  async close(): Promise<void> {
    this.halt();
    await this.#turns(() => this.#sandbox.close());
  }

  #find(id: string | undefined): Step {
    const step = this.#lesson.steps.find((candidate) => candidate.id === id);
    if (!step) throw new ApiError(404, `lesson '${this.#id}' has no step '${id ?? ''}'`);
    return step;
  }

  /** Keeps what the learner has built in the step that is left, if it is unfinished or a repair. */
  async #go(step: Step): Promise<void> {
    const left = this.#step;
    const isMet = allMet(this.#goals);
    const carriesOn =
      step.carriesOn === true && isMet && this.#lesson.steps[this.#lesson.steps.indexOf(step) - 1] === left;
    const keeps = step !== left && this.#isSet && !this.#isShown && !this.#watcher.isLost && (!isMet || !!left.repair);
    // Saving has a turn of its own, which a quick second move cannot call off.
    const saving = this.#turns(async () => {
      if (keeps) this.#work.set(left, await this.#sandbox.saveWork(sceneOf(left.scene)));
    });
    await Promise.all([saving, this.#startOver('preparing', step, (driver) => this.#enter(driver, carriesOn))]);
  }

  /** Calls off whatever is being done, and begins a step. Beginning the same one again forgets all that was done in it. */
  #startOver(activity: Display['activity'], step: Step, task: (driver: Driver) => Promise<void>): Promise<void> {
    this.#attempt.abort();
    this.#attempt = new AbortController();
    if (step === this.#step) {
      this.#charts.clearLines();
      this.#work.delete(step);
    }
    this.#tutorials?.stop();
    this.#isSet = false;
    this.#isShown = activity === 'showing';
    this.#step = step;
    this.#goals = unjudged(step);
    this.#charts.enter(step.id);
    this.#progress.update(this.#id, { current: step.id });
    this.#showing({ activity, pressed: null, entries: {}, reply: null, tutorial: null });
    return this.#inTurn(activity, task);
  }

  #inTurn(activity: Display['activity'], task: (driver: Driver) => Promise<void>): Promise<void> {
    const { signal } = this.#attempt;
    const driver = new Driver({
      sandbox: this.#sandbox,
      watcher: this.#watcher,
      charts: this.#charts,
      stepCharts: this.#step.charts ?? [],
      signal,
      onChange: () => this.revision.bump(),
      onTrial: () => this.#judge(),
      onProblem: (problem) => this.#showing({ problem }),
      onReply: (reply) => this.#showing({ reply }),
    });
    return this.#turns(async () => {
      try {
        signal.throwIfAborted();
        this.#showing({ activity, problem: null });
        await task(driver);
      } catch (error) {
        if (error instanceof ControlError) this.#showing({ problem: error.problem });
        else if (!signal.aborted) throw error;
      } finally {
        if (!signal.aborted) this.#showing({ activity: null, pressed: null });
        this.#judge();
      }
    });
  }

  async #resume(driver: Driver): Promise<void> {
    if (!this.#isSet || this.#watcher.isLost) await this.#enter(driver, false);
  }

  async #enter(driver: Driver, mayCarryOn: boolean): Promise<void> {
    const step = this.#step;
    const { signal } = this.#attempt;
    const work = this.#work.get(step);
    const carriesOn = mayCarryOn && !work;
    if (carriesOn) await this.#sandbox.liftRules();
    else {
      await this.#sandbox.open();
      await (work ? this.#sandbox.restoreWork(work) : this.#sandbox.arrange(sceneOf(step.scene)));
    }
    await driver.afresh();
    if (!carriesOn) await this.#sandbox.withEveryProducer(() => step.prepare?.(driver));
    await driver.catchUp();
    if (step.scene.some(({ item }) => 'name' in item && item.name === this.#lesson.tutorialQueue))
      await this.#tutorials?.watch(signal);
    signal.throwIfAborted();
    this.#work.delete(step);
    this.#isSet = true;
    this.#isTested = false;
    this.#judge();
  }

  async #press(driver: Driver, id: string, given: Record<string, string>): Promise<void> {
    const control = controlsOf(this.#step).get(id);
    if (!control) throw new ApiError(404, `step '${this.#step.id}' has no control '${id}'`);
    const values = valuesOf(control, given);
    const entry = this.#display.activity === 'showing' && { [id]: { revision: this.revision.value, values } };
    this.#showing({ pressed: id, entries: { ...this.#display.entries, ...entry } });
    await control.run(driver, values);
    await driver.catchUp();
  }

  async #show(driver: Driver): Promise<void> {
    const step = this.#step;
    for (const actor of this.#sandbox.aside) await this.#stepAside(actor, false);
    await this.#enter(driver, false);
    await step.repair?.(driver);
    for (const move of solutionOf(step)) {
      if (typeof move === 'function') {
        await driver.until(move);
        continue;
      }
      await driver.wait(SHOW_PACE_MS);
      await this.#press(driver, ...move);
    }
  }

  async #stepAside(actor: string, aside: boolean): Promise<void> {
    const { scenes, place } = this.#sandbox;
    const isHere = scenes.registry.list(place).some((status) => status.actor.name === actor);
    if (aside || isHere) await scenes.registry.command(place, actor, { type: aside ? 'stop' : 'start' });
    this.#sandbox.aside[aside ? 'add' : 'delete'](actor);
    this.#unwatchStrays?.();
    this.#unwatchStrays = undefined;
    this.#showing({ stray: null });
    if (this.#sandbox.aside.size === 0) return;
    this.#unwatchStrays = await watchForStrays(scenes.control, place, (stray) => this.#showing({ stray }));
  }

  get #mismatch(): Finding | undefined {
    const queue = this.#lesson.tutorialQueue;
    return queue && this.#isSet ? mismatchOf(this.#watcher.seen, queue) : undefined;
  }

  async #adopt(): Promise<void> {
    const queue = this.#mismatch && requestedQueue(this.#mismatch);
    if (!queue) throw new ApiError(409, 'no program has declared a queue of this step differently');
    this.#sandbox.adopted = queue;
    await this.#go(this.#step);
    this.#showing({ tutorial: { event: 'adopted', queue: queue.name } });
  }

  #testProgramIfReady(): void {
    const { program } = this.#step;
    if (!program || this.#isTested || program.ready(this.#watcher.seen) !== true) return;
    this.#isTested = true;
    this.#inTurn('acting', (driver) => program.test(driver).then(() => driver.catchUp())).catch(this.#onError);
  }

  /** Says that the learner's program was refused, and stops asking for another run once it has had one. */
  #followTutorialProgram(): void {
    const event = this.#display.tutorial?.event;
    const queue = this.#mismatch?.queue;
    if (queue && event !== 'refused') this.#showing({ tutorial: { event: 'refused', queue } });
    else if (event === 'adopted' && hasProgramRun(this.#watcher.seen)) this.#showing({ tutorial: null });
  }

  #judge(): void {
    if (!this.#isSet) return;
    this.#followTutorialProgram();
    this.#testProgramIfReady();
    const goals = judge(this.#step, this.#goals, this.#watcher.seen, {
      actors: this.#sandbox.scenes.registry.list(this.#sandbox.place).map(({ actor }) => actor),
      aside: this.#sandbox.aside,
      isBusy: this.#display.activity !== null,
    });
    if (isDeepStrictEqual(goals, this.#goals)) return;
    this.#goals = goals;
    if (allMet(goals)) this.#progress.finish(this.#id, this.#step.id, this.#isShown ? 'shown' : 'done');
    this.revision.bump();
  }

  #showing(change: Partial<Display>): void {
    this.#display = { ...this.#display, ...change };
    this.revision.bump();
  }
}
