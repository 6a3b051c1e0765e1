import type { Socket } from 'node:net';
import { connect, type Channel, type ChannelModel, type ConfirmChannel } from 'amqplib';
import type { Endpoint } from '../contract/index.ts';
import { ActorError } from './failure.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const CLOSE_TIMEOUT_MS = 5000;

export interface ConnectionOptions {
  endpoint: Endpoint;
  vhost: string;
  name: string;
  tls?: boolean;
  heartbeatSeconds?: number;
  /** Overrides the port that goes with `tls`. */
  port?: number;
  /** Does not announce itself as built in, so the studio draws it as it would anyone's program. */
  incognito?: boolean;
}

/** An actor needs this much of a connection, whatever its protocol. */
export type ActorConnection = Pick<Connection, 'ended' | 'fail' | 'close' | 'drop' | 'freeze'>;

/**
 * One amqplib connection and its channels, which live and die together. amqplib ends the thread over an `error`
 * event that nobody listens to, so every connection and channel is opened here.
 */
export class Connection {
  readonly model: ChannelModel;
  readonly #channels: Channel[] = [];
  readonly #end = new AbortController();
  #unresponsive = false;

  private constructor(model: ChannelModel) {
    this.model = model;
    model.on('error', (error) => this.#end.abort(error));
    model.on('close', (error) => this.#end.abort(error));
    model.on('blocked', () => (this.#unresponsive = true));
    model.on('unblocked', () => (this.#unresponsive = false));
  }

  static async open(settings: ConnectionOptions): Promise<Connection> {
    const { endpoint, vhost, name, tls = false, heartbeatSeconds = 60, port, incognito } = settings;
    if (tls && !endpoint.tls) throw new ActorError({ cause: 'no-tls' }, 'the TLS listener is not up');
    const address = {
      protocol: tls ? 'amqps' : 'amqp',
      hostname: endpoint.host,
      port: port ?? (tls ? endpoint.tls?.port : endpoint.amqpPort),
      username: endpoint.username,
      password: endpoint.password,
      vhost: encodeURIComponent(vhost),
      heartbeat: heartbeatSeconds,
    };
    const clientProperties = { connection_name: name, warren_actor: incognito ? undefined : name };
    const options = { noDelay: true, timeout: CONNECT_TIMEOUT_MS, ca: endpoint.tls?.ca, clientProperties };
    return new Connection(await connect(address, options));
  }

  /** Is aborted, with the cause, as soon as the connection is of no more use. */
  get ended(): AbortSignal {
    return this.#end.signal;
  }

  async channel(): Promise<Channel> {
    return this.#adopt(await this.model.createChannel());
  }

  async confirmChannel(): Promise<ConfirmChannel> {
    return this.#adopt(await this.model.createConfirmChannel());
  }

  /** Ends the connection for a reason of the caller's own. */
  fail(error: unknown): void {
    this.#end.abort(error);
  }

  async close(): Promise<void> {
    this.#end.abort();
    if (this.#unresponsive || this.#socket.destroyed) {
      this.drop();
      return;
    }
    const deadline = setTimeout(() => this.drop(), CLOSE_TIMEOUT_MS);
    const gone = new Promise((resolve) => this.#socket.once('close', resolve));
    // Channels first, or amqplib lets the connection's close overtake their last publishes and acks.
    // Either close fails only when the thing is closed already.
    const closing = Promise.allSettled(this.#channels.map(async (channel) => channel.close())).then(() =>
      Promise.allSettled([this.model.close()]),
    );
    await Promise.race([closing, gone]);
    clearTimeout(deadline);
  }

  /** Closes the socket with no close frame, as when a process dies. */
  drop(): void {
    this.#end.abort();
    this.#socket.destroy(new Error('the connection was dropped'));
  }

  /** Keeps the socket open and sends nothing, not even a heartbeat, as when a process hangs. */
  freeze(): void {
    this.#unresponsive = true;
    this.#socket.cork();
  }

  get #socket(): Socket {
    return (this.model.connection as unknown as { stream: Socket }).stream;
  }

  #adopt<C extends Channel>(channel: C): C {
    channel.on('error', (error) => this.#end.abort(error));
    this.#channels.push(channel);
    return channel;
  }
}
