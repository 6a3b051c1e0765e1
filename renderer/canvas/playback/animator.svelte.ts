import { applyEvents, type FeedEvent, rowOf, type VhostState } from '#broker/contract';
import { prefersReducedMotion } from 'svelte/motion';
import type { FeedListener } from '../../api/feed.svelte.ts';
import { describeActivity, NO_ACTIVITY } from './activity.ts';
import type { Cue } from './animations.ts';
import { Schedule } from './schedule.ts';

export const SPEEDS = [0.25, 0.5, 1, 2, 4];

/** With much going on, the nodes are updated a few times a second and the frames go to the messages. */

const BUSY_UPDATE_MS = 250;
/** After a stall the clock goes on from where it was, so that no step of a journey is skipped. */
const LONGEST_FRAME_MS = 150;
const STARVED_MS = 10_000;
const isOfTopology = (event: FeedEvent): boolean => 'added' in event || event.type === 'removed';

function addsTo(state: VhostState, event: FeedEvent): boolean {
  if (!('added' in event) || !event.added) return false;
  const [table, id] = rowOf(event);
  return !state[table].has(id);
}

/** A built-in exchange is drawn from its first message on, even if nothing is bound to it. */
function wakesExchange(state: VhostState, event: FeedEvent): boolean {
  return event.type === 'published' && state.exchanges.get(event.summary.exchange)?.counts.received === 0;
}

/** The canvas's own clock. It runs only while there is something to draw and someone to see it. */
export class Animator implements FeedListener {
  /** The canvas shows the vhost a moment behind the broker. */
  state = $state.raw<VhostState>();
  /** This changes only when objects do, for readers that do not care about counts. */
  structure = $state.raw<VhostState>();
  activity = $state.raw(NO_ACTIVITY);
  speed = $state(1);
  onframe: ((cues: readonly Cue[], now: number) => void) | undefined;

  #schedule = new Schedule();
  #now = 0;
  #frame: number | undefined;
  #frameAt = 0;
  #updatedAt = 0;

  get isIdle(): boolean {
    return this.#schedule.isIdle;
  }

  /** Says whether any message was left undrawn since this was last asked. */
  takeOmissions(): boolean {
    const hasOmitted = this.#schedule.omitted > 0;
    this.#schedule.omitted = 0;
    return hasOmitted;
  }

  /** Goes to the next slower or faster speed. */
  changeSpeed(direction: -1 | 1): void {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + direction] ?? this.speed;
  }

  reset(state: VhostState): void {
    this.stop();
    this.state = this.structure = state;
  }

  receive(events: readonly FeedEvent[]): void {
    if (!this.state) return;
    // Frames stop in a hidden window, and can starve in a busy one: what has waited too long is shown as it is.
    if (document.hidden || (this.#frame !== undefined && performance.now() - this.#frameAt > STARVED_MS)) {
      this.#apply([...this.#schedule.takeDue(Infinity), ...events]);
      this.stop();
      return;
    }
    // New objects appear at once, and empty; they are added again in their turn, with the counts they had then.
    const shown = this.state;
    this.#apply(events.filter((event) => addsTo(shown, event)));
    this.#schedule.add(events, this.state, this.#now);
    if (this.#frame !== undefined) return;
    this.#frameAt = performance.now();
    this.#frame = requestAnimationFrame(this.#tick);
  }

  stop(): void {
    if (this.#frame === undefined) return;
    cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
    this.#schedule = new Schedule();
    this.activity = NO_ACTIVITY;
    this.onframe?.([], this.#now);
  }

  #apply(events: readonly FeedEvent[]): void {
    const before = this.state;
    if (!before || events.length === 0) return;
    this.state = applyEvents(before, events);
    if (events.some((event) => isOfTopology(event) || wakesExchange(before, event))) this.structure = this.state;
  }

  readonly #tick = (): void => {
    const time = performance.now();
    const schedule = this.#schedule;
    this.#now += Math.min(time - this.#frameAt, LONGEST_FRAME_MS) * this.speed;
    this.#frameAt = time;
    if (!schedule.isBusy || time - this.#updatedAt >= BUSY_UPDATE_MS) {
      this.#updatedAt = time;
      // With reduced motion nothing travels, so nothing has to be waited for.
      this.#apply(schedule.takeDue(prefersReducedMotion.current ? Infinity : this.#now));
      schedule.dropFinished(this.#now);
      this.activity = describeActivity(
        prefersReducedMotion.current ? schedule.cues.filter((cue) => cue.type !== 'leg') : schedule.cues,
        this.#now,
        this.activity,
      );
    }
    this.onframe?.(schedule.cues, this.#now);
    this.#frame = schedule.isIdle ? undefined : requestAnimationFrame(this.#tick);
  };
}
