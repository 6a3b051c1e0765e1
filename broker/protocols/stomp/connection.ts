import { Client, type ClientSink, LONG_WORK } from '../../core/index.ts';
import type { Refusal } from '../../fields/index.ts';
import type { ByteStream, StreamHandler } from '../../transport/index.ts';
import type { StompHeaders } from '../crossing/stomp.ts';
import { Conversation } from './conversation.ts';
import { type ErrorReply, replyTo, StompError, unreadable } from './errors.ts';
import { encoded, type Head, LF, writeFrame } from './frame.ts';
import { FRAMING } from './framing.ts';
import { logIn, VERSIONS } from './handshake.ts';
import type { Options } from './options.ts';
import { type FrameHandler, FrameParser } from './parser.ts';

/** This is RabbitMQ's limit for a client that has not logged in. */
const HANDSHAKE_FRAME_BYTES = 64 * 1024;

/** A command is a word on a line of its own. One that is not STOMP's is answered like any other mistake. */
export const looksLikeStomp = (firstBytes: Buffer): boolean =>
  /^[\r\n\0]*([a-z]+(\r?\n|\r?$)|$)/i.test(firstBytes.toString('latin1', 0, 32));

/** One client's frames, from its first to its last. What it does once it has logged in is left to a `Conversation`. */
export class Connection implements ClientSink, StreamHandler, FrameHandler {
  readonly framing = FRAMING;
  readonly stream: ByteStream;
  readonly options: Options;
  readonly parser: FrameParser;
  readonly client: Client;
  version = '';
  #conversation: Conversation | undefined;
  #putOff = false;

  constructor(stream: ByteStream, options: Options) {
    this.stream = stream;
    this.options = options;
    const mayBeginBySending = options.implicitConnect;
    this.parser = new FrameParser(
      this,
      Math.min(options.maxFrameBytes, mayBeginBySending ? Infinity : HANDSHAKE_FRAME_BYTES),
    );
    this.client = new Client(stream.broker, stream, this);
  }

  get protocol(): string {
    return `${this.stream.endpoints.isWebSocket ? 'Web ' : ''}STOMP ${this.version}`.trim();
  }

  greet(bytes: Buffer): void {
    const { client, stream } = this;
    if (looksLikeStomp(bytes)) return stream.input.push(bytes);
    const first = bytes.subarray(0, 8);
    client.tap?.incoming(first, 0, first.length, first.length);
    client.broker.guard(() => client.broker.observer.wrongProtocol?.(client, first));
    this.hangUp('error');
  }

  frame(head: Head, bytes: Buffer, start: number, bodyStart: number, bodyEnd: number): boolean {
    if (!this.stream.input.proceed()) return false;
    // A frame that was put off comes again, and has been shown already.
    if (!this.#putOff) this.client.tap?.incoming(bytes, start, bodyEnd + 1, bodyEnd + 1 - start);
    this.#putOff = false;
    try {
      this.#putOff = !this.#handle(head, bytes, bodyStart, bodyEnd);
    } catch (error) {
      this.fail(error, head.command);
    }
    return !this.#putOff;
  }

  beat(bytes: Buffer, at: number): void {
    this.client.tap?.incoming(bytes, at, at + 1, 1);
  }

  leaveChunk(): void {
    // A message is copied out of its chunk as soon as it is whole.
  }

  broken(error: unknown): void {
    this.fail(error);
    this.hangUp('error');
  }

  heartbeat(): void {
    this.stream.output.begin().u8(LF);
  }

  blocked(): void {
    // STOMP has no frame for this: the client only finds that it is no longer read.
  }

  unblocked(): void {
    // Nor has it one for this.
  }

  closed(refusal: Refusal): void {
    this.sendError(replyTo(refusal, true));
    this.stream.end();
  }

  send(command: string, headers: Record<string, string>, body?: string): void {
    if (!this.stream.output.ended) writeFrame(this.stream.output.begin(), command, headers, body);
  }

  sendError({ title, detail }: Pick<ErrorReply, 'title' | 'detail'>, more?: Record<string, string>): void {
    if (title === undefined) return;
    const headers = { message: title, 'content-type': 'text/plain', version: VERSIONS.join(), ...more };
    this.send('ERROR', headers, encoded(detail));
  }

  fail(cause: unknown, command?: string): void {
    const { client } = this;
    const error = client.refusalFor(cause);
    if (!error) return;
    const reply = replyTo(error, client.vhost !== undefined);
    client.report({ session: this.#conversation?.session, error, reply, method: command?.slice(0, 40) });
    // Reporting costs far more than reading a frame, and a client may go on making the same mistake.
    this.stream.input.spend(LONG_WORK);
    this.sendError(reply);
    if (reply.endsConnection) this.hangUp('error');
  }

  hangUp(cause: 'clean' | 'error'): void {
    this.client.release(cause);
    this.stream.input.stop();
    this.stream.end();
  }

  #handle(head: Head, bytes: Buffer, bodyStart: number, bodyEnd: number): boolean {
    if (this.client.state === 'closed') return true;
    if (this.stream.overfull) return false;
    const isConnect = head.command === 'CONNECT' || head.command === 'STOMP';
    if (this.#conversation) {
      if (isConnect) throw unreadable('the client sent CONNECT a second time');
      return this.#conversation.handle(head, bytes, bodyStart, bodyEnd);
    }
    if (isConnect) this.send('CONNECTED', this.#connect(head.headers));
    else if (!this.options.implicitConnect)
      throw new StompError('Illegal command', 'You must log in using CONNECT first');
    else {
      this.#connect(new Map());
      return this.#handle(head, bytes, bodyStart, bodyEnd);
    }
    return true;
  }

  #connect(headers: StompHeaders): Record<string, string> {
    const answer = logIn(this, headers);
    this.parser.maxFrameBytes = this.options.maxFrameBytes;
    this.parser.trimsValues = this.version === '1.0';
    this.#conversation = new Conversation(this, answer.session);
    return answer;
  }
}
