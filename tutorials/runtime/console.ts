import { format, inspect } from 'node-inspect-extracted';
import { nodeProcess } from './process.ts';

const log = (...values: unknown[]): void => void nodeProcess.stdout.write(`${format(...values)}\n`);
const error = (...values: unknown[]): void => void nodeProcess.stderr.write(`${format(...values)}\n`);

const startedAt = new Map<string, number>();
const counts = new Map<string, number>();

/** Prints as Node's console does, to the output pane. */
export const nodeConsole = {
  log,
  info: log,
  debug: log,
  table: log,
  group: log,
  error,
  warn: error,
  trace: (...values: unknown[]): void => error(Object.assign(new Error(format(...values)), { name: 'Trace' }).stack),
  dir: (value: unknown, options?: object): void => log('%s', inspect(value, options)),
  assert(holds: unknown, ...values: unknown[]): void {
    if (!holds) error('Assertion failed:', ...values);
  },
  count(label = 'default'): void {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    log('%s: %d', label, counts.get(label));
  },
  time: (label = 'default'): void => void startedAt.set(label, performance.now()),
  timeEnd: (label = 'default'): void =>
    log('%s: %sms', label, (performance.now() - (startedAt.get(label) ?? NaN)).toFixed(1)),
};
