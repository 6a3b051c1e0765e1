import type { Url } from './client.ts';
import {
  applyEvents,
  Past,
  socketProtocols,
  stateOf,
  type FeedEvent,
  type FeedMessage,
  type VhostState,
} from '#broker/contract';
import { on } from 'svelte/events';

export interface FeedListener {
  reset(state: VhostState): void;
  receive(events: readonly FeedEvent[]): void;
}

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 2000;
/** This many events last minutes at human rates, and seconds in a flood. */
const MOST_EVENTS = 12_000;

/** In a flood every batch changes every figure. Nobody reads that fast, and the processor is needed for clicks. */
const HOLD_MS = 250;
/** A hidden page holds batches too, and its timers may fire only once a minute. */
const MOST_HELD = 2000;

/** Follows one vhost as the broker says it is now. It reconnects by itself, and starts again from each snapshot. */
export class Feed {
  state = $state.raw<VhostState>();
  status = $state<'connecting' | 'live' | 'missing' | 'forbidden'>('connecting');
  /** This is changed in place, so read `state` too, to follow it. */
  history: Past | undefined;
  #listeners: FeedListener[] = [];
  #held: FeedEvent[] = [];
  #holding: number | undefined;

  /** Follows the socket at `url` until the returned function is called. */
  open(url: Url<FeedMessage>, token: string): () => void {
    let socket: WebSocket;
    let timer: number | undefined;
    let retryMs = FIRST_RETRY_MS;

    const connect = (): void => {
      socket = new WebSocket(location.origin.replace(/^http/, 'ws') + url, socketProtocols(token));
      socket.onmessage = ({ data }: MessageEvent<string>): void => {
        retryMs = FIRST_RETRY_MS;
        this.#receive(JSON.parse(data) as FeedMessage);
      };
      socket.onclose = (): void => {
        this.status = 'connecting';
        timer = window.setTimeout(connect, retryMs);
        retryMs = Math.min(LONGEST_RETRY_MS, retryMs * 2);
      };
    };

    connect();
    // What is held waits a little longer after a press, so that the answer to the click comes first.
    const stopYielding = on(window, 'pointerdown', () => this.#holding !== undefined && this.#hold(), {
      capture: true,
    });
    return () => {
      stopYielding();
      clearTimeout(timer);
      socket.onmessage = socket.onclose = null;
      socket.close();
      this.#takeHeld();
      this.state = this.history = undefined;
      this.status = 'connecting';
    };
  }

  listen(listener: FeedListener): () => void {
    this.#listeners = [...this.#listeners, listener];
    if (this.state) listener.reset(this.state);
    return () => (this.#listeners = this.#listeners.filter((other) => other !== listener));
  }

  #receive(message: FeedMessage): void {
    if (message.type !== 'batch') this.#release();
    if (message.type === 'unavailable') {
      this.status = message.reason;
      this.state = this.history = undefined;
    } else if (message.type === 'snapshot') {
      const state = stateOf(message.snapshot);
      const { prelude } = message;
      this.history = new Past(prelude ? stateOf(prelude.base) : state, MOST_EVENTS);
      this.history.record(prelude?.events ?? []);
      this.state = state;
      this.status = 'live';
      for (const listener of this.#listeners) listener.reset(state);
    } else {
      this.#held = this.#held.concat(message.events);
      const mayWait = this.#held.length < MOST_HELD && (document.hidden || this.#isOnlyFlood(message.events));
      if (!mayWait) this.#release();
      else if (this.#holding === undefined) this.#hold();
    }
  }

  /** Says whether a batch has nothing but traffic, and more of it than the broker traces. */
  #isOnlyFlood(events: readonly FeedEvent[]): boolean {
    const last = events.at(-1);
    if (last?.type !== 'counts' || last.vhost.undrawn === this.state?.counts.undrawn) return false;
    return events.every((event) => 'message' in event || event.type === 'counts');
  }

  #hold(): void {
    clearTimeout(this.#holding);
    this.#holding = window.setTimeout(() => this.#release(), HOLD_MS);
  }

  #takeHeld(): FeedEvent[] {
    clearTimeout(this.#holding);
    this.#holding = undefined;
    return this.#held.splice(0);
  }

  #release(): void {
    const events = this.#takeHeld();
    if (!this.state || events.length === 0) return;
    this.history?.record(events);
    this.state = applyEvents(this.state, events);
    for (const listener of this.#listeners) listener.receive(events);
  }
}

/** The shell keeps this feed open on every page, for `session.vhost`. */
export const feed = new Feed();
