import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import {
  type BareStory,
  encodePreamble,
  encodeRecord,
  exchangeOfAlias,
  type Fate,
  type MessageHead,
  type MessageRow,
  type MessageSummary,
  type RecordingEnd,
  type RecordingGap,
  type RecordQuery,
} from '../../contract/index.ts';
import { keyTest } from '../../routing/index.ts';
import type { Message } from '../message/message.ts';
import { type Captured, capture } from './captured.ts';

/** A message waits about this long to be written, by when most journeys are over and need no second record. */
const TICK_MS = 100;
const SLICE_MS = 4;
const CHUNK_BYTES = 256 * 1024;
/** With this much waiting for its reader, a recording only counts what it leaves out. */
const MOST_WAITING_BYTES = 32 * 2 ** 20;
const BYTES_PER_MESSAGE = 1000;
const MOST_FOLLOWED = 100_000;
const LOOKS_PER_TICK = 2000;
const OPEN_FATES: Fate[] = ['waiting', 'held', 'delayed', 'retained'];

interface Progress {
  fate: Fate;
  copies: readonly { fate: Fate }[];
  steps: number;
}

/** The history of Warren's own broker and that of an attached one both tell this much. */
export interface Stories {
  progressOf(id: number): Progress | undefined;
  /** It may be given the message's summary, which never changes. */
  storyOf(id: number, summary?: MessageSummary): BareStory | undefined;
  /** Counts what has never got as far as the history since the recording began. */
  skipped?(): number;
}

type Parentage = Pick<MessageHead, 'parent' | 'link'>;

interface Written {
  state: string;
  steps: number;
}

interface Waiting extends Parentage {
  captured: Captured;
  row: MessageRow;
  summary: MessageSummary | undefined;
}

const stateOf = ({ fate, copies }: Progress): string => `${fate} ${copies.map((copy) => copy.fate).join()}`;
const isOpen = ({ fate, copies }: Progress): boolean =>
  fate === 'dead-lettered' || [{ fate }, ...copies].some((copy) => OPEN_FATES.includes(copy.fate));

/**
 * Makes one recording, as fast as it is read. Its owner offers it each publish. It writes the chosen ones whole, and
 * then their stories again whenever those have moved on.
 */
export class Recorder {
  readonly #vhost: string;
  readonly #choice: RecordQuery;
  readonly #stories: Stories;
  readonly #fitsKey: (key: string) => boolean;
  readonly #incomplete: RecordingEnd['incomplete'] = {};
  #waiting: Waiting[] = [];
  #waitingBytes = 0;
  /** The value is how far the story had got when it was last written. The one looked at longest ago comes first. */
  readonly #followed = new Map<number, Written>();
  /** These are the latest ids, in two generations, for the choice of whole flows. */
  #recent = [new Set<number>(), new Set<number>()] as const;
  #count = 0;
  #isStopped = false;

  constructor(vhost: string, choice: RecordQuery, stories: Stories) {
    this.#vhost = vhost;
    this.#choice = { ...choice, exchange: choice.exchange && exchangeOfAlias(choice.exchange) };
    this.#stories = stories;
    this.#fitsKey = choice.key === undefined ? (): boolean => true : keyTest(choice.key);
  }

  get hasRoom(): boolean {
    return this.#waitingBytes < MOST_WAITING_BYTES;
  }

  /** Whether such a publish is chosen, or could be for its parent's sake, which is not known until it is traced. */
  mayChoose(exchange: string, key: string, queues: readonly { name: string }[]): boolean {
    return (
      !this.#isStopped &&
      (this.#choice.flows === true ||
        this.#fits(
          exchange,
          key,
          queues.map(({ name }) => name),
        ))
    );
  }

  chooses({ exchange, routingKey }: MessageRow, queues: string[], { parent }: Parentage): boolean {
    if (this.#isStopped) return false;
    return this.#fits(exchange, routingKey, queues) || this.#recent.some((ids) => parent !== null && ids.has(parent));
  }

  add(row: MessageRow, message: Message, { parent, link }: Parentage, summary?: MessageSummary): void {
    const captured = capture(message);
    this.#waiting.push({ captured, row, summary, parent, link });
    this.#waitingBytes += captured.content.length + BYTES_PER_MESSAGE;
    if (this.#choice.flows && this.#recent[0].add(row.id).size === MOST_FOLLOWED)
      this.#recent = [new Set(), this.#recent[0]];
    if (++this.#count === this.#choice.count) this.stop();
  }

  lacks(gap: RecordingGap, messages = 1): void {
    this.#incomplete[gap] = (this.#incomplete[gap] ?? 0) + messages;
  }

  /** The recording goes on to write what it has, and its end. */
  stop(): void {
    this.#isStopped = true;
  }

  /** It stops though its reader did not ask for that. */
  interrupt(): void {
    if (!this.#isStopped) this.lacks('interrupted', this.#count);
    this.stop();
  }

  async *chunks(): AsyncGenerator<Uint8Array> {
    const json = { vhost: this.#vhost, at: Date.now(), choice: this.#choice };
    yield Buffer.concat([encodePreamble(), encodeRecord({ type: 'start', json })]);
    for (let isLast = false; !isLast;) {
      isLast = this.#isStopped;
      const due = this.#waiting;
      this.#waiting = [];
      if (this.#waitingBytes < MOST_WAITING_BYTES / 4) await sleep(TICK_MS);
      yield* sliced(this.#records(due, isLast));
    }
    const skipped = this.#stories.skipped?.();
    if (skipped) this.lacks('skipped', skipped);
    yield encodeRecord({ type: 'end', json: { at: Date.now(), messages: this.#count, incomplete: this.#incomplete } });
  }

  #fits(exchange: string, key: string, queues: string[]): boolean {
    const { exchange: wanted = exchange, queue } = this.#choice;
    return wanted === exchange && (queue === undefined || queues.includes(queue)) && this.#fitsKey(key);
  }

  /** It yields nothing for a look that found no news, so that a slice can end there too. */
  *#records(due: Waiting[], isLast: boolean): Generator<Uint8Array | undefined> {
    const looks = Math.min(this.#followed.size, isLast ? Infinity : LOOKS_PER_TICK);
    const oldest = this.#followed.entries();
    for (const [id, written] of Array.from({ length: looks }, () => oldest.next().value as [number, Written])) {
      const progress = this.#stories.progressOf(id);
      // A message that is requeued over and over would otherwise be written at every look.
      const isNews = progress && (stateOf(progress) !== written.state || (isLast && progress.steps !== written.steps));
      const story = isNews ? this.#stories.storyOf(id) : undefined;
      this.#followed.delete(id);
      if (progress && !isNews) this.#followed.set(id, written);
      else this.#follow(id, progress);
      yield story && encodeRecord({ type: 'story', json: story });
    }
    for (let next = due.reverse().pop(); next; next = due.pop()) {
      const { row, summary, captured, parent, link } = next;
      const { content, format, keySize, propertiesSize } = captured;
      const story = this.#stories.storyOf(row.id, summary) ?? { ...row, journey: [], omittedSteps: 0 };
      this.#waitingBytes -= content.length + BYTES_PER_MESSAGE;
      this.#follow(row.id, this.#stories.progressOf(row.id));
      const json = Object.assign(story, { parent, link, format, keySize, propertiesSize });
      yield encodeRecord({ type: 'message', json }, content);
    }
  }

  #follow(id: number, progress: Progress | undefined): void {
    if (progress && !isOpen(progress)) return;
    if (!progress || this.#followed.size >= MOST_FOLLOWED) this.lacks('unfollowed');
    else this.#followed.set(id, { state: stateOf(progress), steps: progress.steps });
  }
}

async function* sliced(records: Iterable<Uint8Array | undefined>): AsyncGenerator<Uint8Array> {
  let parts: Uint8Array[] = [];
  let size = 0;
  let sliceEnd = performance.now() + SLICE_MS;
  for (const record of records) {
    if (record) parts.push(record);
    size += record?.length ?? 0;
    if (size < CHUNK_BYTES && performance.now() < sliceEnd) continue;
    if (size > 0) yield Buffer.concat(parts);
    await nextTurn();
    [parts, size, sliceEnd] = [[], 0, performance.now() + SLICE_MS];
  }
  if (size > 0) yield Buffer.concat(parts);
}
