import type { ChannelModel, ConsumeMessage } from 'amqplib';
import { z } from 'zod';
import type { RemoteProblem } from '../contract/index.ts';
import { TRACE_EXCHANGE } from '../core/index.ts';
import { decodeHeader, integerOf, type Properties, PROPERTY_LIST, Refusal } from '../fields/index.ts';
import { type Destination, dial } from './dial.ts';
import { tapProperties } from './exact-properties.ts';
import { RemoteError } from './failures.ts';
import { FIREHOSE_NAME } from './reading.ts';

const TICK_MS = 100;
/** At most this many copies are on their way here each tick. RabbitMQ drops the oldest of the rest, so a flood costs it no memory. */
const PREFETCH = 200;
const QUEUE_LIMITS = {
  'x-queue-type': 'classic',
  'x-max-length': 2000,
  'x-max-length-bytes': 8 * 2 ** 20,
  'x-overflow': 'drop-head',
};
/** This is about as many as the canvas can draw: 400 a second, after a burst of 1,000. */
const SHOWN_PER_TICK = 40;
const BURST = 1000;
/**
 * RabbitMQ does not say when it drops copies. So large ones count as several, and a queue that has been full, by either
 * limit, holds more than the budget: some copies are then skipped here too, and every answer says that it is incomplete.
 */
const costOf = ({ length }: Buffer): number => 1 + Math.min(5, length >>> 12);

const headersSchema = z.object({
  exchange_name: z.string(),
  routing_keys: z.array(z.coerce.string()),
  routed_queues: z.array(z.string()).catch([]),
  connection: z.string(),
  channel: z.number(),
  user: z.string(),
  redelivered: z.number().catch(0),
});

/** The firehose sends one of these for each publish and, with a `queue`, for each delivery. */
export type Trace = z.output<typeof headersSchema> & {
  queue: string | undefined;
  properties: Properties;
  body: Buffer;
};

export interface FirehoseListener {
  /** So many copies were skipped after these. */
  traces(traces: Trace[], skipped: number): void;
  /** The connection or the queue has gone, and not by `stop`. */
  ended(reason: RemoteError): void;
}

/** Reads a vhost's trace exchange through a bounded queue that goes with its connection. */
export class Firehose {
  /** This counts the copies that came over the budget. Those that RabbitMQ dropped are not known. */
  skipped = 0;
  readonly #connection: ChannelModel;
  #timer: NodeJS.Timeout | undefined;
  /** An end is reported only after `open` has succeeded and before `stop`. */
  #isOpen = false;

  private constructor(connection: ChannelModel) {
    this.#connection = connection;
  }

  static async open(destination: Destination, listener: FirehoseListener): Promise<Firehose> {
    const firehose = await dial(destination, FIREHOSE_NAME, async (connection, queue) => {
      const opened = new Firehose(connection);
      await opened.#consume(queue, listener);
      return opened;
    });
    firehose.#isOpen = true;
    return firehose;
  }

  async stop(): Promise<void> {
    this.#isOpen = false;
    clearInterval(this.#timer);
    // It fails only if the connection has gone already, which is what is wanted.
    await Promise.allSettled([this.#connection.close()]);
  }

  async #consume(queue: string, listener: FirehoseListener): Promise<void> {
    const endWith = (code: RemoteProblem['code']): void => {
      if (!this.#isOpen) return;
      void this.stop();
      listener.ended(new RemoteError(code, {}));
    };
    const end = (): void => endWith('firehose-closed');
    const channel = await this.#connection.on('error', end).on('close', end).createChannel();
    channel.on('error', end);
    await channel.assertQueue(queue, {
      exclusive: true,
      durable: false,
      arguments: QUEUE_LIMITS,
    });
    await channel.prefetch(PREFETCH);
    await channel.bindQueue(queue, TRACE_EXCHANGE, '#');

    const encoded = tapProperties(this.#connection);
    let budget = BURST;
    let traces: Trace[] = [];
    let skipped = 0;
    let latest: ConsumeMessage | undefined;
    await channel.consume(queue, (message) => {
      if (!message) {
        endWith('firehose-queue-deleted');
        return;
      }
      latest = message;
      const bytes = encoded.shift();
      const trace = budget > 0 && bytes ? traceOf(message, bytes) : undefined;
      if (trace) traces.push(trace);
      if (budget > 0) budget -= costOf(message.content);
      else skipped++;
    });
    channel.on('close', () => {
      latest = undefined;
      clearInterval(this.#timer);
    });
    this.#timer = setInterval(() => {
      if (latest) channel.ack(latest, true);
      this.skipped += skipped;
      if (traces.length + skipped > 0) listener.traces(traces, skipped);
      [traces, skipped, latest, budget] = [[], 0, undefined, Math.min(BURST, budget + SHOWN_PER_TICK)];
    }, TICK_MS).unref();
  }
}

/** The firehose puts the traced message's properties in a table, under their HTTP names. */
function tracedProperties(encoded: Buffer): Properties {
  const traced = decodeHeader(encoded, 0, encoded.length, 'properties');
  const entries = PROPERTY_LIST.flatMap(({ name, kind, apiName }): [string, unknown][] => {
    const field = traced?.type === 'F' ? traced.value.get(apiName) : undefined;
    if (kind === 'table' || kind === 'text')
      return field?.type === (kind === 'text' ? 'S' : 'F') ? [[name, field.value]] : [];
    const value = integerOf(field);
    // RabbitMQ writes every number, even a timestamp, as a signed one of 32 bits.
    return value === undefined ? [] : [[name, value < 0 ? value >>> 0 : value]];
  });
  return Object.fromEntries(entries);
}

function traceOf({ fields, properties, content }: ConsumeMessage, encoded: Buffer): Trace | undefined {
  const headers = headersSchema.safeParse(properties.headers).data;
  const queue = /^deliver\.(.*)$/s.exec(fields.routingKey)?.[1];
  try {
    return headers && { ...headers, queue, properties: tracedProperties(encoded), body: content };
  } catch (error) {
    // RabbitMQ takes headers that are nested deeper than Warren reads.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
