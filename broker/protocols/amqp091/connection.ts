import type { Socket } from 'node:net';
import type {
  Broker,
  CloseCause,
  ConnectionView,
  Endpoints,
  Queue,
  Tap,
  Terms,
  User,
  Vhost,
} from '../../core/index.ts';
import { EMPTY_TABLE, Refusal } from '../../fields/index.ts';
import {
  decodeMethod,
  FRAME_BODY,
  FRAME_HEARTBEAT,
  FRAME_METHOD,
  type Method,
  METHODS,
  MIN_FRAME_MAX,
  replyTo,
} from './codec/index.ts';
import { ChannelSet, isPublish } from './channel-set.ts';
import type { Channel } from './channel.ts';
import type { Confirms } from './confirms.ts';
import { handleConnectionMethod, holdsSecret, type Phase } from './connection-methods.ts';
import { connectionName } from '../../transport/endpoints.ts';
import { Greeting } from './greeting.ts';
import { Input } from './input.ts';
import { Liveness } from './liveness.ts';
import { Output } from './output.ts';
import { PublishGate } from './publish-gate.ts';
import { Waitlist } from './waitlist.ts';
import type { Transport } from '../../transport/reads.ts';

/** Room for client properties, before any limit has been agreed. */
const HANDSHAKE_FRAME_BYTES = 2 * MIN_FRAME_MAX;
/** A client that asks and never reads is not read from either, once this much more than one message waits for it. */
const MAX_UNREAD_BYTES = 4 * 2 ** 20;
/** How much may wait for a slow socket, besides, of deliveries that their queues might otherwise drop. */
const MAX_RESCUED_BYTES = 32 * 2 ** 20;

const isKnown = (type: number): boolean => type >= FRAME_METHOD && type <= FRAME_BODY;

/**
 * One client's socket, from its first byte to its end. It turns every error into a close of the right reach, so
 * nothing a client sends goes further than its own connection.
 */
export class Connection implements ConnectionView {
  readonly broker: Broker;
  readonly id: number;
  readonly name: string;
  readonly endpoints: Endpoints;
  readonly connectedAt = Date.now();
  readonly terms: Terms = {
    clientProperties: EMPTY_TABLE,
    mechanism: '',
    heartbeatSeconds: 0,
    frameMax: 0,
    channelMax: 0,
  };
  readonly input: Input;
  readonly output: Output;
  readonly channelSet = new ChannelSet(this);
  readonly gate = new PublishGate(this);
  readonly exclusiveQueues = new Set<Queue>();
  readonly waitingForSocket = new Waitlist();
  /** Confirms to send, or to sync for, when the current run of frames ends. */
  readonly unsealed = new Set<Confirms>();
  phase: Phase = 'header';
  user: User | undefined;
  vhost: Vhost | undefined;
  tap: Tap | undefined;
  bytesIn = 0;
  unfinishedBytes = 0;
  readonly #socket: Socket;
  readonly #liveness = new Liveness(this);
  #greeting: Greeting | undefined;
  #inputEnded = false;
  #released = false;
  #putOff = false;
  readonly #mostUnreadBytes: number;
  /** The room that `rescue` has granted, which is no reason to stop reading the client's acks. */
  #rescuedBytes = 0;

  constructor(broker: Broker, { socket, endpoints, listen }: Transport, startFrame: Buffer) {
    this.broker = broker;
    this.id = broker.nextId();
    this.#socket = socket;
    this.#greeting = new Greeting(this, startFrame);
    this.#mostUnreadBytes = MAX_UNREAD_BYTES + broker.settings.maxMessageSize;
    this.endpoints = endpoints;
    this.name = connectionName(this.endpoints);
    this.input = new Input(socket, this, broker.pool, HANDSHAKE_FRAME_BYTES);
    this.output = new Output(socket, this);
    socket.setNoDelay(true);
    // A client may send its last frames and end its side at once; they still count, and may be answered.
    socket.allowHalfOpen = true;
    listen((chunk) => this.#receive(chunk));
    for (const event of ['end', 'error', 'close']) socket.on(event, () => this.#endInput());
    broker.observer.connectionAccepted?.(this);
  }

  get channels(): ReadonlyMap<number, Channel> {
    return this.channelSet.open;
  }

  get bytesOut(): number {
    return this.output.bytesOut;
  }

  get state(): ConnectionView['state'] {
    const { phase } = this;
    if (phase === 'running') return this.gate.blocked ? 'blocked' : this.gate.alarmed ? 'blocking' : phase;
    return phase === 'closing' || phase === 'closed' ? phase : 'starting';
  }

  supports(capability: string): boolean {
    const capabilities = this.terms.clientProperties.get('capabilities');
    return capabilities?.type === 'F' && capabilities.value.get(capability)?.value === true;
  }

  frame(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean {
    if (!this.input.proceed()) return false;
    // A frame that was put off comes again, and has been shown already.
    if (this.tap && !this.#putOff) this.tap.incoming(type, channel, bytes, start, end);
    this.#putOff = !this.#handle(type, channel, bytes, start, end);
    return !this.#putOff;
  }

  #handle(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean {
    if (this.phase === 'closing' || this.phase === 'closed') return this.#lastFrame(type, channel, bytes, start, end);
    if (type === FRAME_METHOD && this.output.pendingBytes > this.#mostUnreadBytes + this.#rescuedBytes) return false;
    if (isKnown(type) && channel !== 0 && this.phase === 'running')
      return this.channelSet.frame(type, channel, bytes, start, end);
    return this.#ownFrame(type, channel, bytes, start, end);
  }

  /** A frame that is for no channel. */
  #ownFrame(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean {
    if (type === FRAME_HEARTBEAT && channel === 0) return true;
    let method: Method | undefined;
    try {
      if (!isKnown(type) && type !== FRAME_HEARTBEAT) throw new Refusal('FRAME_ERROR', `type ${type}: unknown_frame`);
      if (type !== FRAME_METHOD || channel !== 0)
        throw new Refusal('UNEXPECTED_FRAME', `type ${type} on channel ${channel}`);
      for (const { waiting } of this.channels.values()) if (waiting) return false;
      this.#sealConfirms();
      handleConnectionMethod(this, (method = decodeMethod(bytes, start, end)));
    } catch (error) {
      this.fail(error, undefined, method);
    }
    return true;
  }

  leaveChunk(): void {
    this.channelSet.leaveChunk();
  }

  afterFrames(idle: boolean): void {
    if (this.unsealed.size > 0) this.#sealConfirms();
    if (this.#inputEnded && (idle || this.gate.blocked)) this.#endInput();
  }

  broken(error: unknown): void {
    this.fail(error);
    this.hangUp();
  }

  sending(chunk: Buffer): void {
    this.broker.alarms.noteTraffic(chunk.length);
    this.tap?.outgoing(chunk);
  }

  drained(): void {
    this.#rescuedBytes = 0;
    this.broker.guard(() => this.waitingForSocket.wake(() => !this.output.congested));
    if (this.input.stalled) this.input.resume();
  }

  refresh(): void {
    this.gate.refresh();
    for (const { confirms, deliveries } of this.channels.values()) {
      confirms?.send();
      deliveries.wakeHeld();
    }
    if (this.input.stalled) setImmediate(() => this.input.resume());
  }

  open(vhost: Vhost): void {
    this.vhost = vhost;
    this.phase = 'running';
    vhost.connections.add(this);
    this.broker.connections.add(this);
    this.refresh();
    this.broker.observer.connectionOpened?.(this);
  }

  tick(sleptMs: number): void {
    this.#liveness.tick();
    for (const channel of this.channels.values()) {
      try {
        channel.deliveries.tick(sleptMs);
      } catch (error) {
        this.fail(error, channel);
      }
    }
  }

  /** Refuses: closes the channel or the connection, as the error's code says. Any other error is an internal one. */
  fail(cause: unknown, channel?: Channel, method?: Method): void {
    const { log, observer } = this.broker;
    if (!(cause instanceof Refusal))
      log.error({ connection: this.name, err: cause }, 'A connection met an internal error');
    if (this.#released) return;
    const error =
      cause instanceof Refusal
        ? cause
        : new Refusal('INTERNAL_ERROR', 'see the log of the broker', { rule: 'internal' });
    const [classId, methodId] = method && error.facts.rule !== 'login' ? METHODS[method.name] : [0, 0];
    const reply = replyTo(error);
    const close = { replyCode: reply.code, replyText: reply.text, classId, methodId };
    const user = error.facts.rule === 'login' ? error.facts.name : this.user?.name;
    log.warn({ connection: this.name, channel: channel?.number, user, vhost: this.vhost?.name }, close.replyText);
    this.broker.guard(() =>
      observer.refused?.(this, channel, error, reply, method && !holdsSecret(method) ? method : undefined),
    );
    this.#sealConfirms();
    if (channel && !reply.endsConnection) {
      channel.send('channel.close', close);
      return this.channelSet.close(channel, 'error');
    }
    // RabbitMQ says nothing before `connection.open`, but for a refused login to a client that asks to be told.
    const told =
      this.phase === 'running' ||
      this.phase === 'opening' ||
      (error.reason === 'ACCESS_REFUSED' && this.supports('authentication_failure_close'));
    this.release('error');
    if (told) this.output.method(0, 'connection.close', close);
    else this.hangUp();
  }

  close(reason: string): void {
    if (this.#released) return;
    const open = this.phase === 'running';
    const { code, text } = replyTo(new Refusal('CONNECTION_FORCED', reason));
    this.release('forced');
    if (open) this.output.method(0, 'connection.close', { replyCode: code, replyText: text });
    else this.hangUp();
    setImmediate(() => this.input.resume());
  }

  cut(): void {
    this.drop('forced');
  }

  drop(cause: CloseCause): void {
    this.release(cause);
    this.phase = 'closed';
    this.input.stop();
    this.#socket.destroy();
  }

  /** Gives up all that the client held in the broker. The socket may stay a little longer, for the last frames. */
  release(cause: CloseCause): void {
    if (this.#released) return;
    const { broker, vhost } = this;
    this.#released = true;
    this.phase = 'closing';
    this.gate.blocked = false;
    broker.guard(() => broker.observer.connectionClosing?.(this, cause));
    // The client need not wait for the rest, which is over before anything else is read.
    if (cause === 'clean') this.#answerClose();
    broker.guard(() => this.channelSet.closeAll(cause));
    vhost?.connections.delete(this);
    broker.connections.delete(this);
    broker.guard(() => {
      for (const queue of this.exclusiveQueues)
        vhost?.topology.removeQueue(queue, 'owner-closed', { user: this.user, connection: this });
      broker.observer.connectionClosed?.(this, cause);
    });
  }

  /** Ends our side after what is still to be sent. */
  hangUp(): void {
    if (this.phase === 'closed') return;
    this.phase = 'closed';
    this.output.end();
  }

  #receive(chunk: Buffer): void {
    this.bytesIn += chunk.length;
    this.broker.alarms.noteTraffic(chunk.length);
    if (this.phase !== 'header') this.#greeting = undefined;
    if (this.#greeting) this.#greeting.receive(chunk);
    else this.input.push(chunk);
  }

  /** Once either side has sent `connection.close`, only the other's close and close-ok mean anything. */
  #lastFrame(type: number, channel: number, bytes: Buffer, start: number, end: number): true {
    if (isPublish(type, bytes, start, end)) this.broker.observer.publishDiscarded?.(this, channel, 'connection');
    if (type !== FRAME_METHOD || channel !== 0 || this.phase === 'closed') return true;
    const { name } = decodeMethod(bytes, start, end);
    if (name === 'connection.close') this.#answerClose();
    else if (name === 'connection.close-ok') this.hangUp();
    return true;
  }

  #answerClose(): void {
    this.output.method(0, 'connection.close-ok');
    this.hangUp();
  }

  /** Lets one more delivery wait in memory for a socket that is only slow, unless too much does. */
  rescue(): boolean {
    const isOpen = this.phase === 'running' && !this.#inputEnded && this.#socket.writable;
    const { pendingBytes } = this.output;
    if (!isOpen || pendingBytes >= MAX_RESCUED_BYTES || this.broker.alarms.active.includes('memory')) return false;
    this.#rescuedBytes = pendingBytes;
    return true;
  }

  /** Frames that are only waiting their turn are still handled; those behind an alarm would wait for ever. */
  #endInput(): void {
    this.#inputEnded = true;
    const stuck = this.gate.blocked || this.output.pendingBytes > MAX_UNREAD_BYTES;
    if (this.input.stalled && !stuck) {
      this.output.congested = true;
      return;
    }
    this.release('dropped');
    this.input.stop();
    this.hangUp();
  }

  #sealConfirms(): void {
    for (const confirms of this.unsealed) confirms.seal();
    this.unsealed.clear();
  }
}
