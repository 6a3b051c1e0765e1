import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { connect } from 'amqplib';
import type { MessagePage } from '#broker/contract';
import type { Figure, Run, Workload } from './run.ts';

const PER_SECOND = 20_000;
const PER_BATCH = 200;

/** Each is asked for the first time, so that no answer is remembered. `one` and `all` say how many it must find. */
const SEARCHES = [
  ['text, one hit', 'text=ord-0004242', 'one'],
  ['a number as text', 'text=70004242', 'one'],
  ['text, every message a hit', 'text=warehouse', 'all'],
  ['a field, one hit', 'field=order.id = 4242', 'one'],
  ['a field compared in every message', 'field=order.id >= 0', 'all'],
  ['a key pattern, a queue and a fate', 'key=order.*&queue=orders&fate=acked', 'all'],
] as const;

function orderOf(id: number): Buffer {
  const items = [1, 2, 3].map((line) => ({ sku: `SKU-${line}`, name: 'A thing from the warehouse', price: 19.9 }));
  const reference = `ORD-${String(id).padStart(7, '0')}`;
  return Buffer.from(
    JSON.stringify({ order: { id, reference, account: 70_000_000 + id, items }, note: 'x'.repeat(200) }),
  );
}

/** Publishes and acks orders at the rate up to which all are traced. */
async function trade({ peer }: Run, bodies: Buffer[]): Promise<void> {
  const connection = await connect(`amqp://127.0.0.1:${peer.ports.port}`);
  const [channel, consumer] = [await connection.createChannel(), await connection.createChannel()];
  await channel.assertQueue('orders');
  await channel.bindQueue('orders', 'amq.topic', 'order.*');
  let received = 0;
  await consumer.consume('orders', (message) => {
    if (++received % PER_BATCH === 0 && message) consumer.ack(message, true);
  });
  const startedAt = performance.now();
  for (const [id, body] of bodies.entries()) {
    channel.publish('amq.topic', 'order.placed', body, {
      messageId: `m${id}`,
      headers: { tenant: 'acme', attempt: 1 },
    });
    if (id % PER_BATCH === 0) await sleep(Math.max(0, startedAt + (1000 * id) / PER_SECOND - performance.now()));
  }
  while (received < bodies.length) await sleep(10);
  await consumer.close();
  await connection.close();
}

function searching(id: string, count: number, kind: string, pack: (body: Buffer) => Buffer): Workload {
  return {
    id,
    peers: ['Warren'],
    fresh: true,
    async measure(run) {
      run.progress.stop();
      const bodies = Array.from({ length: count }, (_, n) => pack(orderOf(n)));
      await trade(run, bodies);
      const about = `${count.toLocaleString('en')} ${kind}`;
      const figures: Figure[] = [
        { label: `Memory with ${about}`, unit: 'MiB', value: run.peer.memoryBytes() / 2 ** 20 },
      ];
      const ask = (query: string): Promise<MessagePage> => run.json('GET', `warren/messages/%2F?${query}`);
      await ask('limit=1');
      for (const [label, query, hits] of SEARCHES) {
        const startedAt = performance.now();
        let page = await ask(query);
        while (page.unsearched > 0) page = await ask(query);
        figures.push({ label: `Search of ${about}: ${label}`, unit: 'ms', value: performance.now() - startedAt });
        if (page.total !== (hits === 'one' ? 1 : count) || page.untraced > 0)
          throw new Error(`${query} found ${page.total}, and ${page.untraced} were not traced`);
      }
      return figures;
    },
  };
}

/** The orders are JSON of about 500 B. A search should take less than 300 ms. */
export const historyWorkloads: Workload[] = [
  searching('search-10k', 10_000, 'messages', (body) => body),
  searching('search-100k', 100_000, 'messages', (body) => body),
  searching('search-gzip', 100_000, 'gzipped messages', (body) => gzipSync(body)),
];
