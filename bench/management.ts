import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { arch, availableParallelism } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Command } from 'commander';
import { WireClient } from './client.ts';
import { type Case, casesFor, type Driver } from './management-cases.ts';
import { erlangEnvironment, Peer, type PeerName, peerVersion, rabbitmqProgram } from './peers.ts';

const CLI = fileURLToPath(new URL('../dist/node/cli.js', import.meta.url));
/** A case is repeated until it has taken this long, and its median is shown. */
const ENOUGH_MS = 600;
const MOST_ROUNDS = 1000;
const SETTLE_MS = 2000;

/** In milliseconds. Undefined if the case was not run. */
type Result = number | Error | undefined;

const { queues, alone } = new Command('npm run bench:management --')
  .description(
    'Times the HTTP API and the ctl commands on Warren and RabbitMQ, with ten bindings to each queue and a connection for every ten queues.',
  )
  .option('--queues <n>', 'how many queues', Number, 1000)
  .option('--alone', 'leave RabbitMQ out')
  .parse()
  .opts<{ queues: number; alone?: true }>();

/** Not `fetch`, which itself takes longer than a small request. */
async function send(port: number, method: string, path: string, body?: string): Promise<string> {
  const headers = { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(`http://127.0.0.1:${port}/api/${path}`, { method, headers }, resolve).on('error', reject).end(body);
  });
  const answer = await text(response);
  if ((response.statusCode ?? 0) >= 300) throw new Error(`${response.statusCode ?? 0} ${answer.slice(0, 80)}`);
  return answer;
}

/** Otherwise whichever broker is first would pay for compiling this program's own HTTP client. */
async function warmUp(): Promise<void> {
  const server = createServer((_request, response) => response.end('{}'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  for (let left = 10_000; left > 0; left--) await (left % 2 ? send(port, 'GET', '') : send(port, 'PUT', '', '{}'));
  server.close().closeAllConnections();
}

async function driverFor({ name, dir, ports }: Peer): Promise<Driver> {
  const [program = '', ...first] =
    name === 'Warren' ? [process.execPath, CLI, 'ctl', '--data-dir', dir] : [rabbitmqProgram('rabbitmqctl', name)];
  const options = { cwd: dir, env: { ...process.env, ...erlangEnvironment(dir, ports, name) }, maxBuffer: 2 ** 28 };
  const listed = async (path: string): Promise<string[]> =>
    (JSON.parse(await send(ports.httpPort, 'GET', path)) as { name: string }[]).map((item) => item.name);
  const [node = ''] = await listed('nodes');
  const names = { FILE: join(dir, 'exported.json'), PORT: String(ports.port), NODE: node };
  return {
    names,
    http: (method, path, body) => send(ports.httpPort, method, path, body),
    ctl: async (...args) => (await promisify(execFile)(program, [...first, ...args], options)).stdout,
    async connect(count) {
      for (let left = count; left > 0; left--) {
        const client = await WireClient.connect(ports);
        await client.call('queue.declare', { exclusive: true });
        await client.call('basic.consume');
      }
      // RabbitMQ lists them when it next takes its statistics.
      while ((await listed('consumers')).length < count || (await listed('channels')).length < count) await sleep(500);
      const [connections, [CHANNEL]] = [await listed('connections'), await listed('channels')];
      const numbered = connections.map((connection, place) => [`CONNECTION${place}`, connection]);
      Object.assign(names, { CONNECTION: connections[0], CHANNEL }, Object.fromEntries(numbered));
    },
  };
}

async function medianMs({ before, run, check, rounds }: Case, driver: Driver): Promise<number> {
  await before?.(driver);
  const times: number[] = [];
  const until = rounds ? Infinity : performance.now() + ENOUGH_MS;
  while (times.length < (rounds ?? MOST_ROUNDS) && performance.now() < until) {
    const startedAt = performance.now();
    const answer = await run(driver, times.length);
    times.push(performance.now() - startedAt);
    if (times.length === 1 && check && !check(answer)) throw new Error('wrong answer');
  }
  return times.sort((a, b) => a - b)[times.length >> 1] ?? NaN;
}

async function measure(name: PeerName, cases: Case[]): Promise<Result[]> {
  const peer = await Peer.start(name);
  const results: Result[] = [];
  try {
    // A new Warren makes its certificate after its ports have opened.
    await sleep(SETTLE_MS);
    const driver = await driverFor(peer);
    for (const item of cases) {
      const applies = name === 'Warren' || !item.oursOnly;
      results.push(applies ? await medianMs(item, driver).catch((error: unknown) => error as Error) : undefined);
    }
  } finally {
    await peer.stop();
  }
  return results;
}

const digits = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });
const cell = (result: Result): string =>
  result instanceof Error ? `failed: ${result.message.split('\n')[0] ?? ''}` : result ? `${digits(result)} ms` : '';

process.on('SIGINT', () => process.exit(130));
const cases = casesFor(queues);
await warmUp();
const ours = await measure('Warren', cases);
const theirs = alone ? [] : await measure('RabbitMQ 4', cases);
console.log(
  `${availableParallelism()} cores (${arch()}), Node ${process.versions.node}${alone ? '' : `, RabbitMQ ${peerVersion('RabbitMQ 4')}`}`,
);
console.log(
  `${queues} queues, ${10 * queues} bindings, ${queues / 10} connections\n\n| Request | Warren | RabbitMQ | Times as fast |\n| --- | --- | --- | --- |`,
);
for (const [index, { label }] of cases.entries()) {
  const [our, their] = [ours[index], theirs[index]];
  console.log(
    `| ${label} | ${cell(our)} | ${cell(their)} | ${typeof our === 'number' && typeof their === 'number' ? digits(their / our) : ''} |`,
  );
}
if (ours.some((result) => result instanceof Error)) process.exitCode = 1;
