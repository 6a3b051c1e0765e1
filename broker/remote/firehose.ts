import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChannelModel, ConsumeMessage } from 'amqplib';
import { z } from 'zod';
import { apiPath, type RemoteProblem, urlHost } from '../contract/index.ts';
import { TRACE_EXCHANGE } from '../core/index.ts';
import { decodeHeader, integerOf, type Properties, PROPERTY_LIST, Refusal } from '../fields/index.ts';
import type { AmqpAddress } from './address.ts';
import { tapProperties } from './exact-properties.ts';
import { networkProblem, onStatus, RemoteError } from './failures.ts';
import type { RabbitApi } from './rabbit-api.ts';
import { FIREHOSE_NAME } from './reading.ts';

const CONNECT_TIMEOUT_MS = 10_000;
/** A queue declared on one node of a cluster may take a moment to be known on another. */
const LOOKS_FOR_QUEUE = 5;
const TICK_MS = 100;
/** At most this many copies are on their way here each tick. RabbitMQ drops the oldest of the rest, so a flood costs it no memory. */
const PREFETCH = 200;
const QUEUE_LIMITS = {
  'x-queue-type': 'classic',
  'x-max-length': 1000,
  'x-max-length-bytes': 8 * 2 ** 20,
  'x-overflow': 'drop-head',
};
/** This is about as many as the canvas can draw: 400 a second, after a burst of 1,000. */
const SHOWN_PER_TICK = 40;
const BURST = 1000;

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
  /** So many copies had been skipped before it. */
  skipped: number;
};

export interface FirehoseListener {
  traces(traces: Trace[]): void;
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

  static async open(
    address: AmqpAddress,
    api: RabbitApi,
    vhost: string,
    listener: FirehoseListener,
  ): Promise<Firehose> {
    const { connect } = await import('amqplib');
    const facts = {
      address: `${address.protocol}://${urlHost(address.hostname)}:${address.port}`,
      url: api.url,
      user: api.login.username,
      vhost,
    };
    // RabbitMQ's web server would keep the user waiting until its own timeout.
    if (new URL(api.url).host === new URL(facts.address).host) throw new RemoteError('not-amqp', facts);
    let firehose: Firehose | undefined;
    try {
      const options = { timeout: CONNECT_TIMEOUT_MS, clientProperties: { connection_name: FIREHOSE_NAME } };
      // amqplib unescapes the vhost even when it is not given in a URL.
      firehose = new Firehose(
        await connect({ ...address, ...api.login, vhost: encodeURIComponent(vhost), heartbeat: 10 }, options),
      );
      const queue = await firehose.#consume(listener);
      if (!(await isListed(api, vhost, queue))) throw new RemoteError('other-broker', facts);
      firehose.#isOpen = true;
      return firehose;
    } catch (cause) {
      await firehose?.stop();
      if (cause instanceof RemoteError) throw cause;
      const code = networkProblem(cause) ?? amqpProblem(cause as Error, firehose !== undefined);
      throw new RemoteError(code, facts, { cause });
    }
  }

  async stop(): Promise<void> {
    this.#isOpen = false;
    clearInterval(this.#timer);
    // It fails only if the connection has gone already, which is what is wanted.
    await Promise.allSettled([this.#connection.close()]);
  }

  /** Gives the name of its queue. */
  async #consume(listener: FirehoseListener): Promise<string> {
    const endWith = (code: RemoteProblem['code']): void => {
      if (!this.#isOpen) return;
      void this.stop();
      listener.ended(new RemoteError(code, {}));
    };
    const end = (): void => endWith('firehose-closed');
    const channel = await this.#connection.on('error', end).on('close', end).createChannel();
    channel.on('error', end);
    const { queue } = await channel.assertQueue(`${FIREHOSE_NAME}-${randomBytes(6).toString('hex')}`, {
      exclusive: true,
      durable: false,
      arguments: QUEUE_LIMITS,
    });
    await channel.prefetch(PREFETCH);
    await channel.bindQueue(queue, TRACE_EXCHANGE, '#');

    const encoded = tapProperties(this.#connection);
    let budget = BURST;
    let traces: Trace[] = [];
    let latest: ConsumeMessage | undefined;
    await channel.consume(queue, (message) => {
      if (!message) {
        endWith('firehose-queue-deleted');
        return;
      }
      latest = message;
      const bytes = encoded.shift();
      const trace = budget > 0 && bytes ? traceOf(message, bytes) : undefined;
      if (trace) traces.push({ ...trace, skipped: this.skipped });
      if (budget > 0) budget--;
      else this.skipped++;
    });
    channel.on('close', () => (latest = undefined));
    this.#timer = setInterval(() => {
      if (latest) channel.ack(latest, true);
      if (traces.length > 0) listener.traces(traces);
      [traces, latest, budget] = [[], undefined, Math.min(BURST, budget + SHOWN_PER_TICK)];
    }, TICK_MS).unref();
    return queue;
  }
}

/** Names and logins can be alike on two brokers. Only the one that was dialled has a queue of this random name. */
async function isListed(api: RabbitApi, vhost: string, queue: string): Promise<boolean> {
  const path = `${apiPath('queues', vhost, queue)}?columns=name`;
  for (let look = 0; look < LOOKS_FOR_QUEUE; look++) {
    if (await api.get(path, z.object({})).catch(onStatus(404, undefined))) return true;
    await sleep(TICK_MS);
  }
  return false;
}

/** amqplib gives a channel's refusal a code, but tells the failures of a handshake apart by their words alone. */
function amqpProblem({ message, code }: Error & { code?: unknown }, isConnected: boolean): RemoteProblem['code'] {
  if (code === 403) return 'firehose-forbidden';
  if (typeof code === 'number') return 'firehose-queue-refused';
  if (isConnected) return 'firehose-closed';
  if (message.includes('ETIMEDOUT')) return 'timed-out';
  if (/ACCESS-REFUSED|SASL mechanism/.test(message)) return 'amqp-login-refused';
  return /ConnectionClose|terminated by server/.test(message) ? 'vhost-refused' : 'not-amqp';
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

function traceOf({ fields, properties, content }: ConsumeMessage, encoded: Buffer): Omit<Trace, 'skipped'> | undefined {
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
