import type { OutgoingLinkState } from '../../../contract/index.ts';
import { composite, type Fields, ROLE_SENDER, SEND_SETTLED, SEND_UNSETTLED, serialDifference } from '../codec/index.ts';
import type { Outlet } from '../outbox.ts';
import type { Attach, Link, LinkHost } from './link.ts';

/** A link that the client receives on. It keeps the count of deliveries, from which the client's credit is reckoned. */
export abstract class OutgoingLink implements Link, Outlet {
  readonly name: string;
  readonly channel: number;
  readonly handle: number;
  readonly settled: boolean;
  readonly maxMessageBytes: number;
  protected readonly host: LinkHost;
  protected deliveryCount = 0;
  readonly #attach: Attach;
  #address = '';

  constructor(host: LinkHost, attach: Attach, settled = attach.sndSettleMode === SEND_SETTLED) {
    this.name = attach.name;
    this.channel = host.session.number;
    this.handle = attach.handle;
    this.settled = settled;
    this.maxMessageBytes = Number(attach.maxMessageSize ?? 0) || Infinity;
    this.host = host;
    this.#attach = attach;
  }

  abstract credit: number;

  /** Answers the client's attach. As in RabbitMQ, one that asks for `mixed` gets `unsettled`. */
  open(source: Fields<'source'>, more?: Fields<'attach'>): void {
    const { name, handle, rcvSettleMode, maxMessageSize } = this.#attach;
    const terms = { sndSettleMode: this.settled ? SEND_SETTLED : SEND_UNSETTLED, rcvSettleMode, maxMessageSize };
    this.#address = source.address ?? '';
    this.host.links[handle] = this;
    this.host.send(
      composite('attach', {
        name,
        handle,
        role: ROLE_SENDER,
        source: composite('source', source),
        initialDeliveryCount: 0,
        ...terms,
        ...more,
      }),
    );
  }

  /** The client's credit counts from the last delivery that it had seen. */
  limit({ deliveryCount = 0, linkCredit }: Fields<'flow'>): void {
    if (linkCredit === undefined) return;
    this.credit = Math.max(0, linkCredit - Math.max(0, serialDifference(this.deliveryCount, deliveryCount)));
  }

  release(): void {
    if (!this.host.session.closed) this.host.outbox.forget(this);
  }

  describe(): OutgoingLinkState {
    return {
      handle: this.handle,
      link_name: this.name,
      source_address: this.#address,
      queue_name: '',
      send_settled: this.settled,
      max_message_size: this.maxMessageBytes === Infinity ? 'unlimited' : this.maxMessageBytes,
      filter: [],
      delivery_count: this.deliveryCount,
      credit: this.credit,
      consumer_timeout: false,
    };
  }

  protected count(deliveries: number): void {
    this.deliveryCount = (this.deliveryCount + deliveries) >>> 0;
  }

  /** Tells the client the link's state as it is now, once the transfers before it have gone. */
  protected sendFlow(more: Fields<'flow'>): void {
    const state = { handle: this.handle, deliveryCount: this.deliveryCount, linkCredit: this.credit, ...more };
    this.host.outbox.sendFlow(this, () => this.host.flowWith(state));
  }
}
