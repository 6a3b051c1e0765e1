import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DefinitionStore } from '../core/index.ts';
import { Committer } from './committer.ts';
import { reportDamage, setAside, setAsideIfRoom, type StoreContext } from './context.ts';
import { type DiskFile, ifPresent, isOutOfSpace, replaceFile } from './disk.ts';
import { writeFormat } from './format.ts';
import { RecordReader, RecordWriter } from './records.ts';

/** This change stands alone, or ends a group. */
const CHANGE = 1;
/** This change counts only if a `CHANGE` follows. */
const CHANGE_IN_GROUP = 2;
/** Ends the file after a rewrite and after a clean stop, so that damage to the last change is not taken for a torn tail. */
const MARK = 3;
/** The file is rewritten once its changes are this much larger than twice what is live. */
const SPARE_SIZE = 200_000;
/** A record takes this much beside its section, key and value. */
const RECORD_OVERHEAD = 20;

/** Without a value it deletes the key, and without a key the section. Values are JSON text. */
type Change = [section: string, key?: string, value?: string];

/** Characters are near enough to bytes. A count would not do: one user's record may be as large as all the rest. */
const sizeOf = ([section, key = '', value = '']: Change): number =>
  RECORD_OVERHEAD + section.length + key.length + value.length;

/** The length tells where the section ends, and the colon a whole section from an empty key. */
const placeOf = ([section, key]: Change): string => `${section.length} ${section}${key === undefined ? '' : `:${key}`}`;

function writeChange(writer: RecordWriter, type: number, [section, key, value]: Change): void {
  writer.begin(type);
  writer.text(`${JSON.stringify(key === undefined ? [section] : [section, key])}\n${value ?? ''}`);
  writer.end();
}

function parseChange(text: string): Change {
  const split = text.indexOf('\n');
  const [section, key] = JSON.parse(text.slice(0, split)) as Change;
  return [section, key, text.slice(split + 1) || undefined];
}

/** All definitions, in memory and in one file of changes that is rewritten when most of it is out of date. */
export class DefinitionJournal implements DefinitionStore {
  readonly #context: StoreContext;
  readonly #path: string;
  readonly #committer: Committer;
  readonly #sections = new Map<string, Map<string, string>>();
  /** Only the last change to each key is kept, in the order of those last changes. */
  readonly #pending = new Map<string, Change>();
  /** The changes at these places are being written, or their write has failed. */
  readonly #committing = new Set<string>();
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
    return [...this.#sections.keys()];
  }

  keys(section: string, most: number): string[] {
    const keys: string[] = [];
    for (const key of this.#sections.get(section)?.keys() ?? []) if (keys.push(key) >= most) break;
    return keys;
  }

  value(section: string, key: string): unknown {
    const text = this.#sections.get(section)?.get(key);
    return text === undefined ? undefined : JSON.parse(text);
  }

  values(section: string): unknown[] {
    return Array.from(this.#sections.get(section)?.values() ?? [], (value): unknown => JSON.parse(value));
  }

  put(section: string, key: string, value: object): void {
    this.#change([section, key, JSON.stringify(value)]);
  }

  delete(section: string, key: string): void {
    this.#change([section, key]);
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
    this.#apply(change);
    const place = placeOf(change);
    this.#pending.delete(place);
    this.#pending.set(place, change);
    this.#committer.changed();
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
    const changes = [...this.#pending.values()];
    for (const place of this.#pending.keys()) this.#committing.add(place);
    this.#pending.clear();
    for (const change of changes) this.#sizeInFile += sizeOf(change);
    const rewrite = this.#mustRewrite || this.#sizeInFile > 2 * this.#liveSize + SPARE_SIZE;
    // It stays set if this attempt fails: the file's state is then unknown.
    this.#mustRewrite = true;
    await this.stateFormat();
    if (rewrite) await this.#rewrite();
    else {
      const writer = new RecordWriter(this.#fileBytes);
      changes.forEach((change, place) =>
        writeChange(writer, place < changes.length - 1 ? CHANGE_IN_GROUP : CHANGE, change),
      );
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
    const writer = new RecordWriter(0);
    for (const [name, section] of this.#sections) {
      for (const [key, value] of section) writeChange(writer, CHANGE, [name, key, value]);
    }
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
