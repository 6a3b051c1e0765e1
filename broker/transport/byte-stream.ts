import type { Duplex } from 'node:stream';
import { urlHost } from '../contract/endpoint.ts';
import type { Broker, CloseCause, Endpoints } from '../core/index.ts';
import { FIRST_BYTES, type FrontEnd, type StreamHandler } from './front-end.ts';
import { Input } from './input.ts';
import { Liveness } from './liveness.ts';
import { Output } from './output.ts';

/** A client that asks and never reads is not read from either, once this much more than one message waits for it. */
const MAX_UNREAD_BYTES = 4 * 2 ** 20;
/** How much may wait for a slow socket, besides, of deliveries that their queues might otherwise drop. */
const MAX_RESCUED_BYTES = 32 * 2 ** 20;

/** Whatever carries a client's bytes. */
export interface Carrier {
  /** It must be done with a chunk by the time it calls that write back, because the buffer is reused. */
  socket: Duplex;
  endpoints: Endpoints;
  /** Starts the reading. A chunk is good only until `onChunk` returns. */
  listen: (onChunk: (chunk: Buffer) => void) => void;
}

/** One client's bytes, from the first to the end. It picks a front end, and leaves to that what the bytes mean. */
export class ByteStream {
  readonly broker: Broker;
  readonly endpoints: Endpoints;
  /** The name has RabbitMQ's form: `PEER:PORT -> HOST:PORT`. */
  readonly name: string;
  readonly input: Input;
  readonly output: Output;
  readonly liveness = new Liveness(this);
  /** It is undefined until the first bytes have come. */
  handler: StreamHandler | undefined;
  /** Declared with a 0, it would make V8 throw away all code that uses streams when it first passes 2 GiB. */
  bytesIn: number;
  readonly #socket: Duplex;
  readonly #frontEnds: readonly FrontEnd[];
  readonly #mostUnreadBytes: number;
  #firstBytes: Buffer | undefined;
  #loading = false;
  #inputEnded = false;
  /** The room that `rescue` has granted, which is no reason to stop reading the client's acks. */
  #rescuedBytes = 0;

  /** The first of the front ends also answers the clients that none recognizes. */
  constructor(broker: Broker, { socket, endpoints, listen }: Carrier, frontEnds: readonly FrontEnd[]) {
    this.broker = broker;
    this.endpoints = endpoints;
    this.bytesIn = 0;
    this.name = `${urlHost(endpoints.peerHost)}:${endpoints.peerPort} -> ${urlHost(endpoints.host)}:${endpoints.port}`;
    this.#socket = socket;
    this.#frontEnds = frontEnds;
    this.#mostUnreadBytes = MAX_UNREAD_BYTES + broker.settings.maxMessageSize;
    this.input = new Input(socket, this);
    this.output = new Output(socket, this);
    // A client may send its last frames and end its side at once; they still count, and may be answered.
    socket.allowHalfOpen = true;
    for (const event of ['end', 'error', 'close']) socket.on(event, () => this.#endInput());
    listen((chunk) => this.#receive(chunk));
  }

  /** The client has left so much unread that its next request should be put off. */
  get overfull(): boolean {
    return this.output.pendingBytes > this.#mostUnreadBytes + this.#rescuedBytes;
  }

  /** Lets one more delivery wait in memory for a socket that is only slow, unless too much does. */
  rescue(): boolean {
    const { pendingBytes } = this.output;
    if (this.#inputEnded || !this.#socket.writable || pendingBytes >= MAX_RESCUED_BYTES) return false;
    if (this.broker.alarms.active.includes('memory')) return false;
    this.#rescuedBytes = pendingBytes;
    return true;
  }

  /** Ends our side after what is still to be sent. */
  end(): void {
    this.liveness.awaitClose();
    this.output.end();
  }

  /** Ends both sides at once, with nothing more sent. */
  drop(cause: CloseCause): void {
    this.handler?.client.release(cause);
    this.input.stop();
    this.#socket.destroy();
  }

  /** The input has handled a run of frames. With `idle`, nothing that has arrived is left. */
  afterRun(idle: boolean): void {
    this.handler?.client.flush();
    if (this.#inputEnded && (idle || this.handler?.client.state === 'blocked')) this.#endInput();
  }

  /** The output reuses the chunk afterwards. */
  sending(chunk: Buffer): void {
    this.broker.alarms.noteTraffic(chunk.length);
    this.handler?.client.tap?.outgoing(chunk);
  }

  /** The socket has taken everything, after a time when it would not. */
  drained(): void {
    this.#rescuedBytes = 0;
    this.handler?.client.drained();
    if (this.input.stalled) this.input.resume();
  }

  #receive(chunk: Buffer): void {
    this.bytesIn += chunk.length;
    this.broker.alarms.noteTraffic(chunk.length);
    if (this.handler) return this.input.push(chunk);
    if (!this.#socket.writable) return;
    const bytes = Buffer.concat(this.#firstBytes ? [this.#firstBytes, chunk] : [chunk]);
    this.#firstBytes = bytes;
    if (bytes.length < FIRST_BYTES || this.#loading) return;
    const frontEnd =
      this.#frontEnds.find((one) => one.recognizes(bytes.subarray(0, FIRST_BYTES))) ?? this.#frontEnds[0];
    const loading = frontEnd?.load?.();
    if (loading) void this.#openAfter(loading, frontEnd);
    else this.#open(frontEnd);
  }

  #open(frontEnd: FrontEnd | undefined): void {
    const bytes = this.#firstBytes as Buffer;
    this.#firstBytes = undefined;
    this.handler = frontEnd?.open(this);
    this.handler?.greet(bytes);
  }

  async #openAfter(loading: Promise<unknown>, frontEnd: FrontEnd | undefined): Promise<void> {
    this.#loading = true;
    this.#socket.pause();
    try {
      await loading;
      this.#loading = false;
      this.#socket.resume();
      if (this.#socket.writable) this.#open(frontEnd);
      if (this.#inputEnded) this.#endInput();
    } catch (error) {
      this.broker.log.error({ connection: this.name, err: error }, 'The code of a protocol could not be loaded');
      this.drop('error');
    }
  }

  /** Frames that are only waiting their turn are still handled; those behind an alarm would wait for ever. */
  #endInput(): void {
    this.#inputEnded = true;
    if (this.#loading) return;
    const stuck = this.handler?.client.state === 'blocked' || this.output.pendingBytes > MAX_UNREAD_BYTES;
    if (this.input.stalled && !stuck) {
      this.output.congested = true;
      return;
    }
    this.handler?.client.release('dropped');
    this.input.stop();
    this.end();
  }
}
