import type { Steps } from '../core/index.ts';
import type { RecordWriter } from './records.ts';

/* The records of the definitions' file. docs/storage-and-safety.md describes them. */

/** This change stands alone, or ends a group. */
const CHANGE = 1;
/** This change counts only if a `CHANGE` follows. */
export const CHANGE_IN_GROUP = 2;
/** Ends the file after a rewrite and after a clean stop, so that damage to the last change is not taken for a torn tail. */
export const MARK = 3;
/** Work on more changes than this goes in slices, and looks at the clock this often. */
export const CHANGES_PER_STEP = 500;

/** Without a value it deletes the key, and without a key the section. Values are JSON text. */
export type Change = [section: string, key?: string, value?: string];

function writeChange(writer: RecordWriter, type: number, [section, key, value]: Change): void {
  writer.begin(type);
  writer.text(`${JSON.stringify(key === undefined ? [section] : [section, key])}\n${value ?? ''}`);
  writer.end();
}

/** Only the last change has the type `CHANGE`, so that all count or none does. */
export function* writeGroup(writer: RecordWriter, changes: Change[]): Steps {
  let written = 0;
  for (const change of changes) {
    writeChange(writer, ++written < changes.length ? CHANGE_IN_GROUP : CHANGE, change);
    if (written % CHANGES_PER_STEP === 0) yield;
  }
}

type Snapshot = { name: string; keys: string[]; values: string[] }[];

export function* writeSnapshot(writer: RecordWriter, snapshot: Snapshot): Steps {
  let written = 0;
  for (const { name, keys, values } of snapshot) {
    for (const [place, key] of keys.entries()) {
      writeChange(writer, CHANGE, [name, key, values[place]]);
      if (++written % CHANGES_PER_STEP === 0) yield;
    }
  }
}

export function parseChange(text: string): Change {
  const split = text.indexOf('\n');
  const [section, key] = JSON.parse(text.slice(0, split)) as Change;
  return [section, key, text.slice(split + 1) || undefined];
}
