import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Collect } from '#broker';

function exposeCollector(): Collect {
  // Left to another thread, the freeing falls far behind on a busy machine.
  setFlagsFromString('--no-concurrent-array-buffer-sweeping');
  const exposed = runInNewContext('globalThis.gc') as Collect | undefined;
  if (exposed) return exposed;
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as Collect;
  setFlagsFromString('--no-expose-gc');
  return collect;
}

/** V8's collector is obtained at its first use, because Node compiles its own modules afresh after a change of flags. */
export function processCollector(): Collect {
  let collect: Collect | undefined;
  return (...options) => (collect ??= exposeCollector())(...options);
}
