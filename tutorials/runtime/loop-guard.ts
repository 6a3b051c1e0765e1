import { studio } from './studio.ts';

/** A program that never lets the event loop turn for this long is taken to be in an endless loop. */
const BUSY_SECONDS = 5;
/** It then runs this much longer, which shows which of its loops is the one that does not end. */
const WATCH_MS = 200;

let busySince: number | undefined;
const rounds = new Map<number, number>();

/** The event loop has turned. */
export function noteTurn(): void {
  busySince = undefined;
  rounds.clear();
}

/** A loop of the program begins another round. */
export function noteRound(line: number): void {
  const now = performance.now();
  const overdueMs = now - (busySince ??= now) - BUSY_SECONDS * 1000;
  if (overdueMs < 0) return;
  rounds.set(line, (rounds.get(line) ?? 0) + 1);
  if (overdueMs < WATCH_MS) return;
  // The loops within the endless one go round more often than it does.
  const [outermost] = [...rounds].sort(([lineA, a], [lineB, b]) => a - b || lineA - lineB);
  studio.abort({ reason: 'loop', seconds: BUSY_SECONDS, line: outermost?.[0] });
}
