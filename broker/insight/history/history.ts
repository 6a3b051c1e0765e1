import { HELD_LIMIT, type HeldMessage, KEPT_BODY_BYTES } from '../../contract/topology.ts';
import { AMQP10, FlowIndex, type Message, type Queue } from '../../core/index.ts';
import type { Course } from './course.ts';
import type { PackedDigest } from './digest.ts';
import { type HistoryBudget, LONGEST_SEGMENT, Share } from './history-budget.ts';
import { IdTable } from './id-table.ts';
import { MessageRecord } from './record.ts';
import { MOST_ROWS, MOST_SEGMENT_BYTES, Segment, type Sender } from './segment.ts';
import { makesReady, type Step } from './step.ts';

const FEWEST_ROWS = 2;
/** A program's connections fill one share until one of them has sent this much, so that a short one costs little. */
const OWN_SHARE_FROM = { messages: 32, bytes: 64 * 1024 };
const BROKER: Sender = { client: null, clientName: null };

/** One client's way into a history. */
export class Author {
  readonly sender: Sender;
  readonly program: string;
  share: Share | undefined;
  messages = 0;
  bytes = 0;

  constructor(sender = BROKER, program = '') {
    this.sender = sender;
    this.program = program;
  }
}

interface Run {
  segment: Segment;
  share: Share;
}

/**
 * It keeps one vhost's recent traced messages and their steps. Writing only appends numbers, and all that is said of a
 * message is worked out from those when it is read. The budget says which messages to forget.
 */
export class History {
  readonly flows = new FlowIndex((id, bytes) => this.charge(id, bytes));
  /** These have the bytes of the messages, in no order. */
  readonly runs = new Map<number, Run>();
  /** It hears of each segment that has been filled, and of the message that no longer fitted. */
  onFull: ((segment: Segment, next: Message) => void) | undefined;
  /** It has the place of each message, the oldest first. A place is a segment's number and a row. */
  readonly #places = new IdTable();
  /** It has the messages that are ready, unacked or retained in each queue, and how many the queue took before each. */
  readonly #queued = new Map<string, Map<number, number>>();
  readonly #programs = new Map<string, Share>();
  readonly #budget: HistoryBudget;
  /** It counts the messages that it has ever had. */
  #added = 0;
  #lastId = 0;
  #lastSegment = 0;
  /** Neighbouring messages mostly lie in one run. */
  #lastRun: Run | undefined;
  /** Room is made only after a step, so that no message is forgotten before it has one. */
  #isRoomDue = false;

  /** A record reads the history as it then is, so keep its id and not itself. The oldest comes first. */
  readonly records = {
    has: (id: number): boolean => this.#places.get(id) !== 0,
    get: (id: number): MessageRecord | undefined => {
      const place = this.#places.get(id);
      return place === 0 ? undefined : new MessageRecord(id, this.#runAt(place).segment, place % MOST_ROWS, this);
    },
    keys: (): Iterable<number> => this.#places.keys(),
    values: (): Iterable<MessageRecord> => this.#all(),
  };

  constructor(budget: HistoryBudget) {
    this.#budget = budget;
  }

  get forgotten(): number {
    return this.#added - this.#places.size;
  }

  /** The message then needs its first step. */
  add(author: Author, message: Message, isDrawn: boolean, keptBodyBytes = KEPT_BODY_BYTES): void {
    const id = message.traceId;
    // After four billion, the ids start again.
    if (id < this.#lastId) this.forgetAll();
    this.#lastId = id;
    this.#added++;
    this.#budget.serial++;
    const share = author.share ?? this.#shareOfNew(author, message);
    const place = this.#write(share, id, message, author.sender, keptBodyBytes);
    this.#places.add(id, place);
    if (!isDrawn) share.open?.markUndrawn(place % MOST_ROWS);
  }

  /** Whether the feed follows a message. One that has been forgotten may still be on a canvas. */
  isDrawn(id: number): boolean {
    const place = this.#places.get(id);
    return place === 0 || this.#runAt(place).segment.isDrawn(place % MOST_ROWS);
  }

  /** Dead-lettering rewrites a message's headers, so they are kept too. Returns their place, or 0. */
  addDeadLetter(id: number, letter: Message): number {
    const place = this.#places.get(id);
    return place === 0 ? 0 : this.#write(this.#runAt(place).share, 0, letter, BROKER, 0);
  }

  deadLetterAt(place: number): Message | undefined {
    return this.runs.get(Math.floor(place / MOST_ROWS))?.segment.messageOf(place % MOST_ROWS);
  }

  addStep(id: number, step: Step, at: number, detail = 0): void {
    const place = this.#places.get(id);
    if (place === 0) return;
    const { segment, share } = this.#runAt(place);
    if (segment.addStep(place % MOST_ROWS, step, at, detail)) this.#budget.charge(share, segment);
    else if (!this.#isRoomDue) return;
    this.#isRoomDue = false;
    this.#budget.makeRoom();
  }

  /** Charges memory that is kept for a message's sake, until that message goes. */
  charge(id: number, bytes: number): void {
    const place = this.#places.get(id);
    if (place === 0) return;
    const { segment, share } = this.#runAt(place);
    segment.extraBytes += bytes;
    if (segment !== share.open) this.#budget.charge(share, segment);
  }

  /** Keeps what a search has decoded of a segment that is full, in the place of what earlier ones had. */
  keepDigest(segment: Segment, { block, ...digest }: PackedDigest): void {
    const run = this.runs.get(segment.number);
    const spilled = run && segment.spilled && this.#budget.spill(block);
    if (!spilled) return;
    segment.digest?.spilled.remove();
    segment.digest = { ...digest, spilled, size: block.length };
    this.#budget.charge(run.share, segment);
    this.#budget.makeRoom();
  }

  courseOf(id: number): Course | undefined {
    const place = this.#places.get(id);
    return place === 0 ? undefined : this.#runAt(place).segment.courseOf(place % MOST_ROWS);
  }

  /** Notes a copy that is about to enter a queue. */
  enter(id: number, { name, counts }: Queue): void {
    if (!this.records.has(id)) return;
    const queued = this.#queued.get(name);
    if (queued) queued.set(id, counts.enqueued);
    else this.#queued.set(name, new Map([[id, counts.enqueued]]));
  }

  /** It follows a step that may have taken a copy out of a queue. */
  leave(id: number, queue: string): void {
    const place = this.#places.get(id);
    if (place === 0) return;
    const { segment } = this.#runAt(place);
    const row = place % MOST_ROWS;
    if (!segment.mayMeetItself(row) || segment.courseOf(row).copiesIn(queue).length === 0)
      this.#queued.get(queue)?.delete(id);
  }

  /** Says when a queue last came to have a copy of a message ready, if that is known. */
  readyAt(id: number, queue: string, isRedelivered: boolean): number | undefined {
    const place = this.#places.get(id);
    if (place === 0) return undefined;
    const { segment } = this.#runAt(place);
    const row = place % MOST_ROWS;
    if (!isRedelivered && !segment.isRerouted(row)) return segment.publishOf(row).at;
    return segment.journeyOf(row).steps.findLast(({ step }) => makesReady(step, queue, isRedelivered))?.at;
  }

  /** It has the id of each message in a queue, oldest first, and how many messages the queue had taken before it. */
  queuedIn(queue: string): ReadonlyMap<number, number> {
    return this.#queued.get(queue) ?? new Map();
  }

  /** Gives every copy that a queue has the step by which it leaves. */
  emptyQueue(queue: string, step: Step, at: number): void {
    for (const id of this.queuedIn(queue).keys()) {
      const place = this.#places.get(id);
      if (place === 0) continue;
      const { segment } = this.#runAt(place);
      const row = place % MOST_ROWS;
      const copies = segment.mayMeetItself(row) ? segment.courseOf(row).copiesIn(queue).length : 1;
      for (let left = copies; left > 0; left--) this.addStep(id, step, at);
    }
    this.dropQueue(queue);
  }

  dropQueue(queue: string): void {
    this.#queued.delete(queue);
  }

  /** It lists only the messages that the feed follows. */
  heldIn(queue: string): HeldMessage[] {
    const held: HeldMessage[] = [];
    for (const id of this.queuedIn(queue).keys()) {
      if (!this.isDrawn(id)) continue;
      for (const { consumer, death } of this.courseOf(id)?.copiesIn(queue) ?? [])
        if (!death && held.push({ id, consumer }) === HELD_LIMIT) return held;
    }
    return held;
  }

  forget(id: number): void {
    const place = this.#places.get(id);
    if (place !== 0) this.#forgetRow(this.#runAt(place).segment, place % MOST_ROWS);
  }

  forgetAll(): void {
    for (const { share } of this.runs.values()) this.#budget.forgetShare(share);
  }

  *#all(): Generator<MessageRecord> {
    for (const id of this.#places.keys()) yield this.records.get(id) as MessageRecord;
  }

  #runAt(place: number): Run {
    const number = Math.floor(place / MOST_ROWS);
    return this.#lastRun?.segment.number === number ? this.#lastRun : (this.#lastRun = this.runs.get(number) as Run);
  }

  #shareOfNew(author: Author, { bodySize }: Message): Share {
    const { program } = author;
    if (++author.messages > OWN_SHARE_FROM.messages || (author.bytes += bodySize) > OWN_SHARE_FROM.bytes)
      return (author.share = new Share((segment) => this.#forgetSegment(segment)));
    const known = this.#programs.get(program);
    if (known) return known;
    const share = new Share((segment) => {
      this.#forgetSegment(segment);
      if (share.segments.length === 0) this.#programs.delete(program);
    });
    this.#programs.set(program, share);
    return share;
  }

  #write(share: Share, id: number, message: Message, sender: Sender, mostBodyBytes: number): number {
    const budget = this.#budget;
    const start =
      message.flags & AMQP10 || message.bodySize > mostBodyBytes ? message.abridged(mostBodyBytes) : message;
    const { open } = share;
    const fits =
      open &&
      open.rows < MOST_ROWS &&
      open.size + start.packedSize <= MOST_SEGMENT_BYTES &&
      budget.serial - open.firstSerial < LONGEST_SEGMENT;
    const segment = fits ? open : this.#begin(share);
    if (open && !fits) this.onFull?.(open, start);
    const capacity = segment.writer?.capacity;
    const row = segment.add(id, start, message.payloadSize, sender);
    segment.lastSerial = budget.serial;
    // The account is put right only now and then, since it may be a few messages behind.
    if (row % 64 === 0 || segment.writer?.capacity !== capacity) {
      budget.charge(share, segment);
      this.#isRoomDue = true;
    }
    return segment.number * MOST_ROWS + row;
  }

  #begin(share: Share): Segment {
    const last = share.open;
    const writer = last?.writer;
    this.#budget.seal(share);
    // A busy sender fills the same memory again and again.
    const spare = last?.spilled && last.size > MOST_SEGMENT_BYTES / 8 ? writer : undefined;
    if (spare) spare.length = 0;
    const segment = new Segment(
      ++this.#lastSegment,
      this.#budget.serial,
      Math.max(FEWEST_ROWS, last?.rows ?? 0),
      spare,
    );
    share.segments.push((share.open = segment));
    this.runs.set(segment.number, { segment, share });
    return segment;
  }

  #forgetSegment(segment: Segment): void {
    for (let row = 0; row < segment.rows; row++) this.#forgetRow(segment, row);
    this.runs.delete(segment.number);
    this.#lastRun = undefined;
  }

  #forgetRow(segment: Segment, row: number): void {
    const id = segment.idOf(row);
    if (id === 0) return;
    for (const { queue, isInQueue } of segment.courseOf(row).copies) if (isInQueue) this.#queued.get(queue)?.delete(id);
    segment.erase(row);
    this.#places.delete(id);
    this.flows.forget(id);
  }
}
