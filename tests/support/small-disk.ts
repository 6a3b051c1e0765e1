import { statSync } from 'node:fs';
import { realDisk } from '../../broker/storage/disk.ts';
import { bytesUnder } from './files.ts';

/** A disk on which one directory has room for `capacity` bytes. A write that does not fit fills it, and then fails. */
export class SmallDisk {
  capacity = 2 ** 40;
  /** Another program takes whatever room is given back. */
  contested = false;
  rename = realDisk.rename;
  remove = realDisk.remove;
  syncDirectory = realDisk.syncDirectory;
  #directory;

  constructor(directory) {
    this.#directory = directory;
  }

  /** Leaves no room. */
  fill() {
    this.capacity = bytesUnder(this.#directory);
  }

  async freeBytes() {
    return this.#room();
  }

  async create(path) {
    return this.#wrap(path, await realDisk.create(path));
  }

  async open(path) {
    return this.#wrap(path, await realDisk.open(path));
  }

  #room() {
    return this.contested ? 0 : Math.max(0, this.capacity - bytesUnder(this.#directory));
  }

  #wrap(path, file) {
    const write = async (bytes, position) => {
      if (this.capacity === Infinity) return file.write(bytes, position);
      const fitting = this.#room() + (statSync(path, { throwIfNoEntry: false })?.size ?? 0) - position;
      await file.write(bytes.subarray(0, Math.max(0, fitting)), position);
      if (fitting < bytes.length) throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
    };
    return { ...file, write };
  }
}
