import { execFile } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { DeadLetterGroups, Flow, ServiceMap, TriageResult } from '#broker/contract';
import { fill, PERSISTENT } from './core-workloads.ts';
import { CLI } from './peers.ts';
import type { Figure, Run, Workload } from './run.ts';
import { openShop } from './shop.ts';
import { Producer } from './traffic.ts';

/** It takes a step's label and its work, and keeps the time. */
type Timed = <Result>(label: string, work: () => Promise<Result>) => Promise<Result>;

const MOST_SERVICES_MAPPED = 100;

const execute = promisify(execFile);
const count = (number: number): string => number.toLocaleString('en');

function expectCount(what: string, found: number, wanted: number): void {
  if (found !== wanted) throw new Error(`there were ${found} ${what}, not ${wanted}`);
}

async function warren(...args: string[]): Promise<string> {
  return (await execute(process.execPath, [CLI, ...args], { maxBuffer: Infinity })).stdout;
}

function feature(id: string, steps: (run: Run, timed: Timed) => Promise<void>): Workload {
  return {
    id,
    peers: ['Warren'],
    fresh: true,
    async measure(run) {
      const figures: Figure[] = [];
      // The first request loads the routes, which is no part of any feature.
      await run.request('GET', 'warren/messages/%2F');
      await steps(run, async (label, work) => {
        run.progress.stop();
        const startedAt = performance.now();
        const result = await work();
        figures.push({ label, unit: 'ms', value: performance.now() - startedAt });
        return result;
      });
      return figures;
    },
  };
}

function following(services: number, messages: number): Workload {
  return feature(`flows-${services}`, async (run, timed) => {
    run.progress.stop();
    const shop = await openShop(`amqp://127.0.0.1:${run.peer.ports.port}`, services);
    await shop.order(messages / 2);
    await shop.close();
    const ofFlow = `a flow of ${count(messages)} messages`;
    const flow = await timed(`GET of ${ofFlow}`, () => run.json<Flow>('GET', 'warren/flows/%2F/1'));
    expectCount('messages in the flow', flow.messages.length, messages);
    await timed(`warren trace of ${ofFlow}`, () => warren('trace', '--flow', '1', '--data-dir', run.peer.dir));
    const ofMap = `the map of ${services} services and ${4 * services} queues`;
    const map = await timed(`GET of ${ofMap}`, () => run.json<ServiceMap>('GET', 'warren/map/%2F'));
    expectCount('services', map.services.length, Math.min(services + 1, MOST_SERVICES_MAPPED));
    await timed(`Mermaid of ${ofMap}`, async () => (await run.request('GET', 'warren/map/%2F?format=mermaid')).text());
  });
}

function triage(letters: number): Workload {
  return feature(`triage-${letters}`, async (run, timed) => {
    const dead = await run.queue();
    const work = await run.queue({ 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': dead });
    await fill(run, { size: 500, exchange: '', keys: [work], properties: PERSISTENT }, letters, 5000);
    const client = await run.connect();
    let held = 0;
    client.onDelivery = () => held++;
    await client.call('basic.consume', { queue: work, consumerTag: 'failing' });
    await run.progress.until(() => held === letters);
    await client.call('basic.cancel', { consumerTag: 'failing' });
    client.send('basic.nack', { multiple: true });
    while ((await run.depthOf(dead)) < letters) await sleep(20);
    const [path, what] = [`warren/dead-letters/%2F/${dead}`, `${count(letters)} dead letters`];
    const { total } = await timed(`Group ${what}`, () => run.json<DeadLetterGroups>('GET', path));
    const { done } = await timed(`Return ${what}`, () =>
      run.json<TriageResult>('POST', `${path}/return`, { groups: [{}] }),
    );
    expectCount('dead letters', Math.min(total, done, await run.depthOf(work)), letters);
  });
}

function recording(messages: number): Workload {
  return feature(`recording-${messages}`, async (run, timed) => {
    const [queue, file] = [await run.queue(), join(run.peer.dir, 'bench.warren')];
    const producer = new Producer(await run.connect(), { size: 500, exchange: '', keys: [queue] });
    const what = `${count(messages)} messages`;
    const response = await run.request('GET', 'warren/record/%2F');
    const saving = response.arrayBuffer();
    // The pace is the 20,000 a second up to which every message is traced.
    for (const startedAt = performance.now(); producer.sent < messages;) {
      await sleep(10);
      const due = Math.min(messages, Math.ceil(20 * (performance.now() - startedAt)));
      while (producer.sent < due) await producer.send(due - producer.sent);
    }
    while ((await run.depthOf(queue)) < messages) await sleep(5);
    const stopping = response.headers.get('location')?.replace('/api/', '') ?? '';
    const saved = await timed(`Stop a recording of ${what}`, () => run.request('DELETE', stopping).then(() => saving));
    writeFileSync(file, Buffer.from(saved));
    await timed(`warren replay of ${what}`, () => warren('replay', file, '--at-once', '--data-dir', run.peer.dir));
    expectCount('messages after the replay', await run.depthOf(queue), 2 * messages);
  });
}

function privateBroker(queues: number): Workload {
  return feature(`run-${queues}`, async ({ peer }, timed) => {
    const file = join(peer.dir, 'bench.json');
    const definitions = Array.from({ length: queues }, (_, n) => ({ vhost: '/', name: `q${n}`, durable: true }));
    writeFileSync(file, JSON.stringify({ queues: definitions }));
    await timed(`warren run of nothing, with ${count(queues)} queues`, () =>
      warren('run', '--definitions', file, '--', 'true'),
    );
  });
}

const exam = feature('exam', async ({ peer }, timed) => {
  const project = join(peer.dir, 'project');
  await warren('exercise', 'start', 'safe-worker', project, '--client', 'amqplib', '--solution');
  symlinkSync(join(import.meta.dirname, '../node_modules'), join(project, 'node_modules'));
  const check = [CLI, 'exercise', 'check', 'safe-worker', '--data-dir', peer.dir];
  await timed('The exam safe-worker, passed with amqplib', () => execute(process.execPath, check, { cwd: project }));
});

/** What people wait for when they follow, sort, record and test their messages: at a usual size, and at ten times that. */
export const featureWorkloads: Workload[] = [
  following(15, 100),
  following(150, 1000),
  triage(10_000),
  triage(100_000),
  recording(10_000),
  recording(100_000),
  privateBroker(100),
  privateBroker(1000),
  exam,
];
