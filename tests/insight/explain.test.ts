import fc from 'fast-check';
import { expect } from 'vitest';
import { drain, send, test } from './support.ts';

test('explains each topic binding word by word, names the nearest miss, and sends nothing', async ({
  insight,
  channel,
}) => {
  await channel.assertQueue('q');
  for (const key of ['china.#', 'japan.*.*', '*.weather']) await channel.bindQueue('q', 'amq.topic', key);

  const { queues, bindings, nearestMiss } = await insight.api('POST', 'explain/%2F/amq.topic', {
    routing_key: 'china.wether',
  });
  expect(queues).toEqual(['q']);
  expect(bindings.map(({ matched }) => matched)).toEqual([true, false, false]);
  expect(bindings.find(({ id }) => id === nearestMiss).detail.words).toEqual([
    { pattern: '*', words: ['china'], matched: true },
    { pattern: 'weather', words: ['wether'], matched: false },
  ]);
  expect((await channel.checkQueue('q')).messageCount).toBe(0);
});

test('compares headers with their types, and a JSON integer matches any integer', async ({ insight, channel }) => {
  await channel.assertQueue('q');
  await channel.bindQueue('q', 'amq.headers', '', { size: { '!': 'short', value: 1 }, 'x-kind': 'a' });
  const explain = (headers) => insight.api('POST', 'explain/%2F/amq.headers', { routing_key: '', headers });

  expect((await explain({ size: 1 })).queues).toEqual(['q']);
  expect((await explain({ size: '1' })).bindings[0].detail.headers).toMatchObject([
    { result: 'type', expected: { type: 'short' }, actual: { type: 'longstr' } },
    { result: 'ignored' },
  ]);
});

test('explains the default exchange by queue name, and refuses what is not there', async ({ insight, channel }) => {
  await channel.assertQueue('hello');
  await channel.assertQueue('other');

  const { queues, bindings, nearestMiss } = await insight.api('POST', 'explain/%2F/amq.default', {
    routing_key: 'helo',
  });
  expect(queues).toEqual([]);
  expect(bindings.find(({ id }) => id === nearestMiss).destination).toBe('hello');
  await expect(insight.api('POST', 'explain/%2F/none', { routing_key: '' })).rejects.toThrow("404 no exchange 'none'");
  await expect(insight.api('POST', 'explain/none/amq.topic', { routing_key: '' })).rejects.toThrow('404');
  await expect(insight.api('POST', 'explain/%2F/amq.topic', {})).rejects.toThrow("400 'routing_key'");
});

test('explains a past message by the bindings of its time', async ({ insight, channel }) => {
  await channel.assertQueue('q');
  await channel.bindQueue('q', 'amq.direct', 'old');
  await send(channel, 'amq.direct', 'new');
  await channel.unbindQueue('q', 'amq.direct', 'old');
  await channel.bindQueue('q', 'amq.direct', 'new');

  expect((await insight.get('messages/%2F/1')).explanations).toMatchObject([
    { queues: [], bindings: [{ routingKey: 'old', matched: false }] },
  ]);
});

test('says how many verdicts a long list left out, and keeps the match', async ({ insight, channel }) => {
  await channel.assertQueue('q', { durable: false });
  for (let key = 0; key < 1100; key++) await channel.bindQueue('q', 'amq.direct', `key${key}`);

  const { bindings, omitted } = await insight.api('POST', 'explain/%2F/amq.direct', { routing_key: 'key1099' });
  expect(omitted).toBeGreaterThan(0);
  expect(bindings.length + omitted).toBe(1100);
  expect(bindings.filter(({ matched }) => matched)).toMatchObject([{ routingKey: 'key1099' }]);
});

test('always agrees with where a real message goes, and each verdict with its own detail', async ({
  insight,
  channel,
}) => {
  const EXCHANGES = ['e0', 'e1', 'e2'];
  const QUEUES = ['q0', 'q1', 'q2'];
  const dotted = (...words) => fc.array(fc.constantFrom(...words), { maxLength: 3 }).map((list) => list.join('.'));
  const headers = fc.dictionary(fc.constantFrom('h', 'k', 'x-h'), fc.constantFrom(1, '1', true));
  const exchange = fc.record({
    type: fc.constantFrom('direct', 'fanout', 'topic', 'topic', 'headers', 'x-consistent-hash'),
    alternate: fc.constantFrom(undefined, ...EXCHANGES),
    bindings: fc.array(
      fc.record({
        to: fc.constantFrom(...QUEUES, ...EXCHANGES),
        key: dotted('a', 'b', '*', '#'),
        headers,
        mode: fc.constantFrom('all', 'any', 'all-with-x', 'any-with-x'),
      }),
      { maxLength: 4 },
    ),
  });
  const message = fc.record({ key: dotted('a', 'b', ''), headers, cc: fc.option(dotted('a', 'b'), { freq: 2 }) });
  const scene = fc.tuple(fc.tuple(exchange, exchange, exchange), fc.array(message, { minLength: 5, maxLength: 5 }));
  const holds = {
    fanout: () => true,
    hash: (_, { matched }) => matched,
    direct: ({ key }, { routingKey }) => key === routingKey,
    topic: ({ words }) => words.every(({ matched }) => matched),
    headers({ mode, headers }) {
      const results = headers.filter(({ result }) => result !== 'ignored').map(({ result }) => result === 'equal');
      return mode.startsWith('all') ? !results.includes(false) : results.includes(true);
    },
  };
  for (const queue of QUEUES) await channel.assertQueue(queue, { exclusive: true });

  await fc.assert(
    fc.asyncProperty(scene, async ([exchanges, messages]) => {
      for (const [index, { type, alternate }] of exchanges.entries()) {
        await channel.deleteExchange(EXCHANGES[index]);
        await channel.assertExchange(EXCHANGES[index], type, { durable: false, alternateExchange: alternate });
      }
      for (const [index, { type, bindings }] of exchanges.entries()) {
        for (const { to, key, headers, mode } of bindings) {
          const rule = [type === 'x-consistent-hash' ? String(key.length + 1) : key, { ...headers, 'x-match': mode }];
          await channel[QUEUES.includes(to) ? 'bindQueue' : 'bindExchange'](to, EXCHANGES[index], ...rule);
        }
      }
      for (const { key, cc, ...rest } of messages) {
        const headers = { ...rest.headers, ...(cc !== null && { CC: [cc] }) };
        const explanation = await insight.api('POST', 'explain/%2F/e0', { routing_key: key, headers });
        await send(channel, 'e0', key, 'x', { headers });
        const reached = [];
        for (const queue of QUEUES) reached.push(...(await drain(channel, queue)).map(() => queue));
        expect(explanation.queues.toSorted()).toEqual(reached);
        for (const verdict of explanation.bindings)
          expect(holds[verdict.detail.kind](verdict.detail, verdict)).toBe(verdict.matched);
      }
    }),
    { seed: 5, numRuns: 60 },
  );
});
