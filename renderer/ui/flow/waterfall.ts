import { type Attempt, badEndOf, type FlowMessage, type Visit, visitsOf } from '#broker/contract';

export interface Bar {
  kind: 'waiting' | 'working' | 'failed';
  /** Both are percentages of the flow's time. */
  left: number;
  width: number;
  /** It has not ended, and runs to the edge. */
  isOpen: boolean;
}

/** A message that reached no queue has no visit. */
export interface WaterfallRow {
  message: FlowMessage;
  visit: Visit | undefined;
}

export interface Lane {
  /** It is null for what was delivered to nobody. */
  service: string | null;
  rows: WaterfallRow[];
}

export interface Period {
  start: number;
  lengthMs: number;
}

/** It ends with the latest step, so that a dead letter which has lain for an hour does not squeeze the rest. */
export function periodOf(messages: FlowMessage[]): Period {
  const start = messages[0]?.at ?? 0;
  const end = messages.reduce((latest, { journey }) => Math.max(latest, journey.at(-1)?.at ?? 0), start);
  return { start, lengthMs: end - start };
}

/** Services come in the order in which the flow reached their queues. */
export function lanesOf(messages: FlowMessage[]): Lane[] {
  const lanes = new Map<string | null, WaterfallRow[]>();
  for (const message of messages) {
    const visits = visitsOf(message);
    for (const visit of visits.length > 0 ? visits : [undefined]) {
      const service = visit?.service ?? null;
      lanes.set(service, [...(lanes.get(service) ?? []), { message, visit }]);
    }
  }
  return Array.from(lanes, ([service, rows]) => ({ service, rows })).sort(
    (a, b) => Number(a.service === null) - Number(b.service === null),
  );
}

/** Whether this is a place where the message came to its bad end, and not one that it passed on the way. */
export function isBadEnd({ message, visit }: WaterfallRow): boolean {
  const end = badEndOf(message);
  if (!end) return false;
  if (!visit) return true;
  if (end === 'failed') return visit.outcome === 'waiting';
  const last = message.copies.findLast(({ queue }) => queue === visit.place);
  if (visit.outcome === 'waiting')
    return message.journey.some((step) => step.type === 'dead-lettered' && step.route.queues.includes(visit.place));
  return ['rejected', 'expired', 'discarded'].includes(visit.outcome) && last?.fate !== 'dead-lettered';
}

/** The room after the last step shows what is still going on. */
export const TIMED_PERCENT = 94;

export function barsOf({ message, visit }: WaterfallRow, { start, lengthMs }: Period): Bar[] {
  const place = (at: number): number => (TIMED_PERCENT * (at - start)) / Math.max(1, lengthMs);
  const bar = (kind: Bar['kind'], from: number, to: number | null): Bar => ({
    kind,
    left: place(from),
    width: (to === null ? 100 : place(to)) - place(from),
    isOpen: to === null,
  });
  const bars = ({ queuedAt, deliveredAt, endedAt, outcome }: Attempt): Bar[] => {
    const wait = bar('waiting', queuedAt, deliveredAt ?? endedAt);
    const kind = ['held', 'acked', 'consumed'].includes(outcome) ? 'working' : 'failed';
    return deliveredAt === null ? [wait] : [wait, bar(kind, deliveredAt, endedAt)];
  };
  return visit ? visit.attempts.flatMap(bars) : [bar('failed', message.at, message.at)];
}
