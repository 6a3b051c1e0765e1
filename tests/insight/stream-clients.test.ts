import { expect } from 'vitest';
import { numbered, publishing, STREAM_PLUGIN } from '../support/stream-client.ts';
import { test as base } from './support.ts';

const test = base.extend({ brokerOptions: STREAM_PLUGIN });

test('a flood is counted exactly, and a watch still sees each of its messages', async ({ broker, insight }) => {
  const client = await publishing(broker);
  const flood = async (from, count) => expect(await client.confirmed(0, numbered(from, count))).toHaveLength(count);
  const storedBy = async (work) => {
    const { messages } = broker.vhost;
    const [append, traceIds] = [messages.append, []];
    messages.append = (entry, ...rest) => (traceIds.push(entry.message.traceId), append.call(messages, entry, ...rest));
    await work();
    messages.append = append;
    return traceIds;
  };
  await flood(1, 26_000);
  await insight.api('POST', 'watches/%2F', { kind: 'queue', value: 's' });
  const watched = await storedBy(() => flood(26_001, 500));
  expect(watched.filter((traceId) => traceId !== 0)).toHaveLength(500);
  const { counts, ready } = broker.vhost.queue('s');
  expect([counts.enqueued, ready, broker.vhost.counts.published, broker.vhost.counts.confirmed]).toEqual(
    Array(4).fill(26_500),
  );
});
