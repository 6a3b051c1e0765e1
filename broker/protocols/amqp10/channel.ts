import type { CrossingChange, SessionState } from '../../contract/index.ts';
import type { BufferPool, ConfirmRun, Consumer, Entry, Message, Session, SessionSink } from '../../core/index.ts';
import type { Value, ValueReader } from '../../fields/amqp10/index.ts';
import type { ByteStream } from '../../transport/index.ts';
import { amqp10Changes } from '../crossing/amqp10.ts';
import { Allowance } from './allowance.ts';
import {
  type Composite,
  composite,
  Disposition,
  type Fields,
  FRAME_AMQP,
  RELEASED,
  required,
  ROLE_RECEIVER,
  ROLE_SENDER,
  Transfer,
  UINT_MAX,
  writeFrame,
} from './codec/index.ts';
import { errorOf, type Reach, reachOf, replyTo, Violation } from './errors.ts';
import { attach } from './links/attach.ts';
import type { Link, LinkHost } from './links/link.ts';
import { Outbox } from './outbox.ts';
import { Outcomes } from './outcomes.ts';
import { settle } from './settlements.ts';

/** These are RabbitMQ's defaults. */
const INCOMING_WINDOW = 400;
const MAX_LINKS = 256;
/** Transfers that were on their way when an alarm closed the window are let in, up to this much. Then reading stops. */
const MOST_BYTES_PAST_ALARM = 16 * 2 ** 20;

/** A channel needs this much of its connection. */
interface Owner {
  readonly client: Session['client'];
  fail(cause: unknown, method?: string): void;
  forget(channel: Channel): void;
}

const unattached = (text: string): Violation =>
  new Violation('session', 'session:unattached-handle', text, { rule: 'unattached-link' });

/** One AMQP 1.0 session: its two windows and its links. It gives each refusal its reach. */
export class Channel implements SessionSink, LinkHost {
  readonly hearsCancels = true;
  readonly number: number;
  readonly session: Session;
  readonly pool: BufferPool;
  readonly outbox: Outbox;
  readonly outcomes: Outcomes;
  readonly links: (Link | undefined)[] = [];
  aimedAt: object | undefined;
  readonly #owner: Owner;
  readonly #stream: ByteStream;
  readonly #handleMax: number;
  readonly #window = new Allowance(INCOMING_WINDOW);
  readonly #transfer = new Transfer();
  readonly #disposition = new Disposition();
  #nextIncomingId: number;
  #remoteOutgoingWindow: number;
  #isWindowClosed: boolean;
  #bytesPastAlarm = 0;
  #lastOutlet: Link | undefined;

  constructor(owner: Owner, stream: ByteStream, number: number, begin: Fields<'begin'>) {
    const incomingWindow = required(begin.incomingWindow, 'incoming-window');
    this.number = number;
    this.pool = stream.broker.pool;
    this.#owner = owner;
    this.#stream = stream;
    this.#nextIncomingId = required(begin.nextOutgoingId, 'next-outgoing-id');
    this.#remoteOutgoingWindow = required(begin.outgoingWindow, 'outgoing-window');
    this.#handleMax = Math.min(begin.handleMax ?? UINT_MAX, MAX_LINKS - 1);
    this.#isWindowClosed = owner.client.state !== 'running';
    this.session = owner.client.openSession(number, this);
    this.outcomes = new Outcomes(this.session, stream.output);
    this.outbox = new Outbox(this.session, stream);
    this.outbox.open(0, incomingWindow);
    this.outbox.flush();
    this.send(composite('begin', { remoteChannel: number, ...this.#windows(), handleMax: this.#handleMax }));
  }

  send(performative: Value): void {
    if (!this.session.closed) writeFrame(this.#stream.output.begin(), FRAME_AMQP, this.number, performative);
  }

  flowWith(link?: Fields<'flow'>): Value {
    return composite('flow', { ...this.#windows(), nextIncomingId: this.#nextIncomingId, ...link });
  }

  /** Takes any performative but a transfer and a disposition. */
  perform({ kind, fields }: Composite): void {
    if (kind === 'flow') this.#flow(fields);
    else if (kind === 'attach') this.#attach(fields);
    else if (kind === 'detach') this.#detach(fields);
    else if (kind === 'end') this.#end(undefined);
    else throw new Violation('session', 'illegal-state', `Unexpected frame ${kind}`);
  }

  /** Returns false if the frame must wait. */
  transfer(reader: ValueReader): boolean {
    const transfer = this.#transfer.read(reader);
    const { session } = this;
    const window = this.#window;
    const link = this.links[transfer.handle];
    if (!link?.transfer) throw unattached(`Unknown link handle: ${transfer.handle}`);
    if (!session.client.admitsPublish(session, this.#bytesPastAlarm < MOST_BYTES_PAST_ALARM)) return false;
    if (link.mustWait?.(reader)) return false;
    if (window.left-- === 0)
      throw new Violation(
        'session',
        'session:window-violation',
        `incoming window violation (tolerated excess tranfers: ${window.size})`,
      );
    this.#nextIncomingId = (this.#nextIncomingId + 1) >>> 0;
    if (this.#isWindowClosed) this.#bytesPastAlarm += reader.end - reader.position;
    try {
      link.transfer(transfer, reader);
    } catch (error) {
      this.fail(error, 'transfer', link);
    }
    if (window.isLow && !this.#isWindowClosed) {
      window.renew();
      this.send(this.flowWith());
    }
    return true;
  }

  disposition(reader: ValueReader): void {
    const disposition = this.#disposition.read(reader);
    // The broker settles what it receives at once, so a sender's word on a delivery changes nothing.
    if (disposition.role !== ROLE_RECEIVER || this.session.deliveries.unacked.size === 0) return;
    const { first, last, state, settled } = disposition;
    settle(this.session, disposition);
    if (!settled) this.send(composite('disposition', { role: ROLE_SENDER, first, last, settled: true, state }));
  }

  /** An alarm closes the window, so that the client stops publishing and can go on settling. */
  alarmsChanged(): void {
    const isClosed = this.session.client.state !== 'running';
    if (isClosed === this.#isWindowClosed) return;
    this.#isWindowClosed = isClosed;
    this.#bytesPastAlarm = 0;
    this.#window.renew();
    this.send(this.flowWith());
  }

  fail(cause: unknown, method?: string, link?: Pick<Link, 'handle'>, info?: Fields<'error'>['info']): void {
    const error = this.session.client.refusalFor(cause);
    if (!error) return;
    const least: Reach = link ? 'link' : 'session';
    const reach = reachOf(error) === 'link' || reachOf(error) === 'delivery' ? least : reachOf(error);
    if (reach === 'connection') return this.#owner.fail(error, method);
    this.session.client.report({ session: this.session, error, reply: replyTo(error, reach), method });
    if (link && reach === 'link') this.detach(link.handle, errorOf(error, info));
    else this.#end(errorOf(error));
  }

  detach(handle: number, error: Value): void {
    this.#remove(handle);
    this.send(composite('detach', { handle, closed: true, error }));
  }

  deliver(consumer: Consumer, entry: Entry, message: Message): void {
    if (this.#lastOutlet?.consumer !== consumer) this.#lastOutlet = this.#linkOf(consumer);
    try {
      this.#lastOutlet?.deliver?.(entry, message);
    } catch (error) {
      // The queue is in the middle of this delivery, so the session ends a moment later.
      this.session.deliveries.suspend(true);
      queueMicrotask(() => this.failed(error));
    }
  }

  changesOut(message: Message): CrossingChange[] {
    return amqp10Changes(message);
  }

  /** The protocol has no single gets. */
  got(): void {}

  confirmed(runs: readonly ConfirmRun[], oldestWaiting: number): void {
    this.outcomes.confirmed(runs, oldestWaiting);
    this.outbox.gate.answeredBefore(oldestWaiting);
    for (const link of this.links) link?.renewCredit?.();
  }

  returned(): void {
    this.outcomes.unrouted();
  }

  cancelled(consumer: Consumer): void {
    this.#linkOf(consumer)?.cancelled?.();
  }

  activityChanged(consumer: Consumer): void {
    this.#linkOf(consumer)?.activityChanged?.();
  }

  /** As in RabbitMQ, the client is told that the delivery is released, and is to settle it. */
  timedOut({ deliveryTag }: Entry): void {
    this.send(
      composite('disposition', { role: ROLE_SENDER, first: (deliveryTag - 1) >>> 0, settled: false, state: RELEASED }),
    );
  }

  failed(cause: unknown): void {
    if (!this.session.closed) this.fail(cause);
  }

  ended(): void {
    for (const link of this.links.splice(0)) link?.release();
    this.#owner.forget(this);
  }

  describe(): SessionState {
    const links = this.links.flatMap((link) => link?.describe() ?? []);
    const { incomingWindow, nextOutgoingId } = this.#windows();
    return {
      channel_number: this.number,
      handle_max: this.#handleMax,
      next_incoming_id: this.#nextIncomingId,
      incoming_window: incomingWindow,
      next_outgoing_id: nextOutgoingId,
      remote_incoming_window: this.outbox.window,
      remote_outgoing_window: this.#remoteOutgoingWindow,
      outgoing_unsettled_deliveries: this.session.deliveries.unacked.size,
      incoming_links: links.filter((link) => 'target_address' in link),
      outgoing_links: links.filter((link) => 'source_address' in link),
    };
  }

  #windows(): Record<'incomingWindow' | 'nextOutgoingId' | 'outgoingWindow', number> {
    const incomingWindow = this.#isWindowClosed ? 0 : this.#window.left;
    return { incomingWindow, nextOutgoingId: this.outbox.nextOutgoingId, outgoingWindow: UINT_MAX };
  }

  #linkOf(consumer: Consumer): Link | undefined {
    return this.links.find((link) => link?.consumer === consumer);
  }

  #flow(flow: Fields<'flow'>): void {
    const { handle } = flow;
    this.outbox.open(flow.nextIncomingId ?? 0, required(flow.incomingWindow, 'incoming-window'));
    this.#nextIncomingId = required(flow.nextOutgoingId, 'next-outgoing-id');
    this.#remoteOutgoingWindow = required(flow.outgoingWindow, 'outgoing-window');
    const link = handle === undefined ? undefined : this.links[handle];
    if (handle !== undefined && !link) throw unattached(`Unattached link handle: ${handle}`);
    // Credit that this frame takes back must not be spent in the window that it opens.
    this.session.deliveries.suspend(true);
    link?.limit?.(flow);
    const wasHolding = this.outbox.heldCount > 0;
    this.outbox.flush();
    if (wasHolding) for (const each of this.links) each?.renewCredit?.();
    link?.answer?.(flow);
  }

  #attach(fields: Fields<'attach'>): void {
    const handle = required(fields.handle, 'handle');
    if (handle > this.#handleMax) {
      const text = `link handle value (${handle}) exceeds maximum link handle value (${this.#handleMax})`;
      throw new Violation('session', 'connection:framing-error', text);
    }
    if (this.links[handle])
      throw new Violation('session', 'session:handle-in-use', `handle ${handle} is already associated with a link`);
    const asked = { ...fields, handle, name: required(fields.name, 'name'), role: required(fields.role, 'role') };
    try {
      attach(this, asked);
    } catch (cause) {
      const error = this.session.client.refusalFor(cause);
      // A link is refused by attaching it with no terminus, and then detaching it.
      if (error && reachOf(error) === 'link') {
        const { name, role, source, target, sndSettleMode, rcvSettleMode } = asked;
        const ends = role === ROLE_SENDER ? { source } : { target, initialDeliveryCount: 0 };
        this.send(composite('attach', { name, handle, role: !role, sndSettleMode, rcvSettleMode, ...ends }));
      }
      if (error) this.fail(error, 'attach', asked);
    }
  }

  /** A detach of no link is the client's answer to ours. */
  #detach({ handle, closed }: Fields<'detach'>): void {
    if (this.#remove(required(handle, 'handle'))) this.send(composite('detach', { handle, closed }));
  }

  #remove(handle: number): boolean {
    const link = this.links[handle];
    if (!link) return false;
    this.session.publishing.confirms?.seal();
    this.links[handle] = this.#lastOutlet = undefined;
    link.release();
    return true;
  }

  #end(error: Value | undefined): void {
    this.session.close(error ? 'error' : 'clean');
    writeFrame(this.#stream.output.begin(), FRAME_AMQP, this.number, composite('end', { error }));
  }
}
