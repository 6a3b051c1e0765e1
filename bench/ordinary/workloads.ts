import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { findBrowser } from '../../scripts/find-browser.ts';
import { MAVEN_VERSIONS } from '../../tutorials/samples/maven.ts';
import { Peer } from '../peers.ts';
import type { Figure, Workload } from '../run.ts';

const LAUNCHES = 3;
/** The programs take these steps, in this order. The last waits for the disk, so it need only be level. */
const STEPS = [
  ['the first 3,000', 0.8],
  ['the next 3,000', 0.8],
  ['3,000 at prefetch 1', 0.8],
  ['3,000 of mixed sizes, 40 B to 150 KB', 0.8],
  ['declare and bind 200 queues', 0.8],
  ['500 to a quorum queue, a confirm at a time', 1],
] as const;

type Command = [program: string, ...args: string[]];
type Timing = [ms: number, clientCpuMs: number];

const here = (name: string): string => join(import.meta.dirname, name);

/** The program is compiled beforehand, so that the compiler does not share its first second. */
function javaCommand(dir: string): Command {
  const { amqpClient, slf4j, dependencyPlugin } = MAVEN_VERSIONS;
  const copy = `org.apache.maven.plugins:maven-dependency-plugin:${dependencyPlugin}:copy`;
  for (const artifact of [`com.rabbitmq:amqp-client:${amqpClient}`, `org.slf4j:slf4j-api:${slf4j}`])
    execFileSync('mvn', ['-q', copy, `-Dartifact=${artifact}`, `-DoutputDirectory=${dir}`], { stdio: 'pipe' });
  const classPath = `${dir}:${dir}/*`;
  execFileSync('javac', ['-cp', classPath, '-d', dir, here('Ordinary.java')]);
  return ['java', '-cp', classPath, 'Ordinary'];
}

/** Opens the broker's own page, which is the studio or RabbitMQ's console, and returns what closes it. */
async function openPage({ name, ports }: Peer): Promise<() => Promise<void>> {
  const { chromium } = await import('@playwright/test');
  const browser = await chromium.launch({ executablePath: findBrowser() });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, locale: 'en-US' });
  await page.goto(`http://127.0.0.1:${ports.httpPort}/${name === 'Warren' ? '#/live/%2F' : ''}`);
  if (name !== 'Warren') {
    for (const field of ['username', 'password']) await page.fill(`[name=${field}]`, 'guest');
    await page.click('[type=submit]');
  }
  await page.waitForLoadState('networkidle');
  return () => browser.close();
}

async function runOnce(name: Peer['name'], [program, ...args]: Command, withPage: boolean): Promise<Timing[]> {
  const peer = await Peer.start(name);
  try {
    await sleep(1000);
    const close = withPage ? await openPage(peer) : undefined;
    const running = promisify(execFile)(program, [...args, String(peer.ports.port)], { timeout: 120_000 });
    const { stdout } = await running.finally(close);
    return stdout.split('\n', STEPS.length).map((line) => line.split(' ').map(Number) as Timing);
  } finally {
    await peer.stop();
  }
}

function ordinary(id: string, client: string, command: (dir: string) => Command, withPage = false): Workload {
  return {
    id,
    peers: ['Warren', 'RabbitMQ'],
    fresh: true,
    async measure({ peer, progress }): Promise<Figure[]> {
      progress.stop();
      const [ready, launches] = [command(peer.dir), [] as Timing[][]];
      while (launches.length < LAUNCHES) launches.push(await runOnce(peer.name, ready, withPage));
      return STEPS.map(([step, target], index) => {
        const timings = launches.map((launch) => launch[index] as Timing).sort(([a], [b]) => a - b);
        const [value, clientCpuMs] = timings[LAUNCHES >>> 1] as Timing;
        return { label: `${client}: ${step}`, unit: 'ms', value, clientCpuMs, target };
      });
    },
  };
}

const amqplib = (): Command => [process.execPath, here('amqplib.js')];

/** One ordinary program, a second after the broker's launch. Each figure is the median of three launches. */
export const ordinaryWorkloads: Workload[] = [
  ordinary('amqplib', 'amqplib', amqplib),
  ordinary('amqplib-watched', 'amqplib, with a page open', amqplib, true),
  ordinary('pika', 'pika', () => ['/usr/bin/python3', here('with_pika.py')]),
  ordinary('java', 'Java', javaCommand),
];
