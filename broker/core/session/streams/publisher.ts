import { ByteWriter, type Text } from '../../../fields/index.ts';
import { checkAccess } from '../../access/permissions.ts';
import { encodeAddress, type Message } from '../../message/message.ts';
import { ROUTED, STORED } from '../../message/outcome.ts';
import { opaqueMessage, publishedMessage } from '../../message/stream-message.ts';
import { type StreamNote, writeNote } from '../../message/stream-note.ts';
import type { Stream } from '../../queue/stream.ts';
import { findRoute, type Route } from '../../topology/routes/route.ts';
import type { Session } from '../session.ts';

/** A batch ends at either limit, or at the size of the stream's segments, which retention takes whole. */
const MOST_BATCH_MESSAGES = 4096;
const MOST_BATCH_BYTES = 128 * 1024;

/** Publishers share these, since each is done with them by the end of its `finish`. */
const batch = new ByteWriter();
const address = new ByteWriter();

/**
 * Appends a client's messages to one stream. It needs the right to write to the stream itself, and none on the default
 * exchange, whose route it borrows. Each message and each repeat takes the number of one of the session's confirms.
 * In a flood, when tracing has given way, neighbours are stored as one batch, which costs what one message does.
 */
export class StreamPublisher {
  readonly id: number;
  readonly stream: Stream;
  /** With a name, a publishing id that is no higher than an earlier one's is a repeat. */
  readonly reference: string;
  readonly counts = { published: 0, confirmed: 0, errored: 0 };
  /** So many messages wait in the batch, and have yet to take their numbers. */
  batched = 0;
  readonly #session: Session;
  readonly #route: Route;
  readonly #address: Buffer;
  #checkedVersion = -1;
  #mayBatch = false;
  #batchId: bigint | undefined;

  constructor(session: Session, id: number, stream: Stream, reference: string) {
    this.id = id;
    this.stream = stream;
    this.reference = reference;
    this.#session = session;
    this.#route = findRoute(session.vhost.defaultExchange, stream.name, { flags: 0, properties: {} });
    this.#address = encodeAddress('', stream.name);
  }

  /** Begins a run of messages, which `finish` ends within the event. Throws if its user has lost the right to write. */
  begin(): void {
    const { vhost, publisher } = this.#session;
    if (this.#checkedVersion !== vhost.version) checkAccess(publisher.requester, 'write', this.stream);
    this.#checkedVersion = vhost.version;
    this.#mayBatch = false;
  }

  /** A repeat is dropped, and confirmed once the message that it repeats is on disk. Returns whether this is one. */
  dropsRepeat(publishingId: bigint): boolean {
    const highest = this.#batchId ?? this.stream.tracking.sequences.get(this.reference)?.publishingId;
    if (highest === undefined || publishingId > highest) return false;
    const { publishing, client } = this.#session;
    this.finish();
    publishing.confirms?.record(ROUTED | STORED, 0);
    client.broker.observer.repeatDropped?.(this.#session, this, publishingId, highest);
    return true;
  }

  /** A named publisher's message has a publishing id, unless more of its sub-batch is to come. */
  append(bytes: Buffer, start: number, end: number, publishingId?: bigint, filterValue?: Text): void {
    if (this.#mayBatch && filterValue === undefined && end - start < MOST_BATCH_BYTES) {
      batch.u32(end - start);
      batch.copy(bytes, start, end);
      this.#batchId = publishingId ?? this.#batchId;
      if (
        ++this.batched === MOST_BATCH_MESSAGES ||
        batch.length >= Math.min(MOST_BATCH_BYTES, this.stream.settings.segmentBytes)
      )
        this.finish();
      return;
    }
    this.finish();
    const noted = this.#addressWith(publishingId, { filterValue });
    this.#send(publishedMessage(this.stream.vhost.broker.pager.pool, noted, bytes, start, end), publishingId);
  }

  /** The bytes are a whole sub-batch of so many messages, which is stored and delivered as it is. */
  appendCompressed(bytes: Buffer, count: number, publishingId?: bigint): void {
    this.finish();
    const noted = this.#addressWith(publishingId, { batch: { count, isCompressed: true } });
    this.#send(opaqueMessage(this.stream.vhost.broker.pager.pool, noted, bytes, 0, bytes.length), publishingId);
  }

  /** Stores what waits in the batch. */
  finish(): void {
    const [count, size, publishingId] = [this.batched, batch.length, this.#batchId];
    if (count === 0) return;
    const { publisher, publishing, vhost } = this.#session;
    this.batched = batch.length = 0;
    this.#batchId = undefined;
    const noted = this.#addressWith(publishingId, { batch: { count, isCompressed: false } });
    const message = opaqueMessage(vhost.broker.pager.pool, noted, batch.bytes, 0, size);
    const outcome = publisher.sendBatch(message, this.#route, count);
    for (let left = count; left > 0; left--) publishing.confirms?.record(outcome, 0);
    this.#noteStored(publishingId);
  }

  #send(message: Message, publishingId: bigint | undefined): void {
    const { publishing, publisher, vhost, client } = this.#session;
    if (!(publishing.publishAlong(this.#route, message) & STORED)) return;
    this.#noteStored(publishingId);
    this.#mayBatch =
      message.traceId === 0 &&
      !vhost.tracing &&
      !client.probe &&
      (client.broker.observer.allowsBatches?.(publisher) ?? true);
  }

  #noteStored(publishingId: bigint | undefined): void {
    const { tracking, nextOffset } = this.stream;
    if (publishingId !== undefined) tracking.noteSequence(this.reference, publishingId, nextOffset - 1);
  }

  /** The bytes are good until the next call. */
  #addressWith(publishingId: bigint | undefined, note: StreamNote): Buffer {
    if (publishingId !== undefined) note.sequence = { reference: this.reference, publishingId };
    address.length = 0;
    address.append(this.#address);
    writeNote(address, note);
    return address.view();
  }
}
