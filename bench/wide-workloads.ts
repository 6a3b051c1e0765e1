import { type Properties, tableFromJson } from '../broker/fields/index.ts';
import { fill, PERSISTENT, queues, simple } from './core-workloads.ts';
import type { Workload } from './run.ts';
import { stream } from './streaming.ts';
import { Tally } from './traffic.ts';

/** GarageMQ has none of these features. */
const BESIDE_RABBITMQ: Partial<Workload> = { peers: ['Warren', 'RabbitMQ'] };
const ALONE: Partial<Workload> = { peers: ['Warren'] };
const ACKED = { size: 300, ack: 'each', prefetch: 100 } as const;
const RELIABLE = { ...ACKED, properties: PERSISTENT, confirms: 300 };

const numbered = <T>(length: number, make: (n: number) => T): T[] => Array.from({ length }, (_, n) => make(n));

/** No two are alike, so nothing is gained by remembering the last one. */
const MANY_HEADERS = numbered<Properties>(500, (n) => ({
  messageId: `message-${n}`,
  contentType: 'application/json',
  headers: tableFromJson(Object.fromEntries(numbered(20, (h) => [`header-${h}`, h % 2 ? `value-${n}` : n]))),
}));

export const wideWorkloads: Workload[] = [
  simple('tls', { label: 'TLS, 300 B, acked', ...ACKED, tls: true }, {}, BESIDE_RABBITMQ),
  simple('crowd', { label: '20 producers and 20 consumers', ...ACKED, producers: 20, consumersPerQueue: 20 }),
  simple('prefetch-1', { label: 'Prefetch 1', ...ACKED, prefetch: 1 }),
  simple('one-confirm', { label: 'Persistent, one confirm at a time', ...RELIABLE, confirms: 1 }, {}, BESIDE_RABBITMQ),
  simple('medium', { label: '40 KiB, acked', ...ACKED, size: 40 * 1024 }),
  simple('tls-large', { label: 'TLS, 200 KiB, acked', ...ACKED, size: 200 * 1024, tls: true }, {}, BESIDE_RABBITMQ),
  simple('huge', { label: '6 MiB, acked', ...ACKED, size: 6 * 2 ** 20 }),
  simple(
    'persistent-large',
    { label: '100 KiB persistent, confirmed and acked', ...RELIABLE, size: 100 * 1024, confirms: 30 },
    {},
    BESIDE_RABBITMQ,
  ),
  {
    id: 'fanout-large',
    async measure(run) {
      const [exchange, names] = [await run.exchange('fanout'), await queues(run, 50)];
      for (const queue of names) await run.bind({ exchange, queue });
      const flow = { ...ACKED, size: 5000, exchange, keys: [''], queues: names, copies: names.length };
      return stream(run, { label: '5 KB fanout to 50 queues, acked', ...flow });
    },
  },
  {
    id: 'scattered',
    async measure(run) {
      const names = await queues(run, 500);
      return stream(run, {
        label: '500 queues in turn, each with a consumer',
        ...ACKED,
        exchange: '',
        keys: names,
        queues: names,
      });
    },
  },
  {
    id: 'get',
    async measure(run) {
      const [queue, count, client] = [await run.queue(), 20_000, await run.connect()];
      await fill(run, { size: ACKED.size, exchange: '', keys: [queue] }, count);
      const figure = await run.rate('basic.get, one at a time', undefined, async () => {
        for (let left = count; left > 0; left--) {
          const { name } = await client.call('basic.get', { queue, noAck: true });
          if (name !== 'basic.get-ok') throw new Error('messages were lost');
        }
        return count;
      });
      return [figure];
    },
  },
  simple('many-headers', { label: '20 headers on each message', ...ACKED, properties: MANY_HEADERS }),
  {
    id: 'headers',
    ...BESIDE_RABBITMQ,
    async measure(run) {
      const [exchange, queue] = [await run.exchange('headers'), await run.queue()];
      const tables = numbered(200, (n) => tableFromJson({ tenant: `t${n}`, kind: 'order' }));
      for (const table of tables) await run.bind({ exchange, queue, arguments: table });
      const properties = tables.map((headers) => ({ headers }));
      return stream(run, {
        label: 'Headers exchange, 200 bindings',
        ...ACKED,
        exchange,
        keys: [''],
        properties,
        queues: [queue],
      });
    },
  },
  simple(
    'transactions',
    { label: 'Persistent, 10 to a transaction', ...ACKED, properties: PERSISTENT, commitEvery: 10 },
    {},
    BESIDE_RABBITMQ,
  ),
  simple('ttl', { label: 'Message TTL', ...ACKED }, { 'x-message-ttl': 600_000 }, BESIDE_RABBITMQ),
  {
    id: 'dead-letters',
    ...BESIDE_RABBITMQ,
    async measure(run) {
      const dead = await run.queue();
      const work = await run.queue({ 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': dead });
      await new Tally().consume(
        await run.connect(),
        work,
        { ...ACKED, ack: 'reject' },
        ACKED.size,
        true,
        run.progress.notify,
      );
      return stream(run, {
        label: 'Rejected and dead-lettered',
        ...ACKED,
        exchange: '',
        keys: [work],
        queues: [dead],
        unordered: true,
      });
    },
  },
  simple(
    'priority',
    { label: 'Ten priorities', ...ACKED, properties: numbered(10, (priority) => ({ priority })), unordered: true },
    { 'x-max-priority': 10 },
    BESIDE_RABBITMQ,
  ),
  simple(
    'quorum',
    { label: 'Quorum queue, confirmed and acked', ...RELIABLE },
    { 'x-queue-type': 'quorum' },
    BESIDE_RABBITMQ,
  ),
  simple(
    'stream',
    { label: 'Stream, confirmed and acked', ...RELIABLE },
    { 'x-queue-type': 'stream' },
    BESIDE_RABBITMQ,
  ),
  {
    id: 'stream-readers',
    ...BESIDE_RABBITMQ,
    async measure(run) {
      const queue = await run.queue({ 'x-queue-type': 'stream' });
      const flow = { ...RELIABLE, exchange: '', keys: [queue], queues: [queue], consumersPerQueue: 50, copies: 50 };
      return stream(run, { label: 'Stream with 50 readers', ...flow });
    },
  },
  {
    id: 'delayed',
    // Debian's RabbitMQ lacks the plugin.
    ...ALONE,
    async measure(run) {
      const [exchange, queue] = [
        await run.exchange('x-delayed-message', { 'x-delayed-type': 'fanout' }),
        await run.queue(),
      ];
      await run.bind({ exchange, queue });
      const properties = [{ headers: tableFromJson({ 'x-delay': 20 }) }];
      return stream(run, { label: 'Delayed by 20 ms', ...ACKED, exchange, keys: [''], properties, queues: [queue] });
    },
  },
  {
    id: 'purge',
    ...BESIDE_RABBITMQ,
    async measure(run) {
      const [queue, count] = [await run.queue(), 300_000];
      await fill(run, { size: ACKED.size, exchange: '', keys: [queue], properties: PERSISTENT }, count, 5000);
      const figure = await run.rate('A purge of 300,000 persistent messages', undefined, async () => {
        const reply = await (await run.admin()).call('queue.purge', { queue });
        if (!('messageCount' in reply) || reply.messageCount !== count) throw new Error('messages were lost');
        return count;
      });
      return [{ label: figure.label, unit: 'ms', value: (1000 * count) / figure.value }];
    },
  },
];
