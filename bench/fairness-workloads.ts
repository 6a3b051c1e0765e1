import { setTimeout as sleep } from 'node:timers/promises';
import { empty, fill, PERSISTENT, queues } from './core-workloads.ts';
import type { Run, Workload } from './run.ts';
import { stream } from './streaming.ts';
import { Tally } from './traffic.ts';

const MILLION = 1_000_000;

/** The longest that a bystander waits for an answer while the work that `prepare` returns goes on. */
function bystander(id: string, what: string, prepare: (run: Run) => Promise<() => Promise<unknown>>): Workload {
  return {
    id,
    peers: ['Warren'],
    fresh: true,
    async measure(run) {
      const work = await prepare(run);
      const client = await run.connect();
      const state = { working: true };
      const done = work().finally(() => (state.working = false));
      done.catch(() => undefined);
      let longestMs = 0;
      while (state.working) {
        const askedAt = performance.now();
        await client.call('basic.qos');
        longestMs = Math.max(longestMs, performance.now() - askedAt);
        await sleep(2);
      }
      await done;
      return [{ label: `Longest wait of another client during ${what}`, unit: 'ms', value: longestMs }];
    },
  };
}

async function filled(run: Run, count: number, args?: object): Promise<string> {
  const queue = await run.queue(args);
  await fill(run, { size: 256, exchange: '', keys: [queue], properties: PERSISTENT }, count, 20_000);
  return queue;
}

async function untilDepth(run: Run, queue: string, depth: number): Promise<void> {
  while ((await run.depthOf(queue)) !== depth) await sleep(20);
}

/** Some of the work may follow the answer. */
const aftermath = (): Promise<void> => sleep(1000);

async function widelyBound(run: Run): Promise<{ exchange: string; queue: string }> {
  const [exchange, queue, admin] = [await run.exchange('topic'), await run.queue(), await run.admin()];
  for (let n = 0; n < 100_000; n++) admin.send('queue.bind', { exchange, queue, routingKey: `a.${n}.*`, noWait: true });
  await run.bind({ exchange, queue });
  return { exchange, queue };
}

export const fairnessWorkloads: Workload[] = [
  bystander('fair-flood', 'a flood fanned out to 200 queues', async (run) => {
    const exchange = await run.exchange('fanout');
    const names = await queues(run, 200, { 'x-max-length': 1000 });
    for (const queue of names) await run.bind({ exchange, queue });
    return () => stream(run, { label: '', size: 16, exchange, keys: [''], queues: names.slice(0, 1), ack: 'auto' });
  }),
  bystander('fair-requeue', 'a requeue loop over 10,000 messages', async (run) => {
    const queue = await filled(run, 10_000);
    const client = await run.connect();
    client.onDelivery = ({ tag }) => {
      if (tag % 1000 === 0) client.send('basic.nack', { deliveryTag: tag, multiple: true, requeue: true });
    };
    return () => client.call('basic.consume', { queue }).then(() => sleep(1000 * run.seconds));
  }),
  bystander('fair-backlogs', 'the delivery of 1,000 backlogs of 2,000 messages', async (run) => {
    const keys = await queues(run, 1000);
    await fill(run, { size: 256, exchange: '', keys }, 2 * MILLION, 20_000);
    return () => empty(run, keys, 256, 2 * MILLION);
  }),
  bystander('fair-purge', 'a purge of a million stored messages', async (run) => {
    const queue = await filled(run, MILLION);
    return async () => (await run.admin()).call('queue.purge', { queue }).then(aftermath);
  }),
  bystander('fair-hashes', 'routing through 1,000 patterns with 50 # each', async (run) => {
    const [exchange, queue] = [await run.exchange('topic'), await run.queue()];
    for (let n = 0; n < 1000; n++) await run.bind({ exchange, queue, routingKey: `#.${n}.${'#.a.'.repeat(49)}b` });
    await run.bind({ exchange, queue, routingKey: '#' });
    const keys = Array.from({ length: 100 }, (_, n) => `${n}.${'a.'.repeat(120)}c`);
    return () => stream(run, { label: '', size: 16, exchange, keys, queues: [queue], ack: 'auto' });
  }),
  bystander('fair-dead-letters', 'the dead-lettering of 300,000 messages at once', async (run) => {
    const dead = await run.queue();
    const queue = await filled(run, 300_000, { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': dead });
    const [client, tally] = [await run.connect(), new Tally()];
    client.onDelivery = () => tally.count++;
    await client.call('basic.consume', { queue });
    await run.progress.until(() => tally.count === 300_000);
    return () => {
      client.send('basic.nack', { multiple: true });
      return untilDepth(run, dead, 300_000);
    };
  }),
  bystander('fair-close', 'the return of a million unacked messages', async (run) => {
    const queue = await filled(run, MILLION);
    const [client, tally] = [await run.connect(), new Tally()];
    client.onDelivery = () => tally.count++;
    await client.call('basic.consume', { queue });
    await run.progress.until(() => tally.count === MILLION);
    return () => client.call('channel.close').then(() => untilDepth(run, queue, MILLION));
  }),
  bystander('fair-unbind', 'the deletion of an exchange with 100,000 bindings', async (run) => {
    const { exchange } = await widelyBound(run);
    return async () => (await run.admin()).call('exchange.delete', { exchange }).then(aftermath);
  }),
  bystander('fair-delete-queue', 'the deletion of a queue with 100,000 bindings', async (run) => {
    const { queue } = await widelyBound(run);
    return async () => (await run.admin()).call('queue.delete', { queue }).then(aftermath);
  }),
  bystander('fair-exclusive', 'the close of a connection with 10,000 exclusive queues', async (run) => {
    const client = await run.connect();
    for (let n = 0; n < 10_000; n++) {
      const queue = `exclusive.${n}`;
      client.send('queue.declare', { queue, exclusive: true, noWait: true });
      client.send('queue.bind', { exchange: 'amq.topic', queue, routingKey: `a.${n}.*`, noWait: true });
      client.send('basic.consume', { queue, noWait: true });
    }
    await client.call('basic.qos');
    return () => {
      client.socket.removeAllListeners('close').destroy();
      return aftermath();
    };
  }),
  bystander('fair-delete-vhost', 'the deletion of a vhost with 10,000 queues and 100,000 bindings', async (run) => {
    const queues = Array.from({ length: 10_000 }, (_, n) => ({ name: `q${n}`, durable: true }));
    const bindings = Array.from({ length: 100_000 }, (_, n) => ({
      source: 'amq.topic',
      destination: `q${n % 10_000}`,
      destination_type: 'queue',
      routing_key: `a.${n}.*`,
    }));
    await run.request('PUT', 'vhosts/large', {});
    await run.request('POST', 'definitions/large', { queues, bindings });
    return () => run.request('DELETE', 'vhosts/large').then(aftermath);
  }),
];
