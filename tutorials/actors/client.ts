import pLimit from 'p-limit';
import { noCounts, type Actor, type ActorStatus, type Endpoint } from '../contract/index.ts';
import { failureOf } from './failure.ts';
import { type ActorConnection, Connection } from './connection.ts';
import { SpokenConnection } from './protocols/spoken-connection.ts';
import { needsNewConnection } from './reconnection.ts';

const RECONNECT_DELAY_MS = 500;
const RECENT_LIMIT = 12;
const PREVIEW_BYTES = 80;

export function previewOf(content: Buffer): string {
  return content.toString('utf8', 0, PREVIEW_BYTES);
}

export interface Placement {
  vhost: string;
  endpoint: Endpoint;
  onChange: () => void;
}

/** Connects, stops and reconnects one actor. What it does once connected is left to its kind. */
export abstract class ActorClient<A extends Actor> {
  protected actor: A;
  protected counts = noCounts();
  protected readonly changed: () => void;
  readonly #vhost: string;
  #endpoint: Endpoint;
  #connection: ActorConnection | undefined;
  #state: ActorStatus['state'] = 'stopped';
  #trouble: Pick<ActorStatus, 'error' | 'failure'> = {};
  #recent: string[] = [];
  #retry: NodeJS.Timeout | undefined;
  /** Connecting and closing take time, so requests for them run one after another. */
  readonly #inTurn = pLimit(1);

  constructor(actor: A, { vhost, endpoint, onChange }: Placement) {
    this.actor = actor;
    this.#vhost = vhost;
    this.#endpoint = endpoint;
    this.changed = onChange;
  }

  protected abstract begin(connection: Connection | SpokenConnection): Promise<void>;
  /** Takes on new settings while connected. */
  protected abstract adjust(): void;
  /** Takes up again, on the same connection, what an edit of the vhost has interrupted. */
  protected abstract rejoin(): Promise<void> | void;

  get status(): ActorStatus {
    const { actor, counts } = this;
    return { actor, state: this.#state, ...this.#trouble, counts, ...this.holding(), recent: this.#recent };
  }

  update(actor: A, endpoint: Endpoint): Promise<void> {
    return this.#inTurn(async () => {
      const same = !needsNewConnection(this.actor, actor);
      const stays = same && this.#connection !== undefined && endpoint.username === this.#endpoint.username;
      if (!stays) await this.#release()?.close();
      this.actor = actor;
      this.#endpoint = endpoint;
      if (stays) this.adjust();
      else if (actor.running) await this.#connect();
      else this.#enter('stopped');
      this.changed();
    });
  }

  start(endpoint: Endpoint): Promise<void> {
    if (this.#state === 'frozen') this.#release()?.drop();
    return this.update({ ...this.actor, running: true }, endpoint);
  }

  stop(): Promise<void> {
    return this.update({ ...this.actor, running: false }, this.#endpoint);
  }

  /** Goes on after an edit has declared its queue or its exchange again. One that has failed connects anew. */
  resume(isCutOff: boolean): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.actor.running) return;
      if (isCutOff || !this.#connection) {
        await this.#release()?.close();
        await this.#connect();
      } else if (this.#state === 'running') await this.rejoin();
    });
  }

  kill(): Promise<void> {
    return this.#inTurn(() => {
      this.#release()?.drop();
      this.actor = { ...this.actor, running: false };
      this.#enter('killed');
    });
  }

  freeze(): void {
    this.connected().freeze();
    this.#enter('frozen');
  }

  /** Forgets what it has counted and done, as if it had just been put in the scene. */
  reset(): void {
    this.counts = noCounts();
    this.#recent = [];
    this.changed();
  }

  protected holding(): Pick<ActorStatus, 'held' | 'unfinished'> {
    return { held: [], unfinished: 0 };
  }

  protected connected(): ActorConnection {
    if (this.#connection) return this.#connection;
    throw new Error(`${this.actor.name} is not connected: start it first`);
  }

  /** Dies, and is started again as a supervisor would. */
  protected crash(): void {
    this.#release()?.drop();
    this.#enter('killed');
    this.#retryLater();
  }

  protected remember(content: Buffer): void {
    if (this.#recent.push(previewOf(content)) > RECENT_LIMIT) this.#recent.shift();
  }

  async #connect(): Promise<void> {
    this.#enter('connecting');
    try {
      const connection = await this.#open();
      this.#connection = connection;
      connection.ended.addEventListener('abort', () => {
        if (this.#connection === connection) this.#lose(connection.ended.reason);
      });
      await this.begin(connection);
      if (this.#connection === connection) this.#enter('running');
    } catch (error) {
      this.#lose(error);
    }
  }

  async #open(): Promise<Connection | SpokenConnection> {
    const { name, tls, heartbeatSeconds, speaks } = this.actor;
    const [endpoint, vhost] = [this.#endpoint, this.#vhost];
    if (speaks) return SpokenConnection.open(this.actor, speaks, endpoint, vhost);
    const connection = await Connection.open({ endpoint, vhost, name, tls, heartbeatSeconds });
    connection.model.on('blocked', () => this.#enter('blocked'));
    connection.model.on('unblocked', () => this.#enter('running'));
    return connection;
  }

  #lose(cause: unknown): void {
    void this.#release()?.close();
    this.#enter('failed', { error: cause instanceof Error ? cause.message : String(cause), failure: failureOf(cause) });
    if (this.actor.reconnect) this.#retryLater();
  }

  #retryLater(): void {
    const retry = setTimeout(() => {
      void this.#inTurn(() => (this.#retry === retry ? this.#connect() : undefined));
    }, RECONNECT_DELAY_MS);
    this.#retry = retry;
  }

  /** Lets go of the connection, so that its end is no longer taken for a failure. */
  #release(): ActorConnection | undefined {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    const connection = this.#connection;
    this.#connection = undefined;
    return connection;
  }

  #enter(state: ActorStatus['state'], trouble: Pick<ActorStatus, 'error' | 'failure'> = {}): void {
    this.#state = state;
    this.#trouble = trouble;
    this.changed();
  }
}
