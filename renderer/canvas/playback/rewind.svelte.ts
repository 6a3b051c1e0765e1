import { applyEvents, type FeedEvent, type VhostState } from '#broker/contract';
import type { Feed, FeedListener } from '../../api/feed.svelte.ts';
import type { Animator } from './animator.svelte.ts';

/** A rewind cuts the waits between events down to this. */
const LONGEST_WAIT_MS = 900;
const TICK_MS = 30;

/** Stands between the feed and the animator, and plays it the recent past in place of the present. */
export class Rewind implements FeedListener {
  /** The history is kept as it was when the user left the present. It is undefined while live. */
  past = $state.raw<{ base: VhostState; events: FeedEvent[] }>();
  /** This many of the past's events have happened. */
  position = $state(0);
  isPlaying = $state(false);

  readonly #feed: Feed;
  readonly #animator: Animator;
  #timer: number | undefined;

  constructor(feed: Feed, animator: Animator) {
    this.#feed = feed;
    this.#animator = animator;
  }

  reset(state: VhostState): void {
    if (!this.past) this.#animator.reset(state);
  }

  receive(events: readonly FeedEvent[]): void {
    if (!this.past) this.#animator.receive(events);
  }

  seek(position: number): void {
    const { history } = this.#feed;
    if (!history) return;
    this.hold();
    this.past ??= { base: history.base, events: [...history.events] };
    this.position = Math.max(0, Math.min(position, this.past.events.length));
    this.#animator.reset(applyEvents(this.past.base, this.past.events.slice(0, this.position)));
  }

  /** Plays on from the position, or from the start if it is at the end, and then returns to the present. */
  play(): void {
    if (!this.past || this.position === this.past.events.length) this.seek(0);
    this.isPlaying = true;
    this.#playNext();
  }

  hold(): void {
    clearTimeout(this.#timer);
    this.isPlaying = false;
  }

  goLive(): void {
    this.hold();
    this.past = undefined;
    if (this.#feed.state) this.#animator.reset(this.#feed.state);
  }

  #playNext(): void {
    const events = this.past?.events ?? [];
    const first = events[this.position];
    if (!first && this.#animator.isIdle) {
      this.goLive();
      return;
    }
    let waitMs = TICK_MS;
    if (first) {
      const from = this.position;
      while ((events[this.position]?.at ?? Infinity) < first.at + TICK_MS) this.position++;
      this.#animator.receive(events.slice(from, this.position));
      waitMs = Math.min(LONGEST_WAIT_MS, (events[this.position]?.at ?? first.at) - first.at);
    }
    this.#timer = window.setTimeout(() => this.#playNext(), waitMs / this.#animator.speed);
  }
}
