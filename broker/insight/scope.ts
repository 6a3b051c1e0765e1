import type { EventBody, VhostControls, VhostCounts } from '../contract/index.ts';
import { type Broker, Traffic, type Message, type Route, type Vhost } from '../core/index.ts';
import { HistoryBudget } from './history/history-budget.ts';
import { History } from './history/history.ts';
import type { MessageRecord } from './history/record.ts';
import { type IdSequence, TraceIds } from './history/trace-ids.ts';
import { Sampler } from './history/sampler.ts';

/** What insight keeps for one vhost. It lasts through the vhost's restarts, and goes when the vhost is deleted. */
export class Scope {
  vhost: Vhost;
  readonly history: History;
  readonly ids: IdSequence;
  readonly sampler = new Sampler();
  /** Each hears of every traced publish. */
  readonly followers = new Set<(record: MessageRecord) => void>();
  /** Each is shown every traced publish whole, once its parent is known. */
  readonly recorders = new Set<(message: Message, route: Route) => void>();
  /** It is aborted when the vhost is deleted or the broker stops. */
  readonly lifetime = new AbortController();
  traffic = new Traffic();
  tracedBeforeStart = 0;

  constructor(vhost: Vhost, history: History, ids: IdSequence) {
    this.vhost = vhost;
    this.history = history;
    this.ids = ids;
  }

  get counts(): VhostCounts {
    const { published, dropped, returned } = this.vhost.counts;
    return { published, dropped, returned, untraced: published - (this.ids.count - this.tracedBeforeStart) };
  }

  get controls(): VhostControls {
    const { paused, faults, alarms } = this.vhost;
    return { paused, faults: { ...faults }, alarms, watches: [...this.sampler.watches.values()] };
  }
}

export class Scopes {
  readonly budget = new HistoryBudget();
  readonly traceIds: TraceIds;
  readonly #byName = new Map<string, Scope>();

  constructor({ store, vhosts }: Broker) {
    this.traceIds = new TraceIds(store, (name) => vhosts.has(name));
  }

  /** Only `start` moves a scope on to a vhost that has restarted. */
  of(vhost: Vhost): Scope {
    return this.#byName.get(vhost.name) ?? new Scope(vhost, new History(this.budget), this.traceIds.open(vhost.name));
  }

  named(name: string): Scope | undefined {
    return this.#byName.get(name);
  }

  start(vhost: Vhost): void {
    const scope = this.of(vhost);
    scope.vhost = vhost;
    scope.tracedBeforeStart = scope.ids.count;
    this.traceIds.noteStarted(vhost.name);
    this.#byName.set(vhost.name, scope);
  }

  end(name: string): void {
    const scope = this.#byName.get(name);
    if (!scope) return;
    scope.lifetime.abort();
    for (const record of scope.history.records.values()) scope.history.forget(record);
    scope.ids.close();
    this.traceIds.noteDeleted(name);
    this.#byName.delete(name);
  }

  stop(): void {
    for (const { lifetime, ids } of this.#byName.values()) {
      lifetime.abort();
      ids.close();
    }
  }
}

export type Emit = (vhost: Vhost, event: EventBody, at: number) => void;
