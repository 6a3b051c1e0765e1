import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { StoreContext } from './context.ts';
import { ifPresent, isOutOfSpace, namesIn, replaceFile } from './disk.ts';
import { RESERVE_NAME } from './reserve.ts';

/** Raise it, with a migration and a fixture, whenever an earlier release could misread what this one writes. */
const FORMAT_VERSION = 2;

const pathOf = (dataDir: string): string => join(dataDir, 'format-version');

/** Warren replaces and deletes what is in these, so in a folder that is not yet its own they must not be there. */
const OWN_FOLDERS = ['messages', 'spill', 'tls'];

async function checkUnused(dataDir: string): Promise<void> {
  const names = await namesIn(dataDir);
  const taken = names.find((name) => OWN_FOLDERS.includes(name.toLowerCase()));
  if (taken === undefined || names.includes('definitions.log') || names.includes(RESERVE_NAME)) return;
  throw new Error(
    `${dataDir} is not a Warren data directory, and already has a '${taken}' that Warren would write over. ` +
      'Nothing was changed. Choose an empty directory with --data-dir.',
  );
}

/** Throws for a directory that this release cannot read, and changes nothing. Returns whether it is marked as current. */
export async function checkFormat(dataDir: string): Promise<boolean> {
  const text = (await ifPresent(readFile(pathOf(dataDir), 'utf8')))?.trim();
  if (text === undefined) {
    await checkUnused(dataDir);
    return false;
  }
  if (!/^[1-9]\d*$/.test(text)) {
    throw new Error(
      `${pathOf(dataDir)} should hold the number of the data format, such as ${FORMAT_VERSION}. Nothing was changed.`,
    );
  }
  // Every record of format 1 means the same in format 2, so the upgrade only replaces the number.
  if (Number(text) <= FORMAT_VERSION) return Number(text) === FORMAT_VERSION;
  throw new Error(
    `The data directory ${dataDir} was written by a newer Warren (format ${text}; this one reads up to format ${FORMAT_VERSION}). ` +
      'Nothing was changed. Upgrade Warren, or choose another directory with --data-dir.',
  );
}

export function writeFormat({ disk, dataDir }: StoreContext): Promise<void> {
  return replaceFile(disk, pathOf(dataDir), Buffer.from(`${FORMAT_VERSION}\n`));
}

/** Returns false on a full disk. */
export async function writeFormatIfRoom(context: StoreContext): Promise<boolean> {
  try {
    await writeFormat(context);
    return true;
  } catch (error) {
    if (!isOutOfSpace(error)) throw error;
    await context.reserve.spendOn(error);
    return false;
  }
}
