import { type Field, integerOf, textOf } from '../../../fields/index.ts';
import type { Message } from '../../message/message.ts';
import { batchCount, filterValueOf } from '../../message/stream-note.ts';
import { parseAgeMs } from '../argument-checks.ts';
import type { Consumer } from '../consumer.ts';
import type { Entry } from '../entry.ts';
import type { Cursor } from '../paging/page-list.ts';

export interface Start {
  fromOffset: number;
  fromTime: number;
}

/** This takes the place of a session's sink for a consumer that is given whole chunks, and whose credit counts them. */
export interface ChunkSink {
  /** A chunk is delivered if this holds for any message in it. */
  wants: Reading['wants'];
  /** The entries are good only during the call. `count` includes the messages in batches. */
  deliver(entries: Entry[], count: number): void;
  /** The consumer has left the stream, for whatever reason. */
  ended(): void;
}

/** One consumer's place in a stream. */
export interface Reading extends Start {
  cursor?: Cursor;
  /** A consumer that is given single messages has yet to read these, of the batch before its cursor. */
  unpacking?: Generator<Entry, undefined>;
  /** Once it has read any message, this is the offset after the last one. */
  nextOffset?: number;
  wants: (message: Message) => boolean;
  chunks?: ChunkSink;
}

export const isBefore = ({ fromOffset, fromTime }: Start, offset: number, time: number): boolean =>
  offset < fromOffset || time < fromTime;

/** A batch takes an offset for each message in it, and its entry has the last of them. */
export const firstOffsetOf = ({ sequence, message }: Entry): number => sequence + 1 - (batchCount(message) || 1);

export function valueFilter(words: string[], matchesUnfiltered: boolean): Reading['wants'] {
  const values = new Set<string | undefined>(words);
  if (matchesUnfiltered) values.add(undefined);
  // As in RabbitMQ, an empty value is none.
  return (message) => values.has(filterValueOf(message) || undefined);
}

export function filterOf({ arguments: args }: Consumer): Reading['wants'] {
  const field = args.get('x-stream-filter');
  // As in RabbitMQ, a filter of any other type is none.
  if (field?.type !== 'A' && field?.type !== 'S') return () => true;
  const words = (field.type === 'A' ? field.value : [field]).flatMap((item) => textOf(item) ?? []);
  return valueFilter(words, args.get('x-stream-match-unfiltered')?.value === true);
}

/** Reads `x-stream-offset`. `now` is on the wall clock. */
export function startOf(field: Field | undefined, nextOffset: number, now: number): Start {
  // As in RabbitMQ, a time that is still to come means the next message, but such an offset is waited for.
  if (field?.type === 'T') {
    const fromTime = Number(field.value) * 1000;
    return fromTime > now ? { fromOffset: nextOffset, fromTime: 0 } : { fromOffset: 0, fromTime };
  }
  const word = textOf(field);
  const ageMs = parseAgeMs(word);
  if (ageMs || word === 'first') return { fromOffset: 0, fromTime: ageMs ? now - ageMs : 0 };
  return { fromOffset: integerOf(field) ?? nextOffset - (word === 'last' ? 1 : 0), fromTime: 0 };
}
