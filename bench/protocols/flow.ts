import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure, Run } from '../run.ts';

/** How far the publisher may run ahead of the subscriber, so that a rate is one that can be kept up. */
const WINDOW_MESSAGES = 20_000;
const WINDOW_BYTES = 8 * 2 ** 20;
const MOST_UNACKED = 1000;
const WARM_UP_MS = 1000;

interface Ends {
  size: number;
  publisher: { isReady: boolean; sent: number; send(most: number): Promise<unknown> };
  subscriber: { isReady: boolean; received: number };
  /** How many publishes the broker has yet to answer, where it answers them. */
  unacked?: () => number;
}

/** Times one publisher and one subscriber that run together, and then waits until every message is accounted for. */
export async function timeFlow(run: Run, label: string, target: number | undefined, ends: Ends): Promise<Figure> {
  const { progress } = run;
  const { size, publisher, subscriber, unacked } = ends;
  await progress.until(() => subscriber.isReady && publisher.isReady);
  const window = Math.min(WINDOW_MESSAGES, WINDOW_BYTES / size);
  const room = (): number =>
    Math.min(subscriber.received + window - publisher.sent, unacked ? MOST_UNACKED - unacked() : Infinity);
  let isOver = false;
  async function produce(): Promise<void> {
    while (!isOver) {
      await publisher.send(room());
      await progress.until(() => isOver || room() > 0);
    }
  }
  const producing = produce();
  await Promise.race([sleep(WARM_UP_MS), producing]);
  const figure = await run.rate(label, target, async () => {
    const before = subscriber.received;
    await Promise.race([sleep(1000 * run.seconds), producing]);
    return subscriber.received - before;
  });
  isOver = true;
  progress.notify();
  await producing;
  await progress.until(() => subscriber.received === publisher.sent && !unacked?.());
  return figure;
}
