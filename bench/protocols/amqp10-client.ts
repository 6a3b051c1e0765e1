import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import {
  readSectionCode,
  SECTION,
  type Value,
  ValueReader,
  writeDataSection,
} from '../../broker/fields/amqp10/index.ts';
import { ByteWriter } from '../../broker/fields/index.ts';
import {
  ACCEPTED,
  AMQP_HEADER,
  composite,
  compositeOf,
  type Fields,
  FRAME_AMQP,
  FRAME_SASL,
  type FrameHandler,
  FrameParser,
  ROLE_RECEIVER,
  SASL_HEADER,
  SEND_SETTLED,
  SEND_UNSETTLED,
  setTransferPrefix,
  Transfer,
  TRANSFER,
  TRANSFER_PREFIX_BYTES,
  UINT_MAX,
  writeFrame,
} from '../../broker/protocols/amqp10/codec/index.ts';

const WRITE_BYTES = 128 * 1024;
const WIDE_WINDOW = 2 ** 30;

export interface LinkTerms {
  address: string;
  size: number;
  settled: boolean;
  /** A receiver keeps this much credit open. A sender has none to give. */
  credit?: number;
}

/** One connection with one link. A sender numbers its messages, and a receiver checks each and accepts each by itself. */
export class Amqp10Client implements FrameHandler {
  readonly socket: Duplex;
  readonly failure: Promise<never>;
  onIdle: () => void = () => undefined;
  isAttached = false;
  sent = 0;
  accepted = 0;
  received = 0;
  readonly #terms: LinkTerms;
  readonly #parser = new FrameParser(this);
  readonly #transfer = new Transfer();
  readonly #batch = new ByteWriter();
  readonly #acceptance = new ByteWriter();
  #frameBytes = 0;
  #replies = new ByteWriter();
  /** It may send until so many have been sent, by the link's credit and by the session's window. */
  #creditLimit = 0;
  #windowLimit = 0;
  #creditedAt = 0;

  constructor(socket: Duplex, terms: LinkTerms) {
    this.#terms = terms;
    this.#parser.maxFrameBytes = Infinity;
    this.socket = socket;
    this.failure = new Promise((_, reject) => {
      this.socket.on('error', reject).on('close', () => reject(new Error('the broker hung up')));
      this.socket.on('data', (chunk: Buffer) => {
        try {
          this.#receive(chunk);
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
        }
      });
    });
    this.#prepareFrames();
    this.#replies.append(SASL_HEADER);
    writeFrame(
      this.#replies,
      FRAME_SASL,
      0,
      composite('sasl-init', { mechanism: 'PLAIN', initialResponse: Buffer.from('\0guest\0guest') }),
    );
    this.#flush();
  }

  /** The broker lets it send so many more. */
  get room(): number {
    return Math.min(this.#creditLimit, this.#windowLimit) - this.sent;
  }

  async send(most: number): Promise<void> {
    const batch = this.#batch;
    const count = Math.min(most, batch.length / this.#frameBytes);
    const outlet = { channel: 0, handle: 0, settled: this.#terms.settled };
    for (let at = 0; at < count * this.#frameBytes; at += this.#frameBytes) {
      setTransferPrefix(batch, at, this.#frameBytes - TRANSFER_PREFIX_BYTES, outlet, this.sent, false);
      batch.setU32(at + this.#frameBytes - 4, ++this.sent);
    }
    this.socket.write(batch.bytes.subarray(0, count * this.#frameBytes));
    // The batch is written anew for the next call.
    while (this.socket.writableLength > 0) await Promise.race([once(this.socket, 'drain'), new Promise(setImmediate)]);
  }

  header(): void {
    // The frames that follow say all that matters.
  }

  frame(_channel: number, bytes: Buffer, _at: number, start: number, end: number): true {
    if (start === end) return true;
    const reader = new ValueReader(bytes, start, end);
    if (reader.descriptor() === TRANSFER) this.#check(this.#transfer.read(reader), reader);
    else this.#handle(new ValueReader(bytes, start, end).value());
    return true;
  }

  #prepareFrames(): void {
    const frame = new ByteWriter();
    frame.reserve(TRANSFER_PREFIX_BYTES);
    writeDataSection(frame, Buffer.alloc(this.#terms.size));
    this.#frameBytes = frame.length;
    while (this.#batch.length < WRITE_BYTES) this.#batch.append(frame.view());
    writeFrame(
      this.#acceptance,
      FRAME_AMQP,
      0,
      composite('disposition', { role: ROLE_RECEIVER, first: UINT_MAX, settled: true, state: ACCEPTED }),
    );
  }

  #receive(chunk: Buffer): void {
    const { credit } = this.#terms;
    this.#parser.push(chunk);
    this.#parser.run();
    if (credit && this.received - this.#creditedAt >= credit / 2) this.#grant(credit);
    this.#flush();
    this.onIdle();
  }

  #flush(): void {
    if (this.#replies.length === 0) return;
    this.socket.write(this.#replies.view());
    if (this.socket.writableLength > 0) this.#replies = new ByteWriter();
    this.#replies.length = 0;
  }

  #reply(performative: Value): void {
    writeFrame(this.#replies, FRAME_AMQP, 0, performative);
  }

  #grant(linkCredit: number): void {
    const count = (this.#creditedAt = this.received);
    const windows = {
      nextIncomingId: count,
      incomingWindow: WIDE_WINDOW,
      nextOutgoingId: 0,
      outgoingWindow: WIDE_WINDOW,
    };
    this.#reply(composite('flow', { ...windows, handle: 0, deliveryCount: count, linkCredit }));
  }

  #check({ deliveryId = 0, settled }: Transfer, reader: ValueReader): void {
    while (readSectionCode(reader) !== SECTION.data) reader.skipValue();
    const size = -reader.skipBinary() + reader.position;
    reader.position -= 4;
    const number = reader.u32();
    if (size !== this.#terms.size || number !== ++this.received)
      throw new Error(`message ${number} of ${size} bytes came in place of message ${this.received}`);
    if (settled) return;
    const replies = this.#replies;
    replies.copy(this.#acceptance.bytes, 0, this.#acceptance.length);
    // The id is followed by a null, a boolean and the four bytes of the outcome.
    replies.setU32(replies.length - 10, deliveryId);
  }

  #handle(value: Value): void {
    const performative = compositeOf(value);
    if (!performative) throw new Error('the broker sent something that is no performative');
    const { kind, fields } = performative;
    if (kind === 'sasl-outcome') this.#open();
    else if (kind === 'attach') this.isAttached = true;
    else if (kind === 'flow') this.#allow(fields);
    else if (kind === 'disposition') {
      const { first = 0, last = first, state } = fields;
      if (compositeOf(state)?.kind !== 'accepted') throw new Error(`delivery ${first} was not accepted`);
      this.accepted += last - first + 1;
    } else if (kind === 'detach' || kind === 'end' || kind === 'close') throw new Error(`the broker sent ${kind}`);
  }

  #allow({ nextIncomingId = 0, incomingWindow = 0, deliveryCount = 0, linkCredit }: Fields<'flow'>): void {
    this.#windowLimit = nextIncomingId + incomingWindow;
    if (linkCredit !== undefined) this.#creditLimit = deliveryCount + linkCredit;
  }

  #open(): void {
    const { address, settled, credit } = this.#terms;
    Object.assign(this.#parser, { expectsHeader: true, frameType: FRAME_AMQP });
    this.#replies.append(AMQP_HEADER);
    this.#reply(composite('open', { containerId: 'bench' }));
    this.#reply(composite('begin', { nextOutgoingId: 0, incomingWindow: WIDE_WINDOW, outgoingWindow: WIDE_WINDOW }));
    const [source, target] = [
      composite('source', credit ? { address } : {}),
      composite('target', credit ? {} : { address }),
    ];
    const sndSettleMode = settled ? SEND_SETTLED : SEND_UNSETTLED;
    this.#reply(
      composite('attach', {
        name: 'bench',
        handle: 0,
        role: Boolean(credit),
        sndSettleMode,
        source,
        target,
        initialDeliveryCount: 0,
      }),
    );
    if (credit) this.#grant(credit);
  }
}
