import { setTimeout as sleep } from 'node:timers/promises';
import type { Channel, ConsumeMessage } from 'amqplib';
import type { ActorCommand, Consumer, HeldMessage } from '../contract/index.ts';
import { amqplibTable } from './amqplib-fields.ts';
import { GivingUp } from './failure.ts';
import type { Link } from './connection.ts';
import { Player, previewOf } from './client.ts';

/** Without a prefetch a slow consumer takes in a whole backlog. It is stopped before that exhausts the thread. */
const HOLD_LIMIT = { messages: 200_000, bytes: 256 * 1024 * 1024 };
const HELD_SHOWN = 20;
const MEMORY_LIMIT = 100_000;

interface Session {
  link: Link;
  channel: Channel;
  queue: string;
  /** Received and not finished, oldest first. */
  inbox: Set<ConsumeMessage>;
  bytes: number;
  working: boolean;
  /** When the work taken on so far ends. Keeping this exact lets work of under a millisecond add up to a true rate. */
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
export class ConsumerPlayer extends Player<Consumer> {
  #session: Session | undefined;
  /** These two stand for a database, so they outlive a crash. */
  readonly #doneIds = new Set<string>();
  readonly #crashedOn = new Set<string>();

  get busy(): boolean {
    return this.held().length > 0;
  }

  settle({ how, deliveryTag, requeue }: Extract<ActorCommand, { type: 'settle' }>): void {
    this.connected();
    const { name, ack } = this.actor;
    if (ack !== 'hand' && ack !== 'never') throw new Error(`${name} settles its messages by itself`);
    const session = this.#session;
    const message = [...(session?.inbox ?? [])].find(
      ({ fields }) => !deliveryTag || fields.deliveryTag === deliveryTag,
    );
    if (!session || !message)
      throw new Error(`${name} holds no ${deliveryTag ? `delivery ${deliveryTag}` : 'message'}`);
    if (how === 'ack') {
      this.#complete(session, message);
      session.channel.ack(message);
    } else {
      this.counts.failed++;
      if (how === 'nack') session.channel.nack(message, false, requeue);
      else session.channel.reject(message, requeue);
    }
    this.#letGo(session, message);
  }

  override rewind(): void {
    super.rewind();
    this.#doneIds.clear();
    this.#crashedOn.clear();
  }

  protected async begin(link: Link): Promise<void> {
    const { subscribe, ack, prefetch } = this.actor;
    const channel = await link.channel();
    let { queue } = this.actor;
    if (subscribe) {
      ({ queue } = await channel.assertQueue('', { exclusive: true, durable: false }));
      await this.#bind(channel, queue);
    }
    if (queue === '') return;
    if (ack !== 'auto' && prefetch > 0) await channel.prefetch(prefetch);
    const session: Session = { link, channel, queue, inbox: new Set(), bytes: 0, working: false, freeAt: 0 };
    this.#session = session;
    const options = { noAck: ack === 'auto', arguments: amqplibTable(this.actor.arguments) };
    await channel.consume(queue, (message) => this.#receive(session, message), options);
  }

  protected adjust(): void {
    // Each message is worked on with the settings of the moment, so there is nothing to restart.
  }

  protected held(): HeldMessage[] {
    const held: HeldMessage[] = [];
    if (!this.#session || this.#session.link.ended.aborted) return held;
    for (const { fields, content } of this.#session.inbox) {
      const { deliveryTag, routingKey, redelivered } = fields;
      if (held.push({ deliveryTag, routingKey, redelivered, preview: previewOf(content) }) === HELD_SHOWN) break;
    }
    return held;
  }

  protected unfinished(): number {
    const session = this.#session;
    if (!session || session.link.ended.aborted) return 0;
    if (this.actor.ack === 'early') return Math.min(1, session.inbox.size);
    return this.actor.ack === 'auto' ? session.inbox.size : 0;
  }

  protected async rejoin(): Promise<void> {
    const session = this.#session;
    if (session) await this.#bind(session.channel, session.queue).catch((error: unknown) => session.link.fail(error));
  }

  async #bind(channel: Channel, queue: string): Promise<void> {
    const { subscribe } = this.actor;
    if (subscribe) for (const key of subscribe.routingKeys) await channel.bindQueue(queue, subscribe.exchange, key);
  }

  #receive(session: Session, message: ConsumeMessage | null): void {
    const { link, inbox } = session;
    if (link.ended.aborted) return;
    if (!message)
      return link.fail(
        new GivingUp(
          { cause: 'cancelled', queue: session.queue },
          `the broker cancelled this consumer of '${session.queue}'`,
        ),
      );
    inbox.add(message);
    session.bytes += message.content.length;
    this.counts.received++;
    this.changed();
    if (inbox.size > HOLD_LIMIT.messages || session.bytes > HOLD_LIMIT.bytes) {
      return link.fail(
        new GivingUp(
          { cause: 'overloaded', held: inbox.size },
          `it ran out of room holding ${inbox.size} messages: use manual acks and a prefetch`,
        ),
      );
    }
    if (this.actor.ack !== 'hand' && this.actor.ack !== 'never' && !session.working) void this.#work(session);
  }

  async #work(session: Session): Promise<void> {
    const { link, channel, inbox } = session;
    session.working = true;
    session.freeAt = Math.max(session.freeAt, performance.now());
    try {
      for (const message of inbox) {
        if (this.actor.ack === 'early') channel.ack(message);
        const repeat = this.actor.idempotent && this.#doneIds.has(String(message.properties.messageId));
        if (!repeat) session.freeAt += this.actor.workMs;
        const remainingMs = session.freeAt - performance.now();
        if (remainingMs >= 1) await sleep(remainingMs, undefined, { signal: link.ended });
        if (repeat) this.counts.skipped++;
        else if (this.#fails(message)) await this.#fail(session, message);
        else this.#complete(session, message);
        link.ended.throwIfAborted();
        if (inbox.has(message) && this.actor.ack === 'manual') channel.ack(message);
        this.#letGo(session, message);
      }
    } catch (error) {
      link.fail(error);
    }
    session.working = false;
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
  async #fail(session: Session, message: ConsumeMessage): Promise<void> {
    const { onFailure, giveUp, ack } = this.actor;
    if (onFailure === 'crash') {
      this.#complete(session, message);
      if (!note(this.#crashedOn, previewOf(message.content))) return;
      this.counts.failed++;
      // The work must have reached the broker before the crash, and any answer on this channel shows that it has.
      await session.channel.checkQueue(session.queue);
      this.crash();
      return;
    }
    this.counts.failed++;
    if (giveUp && rejections(message, session.queue) + 1 >= giveUp.attempts) {
      session.channel.sendToQueue(giveUp.queue, message.content, { ...message.properties, userId: undefined });
    } else if (ack === 'manual') {
      session.channel.reject(message, onFailure === 'requeue');
      this.#letGo(session, message);
    }
  }

  #complete({ channel }: Session, { content, properties }: ConsumeMessage): void {
    const { replyTo, correlationId, messageId } = properties as Partial<Record<keyof typeof properties, string>>;
    const { name, outputQueue, idempotent } = this.actor;
    if (outputQueue) channel.sendToQueue(outputQueue, content, { messageId, persistent: true });
    if (replyTo) channel.sendToQueue(replyTo, Buffer.concat([Buffer.from(`${name}: `), content]), { correlationId });
    if (idempotent && messageId !== undefined) note(this.#doneIds, messageId);
    this.counts.done++;
    this.remember(content);
  }

  #letGo(session: Session, message: ConsumeMessage): void {
    if (session.inbox.delete(message)) session.bytes -= message.content.length;
    this.changed();
  }
}
