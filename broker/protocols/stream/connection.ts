import { Client, type ClientSink, LONG_WORK } from '../../core/index.ts';
import { StreamSession } from '../../core/session/streams/index.ts';
import { ByteReader, Refusal, u16At } from '../../fields/index.ts';
import type { ByteStream, StreamHandler } from '../../transport/index.ts';
import * as codec from './codec/index.ts';
import {
  CODE,
  type CommandName,
  COMMANDS,
  PREFIX_BYTES,
  type Request,
  RESPONSE,
  type Response,
} from './codec/index.ts';
import { FrameParser } from './frame-parser.ts';
import { FRAMING } from './framing.ts';
import { type Handler, HANDLERS } from './handlers.ts';
import { HANDSHAKE } from './handshake.ts';
import type { Options } from './options.ts';
import { Publishes } from './publishes.ts';
import { codeOf, endsConnection } from './replies.ts';
import { Sink } from './sink.ts';

const CLOSING_REASONS: Record<number, string> = {
  [CODE.unknownFrame]: 'unknown frame',
  [CODE.frameTooLarge]: 'frame too large',
};

/** Every client begins with its properties. */
export const isGreeting = (bytes: Buffer): boolean =>
  u16At(bytes, 0) === 0 && u16At(bytes, 4) === COMMANDS.PeerProperties[0];

const unexpected = (argument: string, text: string): Refusal =>
  new Refusal('UNEXPECTED_FRAME', text, { rule: 'stream-frame', argument });

/** One client's frames, from its properties to its end. Once it is open it has one session, which it does not know of. */
export class Connection implements ClientSink, StreamHandler {
  readonly protocol = 'stream';
  readonly framing = FRAMING;
  readonly client: Client;
  readonly stream: ByteStream;
  readonly options: Options;
  readonly parser: FrameParser;
  readonly sink = new Sink(this);
  /** These two are there once the handshake is over. */
  streams!: StreamSession;
  publishes!: Publishes;
  #isOpen = false;
  /** So many commands of the handshake have come. */
  #step = 0;
  #putOff = false;

  constructor(stream: ByteStream, options: Options) {
    this.stream = stream;
    this.options = options;
    this.parser = new FrameParser(this, options.initialFrameMax);
    this.client = new Client(stream.broker, stream, this);
  }

  greet(bytes: Buffer): void {
    const { client, stream } = this;
    if (isGreeting(bytes)) return stream.input.push(bytes);
    client.broker.guard(() => client.broker.observer.wrongProtocol?.(client, bytes.subarray(0, PREFIX_BYTES)));
    client.release('error');
    stream.input.stop();
    stream.end();
  }

  /** The client has entered its vhost. */
  begin(): void {
    this.streams = new StreamSession(this.client.openSession(0, this.sink), this.sink);
    this.publishes = new Publishes(this.streams, this.stream, this.options, (cause) => this.report(cause, 'Publish'));
    this.parser.maxFrameBytes = this.client.terms.frameMax;
    this.#isOpen = true;
  }

  frame(bytes: Buffer, start: number, end: number): boolean {
    if (!this.stream.input.proceed()) return false;
    // A frame that was put off comes again, and has been shown already.
    if (!this.#putOff) this.client.tap?.incoming(bytes, start, end, end - start);
    this.#putOff = !this.#handle(bytes, start, end);
    return !this.#putOff;
  }

  send<Name extends CommandName>(name: Name, fields: Request<Name>): void {
    codec.writeRequest(this.stream.output.begin(), name, fields);
  }

  respond<Name extends CommandName>(name: Name, fields: Partial<Response<Name>>): void {
    codec.writeResponse(this.stream.output.begin(), name, fields);
  }

  /** Returns the code for a failure, and unless `quietly` shows it to the log and the coach. */
  report(cause: unknown, command: CommandName | undefined, quietly = false): number {
    const error = this.client.refusalFor(cause);
    if (!error) return CODE.internalError;
    const code = codeOf(error, command);
    // Clients create a stream at every start, and take this answer for success.
    if (quietly || code === CODE.streamAlreadyExists) return code;
    const reply = { code, text: error.message, endsConnection: endsConnection(code, command) };
    this.client.report({ session: this.#isOpen ? this.streams.session : undefined, error, reply, method: command });
    return code;
  }

  /** Answers a request with the code for its failure, or ends the connection if that is the failure's reach. */
  fail(cause: unknown, command?: CommandName, correlationId?: number): void {
    if (this.client.state === 'closed') return;
    const code = this.report(cause, command);
    const reason = CLOSING_REASONS[code];
    if (command && correlationId !== undefined && !reason)
      this.respond<'Create'>(command as 'Create', { correlationId, code });
    if (!endsConnection(code, command)) return;
    this.client.release('error');
    if (this.#isOpen && reason) this.send('Close', { correlationId: 1, code, reason });
    else this.stream.end();
  }

  leaveChunk(): void {
    // Each message is copied out of its chunk as it is read.
  }

  broken(error: unknown): void {
    this.fail(error);
    this.stream.end();
  }

  heartbeat(): void {
    this.send('Heartbeat', {});
  }

  blocked(): void {
    // The protocol has no word for it.
  }

  unblocked(): void {
    // The protocol has no word for it.
  }

  /** RabbitMQ sends no `Close` here, since a client that is sent one does not connect again. */
  closed(): void {
    this.stream.end();
  }

  #handle(bytes: Buffer, start: number, end: number): boolean {
    const [key, version] = [u16At(bytes, start + 4), u16At(bytes, start + 6)];
    const name = codec.commandWithKey(key);
    if (this.client.state === 'closed') {
      if (name === 'Close') this.stream.end();
      return true;
    }
    if (this.stream.overfull || (this.#isOpen && this.streams.session.waiting)) return false;
    let correlationId: number | undefined;
    try {
      if (key === COMMANDS.Publish[0] && this.#isOpen && (version === 1 || version === 2))
        return this.publishes.handle(bytes, start, end, version);
      const reader = new ByteReader(bytes, start + PREFIX_BYTES, end);
      if (key === (COMMANDS.ConsumerUpdate[0] | RESPONSE)) {
        this.sink.takeAnswer(codec.readFields(reader, COMMANDS.ConsumerUpdate[2]));
        return true;
      }
      // Clients differ on whether their `Tune` is a response.
      const handler = name && version === 1 && (key < RESPONSE || name === 'Tune') && HANDLERS[name];
      if (!handler)
        throw unexpected('unknown', `no command has the key 0x${key.toString(16)} and the version ${version}`);
      this.#checkOrder(name);
      const request = codec.readFields(reader, COMMANDS[name][1]);
      if ('correlationId' in request) correlationId = request.correlationId;
      if (name !== 'Credit') this.stream.input.spend(LONG_WORK);
      (handler as Handler<CommandName>)(this, request, (fields) =>
        this.respond(name, { correlationId, code: CODE.ok, ...fields }),
      );
    } catch (error) {
      this.fail(error, name, correlationId);
    }
    return true;
  }

  #checkOrder(name: CommandName): void {
    if (name === 'Heartbeat') return;
    // As in RabbitMQ, a client may leave its `Tune` out, and then has no heartbeats.
    if (name === 'Open' && HANDSHAKE[this.#step] === 'Tune') this.#step++;
    const isAllowed = this.#isOpen
      ? name === 'SaslAuthenticate' || !HANDSHAKE.some((one) => one === name)
      : name === HANDSHAKE[this.#step++];
    if (!isAllowed)
      throw unexpected('order', `${name} cannot come ${this.#isOpen ? 'after' : 'at this point of'} the handshake`);
  }
}
