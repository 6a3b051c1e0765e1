import TinyQueue from 'tinyqueue';
import { integerOf, longField, textOf } from '../protocol/index.ts';
import { Timer } from './clock.ts';
import { Entry } from './entry.ts';
import type { Exchange } from './exchange.ts';
import type { Message } from './message.ts';
import { STORED } from './outcome.ts';
import { findRoute, follow } from './route.ts';

/** RabbitMQ's plugin routes a message with a longer delay at once. */
const LONGEST_DELAY_MS = 2 ** 32 - 1;
const RELEASES_PER_TURN = 2000;

const byDueTime = (a: Entry, b: Entry): number => a.time - b.time || a.sequence - b.sequence;

/** The messages that an `x-delayed-message` exchange holds. It routes each when it is due, by the bindings of that time. */
export class DelayLine {
  readonly exchange: Exchange;
  readonly ownerId: number;
  #held = new TinyQueue<Entry>([], byDueTime);
  readonly #timer: Timer;
  #sequence = 0;

  constructor(exchange: Exchange, ownerId: number) {
    this.exchange = exchange;
    this.ownerId = ownerId;
    this.#timer = new Timer(exchange.vhost.clock, () => this.#releaseDue());
  }

  get count(): number {
    return this.#held.length;
  }

  /** How long it holds this message: 0 for not at all. */
  delayOf({ properties }: Pick<Message, 'properties'>): number {
    const field = properties.headers?.get('x-delay');
    const float = field?.type === 'd' || field?.type === 'f' ? field.value : undefined;
    const delayMs = Math.trunc(integerOf(field) ?? float ?? Number(textOf(field)));
    return delayMs > 0 && delayMs <= LONGEST_DELAY_MS ? delayMs : 0;
  }

  /** Returns `STORED` or 0. As in the plugin, a durable exchange keeps a message whatever its delivery mode. */
  hold(message: Message): number {
    const { vhost, durable } = this.exchange;
    const entry = new Entry(message);
    entry.time = vhost.clock.now() + this.delayOf(message);
    if (durable) vhost.messages.append(entry, this.ownerId, vhost.clock.toWall(entry.time));
    this.restore(entry);
    return durable ? STORED : 0;
  }

  restore(entry: Entry): void {
    entry.message = entry.message.detached();
    entry.sequence = ++this.#sequence;
    this.#held.push(entry);
    this.#timer.by(entry.time);
  }

  /** Soonest first. */
  browse(skip: number): Entry[] {
    return this.#held.data.toSorted(byDueTime).slice(skip);
  }

  empty(): void {
    this.#timer.cancel();
    for (const entry of this.#held.data) this.exchange.vhost.messages.remove(entry);
    this.#held = new TinyQueue<Entry>([], byDueTime);
  }

  #releaseDue(): void {
    const now = this.exchange.vhost.clock.now();
    const { messages } = this.exchange.vhost;
    for (
      let left = RELEASES_PER_TURN;
      left > 0 && !messages.congested && (this.#held.peek()?.time ?? Infinity) <= now;
    ) {
      const entry = this.#held.pop() as Entry;
      left -= entry.message.weight;
      this.#release(entry);
    }
    this.#timer.by(this.#held.peek()?.time ?? Infinity);
  }

  #release(entry: Entry): void {
    const { exchange } = this;
    // The plugin negates the header, which also keeps the message from being delayed again.
    const message = entry.message.withHeaders([['x-delay', longField(-this.delayOf(entry.message))]]);
    message.ttlMs = Number(entry.message.expiration ?? -1);
    const route = findRoute(exchange, message.routingKey, message);
    if (message.traceId !== 0) exchange.vhost.observer.released?.(exchange, message, route);
    // It was counted when it came.
    exchange.counts.received--;
    follow(route, message);
    exchange.vhost.messages.remove(entry);
  }
}
