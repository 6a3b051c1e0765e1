import type { FlowLink } from '../../contract/index.ts';
import { integerOf, textOf } from '../../fields/index.ts';
import type { Message } from '../message/message.ts';

/** What one connection has had of a message. */
export interface Receipt {
  client: string;
  /** So many of its deliveries are unacked. */
  held: number;
  /** The broker cannot tell when the work on such a delivery ends. */
  wasAutoAcked: boolean;
  /** The first delivery came in this turn of the event loop. */
  turn: number;
}

/** Celery numbers the attempts at a task, and names the task that sent it. */
export interface Task {
  id: string;
  retries: number;
  /** This is the id of the task that caused it, which for a retry is its own. */
  cause: string | undefined;
}

/** What a message carries that may tie it to others. */
export interface Marks {
  traceId: string | undefined;
  spanId: string | undefined;
  /** A reply to it would have this among its `answers`. */
  asks: string | undefined;
  answers: string[];
  task: Task | undefined;
}

export interface Family {
  /** They are in order of publishing. */
  members: Member[];
  hasForgotten: boolean;
  /** A long flow still lists this many that have been forgotten. */
  stale?: number;
}

/** A traced message, as far as flows are concerned. One that has no marks, no parent and no child needs none. */
export interface Member extends Omit<Marks, 'answers'> {
  /** It rises with each message. */
  id: number;
  client: string | null;
  parent: number | null;
  link: FlowLink | null;
  /** It has none while it is alone in its flow. */
  family: Family | undefined;
  receipts: readonly Receipt[];
  /** This is the id of its first reply. */
  answeredAt: number;
}

/** W3C Trace Context: version, trace id, span id and flags. An id of zeros is not valid. */
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}(?:-|$)/;

const NO_MARKS: Marks = { traceId: undefined, spanId: undefined, asks: undefined, answers: [], task: undefined };

export function receiptOf({ receipts }: Member, client: string): Receipt | undefined {
  return receipts.find((receipt) => receipt.client === client);
}

/** Counts the marks by which a later message may find this one. */
export function findableBy({ traceId, asks, task }: Omit<Marks, 'answers'>): number {
  return Number(traceId !== undefined) + Number(asks !== undefined) + Number(task !== undefined);
}

export function hasMarks(marks: Marks): boolean {
  return marks !== NO_MARKS;
}

function taskOf(message: Message): Task | undefined {
  const id = message.header('task') && textOf(message.header('id'));
  if (!id) return undefined;
  const retries = integerOf(message.header('retries')) ?? 0;
  return { id, retries, cause: retries > 0 ? id : textOf(message.header('parent_id')) };
}

export function marksOf(message: Message): Marks {
  const correlationId = message.property('correlationId');
  const header = message.header('traceparent');
  if (!header && !correlationId?.length) return NO_MARKS;
  // Some programs send a header's text as bytes.
  const text = header?.type === 'x' ? header.value.toString('latin1') : textOf(header);
  const [, traceId, spanId] = TRACEPARENT.exec(text ?? '') ?? [];
  if (!correlationId?.length) return { ...NO_MARKS, traceId, spanId };
  // An id may be any bytes, such as those of a UUID.
  const id = Buffer.from(correlationId).toString('hex');
  const { exchange, routingKey } = message;
  const replyTo = message.property('replyTo');
  // Spring writes a reply address as `exchange/key`.
  const answers = [routingKey, `${exchange}/${routingKey}`].map((address) => `${id} ${address}`);
  const task = taskOf(message);
  // A retry repeats its caller's address, but the caller asked only once.
  const asks = replyTo?.length && !task?.retries ? `${id} ${replyTo.toString()}` : undefined;
  return { traceId, spanId, asks, answers, task };
}
