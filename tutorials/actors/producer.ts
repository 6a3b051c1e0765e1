import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Producer } from '../contract/index.ts';
import { amqplibTable } from './amqplib-fields.ts';
import type { ActorConnection, Connection } from './connection.ts';
import type { Verdict } from './protocols/speaker.ts';
import { SpokenConnection } from './protocols/spoken-connection.ts';
import { openPublishChannel, type Outgoing, type Publisher, windowOf } from './publish-channel.ts';
import { ActorClient } from './client.ts';
import { Replies } from './replies.ts';

/** How many messages go out before the other actors get a turn. */
const MESSAGES_PER_TURN = 200;
/** A fault can withhold confirms for ever, and an edit waits no longer than this. */
const PAUSE_TIMEOUT_MS = 5000;

export interface Sending {
  count: number;
  perSecond?: number;
  /** Overrides the producer's settings for these messages. */
  message?: Partial<Producer>;
}

interface Channels {
  connection: ActorConnection;
  publisher: Publisher;
  replies: Replies | undefined;
}

function compose(producer: Producer, number: number, routingKey: string): Outgoing {
  const fill = (template: string): string =>
    template.replace(/\{(n|key)\}/g, (_, name) => (name === 'n' ? String(number) : routingKey));
  const headers = amqplibTable(producer.headers);
  const { exchange, persistent, mandatory, contentType, correlationId, replyTo, priority } = producer;
  const messageId = producer.messageId === undefined ? undefined : fill(producer.messageId);
  const expiration = producer.expirationMs;
  return {
    producer,
    exchange,
    routingKey,
    content:
      producer.bodyEncoding === 'base64' ? Buffer.from(producer.body, 'base64') : Buffer.from(fill(producer.body)),
    options: { headers, persistent, mandatory, contentType, correlationId, replyTo, priority, messageId, expiration },
  };
}

export class ProducerClient extends ActorClient<Producer> {
  #channels: Channels | undefined;
  #steady: AbortController | undefined;
  #sendings = 0;
  #number = 0;

  get busy(): boolean {
    return this.#sendings > 0;
  }

  /** Throws at once if it cannot send. Resolves, with the milliseconds taken, when the broker has everything. */
  send(sending: Sending): Promise<number> {
    const { ended } = this.connected();
    if (!this.#channels) throw new Error(`${this.actor.name} is still connecting`);
    return this.#run(this.#channels, sending, ended);
  }

  /** Stops sending by itself, until it is given settings or resumed. Resolves when the broker has what it sent. */
  async pause(): Promise<void> {
    this.#steady?.abort();
    await Promise.race([
      Promise.allSettled([this.#channels?.publisher.flush()]),
      sleep(PAUSE_TIMEOUT_MS, undefined, { ref: false }),
    ]);
  }

  override reset(): void {
    super.reset();
    this.#number = 0;
  }

  protected async begin(connection: Connection | SpokenConnection): Promise<void> {
    this.#channels = undefined;
    const count = (verdict: Verdict): void => {
      this.counts[verdict === 'returned' ? verdict : verdict ? 'confirmed' : 'nacked']++;
      this.changed();
    };
    if (connection instanceof SpokenConnection) {
      const publisher = connection.publisher(windowOf(this.actor.confirms), count);
      this.#channels = { connection, publisher, replies: undefined };
      this.adjust();
      return;
    }
    const publisher = await openPublishChannel(connection, this.actor.confirms, count);
    publisher.channel.on('return', () => count('returned'));
    const replies = this.actor.calls && (await Replies.listen(publisher.channel, this.actor.replyQueue));
    this.#channels = { connection, publisher, replies };
    this.adjust();
  }

  protected adjust(): void {
    this.#steady?.abort();
    const perSecond = this.actor.ratePerSecond;
    if (perSecond === 0 || !this.#channels) return;
    this.#steady = new AbortController();
    const signal = AbortSignal.any([this.#steady.signal, this.#channels.connection.ended]);
    void this.#run(this.#channels, { count: Infinity, perSecond }, signal);
  }

  protected rejoin(): void {
    if (this.#steady?.signal.aborted) this.adjust();
  }

  /** Never rejects: a failure ends the connection, which puts it in the actor's status. */
  async #run(channels: Channels, { count, perSecond, message }: Sending, signal: AbortSignal): Promise<number> {
    const startedAt = performance.now();
    const producer = { ...this.actor, ...message };
    this.#sendings++;
    try {
      for (let index = 0; index < count; index++) {
        const earlyMs = perSecond ? startedAt + (index * 1000) / perSecond - performance.now() : 0;
        if (earlyMs >= 1) await sleep(earlyMs, undefined, { signal });
        else if (index % MESSAGES_PER_TURN === MESSAGES_PER_TURN - 1) await nextTurn();
        if (producer.workMs > 0) await sleep(producer.workMs, undefined, { signal });
        signal.throwIfAborted();
        const keys = producer.routingKeys;
        const turn = message?.routingKeys ? index : this.#number;
        this.#number++;
        if (channels.replies) await this.#call(channels, channels.replies, producer);
        else await this.#publish(channels, compose(producer, this.#number, keys[turn % keys.length] ?? ''));
      }
      if (!channels.replies) await channels.publisher.flush();
    } catch (error) {
      if (!signal.aborted) channels.connection.fail(error);
    } finally {
      this.#sendings--;
    }
    return performance.now() - startedAt;
  }

  #publish({ publisher }: Channels, message: Outgoing): Promise<unknown> | undefined {
    const ready = publisher.publish(message);
    this.counts.sent++;
    this.changed();
    return ready;
  }

  /** Sends one request to each routing key. In series, the first that goes unanswered ends the call. */
  async #call(channels: Channels, replies: Replies, producer: Producer): Promise<void> {
    const number = this.#number;
    const ask = async (routingKey: string): Promise<boolean> => {
      const { reply, ...address } = replies.expect(producer.timeoutMs);
      const request = compose(producer, number, routingKey);
      await this.#publish(channels, { ...request, options: { ...request.options, ...address } });
      const content = await reply;
      this.counts[content ? 'replies' : 'timeouts']++;
      if (content) this.remember(content);
      this.changed();
      return content !== undefined;
    };
    if (producer.calls === 'parallel') await Promise.all(producer.routingKeys.map(ask));
    else for (const routingKey of producer.routingKeys) if (!(await ask(routingKey))) return;
  }
}
