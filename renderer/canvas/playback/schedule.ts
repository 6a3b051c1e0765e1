import type { FeedEvent, MessageEvent, VhostState } from '#broker/contract';
import { nodeId } from '../graph/node-id.ts';
import { animationOf, USUAL_TRIP_MS, type Cue, type EventAnimation } from './animations.ts';

/** The gap between messages that set off together shrinks as they pile up, so that no burst outlasts `STAGGER_MS`. */
const GAP_MS = 170;
const STAGGER_MS = 2400;
/** The counts may be held back this long to stay in step with a message that is still being drawn. */
const SLACK_MS = 1600;
/** A lane draws a burst of this many, or this many in every `CROWD_MS`. Past that it draws a sample, and its link flows. */
const CROWD = 36;
const CROWD_MS = 3600;
const SAMPLE_GAP_MS = 700;
/** Past this load on all lanes together, each of them is sampled sooner. */
const BUSY_LOAD = 300;
/** With this many more undrawn in one batch, a sample says nothing, and crowded lanes show only their flow. */
const TORRENT = 1000;
const ALL_LANES = '';
const MOST_CUES = 900;
/** This many events waiting on a drawing means that the traffic has outrun it, and the counts wait no longer. */
const MOST_PENDING = 600;

/** From this rate on, at normal speed, a link is drawn as a flow. */
export const FLOW_PER_SECOND = (CROWD / CROWD_MS) * 1000;

interface Lane {
  /** The load counts recent events, and fades over `CROWD_MS`. */
  load: number;
  loadAt: number;
  drawnAt: number;
  /** The next message could set off at `freeAt` if nothing held it, and really may at `nextStart`. */
  freeAt: number;
  nextStart: number;
}

function isMessageEvent(event: FeedEvent): event is FeedEvent & MessageEvent {
  return 'message' in event;
}

/** Tells whether a later event dead-letters or retains the same copy. Others, such as the next delivery, may come between. */
function diesOnIn(events: readonly FeedEvent[]): (event: MessageEvent, index: number) => boolean {
  const deaths = new Map<string, number>();
  for (const [index, event] of events.entries())
    if (event.type === 'dead-lettered' || event.type === 'retained')
      deaths.set(`${event.message} ${event.queue}`, index);
  return (event, index) =>
    deaths.size > 0 && 'queue' in event && (deaths.get(`${event.message} ${event.queue}`) ?? 0) > index;
}

/**
 * Spreads events that took the broker microseconds over time that an eye can follow.
 * They always take effect in the broker's order, so every state shown is one that really was.
 * Their effect is held back until the message is seen to arrive, but only so far: then the drawing trails instead.
 */
export class Schedule {
  cues: Cue[] = [];
  omitted = 0;
  #pending: { at: number; event: FeedEvent }[] = [];
  #lastAt = 0;
  #undrawn = Infinity;
  #isTorrent = false;
  /** The messages that have set off would have arrived by then, if nothing held them. */
  #horizon = 0;
  readonly #trips = new WeakMap<Cue, { lane: Lane; start: number }>();
  readonly #lanes = new Map<string, Lane>();
  /** Each copy of a message, and each node, is taken up by a drawing until this time. */
  readonly #busy = new Map<string, number>();

  get isIdle(): boolean {
    return this.#pending.length === 0 && this.cues.length === 0;
  }

  get isBusy(): boolean {
    return (this.#lanes.get(ALL_LANES)?.load ?? 0) > BUSY_LOAD && this.cues.length > CROWD;
  }

  add(events: readonly FeedEvent[], state: VhostState, now: number): void {
    const undrawn = events.findLast((event) => event.type === 'counts')?.vhost.undrawn;
    if (undrawn !== undefined) [this.#isTorrent, this.#undrawn] = [undrawn - this.#undrawn >= TORRENT, undrawn];
    const diesOn = diesOnIn(events);
    events.forEach((event, index) => {
      let wantedAt = now;
      if (isMessageEvent(event)) wantedAt = this.#draw(event, diesOn(event, index), state, now);
      else if (event.type === 'removed') wantedAt = this.#leavesAt(event);
      const latest = Math.max(now, this.#horizon) + SLACK_MS;
      this.#lastAt = Math.max(this.#lastAt, now, Math.min(wantedAt, latest));
      this.#pending.push({ at: this.#lastAt, event });
    });
    if (this.#pending.length > MOST_PENDING && this.#lastAt > now) this.#catchUp(now);
  }

  takeDue(now: number): FeedEvent[] {
    const waiting = this.#pending.findIndex(({ at }) => at > now);
    const due = this.#pending.splice(0, waiting < 0 ? this.#pending.length : waiting);
    return due.map(({ event }) => event);
  }

  dropFinished(now: number): void {
    this.cues = this.cues.filter((cue) => cue.until > now);
    for (const [key, until] of this.#busy) if (until <= now) this.#busy.delete(key);
    for (const [key, lane] of this.#lanes) if (lane.loadAt + CROWD_MS * 2 < now) this.#lanes.delete(key);
  }

  /** Messages still queueing to set off in a crowded lane are left out. Those of a quiet lane are drawn all the same. */
  #catchUp(now: number): void {
    for (const waiting of this.#pending) waiting.at = now;
    this.#lastAt = this.#horizon = now;
    this.cues = this.cues.filter((cue) => {
      const trip = this.#trips.get(cue);
      if (!trip || trip.start <= now || trip.lane.load <= CROWD) return true;
      trip.lane.freeAt = trip.lane.nextStart = now;
      this.omitted++;
      return false;
    });
  }

  /** A node stays until the messages on their way to it have landed. */
  #leavesAt({ kind, id }: Extract<FeedEvent, { type: 'removed' }>): number {
    const isNode = kind === 'client' || kind === 'consumer' || kind === 'queue' || kind === 'exchange';
    return (isNode ? this.#busy.get(nodeId(kind, id)) : undefined) ?? 0;
  }

  /** Cues an event's drawing, and gives the time at which it should take effect. */
  #draw(event: MessageEvent, diesOn: boolean, state: VhostState, now: number): number {
    const animation = animationOf(event, state, diesOn);
    if (!animation) return now;
    const lane = this.#load(animation.lane, now, CROWD);
    const isCrowded = lane.load > (this.#load(ALL_LANES, now, BUSY_LOAD).load > BUSY_LOAD ? CROWD / 4 : CROWD);
    if (this.cues.length > MOST_CUES || (isCrowded && (this.#isTorrent || now < lane.drawnAt + SAMPLE_GAP_MS))) {
      this.omitted++;
      return now;
    }

    const copy = `${event.message} ${'queue' in event ? event.queue : ''}`;
    const ownStart = isCrowded ? now : Math.max(now, lane.freeAt);
    lane.drawnAt = now;
    const gapMs = GAP_MS * Math.max(0, 1 - (ownStart - now) / STAGGER_MS);
    lane.freeAt = ownStart + gapMs;
    if (!isCrowded) this.#horizon = Math.max(this.#horizon, ownStart + animation.changeAt);
    // A message that is dropped has a short way to go, but must set off in its turn with those that are not.
    const tripMs = event.type === 'published' ? Math.max(animation.changeAt, USUAL_TRIP_MS) : animation.changeAt;
    const start = Math.max(ownStart, this.#busy.get(copy) ?? 0, this.#lastAt - tripMs, isCrowded ? 0 : lane.nextStart);

    // A message caught in a loop goes round faster than it can be drawn, so some rounds are left out.
    if (start > now + STAGGER_MS + SLACK_MS * 2) return now;
    lane.nextStart = start + gapMs;
    this.#cue(animation, start);
    for (const cue of animation.cues) this.#trips.set(cue, { lane, start });
    for (const key of [copy, ...animation.reaches.map((queue) => `${event.message} ${queue}`)])
      this.#busy.set(key, start + animation.restAt);
    return isCrowded ? now : start + animation.changeAt;
  }

  /** The load is capped a little above its `limit`, so that it falls back soon after a flood. */
  #load(key: string, now: number, limit: number): Lane {
    const lane = this.#lanes.get(key) ?? { load: 0, loadAt: now, drawnAt: 0, freeAt: 0, nextStart: 0 };
    lane.load = Math.min(limit * 1.5, lane.load * Math.exp((lane.loadAt - now) / CROWD_MS) + 1);
    lane.loadAt = now;
    this.#lanes.set(key, lane);
    return lane;
  }

  #cue({ cues, changeAt, reaches }: EventAnimation, start: number): void {
    const queues = new Set(reaches.map((queue) => nodeId('queue', queue)));
    for (const cue of cues) {
      if (cue.type === 'leg') {
        if (queues.has(cue.to)) cue.until = changeAt;
        cue.end += start;
      }
      cue.start += start;
      cue.until += start;
      this.cues.push(cue);
      const nodes = cue.type === 'leg' ? [cue.from ?? cue.to, cue.to] : cue.type === 'mark' ? [cue.node] : [];
      for (const node of nodes) this.#busy.set(node, Math.max(cue.until, this.#busy.get(node) ?? 0));
    }
  }
}
