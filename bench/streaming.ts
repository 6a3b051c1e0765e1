import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure, Run } from './run.ts';
import { type Consuming, type Messages, Producer, Tally } from './traffic.ts';

/** How far the producers may run ahead of the consumers, so that a rate is one that can be kept up. */
const WINDOW_MESSAGES = 20_000;
const WINDOW_BYTES = 8 * 2 ** 20;
const WARM_UP_MS = 1000;

export interface Flow extends Messages, Consuming {
  label: string;
  target?: number;
  /** The queues to consume from. */
  queues: string[];
  /** How many of them each message reaches. */
  copies?: number;
  producers?: number;
  consumersPerQueue?: number;
  /** How many publishes may be unconfirmed. Without it there are no confirms. */
  confirms?: number;
  /** How many publishes make a transaction. */
  commitEvery?: number;
  /** Messages may overtake one another. */
  unordered?: true;
  tls?: true;
}

const sumOf = <T>(items: T[], part: (item: T) => number): number => items.reduce((sum, item) => sum + part(item), 0);

/** Deliveries a second, while producers and consumers run together. It then drains, and checks that every message came. */
export async function stream(run: Run, flow: Flow): Promise<Figure[]> {
  const { progress } = run;
  const { copies = 1, producers: producerCount = 1, consumersPerQueue = 1, confirms = Infinity, commitEvery } = flow;
  const inOrder = producerCount === 1 && !flow.unordered;
  const tallies: Tally[] = [];
  for (const queue of flow.queues) {
    for (let left = consumersPerQueue; left > 0; left--) {
      const tally = new Tally();
      await tally.consume(await run.connect(flow.tls), queue, flow, flow.size, inOrder, progress.notify);
      tallies.push(tally);
    }
  }
  const producers: Producer[] = [];
  while (producers.length < producerCount) {
    const client = await run.connect(flow.tls);
    if (flow.confirms) await client.call('confirm.select');
    if (commitEvery) await client.call('tx.select');
    producers.push(new Producer(client, flow));
  }

  const delivered = (): number => sumOf(tallies, ({ count }) => count);
  const window = Math.ceil(Math.min(WINDOW_MESSAGES, WINDOW_BYTES / flow.size, (flow.prefetch ?? Infinity) * 100));
  let sent = 0;
  let sending = true;
  async function produce(producer: Producer): Promise<void> {
    const room = (): number =>
      Math.min(window - sent + Math.floor(delivered() / copies), confirms - producer.sent + producer.confirmed);
    for (;;) {
      await progress.until(() => !sending || room() > 0);
      if (!sending) return;
      const before = producer.sent;
      const written = producer.send(Math.max(1, Math.min(room(), commitEvery ?? Infinity)));
      sent += producer.sent - before;
      await (commitEvery ? producer.client.call('tx.commit') : written);
    }
  }
  const producing = Promise.all(producers.map(produce));
  const pause = (ms: number): Promise<unknown> => Promise.race([sleep(ms), producing]);

  await pause(WARM_UP_MS);
  const figure = await run.rate(flow.label, flow.target, async () => {
    const before = delivered();
    await pause(1000 * run.seconds);
    return delivered() - before;
  });
  sending = false;
  progress.notify();
  await producing;
  await progress.until(() => delivered() >= copies * sent);
  const expectedSum = copies * sumOf(producers, (producer) => (producer.sent * (producer.sent + 1)) / 2);
  if (delivered() !== copies * sent || sumOf(tallies, ({ sum }) => sum) !== expectedSum)
    throw new Error('messages were lost or doubled');
  return [figure];
}
