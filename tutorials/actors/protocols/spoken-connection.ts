import { once } from 'node:events';
import type { ConsumeMessage } from 'amqplib';
import type { Ports } from '#broker/contract';
import type { Actor, Consumer, Endpoint, Speaks, SpokenProtocol } from '../../contract/index.ts';
import type { ActorConnection } from '../connection.ts';
import { ActorError } from '../failure.ts';
import { type Publisher, windowed } from '../publish-channel.ts';
import type { Dial, Received, Speaker, Verdict } from './speaker.ts';

const CLOSE_TIMEOUT_MS = 5000;

/** A protocol's client is loaded when an actor first speaks it. */
const PROTOCOLS: Record<SpokenProtocol, { listener: keyof Ports; load: () => Promise<{ dial: Dial }> }> = {
  amqp10: { listener: 'amqp', load: () => import('./amqp10.ts') },
  mqtt: { listener: 'mqtt', load: () => import('./mqtt.ts') },
  stomp: { listener: 'web-stomp', load: () => import('./stomp.ts') },
  stream: { listener: 'stream', load: () => import('./stream.ts') },
};

/** A consumer settles its messages through this. */
export interface Settler {
  ack(message: ConsumeMessage): void;
  nack(message: ConsumeMessage, multiple: false, requeue: boolean): void;
  reject(message: ConsumeMessage, requeue: boolean): void;
}

/** Makes another protocol's connection look to an actor as much like amqplib's as it needs. */
export class SpokenConnection implements ActorConnection, Settler {
  readonly #speaker: Speaker;
  readonly #end: AbortController;
  readonly #received = new WeakMap<ConsumeMessage, Received>();
  #isFrozen = false;

  private constructor(speaker: Speaker, end: AbortController) {
    this.#speaker = speaker;
    this.#end = end;
  }

  static async open(actor: Actor, { protocol }: Speaks, endpoint: Endpoint, vhost: string): Promise<SpokenConnection> {
    const { listener, load } = PROTOCOLS[protocol];
    const port = endpoint.ports?.[listener];
    if (!port) throw new ActorError({ cause: 'plugin-off', protocol }, `the plugin for ${protocol} is off`);
    const ending = new AbortController();
    const end = (cause?: unknown): void => ending.abort(cause);
    const speaker = await (await load()).dial({ actor, endpoint, port, vhost, end });
    return new SpokenConnection(speaker, ending);
  }

  get ended(): AbortSignal {
    return this.#end.signal;
  }

  publisher(window: number, onVerdict: (verdict: Verdict) => void): Publisher {
    const answers = windowed(window, async ({ routingKey, content, producer }) => {
      const verdict = await this.#speaker.publish(routingKey, content, producer);
      if (verdict !== undefined && !this.ended.aborted) onVerdict(verdict);
    });
    // A publish whose connection is lost is never answered.
    const lost = this.ended.aborted ? Promise.resolve() : once(this.ended, 'abort');
    const unlessLost = (wait: Promise<unknown> | undefined): Promise<unknown> | undefined =>
      wait && Promise.race([wait, lost]);
    return {
      publish: (message) => unlessLost(answers.publish(message)),
      flush: () => Promise.race([answers.flush().then(() => this.#speaker.flush()), lost]),
    };
  }

  consume(consumer: Consumer, receive: (message: ConsumeMessage) => void): Promise<void> {
    let deliveryTag = 0;
    return this.#speaker.subscribe(consumer, (received) => {
      const { key: routingKey, content, redelivered } = received;
      const fields = { deliveryTag: ++deliveryTag, routingKey, redelivered, exchange: '', consumerTag: '' };
      const message = { fields, content, properties: {} } as ConsumeMessage;
      this.#received.set(message, received);
      receive(message);
    });
  }

  ack(message: ConsumeMessage): void {
    this.#received.get(message)?.settle('ack');
  }

  nack(message: ConsumeMessage, _multiple: false, requeue: boolean): void {
    this.reject(message, requeue);
  }

  reject(message: ConsumeMessage, requeue: boolean): void {
    this.#received.get(message)?.settle(requeue ? 'requeue' : 'reject');
  }

  fail(error: unknown): void {
    this.#end.abort(error);
  }

  async close(): Promise<void> {
    this.#end.abort();
    if (this.#isFrozen) {
      this.drop();
      return;
    }
    const deadline = setTimeout(() => this.drop(), CLOSE_TIMEOUT_MS);
    await Promise.allSettled([this.#speaker.close()]);
    clearTimeout(deadline);
  }

  drop(): void {
    this.#end.abort();
    this.#speaker.drop();
  }

  freeze(): void {
    this.#isFrozen = true;
    this.#speaker.freeze();
  }
}
