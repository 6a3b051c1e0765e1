import { readdirSync } from 'node:fs';
import { Context } from './context.js';

const CASE_TIMEOUT_MS = 45_000;

/** `cases/NAME.js` holds a suite's cases by title, and `expected/NAME.json` what RabbitMQ did in each. */
export function loadSuites() {
  const names = readdirSync(new URL('cases', import.meta.url)).map((file) => file.replace(/\.js$/, ''));
  return Promise.all(
    names.sort().map(async (name) => ({
      name,
      cases: (await import(`./cases/${name}.js`)).default,
      recording: new URL(`expected/${name}.json`, import.meta.url),
    })),
  );
}

/** Runs one case against the broker on these ports of this machine, and resolves with what it saw. */
export async function observe(run, ports) {
  let abort;
  const aborted = new Promise((_, reject) => (abort = reject));
  const timer = setTimeout(() => abort(new Error(`no result after ${CASE_TIMEOUT_MS / 1000} s`)), CASE_TIMEOUT_MS);
  const context = new Context(ports, abort);
  try {
    return context.normalise(await Promise.race([run(context), aborted]));
  } finally {
    clearTimeout(timer);
    await context.cleanUp();
  }
}
