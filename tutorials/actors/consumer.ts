import { setTimeout as sleep } from 'node:timers/promises';
import type { Channel, ConsumeMessage } from 'amqplib';
import type { ActorCommand, ActorStatus, Consumer, HeldMessage } from '../contract/index.ts';
import { amqplibTable } from './amqplib-fields.ts';
import { ActorError } from './failure.ts';
import type { ActorConnection, Connection } from './connection.ts';
import { type Settler, SpokenConnection } from './protocols/spoken-connection.ts';
import { ActorClient, previewOf } from './client.ts';

/** Without a prefetch a slow consumer takes in a whole backlog. It is stopped before that exhausts the thread. */
const HOLD_LIMIT = { messages: 200_000, bytes: 256 * 1024 * 1024 };
const HELD_SHOWN = 20;
const MEMORY_LIMIT = 100_000;

interface Subscription {
  connection: ActorConnection;
  settler: Settler;
  /** An actor that speaks another protocol has none. */
  channel: Channel | undefined;
  queue: string;
  /** Holds what is received and not finished, oldest first. */
  inbox: Set<ConsumeMessage>;
  bytes: number;
  working: boolean;
  /** The work taken on so far ends at this time. Keeping it exact lets work of under a millisecond add up to a true rate. */
  freeAt: number;
}

function isJson(content: Buffer): boolean {
  try {
    JSON.parse(content.toString());
    return true;
  } catch {
    return false;
  }
}

/** How often this queue has already dead-lettered the message because it was rejected. */
function rejections({ properties }: ConsumeMessage, queue: string): number {
  const deaths = properties.headers?.['x-death'];
  if (!Array.isArray(deaths)) return 0;
  return deaths.find((death) => death.queue === queue && death.reason === 'rejected')?.count ?? 0;
}

/** Adds to a set that forgets its oldest entries, and says whether the entry is new. */
function note(memory: Set<string>, entry: string): boolean {
  if (memory.has(entry)) return false;
  if (memory.size >= MEMORY_LIMIT) for (const old of [...memory].slice(0, MEMORY_LIMIT / 2)) memory.delete(old);
  memory.add(entry);
  return true;
}

/** Works on one message at a time, as a single-threaded worker does. */
export class ConsumerClient extends ActorClient<Consumer> {
  #subscription: Subscription | undefined;
  /** These two stand for a database, so they outlive a crash. */
  readonly #doneIds = new Set<string>();
  readonly #crashedOn = new Set<string>();

  get busy(): boolean {
    return this.holding().held.length > 0;
  }

  settle({ how, deliveryTag, requeue }: Extract<ActorCommand, { type: 'settle' }>): void {
    this.connected();
    const { name, ack } = this.actor;
    if (ack !== 'hand' && ack !== 'never') throw new Error(`${name} settles its messages by itself`);
    const subscription = this.#subscription;
    const message = [...(subscription?.inbox ?? [])].find(
      ({ fields }) => !deliveryTag || fields.deliveryTag === deliveryTag,
    );
    if (!subscription || !message)
      throw new Error(`${name} holds no ${deliveryTag ? `delivery ${deliveryTag}` : 'message'}`);
    if (how === 'ack') {
      this.#complete(subscription, message);
      subscription.settler.ack(message);
    } else {
      this.counts.failed++;
      if (how === 'nack') subscription.settler.nack(message, false, requeue);
      else subscription.settler.reject(message, requeue);
    }
    this.#forget(subscription, message);
  }

  override reset(): void {
    super.reset();
    this.#doneIds.clear();
    this.#crashedOn.clear();
  }

  protected async begin(connection: Connection | SpokenConnection): Promise<void> {
    if (connection instanceof SpokenConnection) {
      const spoken = this.#subscribe({ connection, settler: connection, channel: undefined, queue: this.actor.queue });
      return connection.consume(this.actor, (message) => this.#receive(spoken, message));
    }
    const { subscribe, ack, prefetch } = this.actor;
    const channel = await connection.channel();
    let { queue } = this.actor;
    if (subscribe) {
      ({ queue } = await channel.assertQueue('', { exclusive: true, durable: false }));
      await this.#bind(channel, queue);
    }
    if (queue === '') return;
    if (ack !== 'auto' && prefetch > 0) await channel.prefetch(prefetch);
    const subscription = this.#subscribe({ connection, settler: channel, channel, queue });
    const options = { noAck: ack === 'auto', arguments: amqplibTable(this.actor.arguments) };
    await channel.consume(queue, (message) => this.#receive(subscription, message), options);
  }

  protected adjust(): void {
    // Each message is worked on with the settings of the moment, so there is nothing to restart.
  }

  protected override holding(): Pick<ActorStatus, 'held' | 'unfinished'> {
    if (!this.#subscription || this.#subscription.connection.ended.aborted) return super.holding();
    const { inbox } = this.#subscription;
    const held: HeldMessage[] = [];
    for (const { fields, content } of inbox) {
      const { deliveryTag, routingKey, redelivered } = fields;
      if (held.push({ deliveryTag, routingKey, redelivered, preview: previewOf(content) }) === HELD_SHOWN) break;
    }
    const { ack } = this.actor;
    return { held, unfinished: Math.min(inbox.size, ack === 'auto' ? Infinity : Number(ack === 'early')) };
  }

  protected async rejoin(): Promise<void> {
    const subscription = this.#subscription;
    if (subscription?.channel)
      await this.#bind(subscription.channel, subscription.queue).catch((error: unknown) =>
        subscription.connection.fail(error),
      );
  }

  #subscribe(ends: Pick<Subscription, 'connection' | 'settler' | 'channel' | 'queue'>): Subscription {
    return (this.#subscription = { ...ends, inbox: new Set(), bytes: 0, working: false, freeAt: 0 });
  }

  async #bind(channel: Channel, queue: string): Promise<void> {
    const { subscribe } = this.actor;
    if (subscribe) for (const key of subscribe.routingKeys) await channel.bindQueue(queue, subscribe.exchange, key);
  }

  #receive(subscription: Subscription, message: ConsumeMessage | null): void {
    const { connection, queue, inbox } = subscription;
    if (connection.ended.aborted) return;
    if (!message) {
      const text = `the broker cancelled this consumer of '${queue}'`;
      return connection.fail(new ActorError({ cause: 'cancelled', queue }, text));
    }
    inbox.add(message);
    subscription.bytes += message.content.length;
    this.counts.received++;
    this.changed();
    if (inbox.size > HOLD_LIMIT.messages || subscription.bytes > HOLD_LIMIT.bytes) {
      const text = `it ran out of room holding ${inbox.size} messages: use manual acks and a prefetch`;
      return connection.fail(new ActorError({ cause: 'overloaded', held: inbox.size }, text));
    }
    if (this.actor.ack !== 'hand' && this.actor.ack !== 'never' && !subscription.working) void this.#work(subscription);
  }

  async #work(subscription: Subscription): Promise<void> {
    const { connection, settler, inbox } = subscription;
    subscription.working = true;
    subscription.freeAt = Math.max(subscription.freeAt, performance.now());
    try {
      for (const message of inbox) {
        if (this.actor.ack === 'early') settler.ack(message);
        const repeat = this.actor.idempotent && this.#doneIds.has(String(message.properties.messageId));
        if (!repeat) subscription.freeAt += this.actor.workMs;
        const remainingMs = subscription.freeAt - performance.now();
        if (remainingMs >= 1) await sleep(remainingMs, undefined, { signal: connection.ended });
        if (repeat) this.counts.skipped++;
        else if (this.#fails(message)) await this.#fail(subscription, message);
        else this.#complete(subscription, message);
        connection.ended.throwIfAborted();
        if (inbox.has(message) && this.actor.ack === 'manual') settler.ack(message);
        this.#forget(subscription, message);
      }
    } catch (error) {
      connection.fail(error);
    }
    subscription.working = false;
  }

  #fails({ content }: ConsumeMessage): boolean {
    const { failOn, parsesJson, failureRate } = this.actor;
    return (
      (failOn !== undefined && content.includes(failOn)) ||
      (parsesJson && !isJson(content)) ||
      Math.random() < failureRate
    );
  }

  /** Leaves the message in the inbox if it is still to be acked. */
  async #fail(subscription: Subscription, message: ConsumeMessage): Promise<void> {
    const { onFailure, giveUp, ack } = this.actor;
    if (onFailure === 'crash') {
      this.#complete(subscription, message);
      if (!note(this.#crashedOn, previewOf(message.content))) return;
      this.counts.failed++;
      // The work must have reached the broker before the crash, and any answer on this channel shows that it has.
      await subscription.channel?.checkQueue(subscription.queue);
      this.crash();
      return;
    }
    this.counts.failed++;
    if (giveUp && rejections(message, subscription.queue) + 1 >= giveUp.attempts) {
      subscription.channel?.sendToQueue(giveUp.queue, message.content, { ...message.properties, userId: undefined });
    } else if (ack === 'manual') {
      subscription.settler.reject(message, onFailure === 'requeue');
      this.#forget(subscription, message);
    }
  }

  #complete({ channel }: Subscription, { content, fields, properties }: ConsumeMessage): void {
    const { replyTo, correlationId, messageId, contentType } = properties as Partial<
      Record<keyof typeof properties, string>
    >;
    const { name, outputQueue, outputExchange, idempotent } = this.actor;
    if (outputQueue) channel?.sendToQueue(outputQueue, content, { messageId, persistent: true });
    if (outputExchange) channel?.publish(outputExchange, fields.routingKey, content, { contentType, persistent: true });
    if (replyTo) channel?.sendToQueue(replyTo, Buffer.concat([Buffer.from(`${name}: `), content]), { correlationId });
    if (idempotent && messageId !== undefined) note(this.#doneIds, messageId);
    this.counts.done++;
    this.remember(content);
  }

  #forget(subscription: Subscription, message: ConsumeMessage): void {
    if (subscription.inbox.delete(message)) subscription.bytes -= message.content.length;
    this.changed();
  }
}
