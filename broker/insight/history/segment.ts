import type { MessageSummary } from '../../contract/index.ts';
import { Message, type Spilled } from '../../core/index.ts';
import { ByteReader, ByteWriter } from '../../fields/index.ts';
import { Course } from './course.ts';
import type { Step, TakenStep } from './step.ts';

export const MOST_ROWS = 1024;
export const MOST_SEGMENT_BYTES = 256 * 1024;
export const MOST_COPIES_LISTED = 100;
/** A journey keeps this many of its first steps and as many of its latest, and more if it began with many copies. */
const STEPS_AT_EACH_END = 24;
const STEPS_FORESEEN = 4;

// These are the columns of a row. A row whose id is 0 is no message of its own, or has been forgotten.
const ID = 0;
const OFFSET = 1;
const BODY_SIZE = 2;
const FIRST_STEP = 3;
const LAST_STEP = 4;
const STEPS_LEFT = 5;
const ROUTING = 6;
const UNDRAWN = 7;
const ROW = 8;

// These are the bits of a row's `ROUTING`: it took more than one route, and one of its routes made several copies.
const REROUTED = 1;
const BRANCHED = 2;

// These are the columns of a step. No step is followed by the segment's first, so a next of 0 ends a journey.
const AT = 0;
const DETAIL = 1;
const NEXT = 2;
const STEP = 3;

/** These are what V8 takes for them, near enough. A row also has a sender, a place, and an entry in its queue's map. */
const BYTES = { segment: 900, row: 4 * ROW + 8 + 80, step: 8 * STEP + 8, looseStep: 72, copy: 96 };

export type Sender = Pick<MessageSummary, 'client' | 'clientName'>;

/** A journey that has outgrown its room keeps its two ends, and the course that all of its steps have led to. */
interface LongJourney {
  course: Course;
  steps: TakenStep[];
  omitted: number;
}

function doubled<Cells extends Uint32Array | Float64Array>(cells: Cells, make: new (length: number) => Cells): Cells {
  const larger = new make(2 * cells.length);
  larger.set(cells);
  return larger;
}

/**
 * A run of one sender's messages, which is forgotten as a whole. It makes no object for a message or a step: their
 * numbers are in typed arrays, and their bytes in one block that goes to a scratch file once it is full.
 */
export class Segment {
  readonly number: number;
  rows = 0;
  messages = 0;
  /** These are the budget's counts of messages when it was begun, and when it was last added to. */
  readonly firstSerial: number;
  lastSerial: number;
  /** This is what the budget has been charged for it. */
  readonly charged = { messages: 0, memory: 0, disk: 0 };
  /** It is the memory of what came with its messages, such as new routes and their places in flows. */
  extraBytes = 0;
  size = 0;
  /** The bytes are in exactly one of these two, until the segment is forgotten. */
  writer: ByteWriter | undefined;
  spilled: Spilled | undefined;
  /** It is what searches have decoded of its bodies. */
  digest: { spilled: Spilled; size: number; ends: Uint32Array; version: number } | undefined;
  readonly #senders: Sender[] = [];
  readonly #steps: Step[] = [];
  #rowCells: Uint32Array;
  #stepCells: Float64Array;
  #long: Map<number, LongJourney> | undefined;

  constructor(number: number, serial: number, rowsForeseen: number, writer = new ByteWriter()) {
    this.number = number;
    this.firstSerial = this.lastSerial = serial;
    this.writer = writer;
    this.#rowCells = new Uint32Array(rowsForeseen * ROW);
    this.#stepCells = new Float64Array(rowsForeseen * STEPS_FORESEEN * STEP);
  }

  get memoryBytes(): number {
    const cells = (this.#rowCells.length / ROW) * BYTES.row + (this.#stepCells.length / STEP) * BYTES.step;
    return BYTES.segment + cells + this.extraBytes + (this.writer?.capacity ?? 0);
  }

  get diskBytes(): number {
    return (this.spilled ? this.size : 0) + (this.digest?.size ?? 0);
  }

  /** Keeps the start of a message whose body has `bodySize` bytes, and returns its row. One with an id then needs its first step. */
  add(id: number, start: Message, bodySize: number, sender: Sender): number {
    const row = this.rows++;
    if (id !== 0) this.messages++;
    const writer = this.writer as ByteWriter;
    if (row * ROW === this.#rowCells.length) this.#rowCells = doubled(this.#rowCells, Uint32Array);
    const cells = this.#rowCells;
    cells[row * ROW + ID] = id;
    cells[row * ROW + OFFSET] = writer.length;
    cells[row * ROW + BODY_SIZE] = bodySize;
    this.#senders.push(sender);
    start.pack(writer);
    this.size = writer.length;
    return row;
  }

  /** Returns true if the segment has had to take more memory. */
  addStep(row: number, step: Step, at: number, detail: number): boolean {
    const rows = this.#rowCells;
    const start = row * ROW;
    const index = this.#steps.length;
    const { event, way } = step;
    const { type } = event;
    if (way && way.view.queues.length + way.delayedIn.length > 1) (rows[start + ROUTING] as number) |= BRANCHED;
    if (type === 'published') {
      rows[start + FIRST_STEP] = index;
      rows[start + STEPS_LEFT] = 2 * (STEPS_AT_EACH_END + Math.min(MOST_COPIES_LISTED, way?.view.queues.length ?? 0));
    } else {
      if (way || type === 'moved') (rows[start + ROUTING] as number) |= REROUTED;
      if (rows[start + STEPS_LEFT] === 0) return this.#addToLong(row, { step, at, detail });
      this.#stepCells[(rows[start + LAST_STEP] as number) * STEP + NEXT] = index;
    }
    const isFull = index * STEP === this.#stepCells.length;
    if (isFull) this.#stepCells = doubled(this.#stepCells, Float64Array);
    rows[start + LAST_STEP] = index;
    (rows[start + STEPS_LEFT] as number)--;
    this.#stepCells[index * STEP + AT] = at;
    this.#stepCells[index * STEP + DETAIL] = detail;
    this.#steps.push(step);
    return isFull;
  }

  idOf(row: number): number {
    return this.#cell(row, ID);
  }

  erase(row: number): void {
    this.#rowCells[row * ROW + ID] = 0;
  }

  /** The feed does not follow such a message. */
  markUndrawn(row: number): void {
    this.#rowCells[row * ROW + UNDRAWN] = 1;
  }

  isDrawn(row: number): boolean {
    return this.#cell(row, UNDRAWN) === 0;
  }

  bodySizeOf(row: number): number {
    return this.#cell(row, BODY_SIZE);
  }

  /** The row after the last starts where the bytes end. */
  offsetOf(row: number): number {
    return row < this.rows ? this.#cell(row, OFFSET) : this.size;
  }

  senderOf(row: number): Sender {
    return this.#senders[row] as Sender;
  }

  isRerouted(row: number): boolean {
    return (this.#cell(row, ROUTING) & REROUTED) !== 0;
  }

  /** Only such a message can have two copies in one queue. */
  mayMeetItself(row: number): boolean {
    return this.#cell(row, ROUTING) === (REROUTED | BRANCHED);
  }

  publishOf(row: number): TakenStep {
    return this.#taken(this.#cell(row, FIRST_STEP));
  }

  courseOf(row: number): Course {
    const long = this.#long?.get(row);
    if (long) return long.course;
    const course = new Course();
    let index = this.#cell(row, FIRST_STEP);
    do course.take(this.#steps[index] as Step, this.#stepCells[index * STEP + DETAIL] as number);
    while ((index = this.#stepCells[index * STEP + NEXT] as number) !== 0);
    return course;
  }

  journeyOf(row: number): Omit<LongJourney, 'course'> {
    const long = this.#long?.get(row);
    if (long) return long;
    const steps: TakenStep[] = [];
    let index = this.#cell(row, FIRST_STEP);
    do steps.push(this.#taken(index));
    while ((index = this.#stepCells[index * STEP + NEXT] as number) !== 0);
    return { steps, omitted: 0 };
  }

  /** Fills a buffer with the bytes from this offset on. */
  read(into: Buffer, offset: number): Buffer {
    if (this.writer) this.writer.bytes.copy(into, 0, offset, offset + into.length);
    else if (this.spilled) this.spilled.read(into, offset);
    else throw new Error('a message was read after it had left the history');
    return into;
  }

  /** The message is in memory of its own. */
  messageOf(row: number): Message {
    const offset = this.offsetOf(row);
    return Message.unpack(new ByteReader(this.read(Buffer.allocUnsafe(this.offsetOf(row + 1) - offset), offset)));
  }

  #cell(row: number, column: number): number {
    return this.#rowCells[row * ROW + column] as number;
  }

  #taken(index: number): TakenStep {
    const cells = this.#stepCells;
    const step = this.#steps[index] as Step;
    return { step, at: cells[index * STEP + AT] as number, detail: cells[index * STEP + DETAIL] as number };
  }

  #addToLong(row: number, taken: TakenStep): boolean {
    const known = this.#long?.get(row);
    const long = known ?? { course: this.courseOf(row), ...this.journeyOf(row) };
    const { course, steps } = long;
    const copiesCharged = known ? course.copies.length : 0;
    (this.#long ??= new Map()).set(row, long);
    course.take(taken.step, taken.detail);
    steps.splice(steps.length / 2, 1);
    steps.push(taken);
    long.omitted++;
    const grown = (known ? 0 : steps.length * BYTES.looseStep) + (course.copies.length - copiesCharged) * BYTES.copy;
    this.extraBytes += grown;
    return grown > 0;
  }
}
