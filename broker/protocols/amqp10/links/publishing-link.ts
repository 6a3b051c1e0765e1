import { encodeAddress, fromSections, type Queue } from '../../../core/index.ts';
import { NULL, SectionIndex, stringOf, symbol, ValueReader } from '../../../fields/amqp10/index.ts';
import { Refusal } from '../../../fields/index.ts';
import { composite, type Fields, RELEASED } from '../codec/index.ts';
import { errorOf, notImplemented, reachOf, replyTo, Violation } from '../errors.ts';
import { badAddress, parseTarget, type TargetAddress } from './addresses.ts';
import { declareDynamicQueue, deleteDynamicQueue, dynamicTerminus, TEMPORARY_QUEUE } from './dynamic.ts';
import { IncomingLink } from './incoming-link.ts';
import type { Attach, LinkHost } from './link.ts';
import { capabilitiesOf, detachForDeletion } from './queues.ts';

/** This is RabbitMQ's default `max_link_credit`. */
const LINK_CREDIT = 170;
/** A session gives no more credit while this many of its deliveries wait for their outcome. */
const MOST_UNANSWERED = 65_536;

interface Destination extends TargetAddress {
  /** This is how a message holds it. */
  bytes: Buffer;
}

const destinationOf = ({ exchange, routingKey }: TargetAddress): Destination => ({
  exchange,
  routingKey,
  bytes: encodeAddress(exchange, routingKey),
});

function badTo(text: string, value?: string): Violation {
  return new Violation('delivery', 'precondition-failed', text, { rule: 'address', argument: 'to', value });
}

/** These concern where one message is going, and not who sends it. */
const isOfDestination = (error: Refusal): boolean =>
  reachOf(error) === 'delivery' || ['not-found', 'extra-keys', 'request'].includes(error.facts.rule);

/** A link that publishes to its target or, as the anonymous terminus, to each message's `to`. */
export class PublishingLink extends IncomingLink {
  readonly #index = new SectionIndex();
  #destination: Destination | undefined;
  #queue: Queue | undefined;
  #ownsQueue = false;
  #lastTo: { address: string; destination: Destination } | undefined;

  /** Throws if the target is refused. */
  static attach(host: LinkHost, attach: Attach, target: Fields<'target'>): void {
    new PublishingLink(host, attach, LINK_CREDIT).#openAt(target);
  }

  override release(): void {
    super.release();
    this.#queue?.deletionListeners?.delete(this.#queueDeleted);
    if (this.#queue && this.#ownsQueue) deleteDynamicQueue(this.host.session, this.#queue);
  }

  protected hasRoom(): boolean {
    return this.host.outcomes.unanswered < MOST_UNANSWERED;
  }

  protected receive(
    bytes: Buffer,
    start: number,
    end: number,
    deliveryId: number,
    settled: boolean,
    tagAt: number,
  ): void {
    const { session, outcomes } = this.host;
    try {
      const index = this.#index.scan(bytes, start, end);
      const destination = this.#destination ?? this.#readTo();
      if (destination !== this.host.aimedAt) this.#aim(destination);
      session.client.stream.input.spend((index.bodyStart - start) >>> 6);
      const message = fromSections(this.host.pool, destination.bytes, index);
      if (settled) return void session.publishing.publish(message, false, false);
      const number = outcomes.publish(message, this.handle, deliveryId);
      if (number !== 0 && session.consumers.size > 0 && index.property('reply-to'))
        this.host.outbox.gate.closeFor(number);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.reason === 'FRAME_ERROR')
        throw new Violation('link', 'decode-error', `failed to parse message: ${error.message}`);
      if (!isOfDestination(error)) throw error;
      if (this.#destination) {
        if (!settled) outcomes.settle(deliveryId, RELEASED);
        throw error;
      }
      if (settled) {
        const tag = tagAt < 0 ? NULL : new ValueReader(bytes, tagAt).value();
        return this.host.fail(error, 'transfer', this, [[symbol('delivery-tag'), tag]]);
      }
      session.client.report({ session, error, reply: replyTo(error, 'delivery'), method: 'transfer' });
      outcomes.settle(deliveryId, composite('rejected', { error: errorOf(error) }));
    }
  }

  #openAt(target: Fields<'target'>): void {
    const { session } = this.host;
    const { vhost } = session;
    if (target.dynamic) {
      if (target.address !== undefined || !target.capabilities?.includes(TEMPORARY_QUEUE))
        throw notImplemented(`Dynamic target not supported: it needs the capability ${TEMPORARY_QUEUE} and no address`);
      this.#check({ exchange: '', routingKey: '' });
      const queue = (this.#queue = declareDynamicQueue(session, this.name));
      this.#ownsQueue = true;
      this.#destination = destinationOf({ exchange: '', routingKey: queue.name });
      target = dynamicTerminus(queue, TEMPORARY_QUEUE);
    } else if (target.address !== undefined) {
      const address = parseTarget(target.address);
      if (!address) throw badAddress('target', target.address);
      const { exchange, routingKey } = address;
      if (exchange === '') this.#queue = vhost.replyQueues.get(routingKey) ?? vhost.queue(routingKey);
      this.#destination = this.#check(address);
    }
    if (this.#queue) (this.#queue.deletionListeners ??= new Set()).add(this.#queueDeleted);
    this.open(target, { offeredCapabilities: this.#queue && capabilitiesOf(this.#queue) });
  }

  #check(address: TargetAddress): Destination {
    const destination = destinationOf(address);
    this.#aim(destination);
    this.host.session.publisher.checkAim();
    return destination;
  }

  #aim(destination: Destination): void {
    const { publisher, client } = this.host.session;
    this.host.aimedAt = destination;
    publisher.aim(destination.exchange, destination.routingKey);
    // A new address costs a whole routing, which can be slow if the key is long.
    client.stream.input.spend(destination.bytes.length);
  }

  #readTo(): Destination {
    const address = stringOf(this.#index.property('to'));
    if (address === undefined) throw badTo("anonymous terminus requires 'to' address to be set");
    if (address === this.#lastTo?.address) return this.#lastTo.destination;
    const target = parseTarget(address);
    if (!target) throw badTo(`bad 'to' address string: ${address}`, address.slice(0, 1024));
    return (this.#lastTo = { address, destination: destinationOf(target) }).destination;
  }

  readonly #queueDeleted = (): void => detachForDeletion(this.host, this);
}
