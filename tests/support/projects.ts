// Generated projects, saved and run with nothing but the commands in their READMEs.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import { launch, scratchDir } from './scratch.ts';
import type { ServedWarren } from './serve.ts';

export const CLIENTS = ['amqplib', 'pika', 'java', 'spring'];
export const AMQP10_CLIENTS = ['java-amqp10', 'python-amqp10'];

const HAS_GROUPS = process.platform !== 'win32';

const ENV = {
  LANG: 'C.UTF-8',
  JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
  npm_config_audit: 'false',
};

/** RabbitMQ 4.3 denies the argument that Spring AMQP used to put on every anonymous queue, so this 4.2 does too. */
export const startRabbitmq = () =>
  Peer.start('RabbitMQ 4', {
    plugins: ['rabbitmq_consistent_hash_exchange'],
    config: 'deprecated_features.permit.queue_master_locator = false',
  });

/** Makes a vhost for `guest`, on Warren or on RabbitMQ, and returns its URL. */
export async function createVhost(broker: ServedWarren | Peer, vhost: string) {
  const [port, httpPort] =
    broker instanceof Peer ? [broker.ports.port, broker.ports.httpPort] : [broker.ports.amqp, broker.ports.http];
  const headers = { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' };
  const name = encodeURIComponent(vhost);
  const rights = JSON.stringify({ configure: '.*', write: '.*', read: '.*' });
  for (const [path, body] of [
    [`vhosts/${name}`, '{}'],
    [`permissions/${name}/guest`, rights],
  ]) {
    expect((await fetch(`http://127.0.0.1:${httpPort}/api/${path}`, { method: 'PUT', headers, body })).ok).toBe(true);
  }
  return `amqp://guest:guest@127.0.0.1:${port}/${name}`;
}

export function writeFiles(root: string, files: Iterable<[string, string | Uint8Array]>) {
  for (const [name, content] of files) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
}

/** Runs commands in a folder as a terminal does: each in a process group, which a signal reaches whole. */
export function terminal(cwd: string, url?: string) {
  function start(command: string) {
    const env = { ...ENV, AMQP_URL: url };
    const program = launch(command.replaceAll('\n', ' && '), [], { cwd, env, shell: true, detached: HAS_GROUPS });
    const isRunning = () => program.child.exitCode === null && program.child.signalCode === null;
    function signal(name: NodeJS.Signals) {
      if (!isRunning()) return;
      if (HAS_GROUPS) process.kill(-(program.child.pid as number), name);
      else spawnSync('taskkill', ['/pid', String(program.child.pid), '/t', '/f']);
    }
    onTestFinished(() => signal('SIGKILL'));
    return Object.assign(program, { signal, isRunning });
  }
  return {
    async listen(command: string, ready = 'Waiting for messages') {
      const program = start(command);
      await vi.waitUntil(() => program.output.includes(ready) || !program.isRunning(), { timeout: 120_000 });
      expect(program.output).toContain(ready);
      return program;
    },
    async finish(command: string) {
      const program = start(command);
      await vi.waitUntil(() => !program.isRunning(), { timeout: 240_000 });
      expect(await program.ended, `${command}\n${program.output.slice(-4000)}`).toBe(0);
      return program.output;
    },
  };
}

/** Unpacks a vhost's project, and reads its README's commands, step by step. */
export async function saveProject(warren: ServedWarren, vhost: string, query: Record<string, string>) {
  const [path, search] = [`/api/warren/code/${encodeURIComponent(vhost)}`, new URLSearchParams(query).toString()];
  const { files, plan } = await warren.api('GET', `${path}?${search}`);
  const archive = await (await warren.request('GET', `${path}/zip?${search}`)).arrayBuffer();
  const root = scratchDir();
  writeFiles(root, Object.entries(unzipSync(new Uint8Array(archive))));
  const cwd = join(root, `warren-${query.client}`);
  const readme = readFileSync(join(cwd, 'README.md'), 'utf8');
  const commandsAfter = (words: string): string[] =>
    readme
      .split(/^\*\*\d\.\*\* /m)
      .find((step) => step.startsWith(words))
      ?.match(/(?<=^ {4}).+/gm) ?? [];
  const [[install], [setup], receivers, senders] = ['Install', 'Declare', 'Start', 'Run'].map(commandsAfter);
  return { cwd, readme, files, plan, install, setup, receivers, senders };
}

export type SavedProject = Awaited<ReturnType<typeof saveProject>>;

const installed = new Map<string, string>();
afterAll(() => installed.forEach((kept) => rmSync(kept, { recursive: true })));

/** Runs each install command once, and links what it fetched into later projects. Spring's also compiles, so it always runs. */
export async function installOnce({ cwd, install, files }: SavedProject) {
  // The Java clients share their command, and differ in what it reads.
  const key = install + (files.find(({ path }) => path === 'pom.xml')?.code ?? '');
  const earlier = installed.get(key);
  if (earlier) {
    for (const name of readdirSync(earlier)) symlinkSync(join(earlier, name), join(cwd, name));
    return;
  }
  const before = readdirSync(cwd);
  await terminal(cwd).finish(install);
  if (before.includes('src')) return;
  const kept = mkdtempSync(join(tmpdir(), 'warren-test-'));
  for (const name of readdirSync(cwd).filter((each) => !before.includes(each)))
    cpSync(join(cwd, name), join(kept, name), { recursive: true });
  installed.set(key, kept);
}

/** Does all that the README says after the install. With no URL, the programs use the one that was written into them. */
export async function followReadme({ cwd, setup, receivers, senders }: SavedProject, url?: string) {
  const shell = terminal(cwd, url);
  await shell.finish(setup);
  const listeners = await Promise.all(receivers.map((command) => shell.listen(command)));
  const sent: string[] = [];
  for (const command of senders) sent.push(await shell.finish(command));
  return { listeners, sent };
}

export const receivedBy = ({ output }: { output: string }) => output.match(/(?<=^Received: ).*/gm) ?? [];
