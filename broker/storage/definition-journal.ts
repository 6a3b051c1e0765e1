import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { atOnce, type DefinitionStore, inSlices, type Steps } from '../core/index.ts';
import { Committer } from './committer.ts';
import { reportDamage, setAside, setAsideIfRoom, type StoreContext } from './context.ts';
import {
  type Change,
  CHANGE_IN_GROUP,
  CHANGES_PER_STEP,
  MARK,
  parseChange,
  writeGroup,
  writeSnapshot,
} from './definition-format.ts';
import { type DiskFile, ifPresent, isOutOfSpace, replaceFile } from './disk.ts';
import { writeFormat } from './format.ts';
import { RecordReader, RecordWriter } from './records.ts';

/** The file is rewritten once its changes are this much larger than twice what is live. */
const SPARE_SIZE = 200_000;
/** A record takes this much beside its section, key and value. */
const RECORD_OVERHEAD = 20;

/** Characters are near enough to bytes. A count would not do: one user's record may be as large as all the rest. */
const sizeOf = ([section, key = '', value = '']: Change): number =>
  RECORD_OVERHEAD + section.length + key.length + value.length;

/** The length tells where the section ends, and the colon a whole section from an empty key. */
const placeOf = ([section, key]: Change): string => `${section.length} ${section}${key === undefined ? '' : `:${key}`}`;

/** All definitions, in memory and in one file of changes that is rewritten when most of it is out of date. */
export class DefinitionJournal implements DefinitionStore {
  readonly #context: StoreContext;
  readonly #path: string;
  readonly #committer: Committer;
  readonly #sections = new Map<string, Map<string, string>>();
  /** Only the last change to each key is kept, in the order of those last changes. */
  #pending = new Map<string, Change>();
  /** The changes at these places are being written, or their write has failed. */
  #committing = new Map<string, Change>();
  /** These are the long deletions that are still being worked off, each with the places that have changed since it. */
  readonly #deletions: { section: string; steps: Steps; changedSince: Set<string> }[] = [];
  #file: DiskFile | undefined;
  #fileBytes = 0;
  #sizeInFile = 0;
  #liveSize = 0;
  #mustRewrite = false;
  #marked = true;
  /** The file is damaged, and there was no room for a copy of it. */
  #mustSetAside = false;
  #versioned = false;
  #versioning: Promise<void> | undefined;

  constructor(context: StoreContext) {
    this.#context = context;
    this.#path = join(context.dataDir, 'definitions.log');
    this.#committer = new Committer(context, () => this.#commit());
  }

  /** In a directory that is not `versioned` yet, the first write also says which format it is in. */
  async load(versioned: boolean): Promise<void> {
    this.#versioned = versioned;
    const bytes = await ifPresent(readFile(this.#path));
    this.#mustRewrite = !bytes;
    if (!bytes) return;
    const records = new RecordReader(bytes);
    let group: Change[] = [];
    for (let payload = records.next(); payload; payload = records.next()) {
      const type = payload.u8();
      if (type !== MARK) group.push(parseChange(bytes.toString('utf8', payload.position, payload.end)));
      if (type === CHANGE_IN_GROUP) continue;
      for (const change of group) {
        this.#apply(change);
        this.#sizeInFile += sizeOf(change);
      }
      this.#fileBytes = records.soundEnd;
      group = [];
    }
    this.#mustRewrite = this.#fileBytes < bytes.length || records.damagedBytes > 0;
    // The file is only ever put in place whole, so one with no sound record at all was not torn.
    if (records.damagedBytes === 0 && this.#fileBytes > 0) return;
    const unreadableBytes = records.damagedBytes + bytes.length - records.soundEnd;
    const file = await setAsideIfRoom(this.#context, this.#path);
    this.#mustSetAside = file === undefined;
    reportDamage(this.#context, { vhost: undefined, file, unreadableBytes, lostMessages: 0 });
  }

  /** Every write waits for this, or an earlier release could open the directory and misread what was written. */
  async stateFormat(): Promise<void> {
    if (this.#versioned) return;
    await (this.#versioning ??= writeFormat(this.#context).finally(() => (this.#versioning = undefined)));
    this.#versioned = true;
  }

  sections(): string[] {
    return [...this.#upToDate().keys()];
  }

  keys(section: string, most: number): string[] {
    const keys: string[] = [];
    for (const key of this.#upToDate(section).get(section)?.keys() ?? []) if (keys.push(key) >= most) break;
    return keys;
  }

  value(section: string, key: string): unknown {
    const text = this.#upToDate(section).get(section)?.get(key);
    return text === undefined ? undefined : JSON.parse(text);
  }

  values(section: string): unknown[] {
    return Array.from(this.#upToDate(section).get(section)?.values() ?? [], (value): unknown => JSON.parse(value));
  }

  put(section: string, key: string, value: object): void {
    this.#change([section, key, JSON.stringify(value)]);
  }

  delete(section: string, key: string): void {
    this.#change([section, key]);
  }

  deleteEach<Item>(section: string, items: readonly Item[], keyOf: (item: Item) => string): void {
    if (items.length > CHANGES_PER_STEP) {
      const changedSince = new Set<string>();
      this.#deletions.push({ section, changedSince, steps: this.#deleting(section, items, keyOf, changedSince) });
      return this.#committer.changed();
    }
    for (const item of items) this.delete(section, keyOf(item));
  }

  deleteSection(section: string): void {
    this.#change([section]);
  }

  isUnsynced(section: string, key: string): boolean {
    const place = placeOf([section, key]);
    return this.#pending.has(place) || this.#committing.has(place);
  }

  synced(callback: () => void): void {
    this.#committer.synced(callback);
  }

  attempt(): Promise<boolean> {
    return this.#committer.attempt();
  }

  async close(): Promise<void> {
    try {
      // A damaged file is left until now, or until the next change, so that a crash during recovery meets it again.
      if (this.#mustRewrite && this.#sections.size > 0) this.#committer.changed();
      await this.#committer.stop(true);
      if (!this.#marked) await this.#append(this.#withMark(new RecordWriter(this.#fileBytes)));
    } catch (error) {
      // Every change is on disk without the mark.
      if (!isOutOfSpace(error)) throw error;
    } finally {
      await this.#file?.close();
    }
  }

  #change(change: Change): void {
    const place = placeOf(change);
    for (const { changedSince } of this.#deletions) changedSince.add(place);
    this.#note(place, change);
    this.#committer.changed();
  }

  #note(place: string, change: Change): void {
    this.#apply(change);
    this.#pending.delete(place);
    this.#pending.set(place, change);
  }

  *#deleting<Item>(
    section: string,
    items: readonly Item[],
    keyOf: (item: Item) => string,
    changedSince: Set<string>,
  ): Steps {
    let done = 0;
    for (const item of items) {
      const change: Change = [section, keyOf(item)];
      const place = placeOf(change);
      if (!changedSince.has(place)) this.#note(place, change);
      if (++done % CHANGES_PER_STEP === 0) yield;
    }
  }

  *#finishDeletions(): Steps {
    for (let oldest; (oldest = this.#deletions[0]);) {
      if (oldest.steps.next().done) this.#deletions.shift();
      else yield;
    }
  }

  /** Returns the sections, of which the one named, or else each, can be read. */
  #upToDate(name?: string): Map<string, Map<string, string>> {
    if (this.#deletions.some(({ section }) => section === (name ?? section))) atOnce(this.#finishDeletions());
    return this.#sections;
  }

  #apply([name, key, value]: Change): void {
    const section = this.#sections.get(name) ?? new Map<string, string>();
    for (const replaced of key === undefined ? section.keys() : [key]) {
      const old = section.get(replaced);
      if (old !== undefined) this.#liveSize -= sizeOf([name, replaced, old]);
    }
    if (key === undefined) section.clear();
    else if (value === undefined) section.delete(key);
    else {
      section.set(key, value);
      this.#liveSize += sizeOf([name, key, value]);
    }
    if (section.size > 0) this.#sections.set(name, section);
    else this.#sections.delete(name);
  }

  async #commit(): Promise<void> {
    // Nothing is written until they are done, since each belongs with the other changes of its turn.
    while (this.#deletions.length > 0) await inSlices(this.#finishDeletions());
    const changes = [...this.#pending.values()];
    if (this.#committing.size === 0) this.#committing = this.#pending;
    else for (const [place, change] of this.#pending) this.#committing.set(place, change);
    this.#pending = new Map();
    for (const change of changes) this.#sizeInFile += sizeOf(change);
    const rewrite = this.#mustRewrite || this.#sizeInFile > 2 * this.#liveSize + SPARE_SIZE;
    // It stays set if this attempt fails: the file's state is then unknown.
    this.#mustRewrite = true;
    if (rewrite) await this.#rewrite();
    else {
      await this.stateFormat();
      const writer = new RecordWriter(this.#fileBytes);
      await inSlices(writeGroup(writer, changes));
      this.#marked = false;
      await this.#append(writer);
    }
    this.#mustRewrite = false;
    this.#committing.clear();
  }

  async #append(writer: RecordWriter): Promise<void> {
    this.#file ??= await this.#context.disk.open(this.#path);
    await this.#file.write(writer.view(), writer.offset);
    await this.#file.sync();
    this.#fileBytes = writer.endOffset;
  }

  async #rewrite(): Promise<void> {
    this.#sizeInFile = this.#liveSize;
    const snapshot = Array.from(this.#sections, ([name, section]) => ({
      name,
      keys: [...section.keys()],
      values: [...section.values()],
    }));
    await this.stateFormat();
    const writer = new RecordWriter(0);
    await inSlices(writeSnapshot(writer, snapshot));
    this.#withMark(writer);
    const old = this.#file;
    this.#file = undefined;
    await old?.close();
    if (this.#mustSetAside) await setAside(this.#context, this.#path);
    this.#mustSetAside = false;
    await replaceFile(this.#context.disk, this.#path, writer.view());
    this.#fileBytes = writer.length;
  }

  #withMark(writer: RecordWriter): RecordWriter {
    writer.begin(MARK);
    writer.end();
    this.#marked = true;
    return writer;
  }
}
