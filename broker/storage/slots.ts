import { ftruncateSync, readSync, writeSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Spilled } from '../core/index.ts';

/** A file goes when its last block does. Smaller files would give disk space back sooner, but each is kept open. */
const FILE_BYTES = 32 * 2 ** 20;
/** Blocks are moved together once this much room, and a quarter of what they take, has been empty at several looks. */
const LEAST_WASTED_BYTES = 256 * 1024;
const WASTEFUL_LOOKS = 3;
const MOVED_BYTES_PER_TURN = 2 * 2 ** 20;

interface OpenFile {
  path: string;
  descriptor: number;
}

export interface SlotFiles {
  create(): OpenFile;
  remove(file: OpenFile): void;
}

interface SlotFile extends OpenFile {
  /** Slots are listed by place, as far as the file reaches. */
  slots: (Slot | undefined)[];
  /** The slots at these places are empty. */
  holes: Set<number>;
}

const firstOf = <T>(set: Set<T>): T | undefined => set.values().next().value;

function checkWhole(done: number, { length }: Buffer): void {
  if (done !== length) throw new Error(`only ${done} of ${length} bytes of a scratch file could be moved`);
}

class Slot implements Spilled {
  readonly size: number;
  file!: SlotFile;
  place = 0;
  readonly #owner: Slots;

  constructor(owner: Slots, size: number) {
    this.#owner = owner;
    this.size = size;
  }

  read(into: Buffer, offset = 0): void {
    const position = this.place * this.#owner.slotBytes + offset;
    checkWhole(readSync(this.file.descriptor, into, 0, into.length, position), into);
  }

  remove(): void {
    this.#owner.vacate(this.file, this.place);
  }
}

/** The scratch files whose slots are of one size. An empty slot is used again, or else closed up. */
export class Slots {
  readonly slotBytes: number;
  readonly #disk: SlotFiles;
  /** The oldest comes first. */
  #files: SlotFile[] = [];
  readonly #filesWithHoles = new Set<SlotFile>();
  #wastefulLooks = 0;

  constructor(slotBytes: number, disk: SlotFiles) {
    this.slotBytes = slotBytes;
    this.#disk = disk;
  }

  write(bytes: Buffer): Spilled {
    const slot = new Slot(this, bytes.length);
    const file = firstOf(this.#filesWithHoles) ?? this.#growingFile();
    try {
      this.#fill(file, firstOf(file.holes) ?? file.slots.length, slot, bytes);
    } catch (error) {
      if (file.slots.length === 0) this.#remove(file);
      throw error;
    }
    return slot;
  }

  /** Only `Slot` calls it. */
  vacate(file: SlotFile, place: number): void {
    file.slots[place] = undefined;
    file.holes.add(place);
    if (file.holes.size === file.slots.length) this.#remove(file);
    else this.#filesWithHoles.add(file);
  }

  /** Moves the last blocks into the holes before them, and cuts the files short. It needs no free disk space. */
  async maintain(): Promise<void> {
    let [holes, slots] = [0, 0];
    for (const file of this.#files) [holes, slots] = [holes + file.holes.size, slots + file.slots.length];
    const wasteful = holes * this.slotBytes >= LEAST_WASTED_BYTES && 5 * holes > slots;
    this.#wastefulLooks = wasteful ? this.#wastefulLooks + 1 : 0;
    if (this.#wastefulLooks < WASTEFUL_LOOKS) return;
    this.#wastefulLooks = 0;
    const buffer = Buffer.allocUnsafeSlow(this.slotBytes);
    // It moves no more than there are now, since a queue that is being consumed makes holes as fast as they are filled.
    for (let moved = 0; holes > 0 && this.#filesWithHoles.size > 0; holes--) {
      this.#closeHole(buffer);
      if ((moved += this.slotBytes) % MOVED_BYTES_PER_TURN === 0) await nextTurn();
    }
  }

  clear(): void {
    for (const file of this.#files) this.#remove(file);
  }

  /** Shortens the last file by one slot. */
  #closeHole(buffer: Buffer): void {
    const last = this.#files.at(-1) as SlotFile;
    const place = last.slots.length - 1;
    const slot = last.slots[place];
    if (slot) {
      const file = firstOf(this.#filesWithHoles) as SlotFile;
      const bytes = buffer.subarray(0, slot.size);
      slot.read(bytes);
      this.#fill(file, firstOf(file.holes) as number, slot, bytes);
    }
    last.slots.pop();
    last.holes.delete(place);
    if (last.holes.size === 0) this.#filesWithHoles.delete(last);
    if (last.holes.size === last.slots.length) this.#remove(last);
    else ftruncateSync(last.descriptor, place * this.slotBytes);
  }

  #fill(file: SlotFile, place: number, slot: Slot, bytes: Buffer): void {
    checkWhole(writeSync(file.descriptor, bytes, 0, bytes.length, place * this.slotBytes), bytes);
    file.slots[place] = slot;
    file.holes.delete(place);
    if (file.holes.size === 0) this.#filesWithHoles.delete(file);
    slot.file = file;
    slot.place = place;
  }

  #growingFile(): SlotFile {
    const last = this.#files.at(-1);
    if (last && last.slots.length * this.slotBytes < FILE_BYTES) return last;
    const { path, descriptor } = this.#disk.create();
    const file = { path, descriptor, slots: [], holes: new Set<number>() };
    this.#files.push(file);
    return file;
  }

  #remove(file: SlotFile): void {
    if (!this.#files.includes(file)) return;
    this.#files = this.#files.filter((other) => other !== file);
    this.#filesWithHoles.delete(file);
    this.#disk.remove(file);
  }
}
