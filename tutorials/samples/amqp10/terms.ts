import { type Json, readValue } from '#broker/contract';
import type { Consumer, Producer, Table } from '../../contract/index.ts';
import { habitsOf } from '../programs.ts';
import { type Lines, quote } from '../source.ts';

/* What a scene's settings, which are those of AMQP 0-9-1, come to in AMQP 1.0. */

/** A link has no unlimited credit, so a prefetch of 0 is this much. */
const AMPLE_CREDIT = 1000;
const LONGEST_TTL_MS = 2 ** 32 - 1;
/** The clients write these as another type, or not at all. */
const UNWRITTEN = ['bytes', 'bytestring', 'decimal', 'float', 'timestamp'];

export const NOTES = {
  anonymous: 'It has no address, so each message names its own.',
  deaths: 'RabbitMQ cannot give an AMQP 0-9-1 consumer a message that was published with this.',
  transaction: 'RabbitMQ has no transactions over AMQP 1.0, so this waits for the outcome of each message.',
};

export const creditOf = (consumer: Consumer): number => habitsOf(consumer).prefetch || AMPLE_CREDIT;

/** Half a surrogate pair is replaced, as it is in any name that goes out as UTF-8. */
export const escaped = (name: string): string => encodeURIComponent(Buffer.from(name).toString());

export const queueAddress = (queue: string): string => `/queues/${escaped(queue)}`;

/** This is an address without its last part, which is the routing key. */
export const addressStart = (exchange: string): string =>
  exchange === '' ? '/queues/' : `/exchanges/${escaped(exchange)}/`;

function isWritten(json: Json): boolean {
  const field = readValue(json);
  if (field.type === 'array' || field.type === 'table') return Object.values(field.value).every(isWritten);
  return !UNWRITTEN.includes(field.type);
}

/** Gives a declaration, or a note in its place: without one of its arguments it would declare something else. */
export function ifWritten(comment: string, what: string, args: Table, lines: () => Lines): Lines {
  const [name] = Object.entries(args).find(([, value]) => !isWritten(value)) ?? [];
  if (name === undefined) return lines();
  return `${comment} Declare ${what} with an AMQP 0-9-1 client. This program cannot write the type of ${quote(name)}.`;
}

interface MessageTerms {
  properties: [string, Json][];
  annotations: [string, Json][];
  ttlMs: number | undefined;
  notes: string[];
}

/** Sorts a producer's headers as RabbitMQ does when it converts a message, and says what is left out. */
export function messageTerms({ headers, expirationMs }: Producer, shortestTtlMs: number): MessageTerms {
  const terms: MessageTerms = { properties: [], annotations: [], ttlMs: expirationMs, notes: [] };
  for (const [name, value] of Object.entries(headers)) {
    const { type } = readValue(value);
    const leaveOut = (why: string): void => void terms.notes.push(`The header ${quote(name)} is left out: ${why}.`);
    if (name === 'BCC') leaveOut('AMQP 1.0 has only x-cc, which consumers see');
    else if (!isWritten(value) || type === 'void') leaveOut('this program cannot write its type');
    else if (name === 'CC' && type === 'array') terms.annotations.push(['x-cc', value]);
    else if (/^x-[ -~]*$/.test(name)) terms.annotations.push([name, value]);
    else if (type === 'array' || type === 'table') leaveOut('an application property cannot be a list or a map');
    else terms.properties.push([name, value]);
  }
  if (expirationMs !== undefined && (expirationMs < shortestTtlMs || expirationMs > LONGEST_TTL_MS)) {
    terms.ttlMs = undefined;
    terms.notes.push(`The time to live is left out: this client cannot send ${expirationMs} ms.`);
  }
  return terms;
}

interface ConsumerTerms {
  priority?: number;
  offset?: number | 'first' | 'last' | 'next';
  notes: string[];
}

export function consumerTerms({ arguments: args }: Consumer, hasPriority: boolean): ConsumerTerms {
  const terms: ConsumerTerms = { notes: [] };
  for (const [name, value] of Object.entries(args)) {
    const isWhole = typeof value === 'number' && Number.isSafeInteger(value);
    if (name === 'x-priority' && hasPriority && isWhole && value === (value | 0)) terms.priority = value;
    else if (name === 'x-stream-offset' && (isWhole || value === 'first' || value === 'last' || value === 'next'))
      terms.offset = value;
    else terms.notes.push(`The consumer's argument ${quote(name)} is left out: this program cannot send it.`);
  }
  return terms;
}
