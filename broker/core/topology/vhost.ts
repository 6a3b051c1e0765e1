import type { Faults } from '../../contract/faults.ts';
import type { Probe } from '../../contract/probe.ts';
import { EMPTY_TABLE, Refusal } from '../../fields/index.ts';
import { notFound, TRACE_EXCHANGE } from '../access/names.ts';
import type { Users } from '../access/users.ts';
import type { ClientRef } from '../queue/client-refs.ts';
import type { Entry } from '../queue/entry.ts';
import type { MessageStore } from '../queue/message-store.ts';
import type { Queue } from '../queue/queue.ts';
import { VhostClock } from '../scheduling/clock.ts';
import { DeadLetters } from './dead-letters/dead-letters.ts';
import type { Exchange } from './exchange.ts';
import type { Namespace, NamespaceObserver } from './namespace.ts';
import { Policies } from './policies/policies.ts';
import { QueueTotals } from './queue-totals.ts';
import { RetainedMessages } from './retained-messages.ts';
import { traceDelivery } from './routes/firehose.ts';
import type { VhostOptions } from './settings.ts';
import type { Store } from './store.ts';
import { Topology } from './topology.ts';
import { VhostDefinitions } from './vhost-definitions.ts';

const STANDARD_EXCHANGES = {
  'amq.direct': 'direct',
  'amq.fanout': 'fanout',
  'amq.headers': 'headers',
  'amq.match': 'headers',
  [TRACE_EXCHANGE]: 'topic',
  'amq.topic': 'topic',
};

export type AlarmKind = 'memory' | 'disk';

/** Recovery reports nothing but `recovered` and `vhostStarted`, and a vhost that stops nothing but `vhostStopped`. */
interface VhostHooks {
  vhostStarted(vhost: Vhost): void;
  /** A stored copy is about to be restored. The log keeps no trace ids, so the observer may set its message's again. */
  recovered(vhost: Vhost, entry: Entry): void;
  /** Its connections have closed, and its queues still hold their messages. */
  vhostStopped(vhost: Vhost, how: 'clean' | 'crash' | 'delete'): void;
  /** It was paused or resumed, or a fault or an alarm has changed. */
  controlsChanged(vhost: Vhost): void;
}

export type VhostObserver = NamespaceObserver & Partial<VhostHooks>;

/** All the vhosts of a broker share this. */
export type BrokerNode = Namespace['broker'] & {
  readonly store: Store;
  readonly users: Users;
  readonly vhosts: ReadonlyMap<string, Vhost>;
  readonly alarms: { readonly active: AlarmKind[]; readonly diskFreeBytes: number };
  readonly observer: VhostObserver;
  /** Resolves when the definitions, as they are now, are on disk. */
  synced(): Promise<void>;
  deleteVhost(name: string): Promise<void>;
};

/** Only a `Vhost` makes queues and exchanges, though each of them declares no more of it than it needs. */
export const owningVhost = (item: Queue | Exchange): Vhost => item.vhost as Vhost;

/**
 * One namespace of exchanges and queues, with its own log and its own clock. A restart makes a new `Vhost`, so look
 * one up by name rather than keep it.
 */
export class Vhost implements Namespace {
  readonly broker: BrokerNode;
  readonly name: string;
  readonly exchanges = new Map<string, Exchange>();
  readonly queues = new Map<string, Queue>();
  readonly replyQueues = new Map<string, Queue>();
  readonly clients = new Set<ClientRef>();
  readonly defaultExchange: Exchange;
  readonly clock: VhostClock;
  readonly definitions: VhostDefinitions;
  readonly retainedMessages: RetainedMessages;
  readonly topology: Topology = new Topology(this);
  readonly policies: Policies = new Policies(this);
  readonly deadLetters: DeadLetters = new DeadLetters(this);
  readonly unfinished = new Set<(isClean: boolean) => void>();
  readonly counts = { published: 0, confirmed: 0, returned: 0, dropped: 0 };
  readonly totals = new QueueTotals(this.queues);
  readonly messages: MessageStore;
  options: VhostOptions = { description: '', tags: [], defaultQueueType: 'classic', tracing: false, limits: {} };
  tracing = false;
  faults: Faults = { memoryAlarm: false, nackNext: 0, confirmDelayMs: 0, withholdConfirms: false };
  /** The clients that enter from now on are shown to it. A restart ends it. */
  probe: Probe | undefined;
  running = false;
  paused = false;
  version = 0;
  lastRouteMark = 0;
  #lastStepped: Queue | undefined;

  constructor(broker: BrokerNode, name: string) {
    this.broker = broker;
    this.name = name;
    this.messages = broker.store.openMessages(name);
    this.clock = new VhostClock(broker);
    this.definitions = new VhostDefinitions(broker.store.definitions, name);
    this.retainedMessages = new RetainedMessages(broker.store.definitions, name);
    const standard = (exchange: string, type: string): Exchange => {
      const flags = { durable: true, autoDelete: false, internal: exchange === TRACE_EXCHANGE };
      return this.topology.restoreExchange({ name: exchange, type, ...flags, arguments: EMPTY_TABLE }, 0);
    };
    this.defaultExchange = standard('', 'direct');
    for (const [exchange, type] of Object.entries(STANDARD_EXCHANGES)) standard(exchange, type);
  }

  get observer(): VhostObserver {
    return this.broker.observer;
  }

  /** A fault can imitate an alarm in one vhost alone. */
  get alarms(): AlarmKind[] {
    const { active } = this.broker.alarms;
    return this.faults.memoryAlarm && !active.includes('memory') ? ['memory', ...active] : active;
  }

  get congested(): boolean {
    return this.messages.congested || this.deadLetters.congested;
  }

  queue(name: string): Queue {
    const queue = this.queues.get(name);
    if (!queue) throw notFound({ kind: 'queue', name, vhost: this });
    return queue;
  }

  exchange(name: string): Exchange {
    const exchange = this.exchanges.get(name);
    if (!exchange) throw notFound({ kind: 'exchange', name, vhost: this });
    return exchange;
  }

  checkRunning(): void {
    if (!this.running)
      throw new Refusal('INTERNAL_ERROR', `vhost '${this.name}' is down`, {
        rule: 'vhost-down',
        kind: 'vhost',
        name: this.name,
      });
  }

  traceDelivery(queue: Queue, entry: Entry): void {
    traceDelivery(this, queue, entry);
  }

  whenLogHasRoom(work: () => void): void {
    const later = (): void => void setImmediate(() => this.broker.guard(work));
    if (this.messages.congested) this.messages.synced(later);
    else later();
  }

  /** Resolves when its messages and all definitions, as they are now, are on disk. */
  synced(): Promise<void> {
    return new Promise((resolve) => this.messages.synced(resolve));
  }

  setOptions(options: VhostOptions): void {
    this.options = options;
    this.tracing = options.tracing;
  }

  setFaults(faults: Faults): void {
    this.faults = { ...faults };
    this.controlsChanged();
  }

  controlsChanged(): void {
    for (const client of this.clients) client.refresh();
    this.observer.controlsChanged?.(this);
  }

  /** Holds every delivery, and stops the clock. Publishes and `basic.get` go on. */
  pause(): void {
    if (this.paused || !this.running) return;
    this.paused = true;
    this.clock.freeze();
    this.observer.controlsChanged?.(this);
  }

  resume(): void {
    if (!this.paused || !this.running) return;
    this.paused = false;
    this.observer.controlsChanged?.(this);
    // This precedes the clock, so that a message with no time to live still reaches a consumer that was waiting.
    for (const queue of this.#allQueues()) queue.dispatch();
    this.clock.thaw();
  }

  /** Releases one delivery, from each queue in turn unless some are named. Returns the queue that had one. */
  step(among = this.#allQueues()): Queue | undefined {
    const next = this.#lastStepped ? among.indexOf(this.#lastStepped) + 1 : 0;
    const stepped = [...among.slice(next), ...among.slice(0, next)].find((queue) => queue.release(1) > 0);
    this.#lastStepped = stepped;
    return stepped;
  }

  async stop(how: 'clean' | 'crash' | 'delete', reason: string): Promise<void> {
    this.running = false;
    // It is paused, so that what one connection gives back does not go to the next.
    this.paused = true;
    this.clock.freeze();
    // A crash writes nothing of what follows from closing the connections.
    const crashed = how === 'crash' ? this.messages.close(how) : undefined;
    for (const client of this.clients) {
      if (how === 'crash') client.cut();
      else client.close(reason);
    }
    for (const finish of this.unfinished) finish(how === 'clean');
    if (how === 'clean') this.deadLetters.finish();
    this.observer.vhostStopped?.(this, how);
    for (const queue of this.#allQueues()) queue.unload();
    for (const { delayLine } of this.exchanges.values()) delayLine?.unload();
    await (crashed ?? this.messages.close(how));
  }

  #allQueues(): Queue[] {
    return [...this.queues.values(), ...this.replyQueues.values()];
  }
}
