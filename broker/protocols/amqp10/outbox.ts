import { type Broker, type Entry, LARGE_MESSAGE_BYTES, type Message, type Session } from '../../core/index.ts';
import type { Value } from '../../fields/amqp10/index.ts';
import type { ByteStream, Output } from '../../transport/index.ts';
import { writeAmqp10Head } from '../crossing/amqp10.ts';
import { FRAME_AMQP, serialDifference, setTransferPrefix, TRANSFER_PREFIX_BYTES, writeFrame } from './codec/index.ts';
import { Violation } from './errors.ts';
import { ReplyGate } from './reply-gate.ts';

/** The link that a delivery goes out on. */
export interface Outlet {
  readonly channel: number;
  readonly handle: number;
  readonly settled: boolean;
  readonly maxMessageBytes: number;
}

interface HeldDelivery {
  outlet: Outlet;
  deliveryId: number;
  /** This much of the payload is still to go. */
  rest: Buffer;
}

/** A link's `flow` must not overtake its transfers. A newer one takes the place of one that still waits. */
interface HeldFlow {
  outlet: Outlet;
  flow: () => Value;
}

export const tooLarge = (bytes: number, most: number): Violation =>
  new Violation(
    'session',
    'link:message-size-exceeded',
    `message size (${bytes} bytes) > maximum message size (${most} bytes)`,
    { rule: 'message-size', value: bytes },
  );

/** Writes a session's transfers, cut to the client's frame size, as fast as the client's window lets it. */
export class Outbox {
  nextOutgoingId = 0;
  /** The client will take this many more frames. */
  window = 0;
  readonly gate = new ReplyGate(() => this.#session.closed || this.#session.vhost.broker.guard(() => this.flush()));
  readonly #session: Session;
  readonly #output: Output;
  readonly #garbage: Broker['garbage'];
  readonly #mostPayloadBytes: number;
  #held: (HeldDelivery | HeldFlow)[] = [];

  constructor(session: Session, { output, broker }: ByteStream) {
    this.#garbage = broker.garbage;
    this.#session = session;
    this.#output = output;
    this.#mostPayloadBytes = session.client.terms.frameMax - TRANSFER_PREFIX_BYTES;
  }

  get heldCount(): number {
    return this.#held.length;
  }

  /** The client will take so many frames from the one with this id on. Call `flush` afterwards. */
  open(nextIncomingId: number, incomingWindow: number): void {
    const unseen = serialDifference(this.nextOutgoingId, nextIncomingId);
    if (unseen < 0) {
      const text = `next-incoming-id from FLOW (${nextIncomingId}) leads next-outgoing-id (${this.nextOutgoingId})`;
      throw new Violation('session', 'session:window-violation', text);
    }
    this.window = Math.max(0, incomingWindow - unseen);
  }

  /** Throws, and writes nothing, if the message is larger than the link allows. */
  deliver(outlet: Outlet, entry: Entry, message: Message): void {
    const output = this.#output;
    const writer = output.begin();
    const at = writer.reserve(TRANSFER_PREFIX_BYTES);
    const deliveryId = (entry.deliveryTag - 1) >>> 0;
    writeAmqp10Head(writer, message, entry);
    const { bodySize } = message;
    const size = writer.length - at - TRANSFER_PREFIX_BYTES + bodySize;
    if (size > this.#mostPayloadBytes || size > outlet.maxMessageBytes) {
      const head = writer.bytes.subarray(at + TRANSFER_PREFIX_BYTES, writer.length);
      writer.length = at;
      return this.send(
        outlet,
        deliveryId,
        Buffer.concat([head, message.bytes.subarray(message.bodyStart, message.bodyEnd)]),
      );
    }
    setTransferPrefix(writer, at, size, outlet, deliveryId, false);
    if (bodySize <= LARGE_MESSAGE_BYTES) writer.copy(message.bytes, message.bodyStart, message.bodyEnd);
    else {
      // Holding may move the message, so its place is read afterwards.
      const loan = message.hold();
      output.refer(message.bytes.subarray(message.bodyStart, message.bodyEnd), loan);
    }
    this.nextOutgoingId = (this.nextOutgoingId + 1) >>> 0;
    if (--this.window === 0) this.#session.deliveries.suspend(true);
    output.checkLevel();
  }

  /** Sends a payload that is the outbox's to keep. */
  send(outlet: Outlet, deliveryId: number, payload: Buffer): void {
    if (payload.length > outlet.maxMessageBytes) throw tooLarge(payload.length, outlet.maxMessageBytes);
    this.#garbage.noteBuffer(payload.length);
    this.#held.push({ outlet, deliveryId, rest: payload });
    this.#writeHeld();
    if (this.window === 0) this.#session.deliveries.suspend(true);
  }

  sendFlow(outlet: Outlet, flow: () => Value): void {
    this.#held = this.#held.filter((held) => held.outlet !== outlet || 'rest' in held);
    this.#held.push({ outlet, flow });
    this.#writeHeld();
  }

  /** Sends what has waited for the window, and lets the queues deliver if any of the window is left. */
  flush(): void {
    this.#writeHeld();
    this.#session.deliveries.suspend(this.window === 0 || this.gate.isClosed);
  }

  forget(outlet: Outlet): void {
    this.#held = this.#held.filter((held) => held.outlet !== outlet);
    this.#writeHeld();
  }

  #writeHeld(): void {
    for (let held = this.#held[0]; held; held = this.#held[0]) {
      if ('flow' in held) writeFrame(this.#output.begin(), FRAME_AMQP, held.outlet.channel, held.flow());
      else if (!this.#writeFrames(held)) break;
      this.#held.shift();
    }
    this.#output.checkLevel();
  }

  /** Returns whether the window had room for all of them. */
  #writeFrames(held: HeldDelivery): boolean {
    const writer = this.#output.begin();
    for (; this.window > 0 && held.rest.length > 0; this.window--) {
      const piece = held.rest.subarray(0, this.#mostPayloadBytes);
      held.rest = held.rest.subarray(piece.length);
      const at = writer.reserve(TRANSFER_PREFIX_BYTES);
      setTransferPrefix(writer, at, piece.length, held.outlet, held.deliveryId, held.rest.length > 0);
      if (piece.length > LARGE_MESSAGE_BYTES) this.#output.refer(piece, undefined);
      else writer.append(piece);
      this.nextOutgoingId = (this.nextOutgoingId + 1) >>> 0;
    }
    return held.rest.length === 0;
  }
}
