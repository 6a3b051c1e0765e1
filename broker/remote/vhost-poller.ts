import type { WebSocket } from 'ws';
import type { FeedMessage } from '../contract/index.ts';
import type { Log } from '../core/index.ts';
import { asRemoteError, RemoteError } from './failures.ts';
import type { Trace } from './firehose.ts';
import { RemoteState } from './remote-state.ts';
import type { RabbitApi } from './rabbit-api.ts';
import { type Reading, readVhost } from './reading.ts';
import { RoutingModel } from './routing-model.ts';
import { TracedMessages } from './traced-messages.ts';

const POLL_MS = 1500;
/** A slow or large broker is asked less often: reading takes at most this share of the time. */
const SHARE_OF_TIME = 0.25;
const LONGEST_REST_MS = 30_000;
/** A vhost that nobody has looked at for this long is let go, and its firehose with it. */
const IDLE_MS = 30_000;
const MOST_BUFFERED_BYTES = 4 * 2 ** 20;

export interface PollerOwner {
  api: RabbitApi;
  log: Log;
  /** This is called after each reading, with the reason if it failed. */
  report(failure: RemoteError | undefined): void;
  idle(poller: VhostPoller): void;
}

/** Keeps reading one remote vhost while anyone looks at it, and feeds the studios that do. */
export class VhostPoller {
  readonly vhost: string;
  readonly routing: RoutingModel;
  readonly messages: TracedMessages;
  readonly #owner: PollerOwner;
  readonly #remote = new RemoteState();
  /** This says of each socket whether it is up to date. One that is not gets a snapshot as soon as it has room. */
  readonly #sockets = new Map<WebSocket, boolean>();
  #reading: Reading | undefined;
  #failure: RemoteError | undefined;
  #hasAnswered = false;
  readonly #firstTry: Promise<void>;
  #usedAt = Date.now();
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  private constructor(vhost: string, routing: RoutingModel, owner: PollerOwner) {
    this.vhost = vhost;
    this.routing = routing;
    this.messages = new TracedMessages(this.#remote, routing);
    this.#owner = owner;
    this.#firstTry = this.#poll();
  }

  static async open(vhost: string, owner: PollerOwner): Promise<VhostPoller> {
    return new VhostPoller(vhost, await RoutingModel.open(vhost, owner.log), owner);
  }

  /** Gives the latest reading that succeeded, however old. */
  async reading(): Promise<Reading> {
    this.#usedAt = Date.now();
    await this.#firstTry;
    if (this.#reading) return this.#reading;
    throw this.#failure ?? new RemoteError('missing-vhost', { vhost: this.vhost }, { status: 404 });
  }

  subscribe(socket: WebSocket): void {
    this.#sockets.set(socket, false);
    socket.on('close', () => this.#sockets.delete(socket));
    if (this.#hasAnswered) this.#send(undefined);
  }

  see(traces: Trace[], skipped: number): void {
    try {
      const events = this.messages.see(traces, skipped);
      if (events.length > 0) this.#send({ type: 'batch', events });
    } catch (error) {
      this.#owner.log.warn({ err: error }, "Some messages from RabbitMQ's firehose could not be shown");
    }
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    for (const socket of this.#sockets.keys()) socket.close();
    await this.routing.stop();
  }

  async #poll(): Promise<void> {
    const startedAt = performance.now();
    try {
      await this.#read();
      this.#failure = undefined;
    } catch (error) {
      this.#failure = asRemoteError(error, this.#owner.api.url, this.#owner.log);
    }
    if (this.#isStopped) return;
    this.#owner.report(this.#failure);
    if (this.#sockets.size + this.messages.recorders.size > 0) this.#usedAt = Date.now();
    const restMs = Math.min(LONGEST_REST_MS, Math.max(POLL_MS, (performance.now() - startedAt) / SHARE_OF_TIME));
    this.#timer = setTimeout(() => {
      if (this.#sockets.size === 0 && Date.now() - this.#usedAt > IDLE_MS) this.#owner.idle(this);
      else void this.#poll();
    }, restMs).unref();
  }

  async #read(): Promise<void> {
    const reading = await readVhost(this.#owner.api, this.vhost);
    if (this.#isStopped) return;
    if (reading) await this.routing.follow(reading);
    this.#reading = reading;
    this.#hasAnswered = true;
    this.#send(reading ? this.#remote.update(reading, this.routing.vhost) : this.#remote.clear());
    this.messages.traffic.catchUp();
  }

  #send(message: FeedMessage | undefined): void {
    const text = message && JSON.stringify(message);
    for (const [socket, isCurrent] of this.#sockets) {
      const hasRoom = socket.bufferedAmount < MOST_BUFFERED_BYTES;
      if (!isCurrent && hasRoom) socket.send(JSON.stringify(this.#remote.snapshot()));
      else if (text === undefined) continue;
      else if (hasRoom) socket.send(text);
      this.#sockets.set(socket, hasRoom);
    }
  }
}
