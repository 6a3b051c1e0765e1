import { existsSync } from 'node:fs';
import { arch, availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { coreWorkloads } from './core-workloads.ts';
import { fairnessWorkloads } from './fairness-workloads.ts';
import { featureWorkloads } from './feature-workloads.ts';
import { historyWorkloads } from './history-workloads.ts';
import { ordinaryWorkloads } from './ordinary/workloads.ts';
import { Peer, type PeerName, peerVersion, type RabbitmqName } from './peers.ts';
import { stompWorkloads } from './protocols/stomp-workloads.ts';
import { streamWorkloads } from './protocols/stream-workloads.ts';
import { amqp10Workloads } from './protocols/amqp10-workloads.ts';
import { mqttWorkloads } from './protocols/mqtt-workloads.ts';
import { type Results, tableHead, tableRows } from './report.ts';
import { type Figure, Run, type Workload } from './run.ts';
import { scaleWorkloads } from './scale-workloads.ts';
import { withStolen } from './stolen.ts';
import { wideWorkloads } from './wide-workloads.ts';

const MOST_STOLEN_PERCENT = 3;
const MOST_ATTEMPTS = 4;

const groups: Record<string, Workload[]> = {
  core: coreWorkloads,
  ordinary: ordinaryWorkloads,
  wide: wideWorkloads,
  amqp10: amqp10Workloads,
  'stream-protocol': streamWorkloads,
  mqtt: mqttWorkloads,
  stomp: stompWorkloads,
  scale: scaleWorkloads,
  fairness: fairnessWorkloads,
  history: historyWorkloads,
  features: featureWorkloads,
};
const all = Object.values(groups).flat();
const program = new Command('npm run bench --')
  .description('Runs the same self-checking workloads on Warren, RabbitMQ and GarageMQ, and prints a table.')
  .argument(
    '[workloads...]',
    `any of the groups ${Object.keys(groups).join(', ')} (core is the default), or of: ${all.map(({ id }) => id).join(', ')}`,
  )
  .option('--seconds <n>', 'how long each rate is measured, after a second of warm-up', Number, 3)
  .option('--alone', 'leave the peers out')
  .option('--rabbitmq3', "run Debian's RabbitMQ 3.10 in place of 4.2")
  .parse();
const { seconds, alone, rabbitmq3 } = program.opts<{ seconds: number; alone?: true; rabbitmq3?: true }>();
const rabbitmq: RabbitmqName = rabbitmq3 ? 'RabbitMQ' : 'RabbitMQ 4';
const workloads = (program.args.length > 0 ? program.args : ['core']).flatMap(
  (name) => groups[name] ?? all.find(({ id }) => id === name) ?? program.error(`There is no workload "${name}".`),
);
const peersOf = ({ peers = ['Warren', 'RabbitMQ', 'GarageMQ'] }: Workload): PeerName[] => (alone ? ['Warren'] : peers);
const names = [...new Set<PeerName>(['Warren', ...workloads.flatMap(peersOf)])];

// So that the brokers are ended too.
process.on('SIGINT', () => process.exit(130));

const warren = await Peer.start('Warren');
const tlsDir = join(warren.dir, 'tls');
while (!existsSync(join(tlsDir, 'server.pem'))) await sleep(50);
const running = new Map<PeerName, Peer>([['Warren', warren]]);

async function measure(workload: Workload, name: PeerName): Promise<Figure[] | Error> {
  const peer =
    (workload.fresh ? undefined : running.get(name)) ??
    (await Peer.start(
      name === 'RabbitMQ' ? rabbitmq : name,
      workload.fresh
        ? { plugins: workload.plugins, config: workload.config, ...(workload.tls && { tlsDir }) }
        : { tlsDir },
    ));
  if (!workload.fresh) running.set(name, peer);
  try {
    return await new Run(peer, seconds, join(tlsDir, 'ca.pem')).perform(workload);
  } catch (error) {
    if (name === 'Warren') process.exitCode = 1;
    if (!workload.fresh) await peer.restart();
    return error as Error;
  } finally {
    if (workload.fresh) await peer.stop();
  }
}

/** Measures again while a virtual machine's host takes the processor, and keeps the quietest attempt, whatever its figure. */
async function measureQuietly(workload: Workload, name: PeerName): Promise<Figure[] | Error> {
  let best = await withStolen(() => measure(workload, name));
  for (let attempt = 1; best.stolenPercent > MOST_STOLEN_PERCENT && !(best.result instanceof Error); attempt++) {
    if (attempt === MOST_ATTEMPTS) {
      console.error(`The host took ${best.stolenPercent}% of the processor during ${workload.id} on ${name}.`);
      break;
    }
    const next = await withStolen(() => measure(workload, name));
    if (next.stolenPercent < best.stolenPercent || next.result instanceof Error) best = next;
  }
  return best.result;
}

try {
  const versions = names
    .map((name) => (name === 'Warren' ? '' : `, ${name} ${peerVersion(name === 'RabbitMQ' ? rabbitmq : name)}`))
    .join('');
  console.log(
    `${availableParallelism()} cores (${arch()}), Node ${process.versions.node}${versions}\n\n${tableHead(names)}`,
  );
  for (const workload of workloads) {
    const results: Results = new Map();
    for (const name of names)
      if (peersOf(workload).includes(name)) results.set(name, await measureQuietly(workload, name));
    console.log(tableRows(workload.id, names, results));
  }
} finally {
  for (const peer of running.values()) await peer.stop();
}
