import { executionAsyncResource } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';

/**
 * A message passes through dozens of small functions, and V8 joins up only a few of them by default. These budgets
 * hold the whole of a publish or a delivery. Larger ones gain nothing, and take longer to compile.
 */
const INLINE_MORE = '--max-inlined-bytecode-size-cumulative=5000 --max-inlined-bytecode-size-absolute=12000';

/**
 * By default V8 optimises after a few hundred messages, and spends three times the broker's own work on it, on the
 * cores that the client needs. A short program is over before that pays, so at first V8 waits for a few thousand.
 * Later versions of V8 do not have these flags.
 */
const OPTIMISE = {
  later: '--ticks-before-optimization=30 --max-bytecode-size-for-early-opt=0',
  asUsual: '--ticks-before-optimization=3 --max-bytecode-size-for-early-opt=81',
};
/** Work has lasted once the thread has been this busy at so many looks in a row. */
const LASTING_WORK = { utilization: 0.3, looks: 4, everyMs: 500 };

/**
 * A full collection that finds none of `nextTick`'s objects alive forgets their shape, and from then on every call
 * takes four times as long. The broker makes several for each message, so one of them is kept.
 */
const keptTicks: object[] = [];

function onLastingWork(listener: () => void): void {
  let before = performance.eventLoopUtilization();
  let busyLooks = 0;
  const timer = setInterval(() => {
    const now = performance.eventLoopUtilization();
    const { utilization } = performance.eventLoopUtilization(now, before);
    before = now;
    busyLooks = utilization < LASTING_WORK.utilization ? 0 : busyLooks + 1;
    if (busyLooks < LASTING_WORK.looks) return;
    clearInterval(timer);
    listener();
  }, LASTING_WORK.everyMs).unref();
}

/** Call this once the ports are open, because Node compiles its own modules afresh after any change of flags. */
export function tuneCompiler(): void {
  setFlagsFromString(INLINE_MORE);
  process.nextTick(() => keptTicks.push(executionAsyncResource()));
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString(OPTIMISE.later);
  onLastingWork(() => setFlagsFromString(OPTIMISE.asUsual));
}
