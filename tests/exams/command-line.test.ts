import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchDir } from '../support/scratch.ts';
import { PROGRAM_FILE } from './driver.ts';
import { EXAMS, exercise } from './projects.ts';

const script = (source: string) => ['--', process.execPath, '-e', source];
const ACKS_FIRST = ['--', process.execPath, PROGRAM_FILE, 'safe-worker', 'acks just before it publishes'];

/** A zombie is dead, though it can still be signalled. */
function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const pidsIn = (dir: string) => readFileSync(join(dir, 'pids'), 'utf8').trim().split(/\s+/).map(Number);

test('lists every exam, in either language', async () => {
  const dir = scratchDir();
  expect((await exercise(dir, ['list'])).stdout.match(/^\S+/gm)).toEqual(EXAMS);
  const { stdout } = await exercise(dir, ['list', '--json', '--language', 'zh-CN']);
  expect(JSON.parse(stdout)).toContainEqual(expect.objectContaining({ id: 'charge-once', title: '只扣一次款' }));
});

test('writes nothing if one file of the project exists', async () => {
  const dir = scratchDir();
  mkdirSync(join(dir, 'mine'));
  writeFileSync(join(dir, 'mine/README.md'), 'my notes');
  const { code, stderr } = await exercise(dir, ['start', 'topics', 'mine', '--client', 'java']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('README.md already exists')]);
  expect(readdirSync(join(dir, 'mine'))).toEqual(['README.md']);
  expect(readFileSync(join(dir, 'mine/README.md'), 'utf8')).toBe('my notes');
});

test('tells the story of one message, and names the lesson', async () => {
  const { code, stdout } = await exercise(scratchDir(), ['check', 'safe-worker', ...ACKS_FIRST]);
  expect(code).toBe(1);
  expect(readFileSync(new URL('../../docs/exams.md', import.meta.url), 'utf8').replaceAll('\r', '')).toContain(stdout);
});

test('tells it in Chinese', async () => {
  const { stdout } = await exercise(scratchDir(), ['check', 'safe-worker', '--language', 'zh-CN', ...ACKS_FIRST]);
  expect(stdout).toMatch(/^未通过：任务 1 已被确认，随后消费者崩溃，却没有留下结果。\n.*消息确认/s);
});

test.for([
  [['no-such-exam'], "there is no exam 'no-such-exam'"],
  [['topics'], 'There is no project in this folder'],
  [['topics', '--', 'warren-no-such-program'], 'there is no such program'],
])('fails with JSON when %j cannot be judged', async ([args, reason]) => {
  const { code, stdout } = await exercise(scratchDir(), ['check', '--json', ...args]);
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { passed: false, error: expect.stringContaining(reason) }]);
});

test('ends a program that floods its output, and shows only the start, as plain text', async () => {
  const flood = script("for (;;) require('fs').writeSync(1, '\\x1b[2J\\x01 more\\n'.repeat(100))");
  const { stdout, stderr } = await exercise(scratchDir(), ['check', 'topics', '--json', ...flood]);
  expect(JSON.parse(stdout).code).toBe('output-flood');
  expect(stderr.length).toBeLessThan(100_000);
  expect(stderr.split('\n')[0]).toBe('1| \\u0001 more');
});

describe.runIf(process.platform !== 'win32')('a program is ended whole', () => {
  /** One child stays in the group, one leaves it with no environment, and one also loses its parent. */
  const FAMILY = `
    const { spawn, spawnSync } = require('child_process');
    const apart = { detached: true, stdio: 'ignore' };
    const orphan = spawnSync('sh', ['-c', 'sleep 60 >/dev/null 2>&1 & echo $!'], { detached: true }).stdout;
    const children = [spawn('sleep', ['60']), spawn('/bin/sleep', ['60'], { ...apart, env: {} })];
    require('fs').writeFileSync('pids', [process.pid, orphan, ...children.map(({ pid }) => pid)].join(' '));
    process.on('SIGTERM', () => {});`;

  test('when it hangs', async () => {
    const dir = scratchDir();
    const { stdout } = await exercise(dir, ['check', 'topics', '--patience', '1.2', ...script(`${FAMILY} for (;;);`)]);
    expect(stdout).toContain('had not connected after 3 s');
    await expect.poll(() => pidsIn(dir).map(isAlive)).toEqual([false, false, false, false]);
  });

  test('when the check is interrupted', async () => {
    const dir = scratchDir();
    const checking = exercise(dir, ['check', 'topics', ...script(FAMILY)]);
    await expect.poll(() => existsSync(join(dir, 'pids')) && pidsIn(dir).length).toBe(4);
    checking.child.kill('SIGINT');
    expect((await checking).code).toBe(1);
    await expect.poll(() => pidsIn(dir).filter(isAlive)).toEqual([]);
  });

  test('when it exits and leaves a process behind', async () => {
    const dir = scratchDir();
    const { stdout } = await exercise(dir, ['check', 'topics', '--', 'sh', '-c', 'sleep 60 & echo $! > pids']);
    expect(stdout).toContain('It left processes running, which were ended: 1.');
    await expect.poll(() => pidsIn(dir).map(isAlive)).toEqual([false]);
  });

  test('when it forks too much', async () => {
    const dir = scratchDir();
    const forks = 'for n in $(seq 80); do sleep 60 & echo $! >> pids; done; wait';
    const { stdout } = await exercise(dir, ['check', 'topics', '--json', '--', 'sh', '-c', forks]);
    expect(JSON.parse(stdout).code).toBe('forks');
    await expect.poll(() => pidsIn(dir).filter(isAlive)).toEqual([]);
  });
});
