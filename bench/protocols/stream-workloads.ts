import { setTimeout as sleep } from 'node:timers/promises';
import type { Run, Workload } from '../run.ts';
import { type Carrier, dial, needsOf, over } from './dial.ts';
import { BATCH, StreamClient } from './stream-client.ts';

/** These are the defaults of RabbitMQ's Java client. */
const MOST_UNCONFIRMED = 10_000;
const CREDIT = 10;
/** How far the publisher may run ahead of the consumer, so that a rate is one that can be kept up. */
const WINDOW = 50_000;
const WRITE_BYTES = 128 * 1024;
const WARM_UP_MS = 1000;
const STREAM = 'bench';

interface Terms {
  size: number;
  carrier?: Carrier;
  /** A publisher with a name has its messages deduplicated. */
  reference?: string;
}

async function connect(run: Run, { size, carrier = 'TCP' }: Terms): Promise<StreamClient> {
  return run.adopt(await StreamClient.connect((onread) => dial(run, 'stream', carrier, onread), size)).open();
}

async function publisherOf(run: Run, terms: Terms): Promise<StreamClient> {
  const client = await connect(run, terms);
  await client.call('Create', { stream: STREAM, arguments: new Map() });
  await client.call('DeclarePublisher', { publisherId: 0, reference: terms.reference ?? '', stream: STREAM });
  return client;
}

async function consumerOf(run: Run, terms: Terms): Promise<StreamClient> {
  const client = await connect(run, terms);
  await client.call('Subscribe', {
    subscriptionId: 0,
    stream: STREAM,
    offset: 'first',
    credit: CREDIT,
    properties: new Map(),
  });
  return client;
}

/** Publishes as far as `upTo` allows at each moment, until `isOver`, and waits for the confirms. */
async function produce(
  run: Run,
  client: StreamClient,
  size: number,
  upTo: () => number,
  isOver: () => boolean,
): Promise<void> {
  const room = (): number => Math.floor((Math.min(client.confirmed + MOST_UNCONFIRMED, upTo()) - client.sent) / BATCH);
  while (!isOver()) {
    await run.progress.until(() => isOver() || room() > 0);
    if (!isOver()) await client.publish(Math.min(room(), Math.ceil(WRITE_BYTES / (BATCH * (size + 20)))));
  }
  await run.progress.until(() => client.confirmed === client.sent);
}

const workload = (id: string, carrier: Carrier, measure: Workload['measure']): Workload => ({
  id,
  measure,
  peers: ['Warren', 'RabbitMQ'],
  ...needsOf('stream', carrier),
});

/** One publisher and one consumer run together. A message counts once it is both confirmed and read. */
function live(id: string, label: string, terms: Terms): Workload {
  const { size, carrier = 'TCP' } = terms;
  return workload(id, carrier, async (run) => {
    const [publisher, consumer] = [await publisherOf(run, terms), await consumerOf(run, terms)];
    const done = (): number => Math.min(publisher.confirmed, consumer.received);
    let isOver = false;
    const producing = produce(
      run,
      publisher,
      size,
      () => consumer.received + WINDOW,
      () => isOver,
    );
    await Promise.race([sleep(WARM_UP_MS), producing]);
    const figure = await run.rate(`Stream protocol${over(carrier)}, ${label}`, 1, async () => {
      const before = done();
      await Promise.race([sleep(1000 * run.seconds), producing]);
      return done() - before;
    });
    isOver = true;
    run.progress.notify();
    await producing;
    await run.progress.until(() => consumer.received === publisher.sent);
    return [figure];
  });
}

/** A consumer reads from the start what was published before it came. */
function replay(id: string, label: string, size: number, count: number): Workload {
  return workload(id, 'TCP', async (run) => {
    const publisher = await publisherOf(run, { size });
    await produce(
      run,
      publisher,
      size,
      () => count,
      () => publisher.sent === count,
    );
    const figure = await run.rate(`Stream protocol, ${label}`, 1, async () => {
      const consumer = await consumerOf(run, { size });
      await run.progress.until(() => consumer.received === count);
      return count;
    });
    return [figure];
  });
}

export const streamWorkloads: Workload[] = [
  live('stream-small', '16 B, confirmed', { size: 16 }),
  live('stream-kib', '1 KiB, confirmed', { size: 1024 }),
  live('stream-named', '16 B, confirmed and deduplicated', { size: 16, reference: 'bench' }),
  live('stream-small-tls', '16 B, confirmed', { size: 16, carrier: 'TLS' }),
  live('stream-kib-tls', '1 KiB, confirmed', { size: 1024, carrier: 'TLS' }),
  replay('stream-replay', 'replaying 2,000,000 × 16 B', 16, 2_000_000),
];
