import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { realDisk } from '../../broker/storage/disk.ts';

const SECTOR_BYTES = 512;

function overlay(base, position, bytes) {
  const result = Buffer.alloc(Math.max(base.length, position + bytes.length));
  base.copy(result);
  bytes.copy(result, position);
  return result;
}

/**
 * A disk that works on real files, and also knows what a power cut would leave of them: what was synced, and any
 * part of the rest. `before` is called ahead of each operation, and may throw to make it fail.
 */
export class FragileDisk {
  before = () => undefined;
  #names = new Map();
  #syncedNames = new Map();

  freeBytes = realDisk.freeBytes;

  async create(path) {
    await this.before('create', path);
    const file = await realDisk.create(path);
    this.#names.set(path, { synced: Buffer.alloc(0), writes: [] });
    return this.#wrap(path, file);
  }

  async open(path) {
    if (!this.#names.has(path)) throw new Error(`${path} was not made through this disk`);
    return this.#wrap(path, await realDisk.open(path));
  }

  async rename(from, to) {
    await this.before('rename', to);
    await realDisk.rename(from, to);
    this.#names.set(to, this.#names.get(from));
    this.#names.delete(from);
  }

  async remove(path) {
    await this.before('remove', path);
    await realDisk.remove(path);
    for (const name of this.#names.keys()) if (name === path || name.startsWith(path + sep)) this.#names.delete(name);
  }

  async syncDirectory(directory) {
    await this.before('sync', directory);
    for (const path of [...this.#names.keys(), ...this.#syncedNames.keys()]) {
      if (dirname(path) !== directory) continue;
      if (this.#names.has(path)) this.#syncedNames.set(path, this.#names.get(path));
      else this.#syncedNames.delete(path);
    }
  }

  /** Writes under `target` what might be found under `root` if the power went now. */
  cutPower(root, target, random) {
    for (const path of new Set([...this.#syncedNames.keys(), ...this.#names.keys()])) {
      const content = (random() < 0.5 ? this.#names : this.#syncedNames).get(path);
      if (!content) continue;
      let bytes = content.synced;
      const keptShare = [0, 0.5, 0.9, 1][Math.floor(random() * 4)];
      for (const write of content.writes) {
        for (let at = 0; at < write.bytes.length; at += SECTOR_BYTES) {
          if (random() < keptShare)
            bytes = overlay(bytes, write.position + at, write.bytes.subarray(at, at + SECTOR_BYTES));
        }
      }
      const copy = join(target, relative(root, path));
      mkdirSync(dirname(copy), { recursive: true });
      writeFileSync(copy, bytes);
    }
  }

  #wrap(path, file) {
    const content = this.#names.get(path);
    return {
      write: async (bytes, position) => {
        await this.before('write', path);
        await file.write(bytes, position);
        content.writes.push({ bytes: Buffer.from(bytes), position });
      },
      sync: async () => {
        try {
          await this.before('sync', path);
        } catch (error) {
          // As on Linux, where a failed sync marks the pages clean and a second one writes nothing.
          content.writes = [];
          throw error;
        }
        for (const { bytes, position } of content.writes.splice(0))
          content.synced = overlay(content.synced, position, bytes);
      },
      truncate: file.truncate,
      close: file.close,
    };
  }
}
