import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import type { Choice, DeadLetter, DeadLetterGroups, LettersQuery } from '../../contract/index.ts';
import type { Message } from '../message/message.ts';
import type { Sieve } from '../queue/backlog.ts';
import type { Entry } from '../queue/entry.ts';
import { diagnose, type Surroundings } from './failure.ts';
import { Chooser, describeLetter, Grouping } from './groups.ts';

/** A queue of Warren's own, or the messages that it holds of an attached RabbitMQ's. */
export interface Letters extends Surroundings {
  /** It ties a letter to one life of one queue. */
  readonly epoch: string;
  outgoing(entry: Entry): Message;
  run(sieve: Sieve, betweenSlices?: () => Promise<void> | void): Promise<void>;
}

const SHOWN_BODY_BYTES = 64 * 1024;
/** An export holds up the queue's other triage, so it gives up on a reader that takes nothing for this long. */
const LONGEST_STALL_MS = 30_000;

function letterOf(source: Letters, entry: Entry, mostBodyBytes: number): DeadLetter {
  const copy = { letter: `${source.epoch}-${entry.sequence}`, redelivered: entry.redelivered };
  return describeLetter(source.outgoing(entry), diagnose(entry.message, source), copy, mostBodyBytes);
}

export async function groupLetters(source: Letters, masksNumbers: boolean | undefined): Promise<DeadLetterGroups> {
  const grouping = new Grouping(masksNumbers);
  let last = 0;
  await source.run({
    isDone: () => false,
    takes({ message, sequence }) {
      grouping.add(diagnose(message, source));
      last = Math.max(last, sequence);
      return false;
    },
  });
  const { total, groups, ungrouped } = grouping;
  return { total, groups, ungrouped, asOf: `${source.epoch}-${last}` };
}

export async function listLetters(
  source: Letters,
  { offset, limit, maskNumbers, ...group }: LettersQuery,
): Promise<DeadLetter[]> {
  const chooser = new Chooser({ groups: [group], maskNumbers }, source.epoch);
  const letters: DeadLetter[] = [];
  let seen = 0;
  await source.run({
    isDone: () => letters.length === limit,
    takes(entry) {
      if (chooser.picks(entry.sequence, () => diagnose(entry.message, source)) && seen++ >= offset)
        letters.push(letterOf(source, entry, SHOWN_BODY_BYTES));
      return false;
    },
  });
  return letters;
}

/** Streams the chosen messages as JSON lines, no faster than they are read. A failure breaks the stream off. */
export function exportLetters(source: Letters, choice: Choice): Response {
  const chooser = new Chooser(choice, source.epoch);
  const lines = new PassThrough();
  const isBehind = (): boolean => lines.writableNeedDrain && !lines.destroyed;
  source
    .run(
      {
        isDone: () => chooser.isExhausted || lines.destroyed,
        takes(entry) {
          if (chooser.picks(entry.sequence, () => diagnose(entry.message, source)))
            lines.write(`${JSON.stringify(letterOf(source, entry, Infinity))}\n`);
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
  return new Response(Readable.toWeb(lines), {
    headers: { 'content-type': 'application/x-ndjson', 'transfer-encoding': 'chunked' },
  });
}
