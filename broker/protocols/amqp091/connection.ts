import { Client, type ClientSink } from '../../core/index.ts';
import { Refusal } from '../../fields/index.ts';
import type { ByteStream, StreamHandler } from '../../transport/index.ts';
import { ChannelSet, isPublish } from './channel-set.ts';
import type { Channel } from './channel.ts';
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
  reserveFrame,
} from './codec/index.ts';
import { FrameWriter } from './frame-writer.ts';
import { handleConnectionMethod, type Phase } from './handshake.ts';
import { FRAMING, tapFrame } from './wire/framing.ts';

/** This leaves room for client properties, before any limit has been agreed. */
const HANDSHAKE_FRAME_BYTES = 2 * MIN_FRAME_MAX;
/** RabbitMQ's close names no method for these. */
const RULES_WITHOUT_METHOD = ['login', 'channel-limit'];

const isKnown = (type: number): boolean => type >= FRAME_METHOD && type <= FRAME_BODY;

/**
 * One client's frames, from its protocol header to its end. It turns every error into a close of the right reach, so
 * nothing a client sends goes further than its own connection.
 */
export class Connection implements ClientSink, StreamHandler {
  readonly protocol = 'AMQP 0-9-1';
  readonly framing = FRAMING;
  readonly client: Client;
  readonly stream: ByteStream;
  readonly input: ByteStream['input'];
  readonly output: FrameWriter;
  readonly parser = new FrameParser(this, HANDSHAKE_FRAME_BYTES);
  readonly channels = new ChannelSet(this);
  phase: Phase = 'starting';
  readonly #startFrame: Buffer;
  #putOff = false;

  constructor(stream: ByteStream, startFrame: Buffer) {
    this.stream = stream;
    this.input = stream.input;
    this.output = new FrameWriter(stream.output);
    this.#startFrame = startFrame;
    this.parser.splitsBodies = true;
    this.client = new Client(stream.broker, stream, this);
  }

  supports(capability: string): boolean {
    const capabilities = this.client.terms.clientProperties.get('capabilities');
    return capabilities?.type === 'F' && capabilities.value.get(capability)?.value === true;
  }

  /** Starts the handshake or, for another protocol, answers with our header and hangs up. */
  greet(bytes: Buffer): void {
    const { client } = this;
    const header = bytes.subarray(0, PROTOCOL_HEADER.length);
    client.tap?.incoming(header, 0, header.length, header.length);
    if (isProtocolHeader(header)) {
      this.output.begin().append(this.#startFrame);
      return this.input.push(bytes.subarray(header.length));
    }
    client.broker.guard(() => client.broker.observer.wrongProtocol?.(client, header));
    client.release('error');
    this.input.stop();
    this.output.begin().append(PROTOCOL_HEADER);
    this.stream.end();
  }

  frame(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean {
    if (!this.input.proceed()) return false;
    const { tap } = this.client;
    // A frame that was put off comes again, and has been shown already.
    if (tap && !this.#putOff) tapFrame(tap, type, channel, bytes, start, end);
    this.#putOff = !this.#handle(type, channel, bytes, start, end);
    return !this.#putOff;
  }

  leaveChunk(): void {
    this.channels.leaveChunk();
  }

  broken(error: unknown): void {
    this.fail(error);
    this.stream.end();
  }

  heartbeat(): void {
    reserveFrame(this.output.begin(), FRAME_HEARTBEAT, 0, 0);
  }

  blocked(reason: string): void {
    if (this.supports('connection.blocked')) this.output.method(0, 'connection.blocked', { reason });
  }

  unblocked(): void {
    if (this.supports('connection.blocked')) this.output.method(0, 'connection.unblocked');
  }

  closed(refusal: Refusal): void {
    const { code, text } = replyTo(refusal);
    if (this.phase === 'running') this.output.method(0, 'connection.close', { replyCode: code, replyText: text });
    else this.stream.end();
  }

  /** Closes the channel or the connection, as the refusal's code says. */
  fail(cause: unknown, channel?: Channel, method?: Method): void {
    const { client, phase } = this;
    const error = client.refusalFor(cause);
    if (!error) return;
    const [classId, methodId] =
      method && !RULES_WITHOUT_METHOD.includes(error.facts.rule) ? METHODS[method.name] : [0, 0];
    const reply = replyTo(error);
    const close = { replyCode: reply.code, replyText: reply.text, classId, methodId };
    client.report({ session: channel?.session, error, reply, method: method?.name });
    if (channel && !reply.endsConnection) {
      channel.send('channel.close', close);
      return channel.session.close('error');
    }
    // RabbitMQ says nothing before `connection.open`, but for a refused login to a client that asks to be told.
    const told =
      phase === 'running' ||
      phase === 'opening' ||
      (error.reason === 'ACCESS_REFUSED' && this.supports('authentication_failure_close'));
    client.release('error');
    if (told) this.output.method(0, 'connection.close', close);
    else this.stream.end();
  }

  /** As in RabbitMQ, a client that has been answered finds its exclusive queues gone. */
  answerClose(): void {
    if (!this.client.goesInOneTurn) return void setImmediate(() => this.answerClose());
    this.output.method(0, 'connection.close-ok');
    this.stream.end();
  }

  #handle(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean {
    if (this.client.state === 'closed') return this.#lastFrame(type, channel, bytes, start, end);
    if (type === FRAME_METHOD && this.stream.overfull) return false;
    if (isKnown(type) && channel !== 0 && this.phase === 'running')
      return this.channels.frame(type, channel, bytes, start, end);
    return this.#ownFrame(type, channel, bytes, start, end);
  }

  /** Handles a frame that is for no channel. */
  #ownFrame(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean {
    if (type === FRAME_HEARTBEAT && channel === 0) return true;
    let method: Method | undefined;
    try {
      if (!isKnown(type) && type !== FRAME_HEARTBEAT) throw new Refusal('FRAME_ERROR', `type ${type}: unknown_frame`);
      if (type !== FRAME_METHOD || channel !== 0)
        throw new Refusal('UNEXPECTED_FRAME', `type ${type} on channel ${channel}`);
      if (!this.client.finishRequests()) return false;
      handleConnectionMethod(this, (method = decodeMethod(bytes, start, end)));
    } catch (error) {
      this.fail(error, undefined, method);
    }
    return true;
  }

  /** Once either side has sent `connection.close`, only the other's close and close-ok mean anything. */
  #lastFrame(type: number, channel: number, bytes: Buffer, start: number, end: number): true {
    const { client } = this;
    if (isPublish(type, bytes, start, end)) client.broker.observer.publishDiscarded?.(client, channel, 'connection');
    if (type !== FRAME_METHOD || channel !== 0 || this.stream.output.ended) return true;
    const { name } = decodeMethod(bytes, start, end);
    if (name === 'connection.close') this.answerClose();
    else if (name === 'connection.close-ok') this.stream.end();
    return true;
  }
}
