import type {
  Probe,
  ProbedClient,
  ProbedDelivery,
  ProbedMessage,
  ProbedPublish,
  PublishFate,
} from '../../contract/probe.ts';
import * as amqp from '../../fields/amqp10/index.ts';
import { unlessRefused } from '../../fields/index.ts';
import { AMQP10, type Message } from '../message/message.ts';
import type { Entry } from '../queue/entry.ts';
import type { Disposition, Queue } from '../queue/queue.ts';
import type { Route } from '../topology/routes/route.ts';

const MOST_BODY_BYTES = 16 * 1024;

/** Many AMQP 1.0 clients send a string as a value, which other protocols would get still encoded. */
function bodyOf(message: Message): string {
  const payload =
    message.flags & AMQP10 ? amqp.payloadOf(message.bytes, message.bodyStart, message.bodyEnd) : undefined;
  if (!payload || payload.code === amqp.SECTION.data) return message.bodyUpTo(MOST_BODY_BYTES).toString();
  const reader = new amqp.ValueReader(payload.bytes.subarray(0, MOST_BODY_BYTES));
  amqp.readSectionCode(reader);
  const value = unlessRefused(() => reader.value());
  const text = value?.type === 'binary' ? value.value.toString() : amqp.stringOf(value);
  return text ?? `(${amqp.sectionName(payload.code)}${value ? `: ${value.type}` : ''})`;
}

export function probedMessage(message: Message): ProbedMessage {
  const { messageId, correlationId, replyTo, headers } = message.properties;
  const native = message.flags & AMQP10 ? message.sections.properties : {};
  const callId = native['correlation-id'] ?? native['message-id'];
  const textOf = (id: amqp.Value | undefined): string | undefined => id && amqp.shownValue(id);
  return {
    routingKey: message.routingKey,
    body: bodyOf(message),
    size: message.payloadSize,
    persistent: message.persistent,
    messageId: messageId?.toString() ?? textOf(native['message-id']),
    correlationId: correlationId?.toString() ?? textOf(native['correlation-id']),
    callId: callId && Buffer.from(amqp.encodeValue(callId)),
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
