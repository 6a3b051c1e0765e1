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
  later: '--ticks-before-optimization=18 --max-bytecode-size-for-early-opt=0',
  asUsual: '--ticks-before-optimization=3 --max-bytecode-size-for-early-opt=81',
};
/** Work has lasted once it has taken this long, with no look in between at which the thread was mostly idle. */
const LASTING_WORK = { activeMs: 700, leastUtilization: 0.2, lookEveryMs: 250 };

/**
 * A full collection that finds none of `nextTick`'s objects alive forgets their shape, and from then on every call
 * takes four times as long. The broker makes several for each message, so one of them is kept.
 */
const keptTicks: object[] = [];

function onLastingWork(listener: () => void): void {
  let before = performance.eventLoopUtilization();
  let activeMs = 0;
  const timer = setInterval(() => {
    const now = performance.eventLoopUtilization();
    const { active, utilization } = performance.eventLoopUtilization(now, before);
    before = now;
    activeMs = utilization < LASTING_WORK.leastUtilization ? 0 : activeMs + active;
    if (activeMs < LASTING_WORK.activeMs) return;
    clearInterval(timer);
    listener();
  }, LASTING_WORK.lookEveryMs).unref();
}

/** Call this once the ports are open, because Node compiles its own modules afresh after any change of flags. */
export function tuneCompiler(): void {
  setFlagsFromString(INLINE_MORE);
  process.nextTick(() => keptTicks.push(executionAsyncResource()));
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString(OPTIMISE.later);
  onLastingWork(() => setFlagsFromString(OPTIMISE.asUsual));
}
