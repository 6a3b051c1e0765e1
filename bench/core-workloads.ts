import { setTimeout as sleep } from 'node:timers/promises';
import { WireClient } from './client.ts';
import type { Figure, Run, Workload } from './run.ts';
import { type Flow, stream } from './streaming.ts';
import { type Messages, Producer, Tally } from './traffic.ts';

const MIB = 2 ** 20;
export const PERSISTENT = [{ deliveryMode: 2 }];

/** A stream through the default exchange and one queue. */
export function simple(
  id: string,
  flow: Omit<Flow, 'exchange' | 'keys' | 'queues'>,
  args?: object,
  more?: Partial<Workload>,
): Workload {
  return {
    id,
    ...more,
    async measure(run) {
      const queue = await run.queue(args);
      return stream(run, { ...flow, exchange: '', keys: [queue], queues: [queue] });
    },
  };
}

export async function queues(run: Run, count: number, args?: object): Promise<string[]> {
  const names: string[] = [];
  while (names.length < count) names.push(await run.queue(args));
  return names;
}

/** Publishes `count` messages that nobody consumes, and waits until the queue has them all. */
export async function fill(run: Run, messages: Messages, count: number, confirms = Infinity): Promise<void> {
  const client = await run.connect();
  const producer = new Producer(client, messages);
  if (confirms < Infinity) await client.call('confirm.select');
  while (producer.sent < count) {
    await run.progress.until(() => producer.sent - producer.confirmed < confirms);
    await producer.send(Math.min(count - producer.sent, confirms - producer.sent + producer.confirmed));
    run.progress.notify();
  }
  if (confirms < Infinity) return run.progress.until(() => producer.confirmed === count);
  for (;;) {
    const reply = await client.call('queue.declare', { queue: messages.keys[0], passive: true });
    if ('messageCount' in reply && reply.messageCount >= count) return;
    await sleep(5);
  }
}

/** Consumes what `fill` published, and checks it. */
export async function empty(run: Run, names: string[], size: number, count: number): Promise<void> {
  const [tally, client] = [new Tally(), await run.connect()];
  for (const queue of names)
    await tally.consume(client, queue, { ack: 'auto' }, size, names.length === 1, run.progress.notify);
  await run.progress.until(() => tally.count >= count);
  if (tally.sum !== (count * (count + 1)) / 2) throw new Error('messages were lost or doubled');
}

/** GarageMQ confirms on a 20 ms tick, so how far ahead it is of RabbitMQ depends on the confirms in flight. */
function stored(id: string, confirms: number, target?: number): Workload {
  const label = `100,000 × 1 KiB persistent, no consumer, ${confirms.toLocaleString('en')} confirms in flight`;
  return {
    id,
    async measure(run) {
      const [count, size, queue] = [100_000, 1024, await run.queue()];
      const figure = await run.rate(label, target, async () => {
        await fill(run, { size, exchange: '', keys: [queue], properties: PERSISTENT }, count, confirms);
        return count;
      });
      await empty(run, [queue], size, count);
      return [figure];
    },
  };
}

async function latency(run: Run): Promise<Figure[]> {
  const queue = await run.queue();
  const producer = new Producer(await run.connect(), { size: 16, exchange: '', keys: [queue] });
  const tally = new Tally();
  await tally.consume(await run.connect(), queue, { ack: 'auto' }, 16, true, run.progress.notify);
  const times: number[] = [];
  for (const endAt = performance.now() + 1000 * (1 + run.seconds); performance.now() < endAt;) {
    const sentAt = performance.now();
    void producer.send(1);
    await run.progress.until(() => tally.count === producer.sent);
    times.push(performance.now() - sentAt);
  }
  const settled = times.slice(Math.floor(times.length / (1 + run.seconds))).sort((a, b) => a - b);
  return [
    {
      label: 'Median latency, one in flight',
      target: 0.65,
      unit: 'µs',
      value: 1000 * (settled[settled.length >>> 1] ?? NaN),
    },
  ];
}

async function churn(run: Run): Promise<Figure[]> {
  const cycles = async (seconds: number): Promise<number> => {
    let count = 0;
    for (const endAt = performance.now() + 1000 * seconds; performance.now() < endAt; count++) {
      const client = await WireClient.connect(run.peer.ports);
      await client.call('queue.declare', { queue: `churn.${seconds}.${count}`, exclusive: true });
      await client.close();
    }
    return count;
  };
  // Longer than elsewhere: the generator's own code for connecting is cold too.
  await cycles(3);
  return [await run.rate('Connect, declare, close', 2, () => cycles(run.seconds + 0.001))];
}

export const coreWorkloads: Workload[] = [
  simple('small', { label: '16 B, auto-ack, one producer and consumer', target: 20, size: 16, ack: 'auto' }),
  simple('acked', { label: '1 KiB, each acked, prefetch 200', target: 10, size: 1024, ack: 'each', prefetch: 200 }),
  simple(
    'persistent',
    {
      label: '1 KiB persistent, 500 confirms in flight, acked',
      target: 11,
      size: 1024,
      properties: PERSISTENT,
      confirms: 500,
      ack: 'each',
      prefetch: 200,
    },
    {},
    // GarageMQ stalls on it.
    { peers: ['Warren', 'RabbitMQ'] },
  ),
  stored('stored', 500, 6),
  stored('stored-5000', 5000),
  {
    id: 'fanout',
    async measure(run) {
      const [exchange, names] = [await run.exchange('fanout'), await queues(run, 10)];
      for (const queue of names) await run.bind({ exchange, queue });
      return stream(run, {
        label: '256 B fanout to 10 queues',
        target: 17,
        size: 256,
        exchange,
        keys: [''],
        queues: names,
        copies: 10,
        ack: 'auto',
      });
    },
  },
  {
    id: 'topic',
    async measure(run) {
      const [exchange, queue] = [await run.exchange('topic'), await run.queue()];
      for (let n = 0; n < 1000; n++)
        await run.bind({ exchange, queue, routingKey: n % 2 ? `app${n}.*.event` : `app${n}.#` });
      const keys = Array.from({ length: 100_000 }, (_, n) => `app${n % 1000}.user${n}.event`);
      const label = '256 B, 1,000 wildcard bindings, 100,000 distinct keys';
      return stream(run, { label, target: 25, size: 256, exchange, keys, queues: [queue], ack: 'auto' });
    },
  },
  simple('large', { label: '1 MiB messages', target: 1.8, size: MIB, ack: 'auto' }),
  { id: 'latency', measure: latency },
  {
    id: 'backlog',
    fresh: true,
    async measure(run) {
      const [count, size, queue] = [1_000_000, 256, await run.queue()];
      const figure = await run.rate('A backlog of 1M × 256 B, in and out', 7, async () => {
        await fill(run, { size, exchange: '', keys: [queue] }, count);
        await empty(run, [queue], size, count);
        return count;
      });
      return [
        figure,
        {
          label: 'Peak memory with that backlog',
          target: 0.6,
          unit: 'MiB',
          value: run.peer.memoryBytes('VmHWM') / MIB,
        },
      ];
    },
  },
  { id: 'churn', measure: churn },
  {
    id: 'idle',
    fresh: true,
    async measure(run) {
      const { peer } = run;
      await sleep(12_000);
      const idle = peer.memoryBytes();
      for (let left = 1000; left > 0; left--) await run.connect();
      run.progress.notify();
      await sleep(12_000);
      return [
        {
          label: 'Memory for each of 1,000 idle connections',
          target: 0.33,
          unit: 'KiB',
          value: (peer.memoryBytes() - idle) / 1000 / 1024,
        },
        { label: 'Launch to first handshake', target: 1 / 20, against: 'RabbitMQ', unit: 'ms', value: peer.startMs },
        { label: 'Idle memory', target: 0.45, against: 'RabbitMQ', unit: 'MiB', value: idle / MIB },
      ];
    },
  },
];
