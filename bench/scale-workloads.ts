import { empty, fill, PERSISTENT, queues } from './core-workloads.ts';
import type { Figure, Run, Workload } from './run.ts';

const peakMemory = (run: Run, name: string): Figure => ({
  label: `${name}, peak memory`,
  unit: 'MiB',
  value: run.peer.memoryBytes('VmHWM') / 2 ** 20,
});

async function topology(run: Run, queueCount: number): Promise<Figure[]> {
  const scale = queueCount.toLocaleString('en');
  const exchange = await run.exchange('topic');
  let names: string[] = [];
  const declare = await run.rate(
    `Declare ${scale} durable queues`,
    undefined,
    async () => (names = await queues(run, queueCount)).length,
  );
  const bind = await run.rate(`Bind each of the ${scale} ten times`, undefined, async () => {
    for (const queue of names)
      for (let n = 0; n < 10; n++) await run.bind({ exchange, queue, routingKey: `${queue}.${n}.*` });
    return 10 * queueCount;
  });
  const restart: Figure[] = [];
  if (run.peer.name === 'Warren') {
    await run.restart();
    restart.push({ label: `Restart with those ${scale} queues`, unit: 'ms', value: run.peer.startMs });
  }
  const remove = await run.rate(`Delete those ${scale} queues`, undefined, () =>
    run.deleteQueues().then(() => queueCount),
  );
  return [declare, bind, ...restart, remove];
}

/** Stored messages that go to the queues in turn, and are consumed after a crash. */
function backlog(id: string, name: string, count: number, queueCount: number): Workload {
  return {
    id,
    peers: ['Warren'],
    fresh: true,
    async measure(run) {
      const keys = await queues(run, queueCount);
      const messages = { size: 256, exchange: '', keys, properties: PERSISTENT };
      const filling = await run.rate(`${name}, in`, undefined, () =>
        fill(run, messages, count, 20_000).then(() => count),
      );
      const memory = peakMemory(run, name);
      await run.restart();
      const restart: Figure = { label: `${name}, serving after kill -9`, unit: 'ms', value: run.peer.startMs };
      const emptying = await run.rate(`${name}, out`, undefined, () => empty(run, keys, 256, count).then(() => count));
      return [filling, memory, restart, emptying];
    },
  };
}

/** The same work at two sizes, to show what ten times the input costs. */
export const scaleWorkloads: Workload[] = [
  { id: 'topology', peers: ['Warren', 'RabbitMQ'], measure: (run) => topology(run, 1000) },
  { id: 'topology-large', peers: ['Warren'], measure: (run) => topology(run, 10_000) },
  backlog('backlog-1m', '1M × 256 B persistent', 1_000_000, 1),
  backlog('backlog-10m', '10M × 256 B persistent', 10_000_000, 1),
  backlog('spread-1k', '400 of them in each of 1,000 queues', 400_000, 1000),
  backlog('spread-10k', '400 of them in each of 10,000 queues', 4_000_000, 10_000),
];
