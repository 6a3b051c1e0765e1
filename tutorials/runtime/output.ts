import type { Printed } from '../contract/index.ts';
import { studio } from './studio.ts';

/** Printing more than this within the window is a flood. The allowance holds about 65,000 short lines. */
const FLOOD = { characters: 4 * 2 ** 20, leastPerWrite: 64, windowMs: 10_000 };
/** This many writes go out at once between two flushes, so that they show even if the program then hangs. */
const PROMPT_WRITES = 100;
/** The studio shows only the end of a long output, so the rest of a burst need not be sent. */
const KEPT_WRITES = 1000;
const MAX_WRITE_LENGTH = 20_000;

let waiting: Printed[] = [];
let promptWrites = 0;
let allowance = { left: 0, until: 0 };

export function flushOutput(): void {
  if (waiting.length > 0) studio.send({ type: 'print', printed: waiting.slice(-KEPT_WRITES) });
  waiting = [];
  promptWrites = 0;
}
studio.flushers.add(flushOutput);

/** Returns false, and prints nothing, once the program is flooding. */
export function print(stream: Printed['stream'], whole: string): boolean {
  const now = performance.now();
  if (now >= allowance.until) allowance = { left: FLOOD.characters, until: now + FLOOD.windowMs };
  if (allowance.left <= 0) return false;
  allowance.left -= Math.max(whole.length, FLOOD.leastPerWrite);
  const text = whole.length > MAX_WRITE_LENGTH ? `${whole.slice(0, MAX_WRITE_LENGTH)}…\n` : whole;
  if (promptWrites++ < PROMPT_WRITES) studio.send({ type: 'print', printed: [{ stream, text }] });
  else waiting.push({ stream, text });
  return true;
}
