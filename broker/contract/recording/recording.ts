import { parseFieldFilter } from '../bodies/field-filter.ts';
import { badEnd, FAILURE_HEADERS } from '../flows/flows.ts';
import {
  type BareStory,
  type MessageHead,
  type MessageParts,
  partsOf,
  RECORDING_GAPS,
  type RecordingEnd,
  type RecordingGap,
  type RecordingStart,
} from './format.ts';
import { type Chunks, decodeRecord, type ReadRecord, readRecords } from './reader.ts';
import { RecordingError } from './words.ts';

/** A browser's `File` and a file on disk can both be read so. */
export interface RecordingFile {
  chunks(): Chunks;
  read(offset: number, size: number): Promise<Uint8Array>;
}

export interface RecordedMessage extends MessageParts {
  /** It has the latest story, and no parent if that was not recorded. */
  head: MessageHead;
}

export interface FoundFlows {
  flows: FlowOutline[];
  /** So many bodies in the other flows could not be searched to their end. */
  partlySearched: number;
}

export type BodyVerdict = 'yes' | 'no' | 'partly-searched';

/** Says of each message whether its decoded body has the text, or fits it as a field filter. */
export type BodySearch = (text: string, messages: RecordedMessage[]) => Promise<BodyVerdict[]>;

/** Bodies are decoded so many at a time, or fewer if they are large. */
const SEARCHED_AT_ONCE = { messages: 1000, bytes: 4 * 2 ** 20 };

const decoder = new TextDecoder();
/** A browser has no decoder of properties, but a header's name lies in them behind its length. */
const FAILURE_MARKS = FAILURE_HEADERS.map((name) => String.fromCharCode(name.length) + name);

/** Only numbers are kept for a message, so that a recording of any size can be open. */
interface Place {
  id: number;
  /** They are those of its own record. */
  offset: number;
  size: number;
  /** They are those of its latest story, or 0. */
  storyOffset: number;
  storySize: number;
  isMarkedFailed: boolean;
  isBad: boolean;
  root: Place | undefined;
  /** The members of a flow are chained in order of publishing, and the root knows the last. */
  next: Place | undefined;
  last: Place | undefined;
}

export interface FlowOutline {
  /** This is the id of its first message. */
  id: number;
  messages: number;
  failures: number;
}

function* membersOf(place: Place): Generator<Place> {
  for (let member: Place | undefined = place.root ?? place; member; member = member.next) yield member;
}

/** An opened recording. It has read the file once, to check it and to learn where each message lies. */
export class Recording {
  start!: RecordingStart;
  end: RecordingEnd | undefined;
  /** It is set if the file was opened only as far as it is sound. */
  problem: RecordingError | undefined;
  readonly #file: RecordingFile;
  readonly #places = new Map<number, Place>();

  private constructor(file: RecordingFile) {
    this.#file = file;
  }

  static async open(file: RecordingFile, { salvages = false } = {}): Promise<Recording> {
    const recording = new Recording(file);
    recording.problem = await checkRecording(file, salvages, (record) => recording.#note(record));
    return recording;
  }

  get size(): number {
    return this.#places.size;
  }

  get isNarrowed(): boolean {
    const { key = '#', exchange, queue } = this.start.choice;
    return key !== '#' || exchange !== undefined || queue !== undefined;
  }

  has(id: number): boolean {
    return this.#places.has(id);
  }

  /** Lists the flows in order of their beginnings. With `text`, only those that have it in a name, a property or a body. */
  async flows(text = '', searchBodies?: BodySearch): Promise<FoundFlows> {
    const found = text === '' ? undefined : await this.#rootsWith(text, searchBodies);
    const flows: FlowOutline[] = [];
    for (const place of this.#places.values()) {
      if (place.root || found?.roots.has(place) === false) continue;
      const members = [...membersOf(place)];
      flows.push({ id: place.id, messages: members.length, failures: members.filter(({ isBad }) => isBad).length });
    }
    return { flows, partlySearched: found?.partlySearched ?? 0 };
  }

  /** Gives the ids of a message's flow, in order of publishing. */
  flowOf(id: number): number[] {
    const place = this.#places.get(id);
    return place ? Array.from(membersOf(place), (member) => member.id) : [];
  }

  /** The recording must have it. */
  async message(id: number): Promise<RecordedMessage> {
    const { offset, size, storyOffset, storySize, root } = this.#places.get(id) as Place;
    const { json, content } = await this.#recordAt(offset, size);
    const story = storySize > 0 ? ((await this.#recordAt(storyOffset, storySize)).json as BareStory) : undefined;
    const head = { ...(json as MessageHead), ...story, ...(!root && { parent: null, link: null }) };
    return { head, ...partsOf(json as MessageHead, content) };
  }

  async #recordAt(offset: number, size: number): Promise<ReadRecord> {
    const bytes = await this.#file.read(offset, size);
    try {
      return decodeRecord(bytes, offset) as ReadRecord;
    } catch (cause) {
      throw new RecordingError('damaged', { offset, messages: this.size }, { cause });
    }
  }

  async #rootsWith(
    text: string,
    searchBodies: BodySearch | undefined,
  ): Promise<{ roots: Set<Place>; partlySearched: number }> {
    const roots = new Set<Place>();
    const doubtful: Place[] = [];
    const wanted = text.toLowerCase();
    const isField = parseFieldFilter(text) !== undefined;
    let pending: { root: Place; message: RecordedMessage }[] = [];
    let pendingBytes = 0;
    async function searchPending(): Promise<void> {
      const messages = pending.map(({ message }) => message);
      const verdicts = messages.length > 0 ? await searchBodies?.(text, messages) : [];
      for (const [index, { root }] of pending.entries()) {
        if (verdicts?.[index] === 'yes') roots.add(root);
        else if (verdicts?.[index] === 'partly-searched') doubtful.push(root);
      }
      [pending, pendingBytes] = [[], 0];
    }
    await checkRecording(this.#file, true, async ({ type, json, content }) => {
      const place = type === 'message' ? this.#places.get(json.id) : undefined;
      const root = place?.root ?? place;
      if (type !== 'message' || !root || roots.has(root)) return;
      const queues = json.copies.map(({ queue }) => queue);
      const texts = [json.exchange, json.clientName ?? '', ...queues, decoder.decode(content)];
      if (texts.some((part) => part.toLowerCase().includes(wanted))) roots.add(root);
      // A body that has a preview is text, and has just been searched.
      else if (isField || json.preview === null) {
        pending.push({ root, message: { head: json, ...partsOf(json, Uint8Array.from(content)) } });
        pendingBytes += content.length;
        if (pending.length === SEARCHED_AT_ONCE.messages || pendingBytes > SEARCHED_AT_ONCE.bytes)
          await searchPending();
      }
    });
    await searchPending();
    return { roots, partlySearched: doubtful.filter((root) => !roots.has(root)).length };
  }

  #note({ type, json, content, offset, bytes: { length: size } }: ReadRecord): void {
    if (type === 'start') this.start = json;
    else if (type === 'end') this.end = json;
    else if (type === 'story') {
      const place = this.#places.get(json.id);
      const isBad = badEnd(json, place?.isMarkedFailed ?? false) !== undefined;
      if (place) Object.assign(place, { storyOffset: offset, storySize: size, isBad });
    } else {
      const parent = json.parent === null ? undefined : this.#places.get(json.parent);
      const root = parent?.root ?? parent;
      const { id } = json;
      const properties = decoder.decode(partsOf(json, content).properties);
      const isMarkedFailed = FAILURE_MARKS.some((mark) => properties.includes(mark));
      const place: Place = {
        id,
        offset,
        size,
        storyOffset: 0,
        storySize: 0,
        isMarkedFailed,
        isBad: badEnd(json, isMarkedFailed) !== undefined,
        root,
        next: undefined,
        last: undefined,
      };
      this.#places.set(id, place);
      if (root) root.last = (root.last ?? root).next = place;
    }
  }
}

/** Reads a file through. If it `salvages`, a tear or damage after the first message is returned, and not thrown. */
export async function checkRecording(
  file: RecordingFile,
  salvages: boolean,
  onRecord: (record: ReadRecord) => Promise<void> | void,
): Promise<RecordingError | undefined> {
  try {
    for await (const record of readRecords(file.chunks())) await onRecord(record);
    return undefined;
  } catch (error) {
    if (salvages && error instanceof RecordingError && error.facts.messages) return error;
    throw error;
  }
}

export function gapsOf(end: RecordingEnd | undefined): { gap: RecordingGap; number: number }[] {
  return RECORDING_GAPS.flatMap((gap) => {
    const number = end?.incomplete[gap];
    return number === undefined ? [] : { gap, number };
  });
}
