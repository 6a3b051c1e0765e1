import { setFlagsFromString } from 'node:v8';

/**
 * A message passes through dozens of small functions, and V8 joins up only a few of them by default. These budgets
 * hold the whole of a publish or a delivery. Larger ones gain nothing, and take longer to compile.
 */
const INLINE_MORE = '--max-inlined-bytecode-size-cumulative=5000 --max-inlined-bytecode-size-absolute=12000';

/**
 * By default V8 optimises after a few hundred messages, and spends three times the broker's own work on it, on the
 * cores that the client needs. With this it waits for a few thousand. Later versions of V8 do not have the flag.
 */
const OPTIMISE_LATER = '--interrupt-budget=400000';

/** Call this once the ports are open, because Node compiles its own modules afresh after any change of flags. */
export function tuneCompiler(): void {
  setFlagsFromString(INLINE_MORE);
  if (process.versions.node.startsWith('20.')) setFlagsFromString(OPTIMISE_LATER);
}
