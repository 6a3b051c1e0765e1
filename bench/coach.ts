import { mkdtempSync, rmSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { Session } from 'node:inspector/promises';
import { type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEngine } from '#broker';
import { coreWorkloads } from './core-workloads.ts';
import type { Peer } from './peers.ts';
import { Run } from './run.ts';

/*
 * What watching costs, as a share of the broker's own samples in a CPU profile. Two timed runs, with and without,
 * differ by more than that from noise alone. The load runs in this process too, and its samples are left out.
 */
const WORKLOADS = ['small', 'acked', 'persistent', 'fanout', 'topic'];
const SECONDS = 10;
const PARTS = {
  broker: /\/broker\/(transport|protocols|core|storage|insight)\//,
  insight: /\/broker\/insight\//,
  coach: /\/insight\/coach\//,
};

/** The samples taken in a part of the code, or in anything that it called. */
function samplesUnder({ nodes }: Profiler.Profile, part: RegExp): number {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const count = (node: Profiler.ProfileNode | undefined, isUnder: boolean): number => {
    const counts = isUnder || part.test(node?.callFrame.url ?? '');
    return (node?.children ?? []).reduce(
      (sum, id) => sum + count(byId.get(id), counts),
      counts ? (node?.hitCount ?? 0) : 0,
    );
  };
  return count(nodes[0], false);
}

const dataDir = mkdtempSync(join(tmpdir(), 'warren-coach-'));
const engine = await startEngine({ dataDir, log: { ...console, info: () => undefined }, settings: {} });
const server = engine.transport.createServer('amqp');
await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
// eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- all that a stream asks of its peer
const peer = { ports: { port: (server.address() as AddressInfo).port }, cpuMs: 0 } as Peer;
const session = new Session();
session.connect();
await session.post('Profiler.enable');

console.log('| Workload | The coach | With tracing and the wire |\n|---|---|---|');
for (const workload of coreWorkloads.filter(({ id }) => WORKLOADS.includes(id))) {
  await session.post('Profiler.start');
  const [figure] = await new Run(peer, SECONDS, '').perform(workload);
  const { profile } = await session.post('Profiler.stop');
  const share = (part: RegExp): string =>
    `${((100 * samplesUnder(profile, part)) / samplesUnder(profile, PARTS.broker)).toFixed(1)}%`;
  console.log(`| ${figure?.label ?? workload.id} | ${share(PARTS.coach)} | ${share(PARTS.insight)} |`);
}

server.close();
await engine.stop();
rmSync(dataDir, { recursive: true });
