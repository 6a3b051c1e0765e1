import {
  addSessionQueue,
  type Queue,
  readableQueue,
  type Session,
  setQueueExpiry,
  withExpiry,
} from '../../core/index.ts';
import { EMPTY_TABLE, integerOf, textField } from '../../fields/index.ts';
import type { Options } from './options.ts';

/** RabbitMQ gives both consumers the tag `mqtt`, but here the tags of one session must differ. */
const CONSUMER_TAGS = ['mqtt-qos0', 'mqtt'];

const expiryMsOf = (queue: Queue): number => integerOf(queue.arguments.get('x-expires')) ?? Infinity;

/** All that an MQTT session keeps is in two queues, one for each QoS, and their bindings. This looks after the queues. */
export class SessionQueues {
  /** With 0, the session ends with its connection. */
  expirySeconds: number;
  /** So many messages of QoS 1 may await their PUBACKs. */
  prefetch = 0;
  readonly #session: Session;
  readonly #options: Options;

  constructor(session: Session, options: Options, expirySeconds: number) {
    this.#session = session;
    this.#options = options;
    this.expirySeconds = expirySeconds;
  }

  nameOf(qos: number): string {
    return `mqtt-subscription-${this.#session.client.clientId}qos${qos}`;
  }

  /** The queues that are there, each after its QoS. */
  get existing(): [qos: number, queue: Queue][] {
    return [0, 1].flatMap((qos): [number, Queue][] => {
      const queue = this.#session.vhost.queues.get(this.nameOf(qos));
      return queue ? [[qos, queue]] : [];
    });
  }

  /** Discards what is left of an earlier session that has ended, or of any for a clean start. The rest must be readable. */
  prepare(isCleanStart: boolean): void {
    const { vhost, publisher } = this.#session;
    for (const [, queue] of this.existing) {
      if (isCleanStart || expiryMsOf(queue) === 0) this.discard(queue.name);
      else readableQueue(vhost, publisher.requester, queue.name).touch();
    }
  }

  /** As in RabbitMQ, the permission is asked for only if there is such a queue. */
  discard(name: string): void {
    const { vhost, declarations } = this.#session;
    if (vhost.queues.has(name)) declarations.deleteQueue({ queue: name, ifUnused: false, ifEmpty: false });
  }

  /** Makes the queue of a QoS unless it is there, and returns its name. */
  provide(qos: number): string {
    const { vhost, publisher } = this.#session;
    const { mailbox, durableQueueType } = this.#options;
    const name = this.nameOf(qos);
    if (vhost.queues.has(name)) return name;
    const typed = new Map(qos === 1 && durableQueueType === 'quorum' ? [['x-queue-type', textField('quorum')]] : []);
    const definition =
      this.expirySeconds === 0
        ? { arguments: EMPTY_TABLE, cleanSession: qos === 0 ? { mailbox } : {} }
        : { arguments: withExpiry(typed, this.expirySeconds * 1000) };
    addSessionQueue(vhost, publisher.requester, { name, ...definition });
    return name;
  }

  consume(qos: number): void {
    const { consumers, subscriptions } = this.#session;
    const tag = CONSUMER_TAGS[qos] as string;
    if (consumers.has(tag)) return;
    subscriptions.prefetch = qos === 0 ? 0 : this.prefetch;
    subscriptions.subscribe({
      queue: this.nameOf(qos),
      tag,
      noAck: qos === 0,
      exclusive: false,
      arguments: EMPTY_TABLE,
    });
  }

  expireAfter(seconds: number): void {
    this.expirySeconds = seconds;
    for (const [, queue] of this.existing)
      if (!queue.owner && expiryMsOf(queue) !== seconds * 1000)
        setQueueExpiry(this.#session.vhost, queue, seconds * 1000);
  }
}
