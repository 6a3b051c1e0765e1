import type { FlowLink } from '../../contract/index.ts';
import { type Family, type Marks, type Member, receiptOf } from './member.ts';

/** What the broker knows of a connection at the moment when it publishes. */
export interface FlowSender {
  client: string;
  /** What was delivered in this turn of the event loop cannot have reached it yet. */
  turn: number;
  /** It may have been delivered an untraced message since the message of this id. Undefined is as for the vhost. */
  missedAt: number | undefined;
  /** It is false if it is known to hold nothing unacked. */
  mayHoldAny: boolean;
  /** Whether it may hold an untraced or forgotten message of this family, which such marks would show. */
  mayHoldUnknown(family: Family, fits: (marks: Marks) => boolean): boolean;
  /** This is the one message that it holds, if nothing else that it was delivered may be the cause. */
  onlyHeld(): Member | undefined;
}

export interface Evidence {
  marks: Marks;
  sender: FlowSender;
  /** These asked for a reply at the message's address, with its correlation id. */
  requests: Family | undefined;
  trace: Family | undefined;
  /** These are the attempts at the Celery task that the message names as its cause. */
  attempts: Family | undefined;
  /** As the sender's `missedAt`, for anything published in the vhost. */
  missedAt: number;
}

export interface Parentage {
  parent: Member;
  link: FlowLink;
}

const only = (members: Member[]): Member | undefined => (members.length === 1 ? members[0] : undefined);

function hasReached(member: Member, { client, turn }: FlowSender): boolean {
  return (receiptOf(member, client)?.turn ?? turn) !== turn;
}

function isHeldBy(member: Member, { client }: FlowSender): boolean {
  return (receiptOf(member, client)?.held ?? 0) > 0;
}

function deliveredOf({ members }: Family, sender: FlowSender): { own: Member[]; elsewhere: Member[] } {
  const delivered = members.filter(({ receipts }) => receipts.length > 0);
  return {
    own: delivered.filter((member) => hasReached(member, sender)),
    elsewhere: delivered.filter(({ receipts }) => receipts.some(({ client }) => client !== sender.client)),
  };
}

/** Being the only one that is known proves nothing if others may have gone unseen. */
function ifSure(member: Member | undefined, { hasForgotten }: Family, missedAt: number): Member | undefined {
  return member && !hasForgotten && missedAt < member.id ? member : undefined;
}

/** A caller may use an id again once it has been answered, so a request that was answered by then is over. */
function stillAsked(requests: Member[]): Member[] {
  const latest = requests.at(-1)?.id ?? 0;
  return requests.filter(({ answeredAt }) => answeredAt > latest);
}

function requestOf({ marks, sender, missedAt }: Evidence, requests: Family): Member | undefined {
  const { own, elsewhere } = deliveredOf(requests, sender);
  if (own.length === 0) return ifSure(only(stillAsked(elsewhere)), requests, missedAt);
  const held = own.filter((member) => isHeldBy(member, sender));
  if (held.length === 0) return ifSure(only(stillAsked(own)), requests, sender.missedAt ?? missedAt);
  const request = only(stillAsked(held));
  return request && !sender.mayHoldUnknown(requests, ({ asks = '' }) => marks.answers.includes(asks))
    ? request
    : undefined;
}

/** A header that was copied along names the messages that it may have been copied from. A new span names none. */
function withSameSpan(members: Member[], { spanId }: Marks): Member[] {
  const same = members.filter((member) => member.spanId === spanId);
  return same.length > 0 ? same : members;
}

/** Many services publish on one connection and consume on another. */
function causeElsewhere({ marks, sender }: Evidence, { members }: Family, delivered: Member[]): Member | undefined {
  const isOwn = ({ client }: Member): boolean => client === sender.client;
  // Whoever brought the trace to the broker needs no message to have it from.
  if (members.some((member, place) => isOwn(member) && (place === 0 || member.parent === null))) return undefined;
  const candidates = withSameSpan(delivered, marks);
  const inWork = candidates.filter(
    (member) => !isOwn(member) && member.receipts.some(({ held, wasAutoAcked }) => held > 0 || wasAutoAcked),
  );
  const cause = only(inWork.length > 0 ? inWork : candidates);
  return cause && !isOwn(cause) ? cause : undefined;
}

/** A `traceparent` names the trace but not the message before, so deliveries must single that out. */
function causeInTrace(evidence: Evidence, trace: Family): Member | undefined {
  const { marks, sender, missedAt } = evidence;
  const { own, elsewhere } = deliveredOf(trace, sender);
  if (own.length === 0) return ifSure(causeElsewhere(evidence, trace, elsewhere), trace, missedAt);
  const candidates = withSameSpan(own, marks);
  if (!candidates.some((member) => isHeldBy(member, sender)))
    return ifSure(only(candidates), trace, sender.missedAt ?? missedAt);
  // A reply that came meanwhile is part of the work on what is held.
  const isInWork = (member: Member): boolean =>
    isHeldBy(member, sender) || (member.link !== 'reply' && receiptOf(member, sender.client)?.wasAutoAcked === true);
  const cause = only(candidates.filter(isInWork));
  return cause && !sender.mayHoldUnknown(trace, ({ traceId }) => traceId === marks.traceId) ? cause : undefined;
}

/** Only a task's latest delivered attempt is running. A task id that was sent twice names no one message. */
function runningAttempt({ members }: Family): Member | undefined {
  const delivered = members.filter(({ receipts }) => receipts.length > 0);
  const retries = delivered.at(-1)?.task?.retries;
  return only(delivered.filter(({ task }) => task?.retries === retries));
}

/** Whether the message itself says that it comes of something other than what its publisher holds. */
function contradicts({ marks, sender, requests, trace }: Evidence, held: Member): boolean {
  const wasDelivered = (family: Family | undefined): boolean =>
    family !== undefined && deliveredOf(family, sender).own.length > 0;
  if (marks.task && held.task && marks.task.cause !== held.task.id) return true;
  if (!marks.answers.includes(held.asks ?? '') && wasDelivered(requests)) return true;
  if (marks.traceId === undefined || marks.traceId === held.traceId) return false;
  return held.traceId !== undefined || wasDelivered(trace);
}

/** Tries the most exact evidence first. Where more than one message fits, there is no parent. */
export function findParent(evidence: Evidence): Parentage | undefined {
  const { sender, requests, trace, attempts } = evidence;
  // Where members are missing only a held one can be sure, and a flood under one id is not looked through in vain.
  const mayTell = ({ hasForgotten }: Family): boolean => !hasForgotten || sender.mayHoldAny;
  const request = requests && mayTell(requests) && requestOf(evidence, requests);
  if (request) return { parent: request, link: 'reply' };
  const attempt = attempts && runningAttempt(attempts);
  if (attempt) return { parent: attempt, link: 'celery' };
  const cause = trace && mayTell(trace) && causeInTrace(evidence, trace);
  if (cause) return { parent: cause, link: 'traceparent' };
  const held = sender.onlyHeld();
  return held && !contradicts(evidence, held) ? { parent: held, link: 'held' } : undefined;
}
