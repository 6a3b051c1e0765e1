import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { coreWorkloads } from './core-workloads.ts';
import type { Peer } from './peers.ts';
import { Run, type Workload } from './run.ts';

const WORKLOADS = process.argv.length > 2 ? process.argv.slice(2) : ['small', 'acked', 'fanout', 'topic'];
const ROUNDS = 5;
const SECONDS = 2;

/** The CPU time of the broker's thread for each message, in a process started for this one run. */
async function cpuUs(workload: Workload, mode: 'watched' | 'unwatched'): Promise<number> {
  const dataDir = mkdtempSync(join(tmpdir(), 'warren-coach-'));
  const child = fork(join(import.meta.dirname, 'coach-broker.ts'), [dataDir, mode]);
  try {
    const [port] = (await once(child, 'message')) as [number];
    // All that a streaming workload asks of its peer.
    const peer = {
      ports: { port },
      get cpuMs(): number {
        return parseInt(readFileSync(`/proc/${child.pid ?? 0}/schedstat`, 'utf8')) / 1e6;
      },
    } as Peer;
    const [figure] = await new Run(peer, SECONDS, '').perform(workload);
    return figure?.cpuUs ?? NaN;
  } finally {
    child.disconnect();
    await once(child, 'exit');
    rmSync(dataDir, { recursive: true });
  }
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

console.log('| Workload | µs a message, unwatched | With tracing, the wire and the coach | Ratio |\n|---|---|---|---|');
for (const workload of coreWorkloads.filter(({ id }) => WORKLOADS.includes(id))) {
  const times = { unwatched: [] as number[], watched: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const mode of ['unwatched', 'watched'] as const) times[mode].push(await cpuUs(workload, mode));
  }
  const [unwatched, watched] = [median(times.unwatched), median(times.watched)];
  console.log(
    `| ${workload.id} | ${unwatched.toFixed(3)} | ${watched.toFixed(3)} | ${(watched / unwatched).toFixed(2)} |`,
  );
}
