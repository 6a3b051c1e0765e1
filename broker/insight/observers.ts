import type { Log, Observer } from '../core/index.ts';

type Hook = (a: unknown, b: unknown, c: unknown, d: unknown) => void;

/** The hooks are called in order. One that throws is logged, and never reaches the broker. */
export function combine(observers: Observer[], log: Log): Observer {
  const hooksByName = new Map<string, Hook[]>();
  for (const [name, hook] of observers.flatMap((observer) => Object.entries(observer))) {
    hooksByName.set(name, [...(hooksByName.get(name) ?? []), hook as Hook]);
  }
  const joined = [...hooksByName].map(([name, hooks]): [string, Hook] => [
    name,
    // No hook takes more than four arguments, and naming them spares an array for each call.
    (a, b, c, d) => {
      for (const hook of hooks) {
        try {
          hook(a, b, c, d);
        } catch (error) {
          log.error({ err: error, hook: name }, 'Tracing or the coach failed; the broker is not affected');
        }
      }
    },
  ]);
  return Object.fromEntries(joined);
}
