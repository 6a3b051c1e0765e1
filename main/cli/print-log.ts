import type { LogListener } from '../host/log.ts';
import { printable } from './printable.ts';

export const clock = (time: number): string => new Date(time).toTimeString().slice(0, 8);

/** Prints what in the host's log is worth a terminal's while. */
export function logPrinter(print: (line: string) => void): LogListener {
  return ({ time, level, message }, facts) => {
    // The coach reports a client's mistake better, and only once.
    if (level === 'info' || (level === 'warn' && 'connection' in facts)) return;
    print(`${clock(time)} ${level === 'warn' ? 'warning' : level}: ${printable(message)}`);
  };
}
