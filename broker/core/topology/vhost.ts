import type { Faults } from '../../contract/faults.ts';
import { EMPTY_TABLE, Refusal } from '../../fields/index.ts';
import type { AlarmKind } from '../alarms.ts';
import type { Broker } from '../broker.ts';
import { VhostClock } from '../scheduling/clock.ts';
import { DeadLetters } from './dead-letters/dead-letters.ts';
import type { Exchange } from './exchange.ts';
import { notFound, TRACE_EXCHANGE } from '../access/names.ts';
import type { Observer } from '../observer.ts';
import { Policies } from './policies/policies.ts';
import type { QueueType } from '../queue/queue-arguments.ts';
import { QueueTotals } from '../queue/queue-counts.ts';
import type { Queue } from '../queue/queue.ts';
import { recoverMessages } from './recovery.ts';
import type { MessageStore } from './store.ts';
import { Topology } from './topology.ts';
import { upgradePolicies } from './policies/policy-upgrade.ts';
import { VhostDefinitions } from './vhost-definitions.ts';
import type { ConnectionView } from '../session/views.ts';

const STANDARD_EXCHANGES = {
  'amq.direct': 'direct',
  'amq.fanout': 'fanout',
  'amq.headers': 'headers',
  'amq.match': 'headers',
  [TRACE_EXCHANGE]: 'topic',
  'amq.topic': 'topic',
};

export interface VhostOptions {
  description: string;
  tags: string[];
  defaultQueueType: QueueType;
  protectedFromDeletion?: boolean;
  /** Whether the firehose is on. */
  tracing: boolean;
  /** A negative limit is none. */
  limits: Partial<Record<'max-connections' | 'max-queues', number>>;
}

/**
 * One namespace of exchanges and queues, with its own log and its own clock. A restart makes a new `Vhost`, so look
 * one up by name rather than keep it.
 */
export class Vhost {
  readonly broker: Broker;
  readonly name: string;
  readonly exchanges = new Map<string, Exchange>();
  readonly queues = new Map<string, Queue>();
  /** The queues behind direct reply-to consumers, which no list shows. */
  readonly replyQueues = new Map<string, Queue>();
  readonly connections = new Set<ConnectionView>();
  readonly defaultExchange: Exchange;
  readonly clock: VhostClock;
  readonly definitions: VhostDefinitions;
  readonly topology = new Topology(this);
  readonly policies = new Policies(this);
  readonly deadLetters = new DeadLetters(this);
  /** Work that is under way in slices. A stop calls each, to finish at once what a client has been promised. */
  readonly unfinished = new Set<(isClean: boolean) => void>();
  readonly counts = { published: 0, confirmed: 0, returned: 0, dropped: 0 };
  readonly totals = new QueueTotals();
  readonly messages: MessageStore;
  options: VhostOptions = { description: '', tags: [], defaultQueueType: 'classic', tracing: false, limits: {} };
  tracing = false;
  faults: Faults = { memoryAlarm: false, nackNext: 0, confirmDelayMs: 0, withholdConfirms: false };
  running = false;
  paused = false;
  /** Rises with every change that can alter a route or who may use it. */
  version = 0;
  lastRouteMark = 0;
  #lastStepped: Queue | undefined;

  constructor(broker: Broker, name: string) {
    this.broker = broker;
    this.name = name;
    this.messages = broker.store.openMessages(name);
    this.clock = new VhostClock(broker);
    this.definitions = new VhostDefinitions(this);
    const standard = (exchange: string, type: string): Exchange => {
      const flags = { durable: true, autoDelete: false, internal: exchange === TRACE_EXCHANGE };
      return this.topology.restoreExchange({ name: exchange, type, ...flags, arguments: EMPTY_TABLE }, 0);
    };
    this.defaultExchange = standard('', 'direct');
    for (const [exchange, type] of Object.entries(STANDARD_EXCHANGES)) standard(exchange, type);
  }

  get observer(): Observer {
    return this.broker.observer;
  }

  /** The broker's alarms, and the one that a fault imitates. */
  get alarms(): AlarmKind[] {
    const { active } = this.broker.alarms;
    return this.faults.memoryAlarm && !active.includes('memory') ? ['memory', ...active] : active;
  }

  /** Publishers should wait a moment for the disk, or for dead letters, to catch up. */
  get congested(): boolean {
    return this.messages.congested || this.deadLetters.congested;
  }

  /** Throws 404 if there is none. */
  queue(name: string): Queue {
    const queue = this.queues.get(name);
    if (!queue) throw notFound({ kind: 'queue', name, vhost: this });
    return queue;
  }

  /** Throws 404 if there is none. */
  exchange(name: string): Exchange {
    const exchange = this.exchanges.get(name);
    if (!exchange) throw notFound({ kind: 'exchange', name, vhost: this });
    return exchange;
  }

  checkRunning(): void {
    if (!this.running) throw new Refusal('INTERNAL_ERROR', `vhost '${this.name}' is down`, { rule: 'vhost-down' });
  }

  /** Runs the next slice of a long task in a later turn, once the disk has caught up if it is behind. */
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
    for (const connection of this.connections) connection.refresh();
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
    // Before the clock starts, so that a message with no time to live still reaches a consumer that was waiting.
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

  create(): void {
    this.running = true;
  }

  async recover(): Promise<void> {
    this.clock.freeze();
    const { hasEarlierPolicies } = this.definitions.restore();
    this.policies.applyAll(() => true);
    await recoverMessages(this);
    if (hasEarlierPolicies) upgradePolicies(this);
    this.running = true;
    this.clock.thaw(true);
    for (const queue of this.queues.values()) queue.applyPolicy(queue.policy);
  }

  async stop(how: 'clean' | 'crash' | 'delete', reason: string): Promise<void> {
    this.running = false;
    // Paused, so that what one connection gives back does not go to the next.
    this.paused = true;
    this.clock.freeze();
    // A crash writes nothing of what follows from closing the connections.
    const crashed = how === 'crash' ? this.messages.close(how) : undefined;
    for (const connection of this.connections) {
      if (how === 'crash') connection.cut();
      else connection.close(reason);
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
