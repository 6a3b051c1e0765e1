import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import type { Choice, DeadLetter, DeadLetterGroups, LettersQuery } from '../../contract/index.ts';
import type { Entry } from '../../core/index.ts';
import { diagnose } from '../../core/triage/failure.ts';
import { Chooser, describeLetter, Grouping, SHOWN_BODY_BYTES } from '../../core/triage/groups.ts';
import type { Sifting } from './sifting.ts';

/** An export holds up the queue's other triage, so it gives up on a reader that takes nothing for this long. */
const LONGEST_STALL_MS = 30_000;

function letterOf(sifting: Sifting, entry: Entry, mostBodyBytes: number): DeadLetter {
  const copy = { letter: `${sifting.epoch}-${entry.sequence}`, redelivered: entry.redelivered };
  return describeLetter(sifting.source.outgoing(entry), diagnose(entry.message, sifting), copy, mostBodyBytes);
}

export async function groupLetters(sifting: Sifting, masksNumbers: boolean | undefined): Promise<DeadLetterGroups> {
  const grouping = new Grouping(masksNumbers);
  let last = 0;
  await sifting.run({
    isDone: () => false,
    takes({ message, sequence }) {
      grouping.add(diagnose(message, sifting));
      last = Math.max(last, sequence);
      return false;
    },
  });
  const { total, groups, ungrouped } = grouping;
  return { total, groups, ungrouped, asOf: `${sifting.epoch}-${last}` };
}

export async function listLetters(
  sifting: Sifting,
  { offset, limit, maskNumbers, ...group }: LettersQuery,
): Promise<DeadLetter[]> {
  const chooser = new Chooser({ groups: [group], maskNumbers }, sifting.epoch);
  const letters: DeadLetter[] = [];
  let seen = 0;
  await sifting.run({
    isDone: () => letters.length === limit,
    takes(entry) {
      if (chooser.picks(entry.sequence, () => diagnose(entry.message, sifting)) && seen++ >= offset)
        letters.push(letterOf(sifting, entry, SHOWN_BODY_BYTES));
      return false;
    },
  });
  return letters;
}

/** Streams the chosen messages as JSON lines, no faster than they are read. A failure breaks the stream off. */
export function exportLetters(sifting: Sifting, choice: Choice): ReadableStream {
  const chooser = new Chooser(choice, sifting.epoch);
  const lines = new PassThrough();
  const isBehind = (): boolean => lines.writableNeedDrain && !lines.destroyed;
  sifting
    .run(
      {
        isDone: () => chooser.isExhausted || lines.destroyed,
        takes(entry) {
          if (chooser.picks(entry.sequence, () => diagnose(entry.message, sifting)))
            lines.write(`${JSON.stringify(letterOf(sifting, entry, Infinity))}\n`);
          return false;
        },
      },
      async () => {
        if (isBehind()) await once(lines, 'drain', { signal: AbortSignal.timeout(LONGEST_STALL_MS) });
      },
    )
    .then(
      () => lines.end(),
      (error: unknown) => lines.destroy(error as Error),
    );
  return Readable.toWeb(lines);
}
