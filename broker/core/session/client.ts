import { type ClientIdentity, identifyClient } from '../../contract/client-name.ts';
import { EMPTY_TABLE, Refusal, type Table, type Text, textOf } from '../../fields/index.ts';
import type { User } from '../access/users.ts';
import type { BufferPool } from '../message/buffer-pool.ts';
import type { ClientRef } from '../queue/client-refs.ts';
import type { Queue } from '../queue/queue.ts';
import type { BrokerNode, Vhost } from '../topology/vhost.ts';
import { ClientProbe } from './client-probe.ts';
import type { Confirms } from './confirms.ts';
import { checkRoomForSession, enterableVhost } from './limits.ts';
import type { Observer, Refused } from './observer.ts';
import { requestOf } from './request.ts';
import { closeSessions, Session } from './session.ts';
import type { ClientSink, ClientStream, CloseCause, Endpoints, SessionSink } from './sink.ts';
import type { Framing, Tap } from './tap.ts';
import { Waitlist } from './waitlist.ts';

/** One client's unfinished messages may claim this much together, unless one alone is allowed more. */
const MAX_UNFINISHED_BYTES = 256 * 2 ** 20;
/** A client that goes takes so many of its exclusive queues with it at once, and the rest in the turns that follow. */
const QUEUES_REMOVED_PER_TURN = 1000;

/** The handshake settles these. A limit that the protocol does not have stays 0. */
export interface Terms {
  clientProperties: Table;
  mechanism: string;
  heartbeatSeconds: number;
  frameMax: number;
  channelMax: number;
  /** Only an AMQP 1.0 client has one. */
  containerId?: string;
}

/** A client needs this much of the broker. */
type ClientHost = BrokerNode & {
  readonly clients: Set<Client>;
  readonly observer: Observer;
  readonly pool: BufferPool;
  unnamedClients: number;
};

export function isLoopback(address: string): boolean {
  return address === '::1' || /^(::ffff:)?127\./.test(address);
}

/**
 * One connection of any protocol, as the broker knows it: who it is, which vhost it is in, its limits, whether it is
 * blocked, and its teardown. Reading and writing its bytes is left to the front end that made it.
 */
export class Client implements ClientRef {
  readonly broker: ClientHost;
  readonly stream: ClientStream;
  readonly id: number;
  readonly name: string;
  readonly framing: Framing;
  readonly endpoints: Endpoints;
  readonly connectedAt = Date.now();
  readonly terms: Terms = {
    clientProperties: EMPTY_TABLE,
    mechanism: '',
    heartbeatSeconds: 0,
    frameMax: 0,
    channelMax: 0,
  };
  readonly sessions = new Map<number, Session>();
  readonly exclusiveQueues = new Set<Queue>();
  readonly waitingForSocket = new Waitlist();
  /** These have confirms to send, or to sync for, at the next `flush`. */
  readonly unsealed = new Set<Confirms>();
  user: User | undefined;
  /** An MQTT client names its session by this. */
  clientId: string | undefined;
  vhost: Vhost | undefined;
  tap: Tap | undefined;
  probe: ClientProbe | undefined;
  /** Under an alarm it is `blocking`, and `blocked` once it has tried to publish. */
  state: 'starting' | 'running' | 'blocking' | 'blocked' | 'closed' = 'starting';
  readonly #sink: ClientSink;
  #identity: ClientIdentity | undefined;
  #unfinishedBytes = 0;

  constructor(broker: ClientHost, stream: ClientStream, sink: ClientSink) {
    this.broker = broker;
    this.stream = stream;
    this.id = broker.nextId();
    this.name = stream.name;
    this.framing = sink.framing;
    this.endpoints = stream.endpoints;
    this.#sink = sink;
    broker.observer.clientAccepted?.(this);
  }

  /** A front end may learn the version only from the handshake. */
  get protocol(): string {
    return this.#sink.protocol;
  }

  /** Every view calls the client by this. It is read only after the handshake has given the client's properties. */
  get identity(): ClientIdentity {
    const { clientProperties } = this.terms;
    // MQTT 5's user properties are listed in a table of their own.
    const user = clientProperties.get('user_property');
    return (this.#identity ??= identifyClient(
      (name) => textOf(clientProperties.get(name) ?? (user?.type === 'F' ? user.value.get(name) : undefined)),
      () => ++this.broker.unnamedClients,
    ));
  }

  logIn(name: string, password: Text): void {
    const isLocal = isLoopback(this.endpoints.peerHost);
    const { grant } = this.endpoints;
    this.user = grant ? grant.logIn() : this.broker.users.authenticate(name, password, isLocal);
    if (this.user) return;
    const text = `Login was refused using authentication mechanism ${this.terms.mechanism}. For details see the broker logfile.`;
    const value = isLocal ? 'local' : 'remote';
    throw new Refusal('ACCESS_REFUSED', text, { rule: 'login', kind: 'user', name: name.slice(0, 255), value });
  }

  logInAnonymously(): void {
    const { anonymousUser, anonymousPassword } = this.broker.settings;
    if (anonymousUser === 'none')
      throw new Refusal('ACCESS_REFUSED', 'a user name and a password are needed', { rule: 'no-login' });
    this.logIn(anonymousUser, anonymousPassword);
  }

  /** This follows the login, and sessions may be opened after it. */
  enter(vhostName: string): void {
    const { broker } = this;
    this.vhost = enterableVhost(broker, this.user as User, this.endpoints.grant?.vhost ?? vhostName);
    this.stream.liveness.established(this.terms.heartbeatSeconds);
    const { probe } = this.vhost;
    this.probe =
      probe &&
      new ClientProbe(probe, { connection: this.id, username: (this.user as User).name, protocol: this.protocol });
    this.vhost.clients.add(this);
    broker.clients.add(this);
    this.refresh();
    broker.observer.clientOpened?.(this);
  }

  /** The front end chooses a number that none of the client's open sessions has. */
  openSession(number: number, sink: SessionSink): Session {
    checkRoomForSession(this.broker, this.user as User);
    const session = new Session(this, this.vhost as Vhost, number, sink);
    this.sessions.set(number, session);
    this.broker.observer.sessionOpened?.(session);
    return session;
  }

  /** The front end has handled all that has arrived, so the publishes among it are confirmed, or synced for. */
  flush(): void {
    if (this.unsealed.size === 0) return;
    for (const confirms of this.unsealed) confirms.seal();
    this.unsealed.clear();
  }

  /** Ask it before a request that concerns all sessions, such as a close. It is false while one awaits its answer. */
  finishRequests(): boolean {
    for (const { waiting } of this.sessions.values()) if (waiting) return false;
    this.flush();
    return true;
  }

  /**
   * Tells whether a session may begin a publish now. If not, the input is resumed when whatever holds it has passed.
   * One that `wasInvited`, by a window that opened before an alarm did, passes that alarm.
   */
  admitsPublish({ vhost, publishing }: Session, wasInvited = false): boolean {
    if (this.probe?.isHeld) return false;
    if (this.state === 'running' && !vhost.congested) return true;
    if (wasInvited && this.state === 'blocking') return true;
    // A large transaction may itself be what raised the alarm, which then only its commit can end.
    if (publishing.transaction?.isLarge && vhost.alarms.length === 1 && !vhost.faults.memoryAlarm) return true;
    if (this.state === 'running') vhost.whenLogHasRoom(() => this.stream.input.resume());
    else if (this.state === 'blocking') {
      this.state = 'blocked';
      this.#sink.blocked(`low on ${vhost.alarms.join(' & ')}`);
      this.broker.observer.clientChanged?.(this);
    }
    return false;
  }

  /** Counts memory for a message that comes in pieces, or refuses it. A negative size gives the room back. */
  claimUnfinished(bytes: number): void {
    if (bytes > 0 && this.#unfinishedBytes > MAX_UNFINISHED_BYTES) {
      const text = `unfinished messages hold more than the limit of ${MAX_UNFINISHED_BYTES} bytes`;
      throw new Refusal('RESOURCE_ERROR', text, { rule: 'unfinished-messages', value: MAX_UNFINISHED_BYTES });
    }
    this.#unfinishedBytes += bytes;
  }

  /** The socket has taken everything, after a time when it would not. */
  drained(): void {
    this.broker.guard(() => this.waitingForSocket.wake(() => !this.stream.output.congested));
  }

  /** An alarm or a fault has changed. */
  refresh(): void {
    const wasBlocked = this.state === 'blocked';
    this.state = this.vhost?.alarms.length ? (wasBlocked ? 'blocked' : 'blocking') : 'running';
    if (wasBlocked && this.state === 'running') {
      this.#sink.unblocked();
      this.broker.observer.clientChanged?.(this);
    }
    this.#sink.alarmsChanged?.();
    for (const { publishing, deliveries } of this.sessions.values()) {
      publishing.confirms?.send();
      deliveries.wakeHeld();
    }
    if (this.stream.input.stalled) setImmediate(() => this.stream.input.resume());
  }

  /** The transport calls this about twice a second, with how long the machine has slept since, if it has. */
  tick(sleptMs: number): void {
    for (const { deliveries, sink } of this.sessions.values()) {
      try {
        deliveries.tick(sleptMs);
      } catch (error) {
        sink.failed(error);
      }
    }
  }

  /** Returns what to tell the client of a failure, or undefined if it has gone. Anything but a refusal is logged. */
  refusalFor(cause: unknown): Refusal | undefined {
    if (!(cause instanceof Refusal))
      this.broker.log.error({ connection: this.name, err: cause }, 'A connection met an internal error');
    if (this.state === 'closed') return undefined;
    if (cause instanceof Refusal) return cause;
    return new Refusal('INTERNAL_ERROR', 'see the log of the broker', { rule: 'internal' });
  }

  /** Logs a refusal and shows it to the observer. The front end then tells the client, and ends what it reaches. */
  report(refused: Omit<Refused, 'client' | 'request'>): void {
    const { error, session, reply } = refused;
    const { log, observer } = this.broker;
    const user = error.facts.rule === 'login' ? error.facts.name : this.user?.name;
    log.warn({ connection: this.name, channel: session?.number, user, vhost: this.vhost?.name }, reply.text);
    this.probe?.refused(reply.text);
    this.broker.guard(() => observer.refused?.({ ...refused, client: this, request: requestOf(error) }));
    this.flush();
  }

  /** The broker ends it, and says why. */
  close(reason: string): void {
    if (this.state === 'closed') return;
    this.release('forced');
    this.#sink.closed(new Refusal('CONNECTION_FORCED', reason));
    // The client's answer may lie behind something that was waiting.
    setImmediate(() => this.stream.input.resume());
  }

  /** The broker ends it as a broken network would. */
  cut(): void {
    this.stream.drop('forced');
  }

  /** Whether all that it still holds in the broker can be given up before anything else is read. */
  get goesInOneTurn(): boolean {
    return this.exclusiveQueues.size <= QUEUES_REMOVED_PER_TURN || !this.vhost?.running;
  }

  /** Gives up all that it holds in the broker. Its socket may stay a little longer, for the last words. */
  release(cause: CloseCause): void {
    if (this.state === 'closed') return;
    const { broker, vhost } = this;
    this.state = 'closed';
    this.stream.liveness.awaitClose();
    broker.guard(() => broker.observer.clientClosing?.(this, cause));
    broker.guard(() => closeSessions([...this.sessions.values()], cause));
    broker.guard(() => this.#sink.released?.());
    this.sessions.clear();
    vhost?.clients.delete(this);
    broker.clients.delete(this);
    broker.guard(() => {
      this.#removeExclusiveQueues();
      broker.observer.clientClosed?.(this, cause);
    });
  }

  #removeExclusiveQueues(): void {
    const { vhost, exclusiveQueues } = this;
    const doomed = [...exclusiveQueues].slice(0, QUEUES_REMOVED_PER_TURN);
    vhost?.topology.removeQueues(doomed, 'owner-closed', { user: this.user, client: this });
    if (exclusiveQueues.size === 0) return;
    setImmediate(() => {
      if (vhost?.running) this.broker.guard(() => this.#removeExclusiveQueues());
    });
  }
}

/** Only a `Client` enters a vhost or owns a queue, though they declare no more of it than they need. */
export function asClient(ref: ClientRef): Client {
  if (ref instanceof Client) return ref;
  throw new TypeError(`${ref.name} is not a client of the session layer`);
}

export const clientsIn = ({ clients }: Pick<Vhost, 'clients'>): Client[] => Array.from(clients, asClient);
