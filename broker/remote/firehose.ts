import { randomBytes } from 'node:crypto';
import type { ChannelModel, ConsumeMessage } from 'amqplib';
import { z } from 'zod';
import type { RemoteLogin } from '../contract/index.ts';
import { TRACE_EXCHANGE } from '../core/index.ts';
import type { AmqpAddress } from './address.ts';
import { RabbitError } from './rabbit-api.ts';
import { FIREHOSE_NAME } from './reading.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const TICK_MS = 100;
/** At most this many copies are on their way here each tick. RabbitMQ drops the oldest of the rest, so a flood costs it no memory. */
const PREFETCH = 200;
const QUEUE_LIMITS = {
  'x-queue-type': 'classic',
  'x-max-length': 1000,
  'x-max-length-bytes': 8 * 2 ** 20,
  'x-overflow': 'drop-head',
};
/** About as many as the canvas can draw: 400 a second, after a burst of 1,000. */
const SHOWN_PER_TICK = 40;
const BURST = 1000;

const headersSchema = z.object({
  exchange_name: z.string(),
  routing_keys: z.array(z.coerce.string()),
  routed_queues: z.array(z.string()).catch([]),
  properties: z.record(z.string(), z.unknown()).catch({}),
  connection: z.string(),
  channel: z.number(),
  user: z.string(),
  redelivered: z.number().catch(0),
});

/** A copy from the firehose: of a publish, or with a `queue`, of a delivery. */
export type Trace = z.output<typeof headersSchema> & { queue: string | undefined; body: Buffer };

export interface FirehoseListener {
  traces(traces: Trace[]): void;
  /** The connection or the queue has gone, and not by `stop`. */
  ended(reason: string): void;
}

/** Reads a vhost's trace exchange through a bounded queue that goes with its connection. */
export class Firehose {
  /** How many copies came that were over the budget. Those that RabbitMQ dropped are not known. */
  skipped = 0;
  readonly #connection: ChannelModel;
  #timer: NodeJS.Timeout | undefined;
  #isOver = false;

  private constructor(connection: ChannelModel) {
    this.#connection = connection;
  }

  static async open(
    address: AmqpAddress,
    login: RemoteLogin,
    vhost: string,
    listener: FirehoseListener,
  ): Promise<Firehose> {
    const { connect } = await import('amqplib');
    let firehose: Firehose | undefined;
    try {
      const options = { timeout: CONNECT_TIMEOUT_MS, clientProperties: { connection_name: FIREHOSE_NAME } };
      // amqplib unescapes the vhost even when it is not given in a URL.
      firehose = new Firehose(
        await connect({ ...address, ...login, vhost: encodeURIComponent(vhost), heartbeat: 10 }, options),
      );
      await firehose.#consume(listener);
      return firehose;
    } catch (cause) {
      await firehose?.stop();
      const { message, code } = cause as NodeJS.ErrnoException;
      throw new RabbitError(
        0,
        `The firehose cannot be read at ${address.hostname}:${address.port}: ${message || String(code)}`,
        { cause },
      );
    }
  }

  async stop(): Promise<void> {
    this.#isOver = true;
    clearInterval(this.#timer);
    // It fails only if the connection has gone already, which is what is wanted.
    await Promise.allSettled([this.#connection.close()]);
  }

  async #consume(listener: FirehoseListener): Promise<void> {
    const end = (error?: Error): void => {
      if (this.#isOver || !this.#timer) return;
      void this.stop();
      listener.ended(error?.message ?? 'RabbitMQ closed its connection or deleted its queue');
    };
    const channel = await this.#connection.on('error', end).on('close', end).createChannel();
    channel.on('error', end);
    const { queue } = await channel.assertQueue(`${FIREHOSE_NAME}-${randomBytes(6).toString('hex')}`, {
      exclusive: true,
      durable: false,
      arguments: QUEUE_LIMITS,
    });
    await channel.prefetch(PREFETCH);
    await channel.bindQueue(queue, TRACE_EXCHANGE, '#');

    let budget = BURST;
    let traces: Trace[] = [];
    let latest: ConsumeMessage | undefined;
    await channel.consume(queue, (message) => {
      if (!message) {
        end();
        return;
      }
      latest = message;
      const trace = budget > 0 ? traceOf(message) : undefined;
      if (trace) traces.push(trace);
      if (budget > 0) budget--;
      else this.skipped++;
    });
    channel.on('close', () => (latest = undefined));
    this.#timer = setInterval(() => {
      if (latest) channel.ack(latest, true);
      if (traces.length > 0) listener.traces(traces);
      [traces, latest, budget] = [[], undefined, Math.min(BURST, budget + SHOWN_PER_TICK)];
    }, TICK_MS).unref();
  }
}

function traceOf({ fields, properties, content }: ConsumeMessage): Trace | undefined {
  const headers = headersSchema.safeParse(properties.headers).data;
  const queue = /^deliver\.(.*)$/s.exec(fields.routingKey)?.[1];
  return headers && { ...headers, queue, body: content };
}
