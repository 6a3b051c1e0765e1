import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build, type Plugin, type Rolldown } from 'vite';

const ID = 'virtual:program-runtime';
const RUNTIME = join(import.meta.dirname, '../tutorials/runtime');
const { resolve } = createRequire(import.meta.url);

/** These packages are ports of Node's modules. The slash keeps Node's own module from being found first. */
const PORTS: Record<string, string> = {
  assert: 'assert/',
  buffer: 'buffer/',
  events: 'events/',
  path: 'path-browserify',
  querystring: 'querystring-es3',
  stream: 'readable-stream/lib/ours/browser.js',
  util: 'util/',
};
/** These modules are globals of the worker. */
const GLOBALS: Record<string, string> = { process: 'globalThis.process', url: '{ URL }' };

const nodeModules: Plugin = {
  name: 'node-modules',
  enforce: 'pre',
  resolveId(source) {
    const name = source.replace(/^node:|\/$/g, '');
    if (name === 'net' || name === 'tls') return join(RUNTIME, 'net.ts');
    // amqplib's package names only its two APIs, and the runtime also needs the classes behind them.
    if (name.startsWith('amqplib/lib/')) return join(resolve('amqplib'), '../..', name);
    if (name in GLOBALS) return `\0global:${name}`;
    const port = PORTS[name];
    return port && resolve(port);
  },
  load: (id) =>
    id.startsWith('\0global:') ? `module.exports = ${GLOBALS[id.slice('\0global:'.length)] ?? ''};` : null,
};

/**
 * Offers the editor's runtime, with amqplib in it, as the text of one script. The studio hands that to a worker which
 * may load nothing itself. It is built apart, so that Node's modules stay out of the studio.
 */
export function programRuntime(): Plugin {
  return {
    name: 'program-runtime',
    resolveId: (source) => (source === ID ? `\0${ID}` : null),
    async load(id) {
      if (id !== `\0${ID}`) return null;
      const [{ output }] = (await build({
        configFile: false,
        logLevel: 'warn',
        plugins: [nodeModules],
        build: {
          write: false,
          lib: { entry: join(RUNTIME, 'index.ts'), formats: ['iife'], name: 'runtime' },
          // A program may print amqplib's objects and errors, which should have the names that they have under Node.
          rolldownOptions: { output: { keepNames: true }, checks: { bundlerTimings: false } },
        },
      })) as [Rolldown.RolldownOutput];
      for (const file of output[0].moduleIds) if (file.includes('/tutorials/')) this.addWatchFile(file);
      return `export default ${JSON.stringify(output[0].code)};`;
    },
  };
}
