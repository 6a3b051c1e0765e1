import { setTimeout as sleep } from 'node:timers/promises';
import type { Workload } from '../run.ts';
import { Amqp10Client } from './amqp10-client.ts';
import { type Carrier, dial, over } from './dial.ts';

/** How far the sender may run ahead of the receiver, so that a rate is one that can be kept up. */
const WINDOW_MESSAGES = 20_000;
const WINDOW_BYTES = 8 * 2 ** 20;
const MOST_UNSETTLED = 1000;
const WARM_UP_MS = 1000;

/** One sender and one receiver run together, through a classic queue. */
function flow(
  id: string,
  label: string,
  target: number | undefined,
  terms: { size: number; settled: boolean; credit: number },
  carrier: Carrier = 'TCP',
): Workload {
  return {
    id,
    peers: ['Warren', 'RabbitMQ'],
    async measure(run) {
      const { progress } = run;
      const address = `/queues/${await run.queue()}`;
      const receiver = run.adopt(new Amqp10Client(await dial(run, 'amqp', carrier), { ...terms, address }));
      await progress.until(() => receiver.isAttached);
      const sender = run.adopt(
        new Amqp10Client(await dial(run, 'amqp', carrier), { ...terms, address, credit: undefined }),
      );
      const window = Math.min(WINDOW_MESSAGES, WINDOW_BYTES / terms.size);
      const unsettled = (): number => (terms.settled ? 0 : sender.sent - sender.accepted);
      const room = (): number =>
        Math.min(
          sender.room,
          receiver.received + window - sender.sent,
          terms.settled ? Infinity : MOST_UNSETTLED - unsettled(),
        );
      let isOver = false;
      async function produce(): Promise<void> {
        for (;;) {
          await progress.until(() => isOver || room() > 0);
          if (isOver) return;
          await sender.send(room());
        }
      }
      const producing = produce();
      await Promise.race([sleep(WARM_UP_MS), producing]);
      const figure = await run.rate(`AMQP 1.0${over(carrier)}, ${label}`, target, async () => {
        const before = receiver.received;
        await Promise.race([sleep(1000 * run.seconds), producing]);
        return receiver.received - before;
      });
      isOver = true;
      progress.notify();
      await producing;
      await progress.until(() => receiver.received === sender.sent && unsettled() === 0);
      return [figure];
    },
  };
}

export const amqp10Workloads = [
  flow('amqp10-settled', '16 B, settled', 6, { size: 16, settled: true, credit: 10_000 }),
  flow('amqp10-accepted', '1 KiB, accepted both ways, 1,000 unsettled', 4, {
    size: 1024,
    settled: false,
    credit: 1000,
  }),
  flow(
    'amqp10-tls',
    '1 KiB, accepted both ways, 1,000 unsettled',
    undefined,
    { size: 1024, settled: false, credit: 1000 },
    'TLS',
  ),
];
