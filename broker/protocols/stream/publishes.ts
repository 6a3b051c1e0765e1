import type { ConfirmRun } from '../../core/index.ts';
import type { StreamPublisher, StreamSession } from '../../core/session/streams/index.ts';
import { ByteReader, ByteWriter, Refusal, wordsOf } from '../../fields/index.ts';
import type { ByteStream } from '../../transport/index.ts';
import { EntryReader, PREFIX_BYTES, SUB_BATCH_PREFIX_BYTES } from './codec/index.ts';
import type { Options } from './options.ts';
import { Unconfirmed, writeErrors } from './unconfirmed.ts';

/** The entries of a publish follow its publisher's id and their count. */
const ENTRIES_AT = PREFIX_BYTES + 5;
/** A text of the protocol has a signed length. */
const LONGEST_FILTER_BYTES = 0x7fff;

/** Reports a refusal, and returns the code for it. */
type Report = (cause: unknown) => number;

/** Hands the entries of one connection's publishes to their publishers, and answers each by its id. */
export class Publishes {
  readonly #streams: StreamSession;
  readonly #stream: ByteStream;
  readonly #options: Options;
  readonly #report: Report;
  readonly #unconfirmed = new Unconfirmed();
  readonly #ids = new ByteWriter();
  /** A publish that was put off half way has been handled this far. */
  #handledBytes = 0;
  #awaitsConfirms = false;

  constructor(streams: StreamSession, stream: ByteStream, options: Options, report: Report) {
    this.#streams = streams;
    this.#stream = stream;
    this.#options = options;
    this.#report = report;
  }

  get #outstanding(): number {
    return this.#streams.session.publishing.confirms?.outstanding ?? 0;
  }

  /** Returns false if all or some of the frame must wait. Throws, with nothing published, if it is malformed. */
  handle(bytes: Buffer, start: number, end: number, version: number): boolean {
    const { session } = this.#streams;
    this.#awaitsConfirms ||= this.#outstanding >= this.#options.maxUnconfirmed;
    if (this.#awaitsConfirms || !session.client.admitsPublish(session)) return false;
    const publisherId = new ByteReader(bytes, start + PREFIX_BYTES, end).section(ENTRIES_AT - PREFIX_BYTES).u8();
    const entries = new EntryReader(bytes, start + (this.#handledBytes || ENTRIES_AT), end);
    if (this.#handledBytes === 0) while (!entries.done) entries.next(version);
    entries.position = start + (this.#handledBytes || ENTRIES_AT);
    this.#publishAll(publisherId, entries, version);
    this.#handledBytes = entries.done ? 0 : entries.position - start;
    return entries.done;
  }

  confirmed(runs: readonly ConfirmRun[]): void {
    const { publishers } = this.#streams;
    this.#unconfirmed.answer(this.#stream.output.begin(), runs, (one) => publishers.get(one.id) === one);
    if (!this.#awaitsConfirms || this.#outstanding >= this.#options.resumeBelow) return;
    this.#awaitsConfirms = false;
    setImmediate(() => this.#stream.input.resume());
  }

  #publishAll(publisherId: number, entries: EntryReader, version: number): void {
    const [ids, ends] = [this.#ids, [] as number[]];
    const numbered = this.#unconfirmed.lastNumber - this.#outstanding;
    let [entryAt, last] = [entries.position, this.#unconfirmed.lastNumber];
    let publisher: StreamPublisher | undefined;
    let failure: { cause: unknown; ids: Buffer } | undefined;
    ids.length = 0;
    try {
      (publisher = this.#streams.publisher(publisherId)).begin();
      for (let goesOn = true; goesOn && !entries.done; goesOn = this.#stream.input.proceed()) {
        entryAt = entries.position;
        entries.next(version);
        this.#publish(publisher, entries);
        // An entry that a probe has lost takes no number, and is never answered.
        if (last === (last = numbered + this.#outstanding + publisher.batched)) continue;
        ids.copy(entries.bytes, entries.idAt, entries.idAt + 8);
        ends.push(last);
      }
    } catch (cause) {
      // The rest is refused too, or a named publisher's next id would make this one a repeat for ever.
      const refused = new ByteWriter();
      for (entries.position = entryAt; !entries.done;) {
        entries.next(version);
        refused.copy(entries.bytes, entries.idAt, entries.idAt + 8);
      }
      if (publisher) publisher.counts.errored += refused.length / 8;
      failure = { cause, ids: refused.view() };
    }
    publisher?.finish();
    if (publisher) this.#unconfirmed.add(publisher, Buffer.from(ids.view()), ends);
    if (!failure) return;
    const code = this.#report(failure.cause);
    writeErrors(this.#stream.output.begin(), publisherId, failure.ids, code);
  }

  #publish(publisher: StreamPublisher, entry: EntryReader): void {
    const { bytes, dataAt, position, isSubBatch, filterAt } = entry;
    publisher.counts.published++;
    if (isSubBatch) this.#checkSubBatch(publisher, entry);
    this.#streams.session.publisher.checkSize(position - dataAt);
    this.#stream.input.spend((isSubBatch ? entry.count : 0) + ((position - dataAt) >>> 13));
    const id = publisher.reference === '' ? undefined : wordsOf(bytes).getBigUint64(entry.idAt);
    if (id !== undefined && publisher.dropsRepeat(id)) return;
    const filterValue =
      filterAt < 0 ? undefined : bytes.subarray(filterAt, Math.min(entry.filterEnd, filterAt + LONGEST_FILTER_BYTES));
    if (!isSubBatch) return publisher.append(bytes, dataAt, position, id, filterValue);
    if (entry.compression !== 0)
      return publisher.appendCompressed(bytes.subarray(dataAt - SUB_BATCH_PREFIX_BYTES, position), entry.count, id);
    for (const batch = new ByteReader(bytes, dataAt, position); !batch.done;) {
      const at = batch.skip(batch.u32());
      // Only the last message has the id, so that a sub-batch which a crash cut short is no repeat when it comes again.
      publisher.append(bytes, at, batch.position, batch.position === position ? id : undefined);
    }
  }

  #checkSubBatch({ stream }: StreamPublisher, entry: EntryReader): void {
    const problem = entry.subBatchProblem(this.#options.maxUncompressedBytes);
    if (!problem) return;
    const facts = { rule: 'stream-publisher', argument: 'sub-batch', kind: 'queue', name: stream.name } as const;
    throw new Refusal('PRECONDITION_FAILED', `a sub-batch was refused: ${problem}`, facts);
  }
}
