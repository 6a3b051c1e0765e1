import type { CloseCause, Message } from '../../core/index.ts';
import { Refusal, u32At } from '../../fields/index.ts';
import { unexpectedFrame } from './assembler.ts';
import { Channel } from './channel.ts';
import { decodeMethod, FRAME_HEADER, FRAME_METHOD, type Method, methodId } from './codec/index.ts';
import type { Connection } from './connection.ts';
import { handleMethod } from './handlers.ts';

const BASIC_PUBLISH = methodId('basic.publish');
const CHANNEL_CLOSE = methodId('channel.close');
const CHANNEL_CLOSE_OK = methodId('channel.close-ok');

const idOf = (bytes: Buffer, start: number, end: number): number => (end - start >= 4 ? u32At(bytes, start) : 0);

export const isPublish = (type: number, bytes: Buffer, start: number, end: number): boolean =>
  type === FRAME_METHOD && idOf(bytes, start, end) === BASIC_PUBLISH;

/** A connection's channels: opens and closes them, and gives each its frames. */
export class ChannelSet {
  readonly #open = new Map<number, Channel>();
  readonly #connection: Connection;
  /** The broker has closed these, and the client has not yet agreed. What is still on its way to them is discarded. */
  readonly #closing = new Set<number>();
  #last: Channel | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Returns false if the frame must wait. */
  frame(type: number, number: number, bytes: Buffer, start: number, end: number): boolean {
    // With `?.`, each new connection would compare `undefined` with a number, and V8 would compile this again.
    const last = this.#last;
    const channel = last !== undefined && last.number === number ? last : this.#switchTo(number);
    if (channel?.session.waiting) return false;
    let method: Method | undefined;
    try {
      if (!channel) {
        if (this.#closing.has(number)) return this.#discard(type, number, idOf(bytes, start, end));
        if (type !== FRAME_METHOD) throw unexpectedFrame('method frame', 'method');
        this.#openChannel(number, (method = decodeMethod(bytes, start, end)));
        return true;
      }
      const { assembler, session } = channel;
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
        if (!handleMethod(channel, method)) return false;
      } else if (!this.#connection.client.admitsPublish(session)) return false;
      // A new address costs a whole routing, which can be slow if the key is long.
      else if (assembler.begin(bytes, start, end)) this.#connection.input.spend(2 * (end - start));
      if (!message) return true;
      const { mandatory, immediate } = method as Method<'basic.publish'>;
      if (immediate) throw new Refusal('NOT_IMPLEMENTED', 'immediate=true', { rule: 'immediate' });
      session.publishing.publish(message, mandatory);
    } catch (error) {
      this.#connection.fail(error, channel, method);
    }
    return true;
  }

  leaveChunk(): void {
    this.#last?.assembler.leaveChunk();
  }

  remove(channel: Channel, cause: CloseCause): void {
    this.#open.delete(channel.number);
    if (this.#last === channel) this.#last = undefined;
    if (cause === 'error') this.#closing.add(channel.number);
  }

  /** Only the channel of the last frame refers to a chunk. */
  #switchTo(number: number): Channel | undefined {
    this.leaveChunk();
    return (this.#last = this.#open.get(number));
  }

  #discard(type: number, number: number, id: number): true {
    const { client, output } = this.#connection;
    if (type !== FRAME_METHOD) return true;
    if (id === CHANNEL_CLOSE_OK) this.#closing.delete(number);
    else if (id === CHANNEL_CLOSE) output.method(number, 'channel.close-ok');
    else if (id === BASIC_PUBLISH) client.broker.observer.publishDiscarded?.(client, number, 'channel');
    return true;
  }

  #openChannel(number: number, method: Method): void {
    const { channelMax } = this.#connection.client.terms;
    if (method.name !== 'channel.open')
      throw new Refusal('CHANNEL_ERROR', "expected 'channel.open'", { rule: 'channel-not-open' });
    const count = this.#open.size + this.#closing.size;
    if (channelMax > 0 && count >= channelMax) {
      const text = `number of channels opened (${count}) has reached the negotiated channel_max (${channelMax})`;
      throw new Refusal('NOT_ALLOWED', text, { rule: 'channel-limit', scope: 'connection', value: channelMax });
    }
    const channel = new Channel(this.#connection, number);
    this.#open.set(number, channel);
    channel.send('channel.open-ok');
  }
}
