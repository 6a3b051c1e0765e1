import { badRequest, Refusal } from '../fields/index.ts';
import { checkShortText } from './access/names.ts';
import { hashPassword } from './access/passwords.ts';
import { Users } from './access/users.ts';
import { Alarms } from './alarms.ts';
import { BufferPool } from './message/buffer-pool.ts';
import { type Collect, Garbage } from './message/garbage.ts';
import { DeliveryTurns } from './queue/delivery-turns.ts';
import { Pager } from './queue/paging/pager.ts';
import type { Client } from './session/client.ts';
import type { Observer } from './session/observer.ts';
import { enforceUser } from './session/revocation.ts';
import { finishPendingImport } from './topology/import/additions.ts';
import { checkRoomForVhost } from './topology/node-limits.ts';
import { recoverVhost } from './topology/recovery.ts';
import { defaultSettings, type Log, type Settings, type VhostOptions } from './topology/settings.ts';
import type { Store } from './topology/store.ts';
import { applyVhostDefaults, defaultVhostOptions } from './topology/vhost-defaults.ts';
import { storedVhostNames } from './topology/vhost-definitions.ts';
import { type BrokerNode, Vhost } from './topology/vhost.ts';

const TICK_MS = 1000;
const EVERY_VHOST = Symbol('every vhost');

/** RabbitMQ's words for a connection that it closes because it is stopping. */
export const SHUTDOWN_REASON = "broker forced connection closure with reason 'shutdown'";

export interface BrokerOptions {
  store: Store;
  log: Log;
  settings?: Partial<Settings>;
  collect?: Collect;
}

/** The broker without its listeners: vhosts, users and alarms. Closing the store is left to whoever opened it. */
export class Broker implements BrokerNode {
  readonly store: Store;
  readonly log: Log;
  readonly settings: Settings;
  readonly pager: Pager;
  readonly users: Users;
  readonly garbage: Garbage;
  readonly pool: BufferPool;
  readonly alarms: Alarms = new Alarms(this);
  readonly deliveryTurns: DeliveryTurns = new DeliveryTurns(this);
  readonly vhosts = new Map<string, Vhost>();
  /** A connection is listed once it has finished the handshake. */
  readonly clients = new Set<Client>();
  /** A client that gives no name takes the next of these numbers. */
  unnamedClients = 0;
  readonly startedAt = Date.now();
  observer: Observer = {};
  #lastId = 0;
  /** This holds each vhost's running restart or deletion, or the work that holds all of those up. */
  readonly #transitions = new Map<string | typeof EVERY_VHOST, Promise<unknown>>();
  #ticker: NodeJS.Timeout | undefined;

  private constructor({ store, log, settings, collect }: BrokerOptions) {
    this.garbage = new Garbage(collect);
    this.pool = new BufferPool(this.garbage);
    this.store = store;
    this.log = log;
    this.settings = { ...defaultSettings(), ...settings };
    this.pager = new Pager(store.spill, this.pool);
    this.users = new Users(store.definitions, this.vhosts);
    this.users.watchers.add((user, isDeleted) => enforceUser(user, isDeleted, this.clients));
  }

  /** Recovers what the store holds, or seeds a new one with the default user and vhost. */
  static async open(options: BrokerOptions): Promise<Broker> {
    const broker = new Broker(options);
    const { definitions } = broker.store;
    if (definitions.sections().length === 0) broker.#seed();
    const added = finishPendingImport(broker);
    // Recovery must know how much room the disk has for the spill.
    await broker.alarms.check();
    for (const name of storedVhostNames(definitions)) if (!broker.vhosts.has(name)) await broker.#recover(name);
    for (const name of added) applyVhostDefaults(broker.vhosts.get(name) as Vhost);
    await broker.alarms.check();
    broker.#ticker = setInterval(() => broker.#tick(), TICK_MS).unref();
    return broker;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.log.error({ err: error }, 'A background task failed');
    }
  }

  synced(): Promise<void> {
    return new Promise((resolve) => this.store.definitions.synced(resolve));
  }

  /** Creates a vhost, or changes the options given. It grants no permission but those of the settings' defaults. */
  putVhost(name: string, options: Partial<VhostOptions> = {}): Vhost {
    checkShortText('vhost name', name);
    if (this.#transitions.has(name))
      throw badRequest(`vhost '${name}' is being restarted or deleted; try again in a moment`);
    const existing = this.vhosts.get(name);
    if (!existing) checkRoomForVhost(this, name);
    const vhost = existing ?? new Vhost(this, name);
    vhost.setOptions({ ...vhost.options, ...(!existing && defaultVhostOptions(this.settings, name)), ...options });
    vhost.definitions.putOptions(vhost.options);
    if (existing) return vhost;
    vhost.running = true;
    this.vhosts.set(name, vhost);
    this.observer.vhostStarted?.(vhost);
    applyVhostDefaults(vhost);
    return vhost;
  }

  /** Closes its connections and deletes all that it holds. */
  deleteVhost(name: string): Promise<void> {
    return this.#transition(name, async (vhost) => {
      this.vhosts.delete(name);
      vhost.definitions.deleteAll();
      vhost.retainedMessages.clear();
      this.users.forgetVhost(name);
      await vhost.stop('delete', `vhost '${name}' is deleted`);
    });
  }

  /** Stops one vhost and recovers it from disk, as a restart of the broker would. A crash loses what was not synced. */
  restartVhost(name: string, how: 'clean' | 'crash'): Promise<void> {
    return this.#transition(name, async (vhost) => {
      if (vhost.running) await vhost.stop(how, SHUTDOWN_REASON);
      await this.#recover(name);
    });
  }

  /** Runs long work, such as an import, while no vhost is restarted or deleted and no other such work runs. */
  async whileVhostsStay<Result>(work: () => Promise<Result>): Promise<Result> {
    while (this.#transitions.size > 0) await Promise.allSettled(this.#transitions.values());
    const done = work().finally(() => this.#transitions.delete(EVERY_VHOST));
    this.#transitions.set(EVERY_VHOST, done);
    return done;
  }

  /** Closes every connection and flushes every log. */
  async stop(): Promise<void> {
    clearInterval(this.#ticker);
    while (this.#transitions.size > 0) await Promise.allSettled(this.#transitions.values());
    const running = [...this.vhosts.values()].filter((vhost) => vhost.running);
    await Promise.all(running.map((vhost) => vhost.stop('clean', SHUTDOWN_REASON)));
  }

  #seed(): void {
    const { defaultUser, defaultPassword, defaultVhost, defaultUserTags, defaultPermission } = this.settings;
    // Marks the store as seeded, so that deleting every user does not bring `guest` back.
    this.store.definitions.put('broker', 'seeded', { at: Date.now() });
    this.putVhost(defaultVhost, { description: 'Default virtual host' });
    const user = this.users.put(defaultUser, { credential: hashPassword(defaultPassword), tags: defaultUserTags });
    this.users.setPermission(user, defaultVhost, defaultPermission);
  }

  async #recover(name: string): Promise<void> {
    const vhost = new Vhost(this, name);
    await recoverVhost(vhost);
    this.vhosts.set(name, vhost);
    this.observer.vhostStarted?.(vhost);
  }

  async #transition(name: string, work: (vhost: Vhost) => Promise<void>): Promise<void> {
    for (let busy; (busy = this.#transitions.get(name) ?? this.#transitions.get(EVERY_VHOST));)
      await Promise.allSettled([busy]);
    const vhost = this.vhosts.get(name);
    if (!vhost) throw new Refusal('NOT_FOUND', `vhost ${name} not found`, { rule: 'request' });
    const done = work(vhost).finally(() => this.#transitions.delete(name));
    this.#transitions.set(name, done);
    await done;
  }

  #tick(): void {
    this.pool.trim();
    this.garbage.trim();
    this.pager.maintain();
    this.store.maintain();
    void this.alarms.check();
    for (const vhost of this.vhosts.values()) if (vhost.running) void vhost.messages.maintain();
  }
}
