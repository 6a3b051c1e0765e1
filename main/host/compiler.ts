import { executionAsyncResource } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';
import type { Engine } from '#broker';

const inlining = (each: number, together: number, inAll: number): string =>
  `--max-inlined-bytecode-size=${each} --max-inlined-bytecode-size-cumulative=${together} --max-inlined-bytecode-size-absolute=${inAll}`;

/**
 * A message passes through dozens of small functions, and V8 joins up only a few of them by default. These budgets
 * hold the whole of a publish or a delivery. Larger ones gain nothing, and take longer to compile.
 */
const INLINE_MUCH = inlining(460, 5000, 12_000);

/**
 * Compiling like that takes seconds, on the cores that the client needs, and a short program is over before it pays.
 * So at first V8 joins up little, and waits a few times longer than usual.
 * Later versions of V8 have a quick compiler of their own for that.
 */
const FOR_SHORT_WORK = `${inlining(100, 300, 400)} --ticks-before-optimization=10`;
const FOR_LONG_WORK = `${INLINE_MUCH} --ticks-before-optimization=3`;

/** Work has lasted once it has taken this long, with no look in between at which the thread was mostly idle. */
const LASTING_WORK = { activeMs: 1500, leastUtilization: 0.2, lookEveryMs: 500 };

/** Compiling afresh costs about as much as the cheap code loses in this much flood, so a shorter one is spared it. */
const RECOMPILE_AFTER_MS = 600;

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

/** V8 never improves code that it has optimised, but it drops all of it when precise coverage is started. */
async function recompile(): Promise<void> {
  const session = new (await import('node:inspector')).Session();
  session.connect();
  for (const method of ['enable', 'startPreciseCoverage', 'stopPreciseCoverage']) session.post(`Profiler.${method}`);
  session.disconnect();
}

/** Call this once the ports are open, because Node compiles its own modules afresh after any change of flags. */
export function tuneCompiler(insight: Pick<Engine['insight'], 'onFlood'>): void {
  process.nextTick(() => keptTicks.push(executionAsyncResource()));
  if (!process.versions.node.startsWith('20.')) return setFlagsFromString(INLINE_MUCH);
  setFlagsFromString(FOR_SHORT_WORK);
  onLastingWork(() => setFlagsFromString(FOR_LONG_WORK));
  let floodedMs = 0;
  insight.onFlood((ms) => {
    if (floodedMs === 0) setFlagsFromString(FOR_LONG_WORK);
    if (floodedMs < RECOMPILE_AFTER_MS && floodedMs + ms >= RECOMPILE_AFTER_MS) void recompile();
    floodedMs += ms;
  });
}
