// The studio with hot reloading, in front of a host that is rebuilt and restarted whenever its source changes.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createBuilder, createServer, type Rolldown } from 'vite';

const PORTS = { amqp: 5682, amqps: 5681, http: 15682 };
const SERVE = ['dist/node/cli.js', 'serve', '--data-dir', '.dev-data'];
const portFlags = Object.entries(PORTS).flatMap(([name, port]) => [`--${name}-port`, String(port)]);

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
  host = spawn(process.execPath, ['--enable-source-maps', ...SERVE, ...portFlags], { stdio: 'inherit' });
});

// The browser's Host header is passed on unchanged, so that it agrees with its Origin.
const proxy = { '^/api/(?!.*\\.ts(\\?|$))': { target: `http://127.0.0.1:${PORTS.http}`, ws: true } };
const studio = await (await createServer({ server: { proxy } })).listen();
console.log(`The studio reloads as you edit at ${studio.resolvedUrls?.local[0] ?? ''} (log in as guest / guest)`);

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void stopHost().then(() => process.exit()));
