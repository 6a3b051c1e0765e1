import type { EventBody, VhostControls, VhostCounts } from '../contract/index.ts';
import type { Vhost } from '../core/index.ts';
import { History } from './messages/history.ts';
import type { MessageRecord } from './messages/record.ts';
import { Sampler } from './sampler.ts';

/** What insight keeps for one vhost. It lasts through the vhost's restarts, and goes when the vhost is deleted. */
export class Scope {
  vhost: Vhost;
  readonly history = new History();
  readonly sampler = new Sampler();
  /** Each hears of every traced publish. */
  readonly followers = new Set<(record: MessageRecord) => void>();
  /** Aborted when the vhost is deleted or the broker stops. */
  readonly life = new AbortController();
  lastMessageId = 0;
  /** The id of the last message that was traced before the vhost's counts began again. */
  lastIdBeforeStart = 0;

  constructor(vhost: Vhost) {
    this.vhost = vhost;
  }

  get counts(): VhostCounts {
    const { published, dropped, returned } = this.vhost.counts;
    return { published, dropped, returned, untraced: published - (this.lastMessageId - this.lastIdBeforeStart) };
  }

  get controls(): VhostControls {
    const { paused, faults, alarms } = this.vhost;
    return { paused, faults: { ...faults }, alarms, watches: [...this.sampler.watches.values()] };
  }
}

export class Scopes {
  readonly #byName = new Map<string, Scope>();

  /** Only `start` moves a scope on to a vhost that has restarted. */
  of(vhost: Vhost): Scope {
    return this.#byName.get(vhost.name) ?? new Scope(vhost);
  }

  named(name: string): Scope | undefined {
    return this.#byName.get(name);
  }

  start(vhost: Vhost): void {
    const scope = this.of(vhost);
    scope.vhost = vhost;
    scope.lastIdBeforeStart = scope.lastMessageId;
    this.#byName.set(vhost.name, scope);
  }

  end(name: string): void {
    this.#byName.get(name)?.life.abort();
    this.#byName.delete(name);
  }
}

/** Where a vhost's events go. */
export type Emit = (vhost: Vhost, event: EventBody, at: number) => void;
