import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { patienceFor, PROGRAM_FILE } from '../exams/driver.ts';
import { PROGRAMS } from '../exams/programs/index.js';
import { checkProject, EXAMS, exercise } from '../exams/projects.ts';
import { scratchDir } from '../support/scratch.ts';

const PROJECTS = ['pika', 'java', 'spring', 'java-amqp10', 'python-amqp10'].flatMap((client) =>
  EXAMS.flatMap((exam) => ['solution', 'starter'].map((variant) => ({ client, exam, variant }))),
);

test.for(PROJECTS)(
  'the $client $variant of $exam runs, and only a solution passes',
  async ({ client, exam, variant }) => {
    await checkProject(scratchDir(), exam, client, variant);
  },
);

test.for(PROGRAMS)('$exam: a process that $name gets $code every time', async ({ exam, name, code }) => {
  const dir = scratchDir();
  const args = [
    'check',
    exam,
    '--json',
    '--patience',
    String(patienceFor(code)),
    '--',
    process.execPath,
    PROGRAM_FILE,
    exam,
    name,
  ];
  const runs = await Promise.all([1, 2, 3].map(() => exercise(dir, args)));
  expect(runs.map(({ stdout }) => JSON.parse(stdout).code)).toEqual([code, code, code]);
});

const MAIN = { pika: 'main.py', java: 'src/main/java/Main.java', spring: 'src/main/java/exam/Application.java' };
const setting = (line: string) => ['src/main/resources/application.properties', /$/, `spring.rabbitmq.${line}\n`];

test.for([
  ['pika', 'safe-worker', 'auto-ack', [MAIN.pika, 'on_task)', 'on_task, auto_ack=True)']],
  [
    'pika',
    'safe-worker',
    'passed',
    [MAIN.pika, /(basic_ack.*\n)([^]*)(channel.basic_consume)/, '$1    channel.tx_commit()\n$2channel.tx_select()\n$3'],
  ],
  ['pika', 'safe-publisher', 'no-confirms', [MAIN.pika, 'channel.confirm_delivery()', '']],
  ['pika', 'safe-publisher', 'transient', [MAIN.pika, 'delivery_mode=2', '']],
  ['java', 'safe-worker', 'early-ack', [MAIN.java, /(channel.basicPublish.*)\s+(channel.basicAck.*)/, '$2 $1']],
  [
    'java',
    'safe-publisher',
    'nack-ignored',
    [MAIN.java, '!channel.waitForConfirms(10_000)', 'channel.waitForConfirms(10_000) && false'],
  ],
  ['java-amqp10', 'safe-worker', 'auto-ack', [MAIN.java, '.initialCredits(10)', '.preSettled()']],
  [
    'java-amqp10',
    'safe-worker',
    'early-ack',
    [MAIN.java, /if \((publish.*)\) context.accept\(\);\s+else.*/, 'context.accept(); $1;'],
  ],
  ['java-amqp10', 'work-queue', 'hoards', [MAIN.java, 'credit = 5;', '']],
  ['java-amqp10', 'safe-publisher', 'transient', [MAIN.java, 'durable(true)', 'durable(false)']],
  ['java-amqp10', 'safe-publisher', 'misrouted', [MAIN.java, /while \(!(.*)orders(.*)\) Thread.*/, '$1order$2;']],
  ['python-amqp10', 'work-queue', 'not-taken', [MAIN.pika, 'inbox.link.flow(1)', '']],
  ['python-amqp10', 'safe-publisher', 'nack-ignored', [MAIN.pika, 'while not publish', 'if not publish']],
  [
    'python-amqp10',
    'safe-worker',
    'auto-ack',
    [MAIN.pika, 'credit=10', 'ConsumerOptions(ConsumerSettleStrategy.PreSettled)'],
  ],
  ['spring', 'safe-worker', 'auto-ack', setting('listener.simple.acknowledge-mode=none')],
  ['spring', 'safe-worker', 'passed', setting('listener.simple.concurrency=4')],
  ['spring', 'safe-worker', 'passed', [MAIN.spring, 'this.rabbit = rabbit;', '$& rabbit.setChannelTransacted(true);']],
  [
    'spring',
    'safe-worker',
    'early-ack',
    [MAIN.spring, 'this.rabbit = rabbit;', '$& rabbit.setUsePublisherConnection(true);'],
  ],
  ['spring', 'rpc-server', 'passed', setting('listener.type=direct')],
  [
    'spring',
    'key-order',
    'overtaken',
    setting('listener.simple.concurrency=4\nspring.rabbitmq.listener.simple.prefetch=1'),
  ],
])('the %s solution of %s gets %s after the change %j', async ([client, exam, code, [file, from, to]]) => {
  const dir = scratchDir();
  await exercise(dir, ['start', exam, '.', '--client', client, '--solution']);
  const source = readFileSync(join(dir, file), 'utf8');
  expect(source).toMatch(from);
  writeFileSync(join(dir, file), source.replace(from, to));
  const { stdout, stderr } = await exercise(dir, ['check', exam, '--json', '--patience', '20']);
  expect(JSON.parse(stdout).code, stdout + stderr).toBe(code);
});
