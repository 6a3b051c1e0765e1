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
import type { ByteStream, StreamHandler } from '../../transport/index.ts';
import {
  decodeMethod,
  FRAME_BODY,
  FRAME_HEARTBEAT,
  FRAME_METHOD,
  FrameParser,
  isProtocolHeader,
  type Method,
  METHODS,
  MIN_FRAME_MAX,
  PROTOCOL_HEADER,
  replyTo,
} from './codec/index.ts';
import { ChannelSet, isPublish } from './channel-set.ts';
import type { Channel } from './channel.ts';
import type { Confirms } from './confirms.ts';
import { handleConnectionMethod, holdsSecret, type Phase } from './connection-methods.ts';
import { FrameWriter } from './frame-writer.ts';
import { PublishGate } from './publish-gate.ts';
import { Waitlist } from './waitlist.ts';
import { FRAMING, tapFrame } from './wire/framing.ts';

/** Room for client properties, before any limit has been agreed. */
const HANDSHAKE_FRAME_BYTES = 2 * MIN_FRAME_MAX;

const isKnown = (type: number): boolean => type >= FRAME_METHOD && type <= FRAME_BODY;

/**
 * One client's frames, from its protocol header to its end. It turns every error into a close of the right reach, so
 * nothing a client sends goes further than its own connection.
 */
export class Connection implements ConnectionView, StreamHandler {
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
  readonly stream: ByteStream;
  readonly input: ByteStream['input'];
  readonly output: FrameWriter;
  readonly parser = new FrameParser(this, HANDSHAKE_FRAME_BYTES);
  readonly framing = FRAMING;
  readonly channelSet = new ChannelSet(this);
  readonly gate = new PublishGate(this);
  readonly exclusiveQueues = new Set<Queue>();
  readonly waitingForSocket = new Waitlist();
  /** Confirms to send, or to sync for, when the current run of frames ends. */
  readonly unsealed = new Set<Confirms>();
  phase: Phase = 'starting';
  user: User | undefined;
  vhost: Vhost | undefined;
  tap: Tap | undefined;
  unfinishedBytes = 0;
  readonly #startFrame: Buffer;
  #released = false;
  #putOff = false;

  constructor(stream: ByteStream, startFrame: Buffer) {
    const { broker } = stream;
    this.broker = broker;
    this.id = broker.nextId();
    this.stream = stream;
    this.#startFrame = startFrame;
    this.endpoints = stream.endpoints;
    this.name = stream.name;
    this.input = stream.input;
    this.output = new FrameWriter(stream.output);
    this.parser.splitsBodies = true;
    broker.observer.connectionAccepted?.(this);
  }

  get channels(): ReadonlyMap<number, Channel> {
    return this.channelSet.open;
  }

  get blocked(): boolean {
    return this.gate.blocked;
  }

  get bytesIn(): number {
    return this.stream.bytesIn;
  }

  get bytesOut(): number {
    return this.stream.output.bytesOut;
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

  /** Starts the handshake or, for another protocol, answers with our header and hangs up. */
  greet(bytes: Buffer): void {
    const header = bytes.subarray(0, PROTOCOL_HEADER.length);
    this.tap?.incoming(header, 0, header.length, header.length);
    if (isProtocolHeader(header)) {
      this.output.begin().append(this.#startFrame);
      return this.input.push(bytes.subarray(header.length));
    }
    this.broker.guard(() => this.broker.observer.wrongProtocol?.(this, header));
    this.release('error');
    this.input.stop();
    this.output.begin().append(PROTOCOL_HEADER);
    this.hangUp();
  }

  frame(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean {
    if (!this.input.proceed()) return false;
    // A frame that was put off comes again, and has been shown already.
    if (this.tap && !this.#putOff) tapFrame(this.tap, type, channel, bytes, start, end);
    this.#putOff = !this.#handle(type, channel, bytes, start, end);
    return !this.#putOff;
  }

  #handle(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean {
    if (this.phase === 'closing' || this.phase === 'closed') return this.#lastFrame(type, channel, bytes, start, end);
    if (type === FRAME_METHOD && this.stream.overfull) return false;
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

  afterFrames(): void {
    if (this.unsealed.size > 0) this.#sealConfirms();
  }

  broken(error: unknown): void {
    this.fail(error);
    this.hangUp();
  }

  sending(chunk: Buffer): void {
    this.tap?.outgoing(chunk);
  }

  drained(): void {
    this.broker.guard(() => this.waitingForSocket.wake(() => !this.stream.output.congested));
  }

  heartbeat(): void {
    this.output.heartbeat();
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
    this.stream.liveness.established(this.terms.heartbeatSeconds);
    vhost.connections.add(this);
    this.broker.connections.add(this);
    this.refresh();
    this.broker.observer.connectionOpened?.(this);
  }

  tick(sleptMs: number): void {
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
    this.stream.drop('forced');
  }

  /** Gives up all that the client held in the broker. The socket may stay a little longer, for the last frames. */
  release(cause: CloseCause): void {
    if (this.#released) return;
    const { broker, vhost } = this;
    this.#released = true;
    this.phase = 'closing';
    this.stream.liveness.awaitClose();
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
    this.stream.end();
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
    return this.phase === 'running' && this.stream.rescue();
  }

  #sealConfirms(): void {
    for (const confirms of this.unsealed) confirms.seal();
    this.unsealed.clear();
  }
}
