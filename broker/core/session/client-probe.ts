import type {
  Probe,
  ProbedClient,
  ProbedDelivery,
  ProbedMessage,
  ProbedPublish,
  PublishFate,
} from '../../contract/probe.ts';
import type { Message } from '../message/message.ts';
import type { Entry } from '../queue/entry.ts';
import type { Disposition, Queue } from '../queue/queue.ts';
import type { Route } from '../topology/routes/route.ts';

const MOST_BODY_BYTES = 16 * 1024;

export function probedMessage(message: Message): ProbedMessage {
  const { messageId, correlationId, replyTo, headers } = message.properties;
  return {
    routingKey: message.routingKey,
    body: message.bodyUpTo(MOST_BODY_BYTES).toString(),
    size: message.payloadSize,
    persistent: message.persistent,
    messageId: messageId?.toString(),
    correlationId: correlationId?.toString(),
    replyTo: replyTo?.toString(),
    headerTexts: [...(headers?.values() ?? [])].flatMap((field) => (field.type === 'S' ? field.value.toString() : [])),
  };
}

function probedDelivery({ message, redelivered }: Entry, queue: Queue | undefined): ProbedDelivery {
  return { message: probedMessage(message), queue: queue?.name ?? '', redelivered };
}

/** Shows one client's acts to the probe on its vhost. A client of any other vhost has none, and so pays for none. */
export class ClientProbe {
  /** A publish of its own was lost, so a commit that held it must not be answered. */
  hasLost = false;
  readonly #probe: Probe;
  readonly #client: ProbedClient;

  constructor(probe: Probe, client: ProbedClient) {
    this.#probe = probe;
    this.#client = client;
    probe.connected(client);
  }

  get isHeld(): boolean {
    return this.#probe.holds(this.#client);
  }

  reading(queue: Queue): void {
    this.#probe.reading(this.#client, queue.name);
  }

  publishing(message: Message, { queues, delayLines }: Route, mode: ProbedPublish['mode']): PublishFate {
    const fate = this.#probe.publishing(this.#client, {
      message: probedMessage(message),
      queues: queues.map(({ name }) => name),
      isRouted: queues.length > 0 || delayLines !== undefined,
      mode,
    });
    if (fate === 'lose') this.hasLost = true;
    return fate;
  }

  delivering(queue: Queue, entry: Entry, noAck: boolean): void {
    this.#probe.delivering(this.#client, probedDelivery(entry, queue), noAck);
  }

  /** Returns whether the settlement is to take effect. */
  settling(entries: Entry[], disposition: Disposition): boolean {
    const deliveries = entries.map((entry) => probedDelivery(entry, entry.queue));
    const how = disposition === 'ack' || disposition === 'reject' ? disposition : 'requeue';
    return this.#probe.settling(this.#client, deliveries, how);
  }

  refused(reason: string): void {
    this.#probe.refused(this.#client, reason);
  }
}
