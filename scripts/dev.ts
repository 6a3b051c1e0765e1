// The studio with hot reloading, in front of a host that is rebuilt and restarted whenever its source changes.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { createBuilder, createServer, type Rolldown } from 'vite';

// Ten above the usual ports, so that it can run beside the app or RabbitMQ.
const { values: flags } = parseArgs({
  options: {
    'amqp-port': { type: 'string', default: '5682' },
    'amqps-port': { type: 'string', default: '5681' },
    'http-port': { type: 'string', default: '15682' },
    'data-dir': { type: 'string', default: '.dev-data' },
  },
});
const serveArgs = ['dist/node/cli.js', 'serve', ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];

let host: ChildProcess | undefined;

async function stopHost(): Promise<void> {
  if (host?.kill()) await once(host, 'exit');
}

const builder = await createBuilder({ logLevel: 'warn', environments: { ssr: { build: { watch: {} } } } });
if (!builder.environments.ssr) throw new Error('vite.config.ts has no ssr environment');
const watcher = (await builder.build(builder.environments.ssr)) as Rolldown.RolldownWatcher;
watcher.on('event', async ({ code }) => {
  if (code !== 'BUNDLE_END') return;
  await stopHost();
  host = spawn(process.execPath, ['--enable-source-maps', ...serveArgs], { stdio: 'inherit' });
});

// The browser's Host header is passed on unchanged, so that it agrees with its Origin.
const proxy = { '^/api/(?!.*\\.ts(\\?|$))': { target: `http://127.0.0.1:${flags['http-port']}`, ws: true } };
const studio = await (await createServer({ server: { proxy } })).listen();
console.log(`The studio reloads as you edit at ${studio.resolvedUrls?.local[0] ?? ''} (log in as guest / guest)`);

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void stopHost().then(() => process.exit()));
