import { setImmediate as nextTurn } from 'node:timers/promises';
import { integerOf, longField, textOf } from '../../../fields/index.ts';
import type { Message } from '../../message/message.ts';
import { STORED } from '../../message/outcome.ts';
import { Entry } from '../../queue/entry.ts';
import type { Outline } from '../../queue/paging/page-list.ts';
import { SortedEntries } from '../../queue/paging/sorted-entries.ts';
import { Timer } from '../../scheduling/clock.ts';
import type { Exchange } from '../exchange.ts';
import { findRoute, follow } from './route.ts';

/** RabbitMQ's plugin routes a message with a longer delay at once. */
const LONGEST_DELAY_MS = 2 ** 32 - 1;
const RELEASES_PER_TURN = 2000;

const byDueTime = (a: Outline, b: Outline): number => a.time - b.time || a.sequence - b.sequence;

/** The messages that an `x-delayed-message` exchange holds. It routes each when it is due, by the bindings of that time. */
export class DelayLine {
  readonly exchange: Exchange;
  readonly ownerId: number;
  readonly #held: SortedEntries;
  readonly #timer: Timer;
  #sequence = 0;

  constructor(exchange: Exchange, ownerId: number) {
    this.exchange = exchange;
    this.ownerId = ownerId;
    this.#held = new SortedEntries(exchange.vhost, byDueTime);
    this.#timer = new Timer(exchange.vhost.clock, () => this.#releaseDue());
  }

  get count(): number {
    return this.#held.count;
  }

  /** Returns how long it holds this message: 0 for not at all. */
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
    this.#add(entry);
    return durable ? STORED : 0;
  }

  restore(entry: Entry): void {
    entry.message = entry.message.detached();
    this.#add(entry);
  }

  /** The soonest comes first. Use it up before anything else happens. */
  browse(skip: number): Iterable<Entry> {
    return this.#held.browse(skip);
  }

  /** Empties a deleted exchange. Resolves when the log has been told of every message. */
  async empty(): Promise<void> {
    const { vhost, durable } = this.exchange;
    this.#timer.cancel();
    for (let done = 1; durable && this.count > 0 && vhost.running; done++) {
      vhost.messages.remove(this.#held.take(false));
      if (done % RELEASES_PER_TURN === 0) await nextTurn();
    }
    this.unload();
  }

  /** Frees its memory and leaves the log as it is. */
  unload(): void {
    this.#held.clear();
  }

  get #nextDueAt(): number {
    return this.#held.first?.time ?? Infinity;
  }

  #add(entry: Entry): void {
    entry.sequence = ++this.#sequence;
    this.#held.add(entry);
    this.#timer.by(entry.time);
  }

  #releaseDue(): void {
    const { clock, messages } = this.exchange.vhost;
    const now = clock.now();
    for (let left = RELEASES_PER_TURN; left > 0 && !messages.congested && this.#nextDueAt <= now;) {
      const entry = this.#held.take();
      left -= entry.message.weight;
      this.#release(entry);
    }
    this.#timer.by(this.#nextDueAt);
  }

  #release(entry: Entry): void {
    const { exchange } = this;
    // The plugin negates the header, which also keeps the message from being delayed again.
    const message = entry.message.withHeaders([['x-delay', longField(-this.delayOf(entry.message))]]);
    const route = findRoute(exchange, message.routingKey, message);
    exchange.vhost.observer.released?.(exchange, message, route);
    // It was counted when it came.
    exchange.counts.received--;
    follow(route, message.withTtl(), exchange);
    exchange.vhost.messages.remove(entry);
    entry.release();
  }
}
