import type { Socket } from 'node:net';
import { connect, type Channel, type ChannelModel, type ConfirmChannel } from 'amqplib';
import type { Endpoint } from '../contract/index.ts';
import { GivingUp } from './failure.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const CLOSE_TIMEOUT_MS = 5000;

export interface LinkOptions {
  endpoint: Endpoint;
  vhost: string;
  name: string;
  tls?: boolean;
  heartbeatSeconds?: number;
  /** In place of the port that goes with `tls`. */
  port?: number;
  /** Does not announce itself as built in, so the studio draws it as it would anyone's program. */
  incognito?: boolean;
}

/**
 * One amqplib connection and its channels, which live and die together. amqplib ends the thread over an `error`
 * event that nobody listens to, so every connection and channel is opened here.
 */
export class Link {
  readonly connection: ChannelModel;
  readonly #channels: Channel[] = [];
  readonly #end = new AbortController();
  #unresponsive = false;

  private constructor(connection: ChannelModel) {
    this.connection = connection;
    connection.on('error', (error) => this.#end.abort(error));
    connection.on('close', (error) => this.#end.abort(error));
    connection.on('blocked', () => (this.#unresponsive = true));
    connection.on('unblocked', () => (this.#unresponsive = false));
  }

  static async open(settings: LinkOptions): Promise<Link> {
    const { endpoint, vhost, name, tls = false, heartbeatSeconds = 60, port, incognito } = settings;
    if (tls && !endpoint.tls) throw new GivingUp({ cause: 'no-tls' }, 'the TLS listener is not up');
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
    return new Link(await connect(address, options));
  }

  /** Aborted, with the cause, as soon as the link is of no more use. */
  get ended(): AbortSignal {
    return this.#end.signal;
  }

  async channel(): Promise<Channel> {
    return this.#adopt(await this.connection.createChannel());
  }

  async confirmChannel(): Promise<ConfirmChannel> {
    return this.#adopt(await this.connection.createConfirmChannel());
  }

  /** Ends the link for a reason of the caller's own. */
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
    const goodbye = Promise.allSettled(this.#channels.map(async (channel) => channel.close())).then(() =>
      Promise.allSettled([this.connection.close()]),
    );
    await Promise.race([goodbye, gone]);
    clearTimeout(deadline);
  }

  /** What the broker sees when a process dies: the socket goes, with no goodbye. */
  drop(): void {
    this.#end.abort();
    this.#socket.destroy(new Error('the connection was dropped'));
  }

  /** What the broker sees when a process hangs: the socket stays, and nothing comes, not even a heartbeat. */
  freeze(): void {
    this.#unresponsive = true;
    this.#socket.cork();
  }

  get #socket(): Socket {
    return (this.connection.connection as unknown as { stream: Socket }).stream;
  }

  #adopt<C extends Channel>(channel: C): C {
    channel.on('error', (error) => this.#end.abort(error));
    this.#channels.push(channel);
    return channel;
  }
}
