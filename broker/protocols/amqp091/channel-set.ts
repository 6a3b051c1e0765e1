import { checkRoomForChannel, type CloseCause, type Message, type Vhost } from '../../core/index.ts';
import { Refusal, type RefusalFacts, u32At } from '../../fields/index.ts';
import { decodeMethod, FRAME_HEADER, FRAME_METHOD, type Method, methodId } from './codec/index.ts';
import { unexpectedFrame } from './assembler.ts';
import { handleMethod } from './channel-methods.ts';
import { Channel, closeChannels } from './channel.ts';
import type { Connection } from './connection.ts';

const BASIC_PUBLISH = methodId('basic.publish');
const CHANNEL_CLOSE = methodId('channel.close');
const CHANNEL_CLOSE_OK = methodId('channel.close-ok');

const idOf = (bytes: Buffer, start: number, end: number): number => (end - start >= 4 ? u32At(bytes, start) : 0);

export const isPublish = (type: number, bytes: Buffer, start: number, end: number): boolean =>
  type === FRAME_METHOD && idOf(bytes, start, end) === BASIC_PUBLISH;

/** A connection's channels: opens and closes them, and gives each its frames. */
export class ChannelSet {
  readonly open = new Map<number, Channel>();
  readonly #connection: Connection;
  /** Closed by the broker, and not yet confirmed by the client. What is still on its way to them is discarded. */
  readonly #closing = new Set<number>();
  #last: Channel | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Returns false if the frame must wait. */
  frame(type: number, number: number, bytes: Buffer, start: number, end: number): boolean {
    const channel = this.#last?.number === number ? this.#last : this.#switchTo(number);
    if (channel?.waiting) return false;
    let method: Method | undefined;
    try {
      if (!channel) {
        if (this.#closing.has(number)) return this.#discard(type, number, idOf(bytes, start, end));
        if (type !== FRAME_METHOD) throw unexpectedFrame('method frame', 'method');
        this.#openChannel(number, (method = decodeMethod(bytes, start, end)));
        return true;
      }
      const { assembler } = channel;
      if (assembler.expecting !== 'method') {
        method = assembler.method;
        if (type === FRAME_METHOD) throw assembler.unexpected();
      }
      let message: Message | undefined;
      const { loan } = this.#connection.input;
      if (type === FRAME_HEADER) message = assembler.header(bytes, start, end, loan);
      else if (type !== FRAME_METHOD) message = assembler.body(bytes, start, end, loan);
      else if (idOf(bytes, start, end) !== BASIC_PUBLISH) {
        method = decodeMethod(bytes, start, end);
        if (!handleMethod(channel, method)) return this.#tryLater();
      } else if (!this.#connection.gate.admits(channel)) return false;
      // A new address costs a whole routing, which can be slow if the key is long.
      else if (assembler.begin(bytes, start, end)) this.#connection.input.spend(2 * (end - start));
      if (message) channel.publishing.publish(message, method as Method<'basic.publish'>);
    } catch (error) {
      this.#connection.fail(error, channel, method);
    }
    return true;
  }

  leaveChunk(): void {
    this.#last?.assembler.leaveChunk();
  }

  close(channel: Channel, cause: CloseCause): void {
    this.open.delete(channel.number);
    if (this.#last === channel) this.#last = undefined;
    if (cause === 'error') this.#closing.add(channel.number);
    closeChannels([channel], cause);
  }

  closeAll(cause: CloseCause): void {
    const channels = [...this.open.values()];
    this.#last = undefined;
    closeChannels(channels, cause);
    this.open.clear();
  }

  /** Only the channel of the last frame refers to a chunk. */
  #switchTo(number: number): Channel | undefined {
    this.leaveChunk();
    return (this.#last = this.open.get(number));
  }

  #tryLater(): false {
    setTimeout(() => this.#connection.input.resume(), 1);
    return false;
  }

  #discard(type: number, number: number, id: number): true {
    const connection = this.#connection;
    if (type !== FRAME_METHOD) return true;
    if (id === CHANNEL_CLOSE_OK) this.#closing.delete(number);
    else if (id === CHANNEL_CLOSE) connection.output.method(number, 'channel.close-ok');
    else if (id === BASIC_PUBLISH) connection.broker.observer.publishDiscarded?.(connection, number, 'channel');
    return true;
  }

  #openChannel(number: number, method: Method): void {
    const connection = this.#connection;
    const { user, broker, terms } = connection;
    if (method.name !== 'channel.open')
      throw new Refusal('CHANNEL_ERROR', "expected 'channel.open'", { rule: 'channel-not-open' });
    const count = this.open.size + this.#closing.size;
    const userLimit = user?.limits['max-channels'] ?? -1;
    const refuse = (scope: RefusalFacts['scope'], value: number, text: string): void =>
      connection.fail(new Refusal('NOT_ALLOWED', text, { rule: 'channel-limit', scope, value }));
    if (terms.channelMax > 0 && count >= terms.channelMax) {
      const text = `number of channels opened (${count}) has reached the negotiated channel_max (${terms.channelMax})`;
      return refuse('connection', terms.channelMax, text);
    }
    if (userLimit >= 0) {
      const ofUser = [...broker.connections].reduce(
        (sum, other) => sum + (other.user === user ? other.channels.size : 0),
        0,
      );
      if (ofUser >= userLimit) {
        const text = `number of channels opened for user '${user?.name ?? ''}' has reached the maximum allowed user limit of (${userLimit})`;
        return refuse('user', userLimit, text);
      }
    }
    checkRoomForChannel(broker);
    const channel = new Channel(connection, connection.vhost as Vhost, number);
    this.open.set(number, channel);
    broker.observer.method?.(connection, channel, method);
    channel.send('channel.open-ok');
  }
}
