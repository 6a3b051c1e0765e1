import { randomBytes } from 'node:crypto';
import type { ChannelModel, GetMessage } from 'amqplib';
import pLimit from 'p-limit';
import { z } from 'zod';
import { ApiError, apiPath, type Choice, type ReturnRequest, type TriageResult } from '../contract/index.ts';
import { eachInSlices, encodeAddress, Entry, Message } from '../core/index.ts';
import type { Sieve } from '../core/queue/backlog.ts';
import { edited } from '../core/triage/edited.ts';
import { diagnose, type Surroundings } from '../core/triage/failure.ts';
import { checkReturn, Chooser } from '../core/triage/groups.ts';
import type { Letters } from '../core/triage/looking.ts';
import { whoamiAnswer } from './answers.ts';
import { type Destination, dial } from './dial.ts';
import { tapProperties } from './exact-properties.ts';
import { ExactPublisher, refusalText } from './exact-publisher.ts';
import { onStatus } from './failures.ts';

const MOST_HELD = 10_000;
const MOST_HELD_BYTES = 64 * 2 ** 20;
const LONGEST_TAKING_MS = 10_000;
/** A studio that has gone cannot say so, and this is well within RabbitMQ's consumer timeout. */
const IDLE_MS = 5 * 60_000;

const settings = z.record(z.string(), z.unknown()).catch({});
const queueAnswer = z.object({
  type: z.string().optional(),
  exclusive: z.boolean().optional(),
  delivery_limit: z.unknown().optional(),
  arguments: settings,
  effective_policy_definition: settings,
});
type QueueAnswer = z.output<typeof queueAnswer>;

const queueIn = ({ api, vhost }: Destination, name: string): Promise<QueueAnswer | undefined> =>
  api.get(apiPath('queues', vhost, name), queueAnswer).catch(onStatus(404, undefined));

/** RabbitMQ 4 gives a quorum queue a limit unless it is told otherwise, and reports it only after a while. */
function mayDropOnReturn(queue: QueueAnswer): boolean {
  const limits = [queue.arguments['x-delivery-limit'], queue.effective_policy_definition['delivery-limit']];
  const given = limits.filter((limit) => typeof limit === 'number');
  const isUnlimited = given.length > 0 ? given.every((limit) => limit < 0) : queue.delivery_limit === 'unlimited';
  return queue.type === 'quorum' && !isUnlimited;
}

/**
 * The head of a RabbitMQ queue, for triage. RabbitMQ cannot show a message without delivering it, so they are taken
 * once and held unacked. Whatever is not returned or discarded goes back to its place when the connection ends.
 */
export class HeldLetters implements Letters {
  readonly epoch = randomBytes(6).toString('hex');
  readonly queue: string;
  readonly queuesAt: Surroundings['queuesAt'];
  /** So many ready messages were behind those that are held. */
  unread = 0;
  readonly #destination: Destination;
  readonly #connection: ChannelModel;
  readonly #publisher: ExactPublisher;
  /** An entry's `sequence` is its delivery tag. */
  readonly #held = new Set<Entry>();
  readonly #inTurn = pLimit(1);
  readonly #idle = setTimeout(() => void this.close(), IDLE_MS).unref();

  private constructor(
    destination: Destination,
    around: Surroundings,
    connection: ChannelModel,
    publisher: ExactPublisher,
  ) {
    this.#destination = destination;
    this.queue = around.queue;
    this.queuesAt = around.queuesAt;
    this.#connection = connection;
    this.#publisher = publisher;
    publisher.signal.addEventListener('abort', () => setImmediate(() => void this.close()));
  }

  static async open(destination: Destination, around: Surroundings): Promise<HeldLetters> {
    const queue = await queueIn(destination, around.queue);
    if (!queue) throw new ApiError(404, `RabbitMQ has no queue '${around.queue}' in vhost '${destination.vhost}'.`);
    if (queue.type === 'stream')
      throw new ApiError(400, `'${around.queue}' is a stream, from which nothing can be taken`);
    if (mayDropOnReturn(queue)) {
      const advice = 'On RabbitMQ 4, give it a policy with delivery-limit -1 first.';
      throw new ApiError(
        409,
        `Each look may count towards a delivery limit of '${around.queue}', past which RabbitMQ drops a message. ${advice}`,
      );
    }
    const letters = await dial(destination, 'warren-triage', async (connection, proof) => {
      const publisher = await ExactPublisher.open(connection);
      await publisher.channel.assertQueue(proof, { exclusive: true, durable: false }).catch(refused);
      return new HeldLetters(destination, around, connection, publisher);
    });
    await letters.#take().catch(refused);
    return letters;
  }

  get isOpen(): boolean {
    return !this.#publisher.signal.aborted;
  }

  outgoing({ message }: Entry): Message {
    return message;
  }

  run(sieve: Sieve, betweenSlices?: () => Promise<void> | void): Promise<void> {
    return this.#inTurn(async () => {
      this.#idle.refresh();
      await eachInSlices(this.#held, (entry) => sieve.isDone() || sieve.takes(entry));
      await betweenSlices?.();
    });
  }

  /** Each is acked only after RabbitMQ has confirmed its copy, so a failure can double a message but not lose it. */
  giveBack(request: ReturnRequest): Promise<TriageResult> {
    const { to, edits, ...choice } = request;
    checkReturn(request, this.queue);
    return this.#act(choice, async (chooser, chosen) => {
      const byTarget = new Map<string, Entry[]>();
      for (const entry of chosen) {
        const name = to ?? diagnose(entry.message, this).origin;
        const entries = byTarget.get(name) ?? [];
        byTarget.set(name, entries);
        entries.push(entry);
      }
      for (const [name, entries] of byTarget) {
        const target = name === '' ? undefined : await queueIn(this.#destination, name);
        if (target && !target.exclusive && name !== this.queue) await this.#send(chooser, name, entries, edits);
        else entries.forEach(() => chooser.stays(name === '' ? 'unknown' : target ? 'refused' : 'missing', name));
      }
    });
  }

  discard(choice: Choice): Promise<TriageResult> {
    return this.#act(choice, (chooser, chosen) => {
      for (const entry of chosen) this.#ack(chooser, entry);
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.#idle);
    this.#held.clear();
    // It fails only if the connection has gone already.
    await Promise.allSettled([this.#connection.close()]);
  }

  #act(choice: Choice, action: (chooser: Chooser, chosen: Entry[]) => Promise<void> | void): Promise<TriageResult> {
    const chooser = new Chooser(choice, this.epoch);
    return this.#inTurn(async () => {
      const chosen: Entry[] = [];
      this.#idle.refresh();
      await eachInSlices(this.#held, (entry) => {
        if (chooser.picks(entry.sequence, () => diagnose(entry.message, this))) chosen.push(entry);
      });
      await action(chooser, chosen);
      // Its answer shows that RabbitMQ has had the acks.
      await this.#publisher.channel.checkQueue(this.queue);
      return chooser.result;
    }).catch(refused);
  }

  async #send(chooser: Chooser, name: string, entries: Entry[], edits: ReturnRequest['edits']): Promise<void> {
    const publisher = this.#publisher;
    const { returned } = publisher.counts;
    const { api } = this.#destination;
    const mayImpersonate = (await api.get('whoami', whoamiAnswer)).tags.includes('impersonator');
    const [sent, taken] = [[] as Entry[], new Set<Entry>()];
    for (const entry of entries) {
      const message = returning(entry.message, edits);
      const { userId = api.login.username } = message.envelope;
      // RabbitMQ would close the channel for it, and those before it would be both returned and still here.
      if (!mayImpersonate && userId.toString() !== api.login.username) {
        chooser.stays('user-id', name);
        continue;
      }
      sent.push(entry);
      await publisher.publish(message, { exchange: '', routingKey: name }, (isTaken) => isTaken && taken.add(entry));
    }
    await publisher.confirmed();
    // The queue has just been deleted, and with it whatever had reached it.
    const isGone = publisher.counts.returned > returned;
    for (const entry of sent) {
      if (taken.has(entry) && !isGone) this.#ack(chooser, entry);
      else chooser.stays(isGone ? 'missing' : 'full', name);
    }
  }

  #ack(chooser: Chooser, entry: Entry): void {
    this.#publisher.channel.ack({ fields: { deliveryTag: entry.sequence } } as GetMessage);
    this.#held.delete(entry);
    chooser.done++;
  }

  async #take(): Promise<void> {
    const encoded = tapProperties(this.#connection);
    const deadline = performance.now() + LONGEST_TAKING_MS;
    for (let bytes = 0; this.#held.size < MOST_HELD && bytes < MOST_HELD_BYTES && performance.now() < deadline;) {
      const got = await this.#publisher.channel.get(this.queue);
      this.unread = got ? got.fields.messageCount : 0;
      if (!got) return;
      const { exchange, routingKey, deliveryTag, redelivered } = got.fields;
      const [address, properties] = [encodeAddress(exchange, routingKey), encoded.pop() as Buffer];
      const whole = Buffer.concat([address, properties, got.content]);
      const entry = new Entry(new Message(whole, undefined, 0, address.length, properties.length, got.content.length));
      this.#held.add(Object.assign(entry, { sequence: deliveryTag, redelivered }));
      bytes += whole.length;
    }
  }
}

/** RabbitMQ would send a further copy to each queue that a `CC` or a `BCC` header names. */
function returning(original: Message, edits: ReturnRequest['edits']): Message {
  const changed = edits && edited(original, edits);
  const message = changed ? Message.compose('', '', changed.properties, changed.body) : original;
  return (message.header('CC') ?? message.header('BCC')) ? message.withHeaders([['CC'], ['BCC']]) : message;
}

function refused(cause: unknown): never {
  throw cause instanceof ApiError ? cause : new ApiError(502, `RabbitMQ: ${refusalText(cause as Error)}`, { cause });
}
