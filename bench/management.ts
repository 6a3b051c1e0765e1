import { execFile } from 'node:child_process';
import { type IncomingMessage, request } from 'node:http';
import { arch, availableParallelism } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Command } from 'commander';
import { type Case, casesFor, type Driver } from './management-cases.ts';
import { erlangEnvironment, Peer, type PeerName, peerVersion, rabbitmqProgram } from './peers.ts';

const CLI = fileURLToPath(new URL('../dist/node/cli.js', import.meta.url));
/** A case is repeated until it has taken this long, and its median is shown. */
const ENOUGH_MS = 600;
const MOST_RUNS = 300;

const { queues, alone } = new Command('npm run bench:management --')
  .description('Times the HTTP API and the ctl commands on Warren and RabbitMQ, with ten bindings to each queue.')
  .option('--queues <n>', 'how many queues', Number, 1000)
  .option('--alone', 'leave RabbitMQ out')
  .parse()
  .opts<{ queues: number; alone?: true }>();

function driverFor({ name, dir, ports }: Peer): Driver {
  const [program = '', ...first] =
    name === 'Warren' ? [process.execPath, CLI, 'ctl', '--data-dir', dir] : [rabbitmqProgram('rabbitmqctl')];
  const options = { cwd: dir, env: { ...process.env, ...erlangEnvironment(dir, ports) }, maxBuffer: 2 ** 28 };
  return {
    file: join(dir, 'exported.json'),
    async http(method, path, body) {
      const headers = { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' };
      // Not fetch, which itself takes longer than a small request.
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request(`http://127.0.0.1:${ports.httpPort}/api/${path}`, { method, headers }, resolve)
          .on('error', reject)
          .end(body);
      });
      const answer = await text(response);
      if ((response.statusCode ?? 0) >= 300) throw new Error(`${response.statusCode ?? 0} ${answer.slice(0, 80)}`);
      return answer;
    },
    ctl: async (...args) => (await promisify(execFile)(program, [...first, ...args], options)).stdout,
  };
}

async function medianMs({ run, check, once }: Case, driver: Driver): Promise<number> {
  const times: number[] = [];
  const until = performance.now() + ENOUGH_MS;
  while (times.length < (once ? 1 : MOST_RUNS) && performance.now() < until) {
    const startedAt = performance.now();
    const answer = await run(driver, times.length);
    times.push(performance.now() - startedAt);
    if (times.length === 1 && check && !check(answer)) throw new Error('wrong answer');
  }
  return times.sort((a, b) => a - b)[times.length >> 1] ?? NaN;
}

async function measure(name: PeerName, cases: Case[]): Promise<(number | Error)[]> {
  const peer = await Peer.start(name);
  const driver = driverFor(peer);
  const results: (number | Error)[] = [];
  try {
    for (const item of cases) results.push(await medianMs(item, driver).catch((error: unknown) => error as Error));
  } finally {
    await peer.stop();
  }
  return results;
}

const digits = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });
const cell = (result: number | Error | undefined): string =>
  result instanceof Error ? `failed: ${result.message.split('\n')[0] ?? ''}` : result ? `${digits(result)} ms` : '';

process.on('SIGINT', () => process.exit(130));
const cases = casesFor(queues);
const ours = await measure('Warren', cases);
const theirs = alone ? [] : await measure('RabbitMQ', cases);
console.log(
  `${availableParallelism()} cores (${arch()}), Node ${process.versions.node}${alone ? '' : `, RabbitMQ ${peerVersion('rabbitmq-server')}`}`,
);
console.log(
  `${queues} queues, ${10 * queues} bindings\n\n| Request | Warren | RabbitMQ | Times as fast |\n| --- | --- | --- | --- |`,
);
for (const [index, { label }] of cases.entries()) {
  const [our, their] = [ours[index], theirs[index]];
  console.log(
    `| ${label} | ${cell(our)} | ${cell(their)} | ${typeof our === 'number' && typeof their === 'number' ? digits(their / our) : ''} |`,
  );
}
if (ours.some((result) => result instanceof Error)) process.exitCode = 1;
