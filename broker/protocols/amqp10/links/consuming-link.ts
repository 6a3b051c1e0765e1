import type { OutgoingLinkState } from '../../../contract/index.ts';
import { type Consumer, describe, type Entry, type Message, type Queue, REPLY_TO } from '../../../core/index.ts';
import { boolean, lookUp, numberOf, type Pair, stringOf, symbol } from '../../../fields/amqp10/index.ts';
import { type Field, longField } from '../../../fields/index.ts';
import { streamFilter } from '../../crossing/filters/index.ts';
import { composite, type Fields, RELEASED } from '../codec/index.ts';
import { notImplemented } from '../errors.ts';
import { valueText } from '../wire/value-text.ts';
import { badAddress, queueNameOf } from './addresses.ts';
import {
  declareDynamicQueue,
  deleteDynamicQueue,
  dynamicTerminus,
  TEMPORARY_QUEUE,
  VOLATILE_QUEUE,
} from './dynamic.ts';
import type { Attach, LinkHost } from './link.ts';
import { OutgoingLink } from './outgoing-link.ts';
import { capabilitiesOf, detachForDeletion } from './queues.ts';

export const OUTCOMES = ['accepted', 'rejected', 'released', 'modified'].map((name) => `amqp:${name}:list`);

/**
 * Proton sends its credit right behind its attach. Deliveries that came with the answer would run the program's handler
 * inside the call that creates its consumer, which programs written against RabbitMQ do not expect.
 */
const FIRST_DELIVERY_DELAY_MS = 2;

const ARGUMENTS_BY_PROPERTY = { 'rabbitmq:priority': 'x-priority', 'rabbitmq:consumer-timeout': 'x-consumer-timeout' };

function consumerArguments(properties: Pair[] | undefined): [string, Field][] {
  return Object.entries(ARGUMENTS_BY_PROPERTY).flatMap(([property, argument]): [string, Field][] => {
    const number = numberOf(lookUp(properties, property));
    return number === undefined ? [] : [[argument, longField(number)]];
  });
}

/** A link that consumes from one queue. Its credit is its consumer's. */
export class ConsumingLink extends OutgoingLink {
  /** It is set before the link is attached. */
  consumer!: Consumer;
  #ownsQueue = false;
  #filter: Pair[] = [];
  /** The client has last been told this of a single active consumer. */
  #toldActive: boolean | undefined;

  /** Throws if the source is refused. */
  static attach(host: LinkHost, attach: Attach, source: Fields<'source'>): void {
    const { vhost } = host.session;
    const link = new ConsumingLink(host, attach);
    const settling = { defaultOutcome: RELEASED, outcomes: source.outcomes ?? OUTCOMES };
    if (source.dynamic) return link.#openDynamic(attach, source, settling);
    const name = queueNameOf(source.address ?? '');
    if (name === undefined) throw badAddress('source', source.address);
    // RabbitMQ tells a missing queue before a missing permission.
    if (!vhost.replyQueues.has(name)) vhost.queue(name);
    link.#subscribe(name, attach, source.filter, () => ({ ...source, ...settling }));
  }

  get credit(): number {
    return this.consumer.credit;
  }

  set credit(credit: number) {
    this.host.session.subscriptions.grant(this.consumer, credit);
  }

  answer({ drain, echo }: Fields<'flow'>): void {
    if (drain)
      this.host.session.subscriptions.drain(this.consumer, (unused) => {
        this.count(unused);
        this.#tellState(true);
      });
    else if (echo || this.#activity() !== this.#toldActive) this.#tellState();
  }

  deliver(entry: Entry, message: Message): void {
    this.count(1);
    this.host.outbox.deliver(this, entry, message);
  }

  cancelled(): void {
    const { queue } = this.consumer;
    if (queue.deleted) return detachForDeletion(this.host, this);
    const description = `the permission to consume from ${describe(queue)} has been taken away`;
    this.host.detach(this.handle, composite('error', { condition: 'amqp:unauthorized-access', description }));
  }

  activityChanged(): void {
    if (this.#toldActive !== undefined && this.#activity() !== this.#toldActive) this.#tellState();
  }

  override release(): void {
    const { session } = this.host;
    super.release();
    if (this.#ownsQueue) deleteDynamicQueue(session, this.consumer.queue);
    if (!session.closed) session.subscriptions.remove(this.consumer);
  }

  override describe(): OutgoingLinkState {
    const filter = this.#filter.flatMap(([name, described]) =>
      described.type === 'described'
        ? {
            name: stringOf(name) ?? '',
            descriptor: stringOf(described.descriptor) ?? numberOf(described.descriptor) ?? '',
            value: stringOf(described.value) ?? numberOf(described.value) ?? valueText(described.value),
          }
        : [],
    );
    const { queue, overdue } = this.consumer;
    return { ...super.describe(), queue_name: queue.name, filter, consumer_timeout: overdue > 0 };
  }

  /** Only a quorum queue tells its single active consumers whose turn it is. */
  #activity(): boolean | undefined {
    const { queue, active } = this.consumer;
    return queue.type === 'quorum' && queue.settings.singleActiveConsumer ? active : undefined;
  }

  #tellState(drain?: true): void {
    const { consumer } = this;
    const active = this.#activity();
    const properties: Pair[] | undefined =
      active === this.#toldActive ? undefined : [[symbol('rabbitmq:active'), boolean(active === true)]];
    this.#toldActive = active;
    this.sendFlow({ available: consumer.queue.availableTo(consumer), drain, properties });
  }

  #openDynamic(attach: Attach, source: Fields<'source'>, settling: Fields<'source'>): void {
    const { address, durable, expiryPolicy, timeout, capabilities = [] } = source;
    const isVolatile = !durable && expiryPolicy === 'link-detach' && !timeout && this.settled;
    if (address === undefined && isVolatile && capabilities.includes(VOLATILE_QUEUE))
      return this.#subscribe(REPLY_TO, attach, undefined, (queue) => ({
        ...dynamicTerminus(queue, VOLATILE_QUEUE),
        durable,
      }));
    if (address !== undefined || !capabilities.includes(TEMPORARY_QUEUE)) {
      const needs = `the capability ${TEMPORARY_QUEUE}, or else ${VOLATILE_QUEUE} with settled deliveries and the expiry policy link-detach`;
      throw notImplemented(`Dynamic source not supported: it needs no address, and ${needs}`);
    }
    const { session } = this.host;
    const queue = declareDynamicQueue(session, this.name);
    try {
      this.#subscribe(queue.name, attach, undefined, () => ({
        ...dynamicTerminus(queue, TEMPORARY_QUEUE),
        ...settling,
      }));
      this.#ownsQueue = true;
    } finally {
      if (!this.#ownsQueue) deleteDynamicQueue(session, queue);
    }
  }

  #subscribe(
    name: string,
    attach: Attach,
    wanted: Pair[] | undefined,
    sourceOf: (queue: Queue) => Fields<'source'>,
  ): void {
    const { subscriptions, consumers, vhost } = this.host.session;
    const isStream = vhost.queues.get(name)?.type === 'stream';
    const filter = wanted && streamFilter(wanted);
    // RabbitMQ names the filters in its answer for any queue, though only a stream applies them.
    const effective = isStream ? filter : undefined;
    const ignoredFilters = isStream ? filter?.ignored : wanted?.map(([key]) => ({ name: stringOf(key) ?? '' }));
    const args = new Map([...consumerArguments(attach.properties), ...(effective?.arguments ?? [])]);
    // The link's name says more to a reader than a generated tag, but two links may share one.
    const tag = consumers.has(this.name) || Buffer.byteLength(this.name) > 255 ? '' : this.name;
    const asked = {
      queue: name,
      tag,
      noAck: this.settled,
      exclusive: false,
      credited: true,
      arguments: args,
      wants: effective?.wants,
      ignoredFilters,
    };
    subscriptions.subscribe(asked, (consumer) => {
      this.consumer = consumer;
      this.#filter = filter?.applied ?? [];
      const applied = { filter: wanted && this.#filter, distributionMode: isStream ? 'copy' : 'move' };
      const source = sourceOf(consumer.queue);
      const capabilities = source.dynamic ? source.capabilities : undefined;
      this.open({ ...source, ...applied, capabilities }, { offeredCapabilities: capabilitiesOf(consumer.queue) });
      if (consumer.queue.availableTo(consumer) > 0)
        setTimeout(
          this.host.session.hold(() => undefined),
          FIRST_DELIVERY_DELAY_MS,
        );
    });
  }
}
