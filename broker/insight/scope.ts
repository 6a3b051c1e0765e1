import type { VhostControls, VhostCounts } from '../contract/index.ts';
import { type Broker, Traffic, type Message, type Route, type Vhost } from '../core/index.ts';
import { BodyLoader } from './bodies/loader.ts';
import { Digester } from './history/digester.ts';
import { HistoryBudget } from './history/history-budget.ts';
import { History } from './history/history.ts';
import type { MessageRecord } from './history/record.ts';
import { type IdSequence, TraceIds } from './history/trace-ids.ts';
import { Sampler } from './history/sampler.ts';
import { Steps } from './history/steps.ts';

/** What insight keeps for one vhost. It lasts through the vhost's restarts, and goes when the vhost is deleted. */
export class Scope {
  vhost: Vhost;
  readonly history: History;
  readonly steps: Steps;
  readonly ids: IdSequence;
  readonly sampler = new Sampler();
  /** Each hears of every traced publish. */
  readonly followers = new Set<(record: MessageRecord) => void>();
  /** Each is shown every traced publish whole, once its parent is known. */
  readonly recorders = new Set<(message: Message, route: Route) => void>();
  /** All scopes share them. */
  readonly bodies: BodyLoader;
  /** It is aborted when the vhost is deleted or the broker stops. */
  readonly lifetime = new AbortController();
  traffic = new Traffic();
  tracedBeforeStart = 0;

  constructor(vhost: Vhost, history: History, ids: IdSequence, bodies: BodyLoader) {
    this.vhost = vhost;
    this.history = history;
    this.steps = new Steps(history);
    this.ids = ids;
    this.bodies = bodies;
    const digester = new Digester(history, this.sampler, bodies, this.lifetime.signal);
    history.onFull = (segment, next) => digester.noteFull(segment, next);
  }

  get untraced(): number {
    return this.vhost.counts.published - (this.ids.count - this.tracedBeforeStart);
  }

  get counts(): VhostCounts {
    const { published, dropped, returned } = this.vhost.counts;
    return { published, dropped, returned, untraced: this.untraced, undrawn: this.untraced + this.sampler.undrawn };
  }

  get controls(): VhostControls {
    const { paused, faults, alarms } = this.vhost;
    return { paused, faults: { ...faults }, alarms, watches: [...this.sampler.watches.values()] };
  }
}

export class Scopes {
  readonly budget: HistoryBudget;
  readonly traceIds: TraceIds;
  readonly bodies: BodyLoader;
  onFlood: Sampler['onFlood'];
  readonly #byName = new Map<string, Scope>();

  constructor(broker: Broker) {
    const { store, vhosts } = broker;
    this.bodies = new BodyLoader(store);
    this.budget = new HistoryBudget(broker);
    this.traceIds = new TraceIds(store, (name) => vhosts.has(name));
  }

  /** Only `start` moves a scope on to a vhost that has restarted. */
  of(vhost: Vhost): Scope {
    return (
      this.#byName.get(vhost.name) ??
      new Scope(vhost, new History(this.budget), this.traceIds.open(vhost.name), this.bodies)
    );
  }

  named(name: string): Scope | undefined {
    return this.#byName.get(name);
  }

  start(vhost: Vhost): void {
    const scope = this.of(vhost);
    scope.vhost = vhost;
    scope.sampler.undrawn = 0;
    scope.sampler.onFlood = (ms) => this.onFlood?.(ms);
    scope.tracedBeforeStart = scope.ids.count;
    this.traceIds.noteStarted(vhost.name);
    this.#byName.set(vhost.name, scope);
  }

  end(name: string): void {
    const scope = this.#byName.get(name);
    if (!scope) return;
    scope.lifetime.abort();
    scope.history.forgetAll();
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
