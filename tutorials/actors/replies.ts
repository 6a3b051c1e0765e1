import { randomUUID } from 'node:crypto';
import type { Channel } from 'amqplib';
import type { Producer } from '../contract/index.ts';

const DIRECT_REPLY_TO = 'amq.rabbitmq.reply-to';

/** A caller's reply queue, and the requests that are waiting on it. */
export class Replies {
  readonly #queue: string;
  readonly #waiting = new Map<string, (reply: Buffer | undefined) => void>();

  private constructor(queue: string) {
    this.#queue = queue;
  }

  static async listen(channel: Channel, kind: Producer['replyQueue']): Promise<Replies> {
    const queue =
      kind === 'direct' ? DIRECT_REPLY_TO : (await channel.assertQueue('', { exclusive: true, durable: false })).queue;
    const replies = new Replies(queue);
    await channel.consume(
      queue,
      (message) => {
        if (message) replies.#waiting.get(String(message.properties.correlationId))?.(message.content);
      },
      { noAck: true },
    );
    return replies;
  }

  /** Returns the properties for one request, and its reply, which is `undefined` if none came in time. */
  expect(timeoutMs: number): { replyTo: string; correlationId: string; reply: Promise<Buffer | undefined> } {
    const correlationId = randomUUID().slice(0, 8);
    const reply = new Promise<Buffer | undefined>((resolve) => {
      const finish = (content?: Buffer): void => {
        clearTimeout(timer);
        this.#waiting.delete(correlationId);
        resolve(content);
      };
      const timer = setTimeout(finish, timeoutMs);
      this.#waiting.set(correlationId, finish);
    });
    return { replyTo: this.#queue, correlationId, reply };
  }
}
