import type { IncomingLinkState } from '../../../contract/index.ts';
import type { ValueReader } from '../../../fields/amqp10/index.ts';
import { ByteWriter } from '../../../fields/index.ts';
import { Allowance } from '../allowance.ts';
import {
  composite,
  type Fields,
  RECEIVE_FIRST,
  RECEIVE_SECOND,
  required,
  ROLE_RECEIVER,
  SEND_MIXED,
  SEND_SETTLED,
  SETTLE_MODES,
  type Transfer,
} from '../codec/index.ts';
import { notImplemented, Violation } from '../errors.ts';
import { tooLarge } from '../outbox.ts';
import type { Attach, Link, LinkHost } from './link.ts';

/** A delivery whose first frames have come. */
interface Unfinished {
  deliveryId: number;
  settled: boolean;
  payload: ByteWriter;
}

const invalid = (text: string): Violation => new Violation('link', 'invalid-field', text);

/** A link that the client sends on. It gives credit and joins frames, and leaves the messages to its subclass. */
export abstract class IncomingLink implements Link {
  readonly name: string;
  readonly handle: number;
  protected readonly host: LinkHost;
  readonly #attach: Attach;
  readonly #settleMode: number;
  readonly #maxMessageBytes: number;
  readonly #credit: Allowance;
  #deliveryCount: number;
  #address: string | undefined;
  #unfinished: Unfinished | undefined;

  constructor(host: LinkHost, attach: Attach, credit: number) {
    this.name = attach.name;
    this.handle = attach.handle;
    this.host = host;
    this.#attach = attach;
    this.#settleMode = attach.sndSettleMode ?? SEND_MIXED;
    this.#maxMessageBytes = host.session.vhost.broker.settings.maxMessageSize;
    this.#credit = new Allowance(credit);
    this.#deliveryCount = attach.initialDeliveryCount ?? 0;
  }

  /** The payload is good only during the call. `tagAt` is the place in it of the delivery tag, if that lies there. */
  protected abstract receive(
    bytes: Buffer,
    start: number,
    end: number,
    deliveryId: number,
    settled: boolean,
    tagAt: number,
  ): void;
  /** Credit is withheld while this is false. */
  protected abstract hasRoom(): boolean;

  /** Answers the client's attach, and gives the first credit. */
  open(target: Fields<'target'>, more?: Fields<'attach'>): void {
    const { name, handle, source, sndSettleMode } = this.#attach;
    const terms = { sndSettleMode, rcvSettleMode: RECEIVE_FIRST, maxMessageSize: BigInt(this.#maxMessageBytes) };
    this.#address = target.address;
    this.host.links[handle] = this;
    this.host.send(
      composite('attach', {
        name,
        handle,
        role: ROLE_RECEIVER,
        source,
        target: composite('target', target),
        ...terms,
        ...more,
      }),
    );
    this.#sendFlow();
  }

  transfer(transfer: Transfer, { bytes, position, end }: ValueReader): void {
    if (transfer.more || transfer.aborted || this.#unfinished) return this.#addPiece(transfer, bytes, position, end);
    const settled = transfer.settled === true;
    this.#admit(transfer, settled, end - position);
    this.receive(bytes, position, end, required(transfer.deliveryId, 'delivery-id'), settled, transfer.tagAt);
    this.renewCredit();
  }

  renewCredit(): void {
    if (!this.#credit.isLow || !this.hasRoom() || this.host.links[this.handle] !== this) return;
    this.#credit.renew();
    this.#sendFlow();
  }

  release(): void {
    this.#dropPieces();
  }

  describe(): IncomingLinkState {
    return {
      handle: this.handle,
      link_name: this.name,
      snd_settle_mode: SETTLE_MODES[this.#settleMode] ?? 'mixed',
      target_address: this.#address ?? null,
      max_message_size: this.#maxMessageBytes,
      delivery_count: this.#deliveryCount,
      credit: this.#credit.left,
      unconfirmed_messages: this.host.outcomes.unansweredOn(this.handle),
    };
  }

  #sendFlow(): void {
    const { host, handle } = this;
    host.send(host.flowWith({ handle, deliveryCount: this.#deliveryCount, linkCredit: this.#credit.left }));
  }

  #dropPieces(): void {
    this.host.session.client.claimUnfinished(-(this.#unfinished?.payload.length ?? 0));
    this.#unfinished = undefined;
  }

  #spendCredit(): void {
    if (this.#credit.left === 0) throw new Violation('link', 'link:transfer-limit-exceeded', 'the link has no credit');
    this.#credit.left--;
    this.#deliveryCount = (this.#deliveryCount + 1) >>> 0;
  }

  #admit({ rcvSettleMode }: Transfer, settled: boolean, size: number): void {
    const mode = this.#settleMode;
    this.#spendCredit();
    if (mode < SEND_MIXED && settled !== (mode === SEND_SETTLED))
      throw invalid(
        `sender settle mode is '${SETTLE_MODES[mode]}' but transfer settled flag is interpreted as being '${settled}'`,
      );
    if (rcvSettleMode === RECEIVE_SECOND && !settled) throw notImplemented('rcv-settle-mode second not supported');
    if (size > this.#maxMessageBytes) throw tooLarge(size, this.#maxMessageBytes);
  }

  #addPiece(transfer: Transfer, bytes: Buffer, start: number, end: number): void {
    const { client } = this.host.session;
    const { deliveryId, settled, payload } = (this.#unfinished ??= {
      deliveryId: required(transfer.deliveryId, 'delivery-id'),
      settled: transfer.settled === true,
      payload: new ByteWriter(),
    });
    if (transfer.aborted) {
      this.#dropPieces();
      this.#spendCredit();
      return this.renewCredit();
    }
    if ((transfer.deliveryId ?? deliveryId) !== deliveryId)
      throw invalid(
        `delivery-id of continuation transfer ({uint,${transfer.deliveryId}}) differs from delivery-id on first transfer (${deliveryId})`,
      );
    if ((transfer.settled ?? settled) !== settled)
      throw invalid(
        `field 'settled' of continuation transfer (${!settled}) differs from (interpreted) field 'settled' on first transfer (${settled})`,
      );
    const size = payload.length + end - start;
    if (size > this.#maxMessageBytes) throw tooLarge(size, this.#maxMessageBytes);
    client.claimUnfinished(end - start);
    payload.copy(bytes, start, end);
    if (transfer.more) return;
    this.#dropPieces();
    this.host.pool.garbage.noteBuffer(payload.capacity);
    this.#admit(transfer, settled, size);
    this.receive(payload.bytes, 0, size, deliveryId, settled, -1);
    this.renewCredit();
  }
}
