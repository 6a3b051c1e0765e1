import { Client, type ClientSink } from '../../core/index.ts';
import { malformed, type Value, ValueReader } from '../../fields/amqp10/index.ts';
import { Refusal } from '../../fields/index.ts';
import type { ByteStream, StreamHandler } from '../../transport/index.ts';
import { Channel } from './channel.ts';
import {
  AMQP_HEADER,
  type Composite,
  composite,
  compositeOf,
  DISPOSITION,
  FRAME_AMQP,
  FRAME_SASL,
  type FrameHandler,
  FrameParser,
  nameOf,
  SASL_HEADER,
  TRANSFER,
  writeFrame,
} from './codec/index.ts';
import { errorOf, replyTo, Violation } from './errors.ts';
import { enter, logIn, MECHANISMS } from './handshake.ts';
import { FRAMING } from './wire/framing.ts';

const SASL_OK = 0;
const SASL_AUTH = 1;

const framingError = ({ message, facts }: Refusal): Violation =>
  new Violation('connection', 'connection:framing-error', message, facts);

/** One client's frames, from its first header to its end. It hands each to its channel, and ends what no channel can. */
export class Connection implements ClientSink, StreamHandler, FrameHandler {
  readonly protocol = 'AMQP 1-0';
  readonly framing = FRAMING;
  readonly client: Client;
  readonly parser = new FrameParser(this);
  silentIntervals = Infinity;
  readonly #stream: ByteStream;
  readonly #channels: (Channel | undefined)[] = [];
  #phase: 'sasl' | 'opening' | 'running' = 'sasl';
  #putOff = false;

  constructor(stream: ByteStream) {
    this.#stream = stream;
    this.client = new Client(stream.broker, stream, this);
  }

  greet(bytes: Buffer): void {
    this.#stream.input.push(bytes);
  }

  /** As in RabbitMQ, SASL is not optional. A client that asks for anything else is shown what to ask for. */
  header(bytes: Buffer): void {
    const { client } = this;
    const expected = this.#phase === 'sasl' ? SASL_HEADER : AMQP_HEADER;
    client.tap?.incoming(bytes, 0, bytes.length, bytes.length);
    this.#stream.output.begin().append(expected);
    if (bytes.equals(expected)) {
      if (this.#phase === 'sasl')
        this.#send(composite('sasl-mechanisms', { saslServerMechanisms: MECHANISMS }), FRAME_SASL);
      return;
    }
    client.broker.guard(() => client.broker.observer.wrongProtocol?.(client, Buffer.from(bytes)));
    client.release('error');
    this.#hangUp();
  }

  frame(number: number, bytes: Buffer, at: number, start: number, end: number): boolean {
    if (!this.#stream.input.proceed()) return false;
    const { tap } = this.client;
    // A frame that was put off comes again, and has been shown already.
    if (tap && !this.#putOff) tap.incoming(bytes, at, end, end - at);
    this.#putOff = start < end && !this.#handle(number, new ValueReader(bytes, start, end));
    return !this.#putOff;
  }

  /** A message is copied as it is read, so nothing refers to a chunk. */
  leaveChunk(): void {}

  broken(error: unknown): void {
    this.fail(error instanceof Refusal ? framingError(error) : error);
    this.#stream.end();
  }

  heartbeat(): void {
    this.#send(undefined);
  }

  timedOut(): void {
    const text = 'no frame received from client within idle timeout threshold';
    this.client.release('heartbeat');
    this.closed(new Violation('connection', 'resource-limit-exceeded', text));
    this.#hangUp();
  }

  /** The protocol says it with the sessions' windows, which `alarmsChanged` has closed already. */
  blocked(): void {}

  unblocked(): void {}

  alarmsChanged(): void {
    for (const channel of this.#channels) channel?.alarmsChanged();
  }

  closed(refusal: Refusal): void {
    if (this.#phase === 'running') this.#send(composite('close', { error: errorOf(refusal) }));
    else this.#hangUp();
  }

  /** Ends the connection. RabbitMQ says nothing before its `open`, but for the outcome of a refused login. */
  fail(cause: unknown, method?: string): void {
    const { client } = this;
    const error = client.refusalFor(cause);
    if (!error) return;
    client.report({ session: undefined, error, reply: replyTo(error, 'connection'), method });
    client.release('error');
    if (this.#phase === 'sasl' && error.reason === 'ACCESS_REFUSED')
      this.#send(composite('sasl-outcome', { code: SASL_AUTH }), FRAME_SASL);
    this.closed(error);
  }

  forget(channel: Channel): void {
    this.#channels[channel.number] = undefined;
  }

  #send(performative: Value | undefined, type = FRAME_AMQP): void {
    writeFrame(this.#stream.output.begin(), type, 0, performative);
  }

  /** Each side has its own idle timeout, so the interval is the shorter one and the client may miss more of them. */
  #keepAlive(theirSeconds: number): void {
    const ourSeconds = this.client.terms.heartbeatSeconds;
    const seconds = Math.min(ourSeconds || theirSeconds, theirSeconds || ourSeconds);
    if (ourSeconds > 0) this.silentIntervals = (2 * ourSeconds) / seconds;
    this.#stream.liveness.established(seconds);
  }

  #hangUp(): void {
    this.#stream.input.stop();
    this.#stream.end();
  }

  /** Returns false if the frame must wait. */
  #handle(number: number, reader: ValueReader): boolean {
    const start = reader.position;
    const channel = this.#channels[number];
    let descriptor: number | string | undefined;
    try {
      descriptor = reader.descriptor();
      if (this.client.state === 'closed') {
        if (nameOf(descriptor) === 'close') this.#hangUp();
        return true;
      }
      if (channel?.session.waiting || this.#stream.overfull) return false;
      if (channel && (descriptor === TRANSFER || descriptor === 'amqp:transfer:list')) return channel.transfer(reader);
      if (channel && (descriptor === DISPOSITION || descriptor === 'amqp:disposition:list'))
        channel.disposition(reader);
      else {
        reader.position = start;
        this.#stream.input.spend(reader.end - start);
        const performative = compositeOf(reader.value());
        if (!performative) throw malformed(`no performative has the descriptor ${String(descriptor).slice(0, 64)}`);
        return this.#perform(number, performative);
      }
    } catch (error) {
      if (channel) channel.fail(error, nameOf(descriptor));
      else this.fail(error, nameOf(descriptor));
    }
    return true;
  }

  #perform(number: number, performative: Composite): boolean {
    const { client } = this;
    const { kind, fields } = performative;
    if (this.#phase !== 'running') this.#shakeHands(performative);
    else if (number > client.terms.channelMax) {
      const text = `channel number (${number}) exceeds maximum channel number (${client.terms.channelMax})`;
      throw new Violation('connection', 'connection:framing-error', text);
    } else if (kind === 'close') {
      if (!client.finishRequests()) return false;
      this.#send(composite('close'));
      this.#hangUp();
      client.release('clean');
    } else if (kind === 'open') throw new Violation('connection', 'illegal-state', 'the connection is open already');
    else if (kind === 'begin' && !this.#channels[number])
      this.#channels[number] = new Channel(this, this.#stream, number, fields);
    // What was on its way to a session that the broker has ended is discarded.
    else this.#channels[number]?.perform(performative);
    return true;
  }

  #shakeHands({ kind, fields }: Composite): void {
    const { client, parser } = this;
    if (this.#phase === 'sasl' && kind === 'sasl-init') {
      logIn(client, fields);
      this.#send(composite('sasl-outcome', { code: SASL_OK }), FRAME_SASL);
      this.#phase = 'opening';
      parser.expectsHeader = true;
      parser.frameType = FRAME_AMQP;
    } else if (this.#phase === 'opening' && kind === 'open') {
      const answer = enter(client, fields);
      this.#keepAlive(Math.floor((fields.idleTimeOut ?? 0) / 1000));
      this.#phase = 'running';
      parser.maxFrameBytes = answer.maxFrameSize;
      this.#send(composite('open', answer));
    } else throw new Violation('connection', 'illegal-state', `unexpected ${kind} before the connection is open`);
  }
}
