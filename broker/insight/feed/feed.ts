import type { EventBody, FeedEvent, FeedMessage, Prelude, Snapshot } from '../../contract/index.ts';
import type { Broker, User } from '../../core/index.ts';
import { mayView } from '../access.ts';
import { Bucket } from '../history/bucket.ts';
import type { ClientProfiles } from '../clients.ts';
import type { Findings } from '../coach/findings.ts';
import type { Scope, Scopes } from '../scope.ts';
import { eventsFor, snapshotFor } from './filter.ts';
import { Mirror } from './mirror.ts';
import { Recorder, type Recorders, REST_MS } from './recorder.ts';

/** Leaves most of the 100 ms within which the studio should show a change. */
const FLUSH_MS = 30;
/** With nobody listening the feed runs only for its recorder, and less often. */
const RECORDING_FLUSH_MS = 250;
const QUIET_FLUSH_MS = 1000;
const EVENTS_PER_BATCH = 1000;
/** Past this many events between flushes, a snapshot is cheaper for everyone. */
const MOST_PENDING = 20_000;
/**
 * The history takes far more than a studio can draw, and one message in a requeue loop makes any number of events. Past
 * this budget subscribers hear only counts and topology, until a snapshot puts their queues' messages right.
 */
const MESSAGE_EVENTS_PER_SECOND = 5000;
const MESSAGE_EVENT_BURST = 15_000;
/** With nobody listening, more events at once than this would only push each other out of the recorder. */
const RECORDED_EVENT_BURST = MESSAGE_EVENTS_PER_SECOND;
const GAP_MS = 1000;
/** Polling and snapshots take at most about this share of the broker's time, however large the vhost. */
const SHARE_OF_TIME = 0.2;

export interface Subscriber {
  user: User;
  send(message: FeedMessage): void;
  /** While true it is sent nothing, and afterwards a fresh snapshot. */
  isBehind?(): boolean;
  /** Its first snapshot comes with the recent past. */
  wantsPrelude?: boolean;
}

export interface FeedSources {
  broker: Broker;
  scopes: Scopes;
  profiles: ClientProfiles;
  recorders: Recorders;
  findings(): Pick<Findings, 'visibleIn' | 'flush'>;
  nextSeq(): number;
}

/** What a subscriber was last sent, and under which rights. */
interface Subscription {
  state: 'new' | 'stale' | 'live' | 'missing' | 'forbidden';
  rights: string;
}

/**
 * Most publishes are never shown to anyone, so their summaries are read from the history only when they are. It is
 * false if one has left the history by then.
 */
function summarise(events: FeedEvent[], { history }: Scope): boolean {
  for (const event of events) {
    if (event.type !== 'published' || (event as Partial<typeof event>).summary) continue;
    const record = history.records.get(event.message);
    if (!record) return false;
    event.summary = record.summary;
  }
  return true;
}

/** A feed serves one vhost's events to its subscribers and its recorder. The vhost need not exist. */
export class Feed {
  /**
   * It is undefined while the vhost is missing or restarting, after events were dropped, and while nothing wants them.
   */
  mirror: Mirror | undefined;
  readonly #name: string;
  readonly #sources: FeedSources;
  readonly #subscribers = new Map<Subscriber, Subscription>();
  readonly #budget = new Bucket(MESSAGE_EVENTS_PER_SECOND, MESSAGE_EVENT_BURST);
  readonly #recordingBudget = new Bucket(MESSAGE_EVENTS_PER_SECOND, RECORDED_EVENT_BURST);
  readonly #recorder: Recorder;
  #gapEndsAt: number | undefined;
  #lastTookMs = 0;
  #pending: FeedEvent[] = [];
  #deferred: EventBody[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(name: string, sources: FeedSources) {
    this.#name = name;
    this.#sources = sources;
    this.#recorder = new Recorder(sources.recorders);
  }

  get isUnused(): boolean {
    return this.#subscribers.size === 0;
  }

  get followsMessages(): boolean {
    return this.mirror !== undefined && this.#gapEndsAt === undefined;
  }

  /** Sends it the snapshot before returning, unless the vhost is restarting. */
  add(subscriber: Subscriber): void {
    this.#subscribers.set(subscriber, { state: 'new', rights: '' });
    this.flush();
  }

  remove(subscriber: Subscriber): void {
    this.#subscribers.delete(subscriber);
  }

  stop(): void {
    this.#subscribers.clear();
    this.reset();
    clearTimeout(this.#timer);
  }

  emit(event: EventBody, at = Date.now()): void {
    if (!this.mirror) return;
    if (this.isUnused && !('message' in event) && !this.#recorder.affordsChange()) return this.reset();
    if (!('message' in event)) this.#emitDeferred();
    else if (!this.#affordsMessageEvent()) return;
    const stamp = { seq: this.#sources.nextSeq(), at };
    // The event of a message is made for this feed alone, and copying one is slow.
    if (this.#pending.push('message' in event ? Object.assign(event, stamp) : { ...event, ...stamp }) > MOST_PENDING)
      this.reset();
    // Someone has just pressed a button, and is waiting to see its effect.
    if (event.type === 'controls') this.#flushAfter(0);
    else if (!this.#timer) this.#flushAfter(RECORDING_FLUSH_MS);
  }

  /** Holds a consumer's removal back until the messages that it gave up have been seen to leave it. */
  defer(event: EventBody): void {
    if (this.mirror) this.#deferred.push(event);
  }

  /** Everyone starts again from a snapshot. */
  reset(): void {
    this.mirror = undefined;
    this.#pending = [];
    this.#deferred = [];
    this.#recorder.forget();
    this.#closeGap();
    if (!this.#timer) this.#flushAfter(RECORDING_FLUSH_MS);
  }

  #closeGap(): void {
    this.#gapEndsAt = undefined;
    for (const subscription of this.#subscribers.values())
      if (subscription.state === 'live') subscription.state = 'stale';
  }

  flush(): void {
    const startedAt = performance.now();
    const scope = this.#sources.scopes.named(this.#name);
    const isRestarting = scope !== undefined && !scope.vhost.running;
    let events: FeedEvent[] = [];
    if (!isRestarting) {
      this.#sources.broker.guard(() => {
        if (scope) events = this.#advance(scope);
        this.#send(scope, events);
      });
    }
    // One slow flush on a busy machine may only have been waiting for the processor.
    const tookMs = performance.now() - startedAt;
    const costMs = Math.min(tookMs, this.#lastTookMs);
    this.#lastTookMs = tookMs;
    if (!this.isUnused) this.#flushAfter(Math.max(FLUSH_MS, costMs / SHARE_OF_TIME));
    else this.#flushAfter(scope && this.#recordingDelayMs(scope, events));
  }

  #flushAfter(ms: number | undefined): void {
    clearTimeout(this.#timer);
    this.#timer = ms === undefined ? undefined : setTimeout(() => this.flush(), ms).unref();
  }

  /** A vhost with no clients has no timer at all: its next event sets one. */
  #recordingDelayMs({ vhost }: Scope, events: FeedEvent[]): number | undefined {
    if (!this.mirror) return REST_MS;
    if (events.length > 0 || this.#gapEndsAt !== undefined) return RECORDING_FLUSH_MS;
    return vhost.clients.size > 0 ? QUIET_FLUSH_MS : undefined;
  }

  /** Gives the events since the last flush, which the recorder gets too. */
  #advance(scope: Scope): FeedEvent[] {
    const isRecording = this.#recorder.suits(scope.vhost);
    if (this.isUnused && !isRecording) {
      this.reset();
      return [];
    }
    const events = this.#collect(scope);
    // Whoever cannot be told of all the events starts again from a snapshot.
    if (!this.isUnused && !summarise(events, scope)) this.#closeGap();
    if (isRecording && this.#gapEndsAt === undefined) this.#recorder.record(events, () => this.#snapshot());
    else this.#recorder.forget();
    return events;
  }

  #affordsMessageEvent(): boolean {
    if (this.#gapEndsAt !== undefined) return false;
    const now = performance.now();
    if ((this.isUnused ? this.#recordingBudget : this.#budget).take(1, now)) return true;
    this.#gapEndsAt = now + GAP_MS;
    this.#recorder.forget();
    return false;
  }

  #emitDeferred(): void {
    for (const event of this.#deferred.splice(0)) this.emit(event);
  }

  #collect(scope: Scope): FeedEvent[] {
    this.#emitDeferred();
    // A lesson would take a refusal that it has yet to hear of for one that never happened.
    if (!this.isUnused) this.#sources.findings().flush();
    this.mirror?.poll();
    if (performance.now() > (this.#gapEndsAt ?? Infinity)) this.#closeGap();
    if (this.mirror) return this.#pending.splice(0);
    const mirror = new Mirror(scope, this.#sources.profiles, (event) => this.emit(event));
    // What this first look finds goes into the snapshot, not into events.
    mirror.poll();
    this.mirror = mirror;
    return [];
  }

  #send(scope: Scope | undefined, events: FeedEvent[]): void {
    // All is made before anything is sent, since a subscriber in process may act on the broker at once.
    const outbox: [Subscriber, FeedMessage][] = [];
    let snapshot: Snapshot | undefined;
    for (const [subscriber, subscription] of this.#subscribers) {
      const { user } = subscriber;
      const rights = JSON.stringify([user.tags, user.permissions.get(this.#name)]);
      const isAllowed = mayView(user, this.#name);
      if (!isAllowed || !scope) {
        const reason = isAllowed ? 'missing' : 'forbidden';
        if (subscription.state !== reason) outbox.push([subscriber, { type: 'unavailable', reason }]);
        subscription.state = reason;
      } else if (subscriber.isBehind?.()) {
        if (events.length > 0) subscription.state = 'stale';
      } else if (subscription.state !== 'live' || subscription.rights !== rights) {
        snapshot ??= this.#snapshot();
        const prelude =
          subscription.state === 'new' && subscriber.wantsPrelude ? this.#preludeFor(user, scope) : undefined;
        outbox.push([subscriber, { type: 'snapshot', snapshot: snapshotFor(user, scope, snapshot), prelude }]);
        Object.assign(subscription, { state: 'live', rights });
      } else {
        const visible = eventsFor(user, scope, events);
        for (let from = 0; from < visible.length; from += EVENTS_PER_BATCH) {
          outbox.push([subscriber, { type: 'batch', events: visible.slice(from, from + EVENTS_PER_BATCH) }]);
        }
      }
    }
    for (const [subscriber, message] of outbox) this.#sources.broker.guard(() => subscriber.send(message));
  }

  #preludeFor(user: User, scope: Scope): Prelude | undefined {
    const prelude = summarise(this.#recorder.events, scope) ? this.#recorder.prelude : undefined;
    return prelude && { base: snapshotFor(user, scope, prelude.base), events: eventsFor(user, scope, prelude.events) };
  }

  #snapshot(): Snapshot {
    const stamp = { seq: this.#sources.nextSeq(), at: Date.now() };
    return {
      ...(this.mirror as Mirror).snapshot(),
      ...stamp,
      findings: this.#sources.findings().visibleIn(this.#name),
    };
  }
}
