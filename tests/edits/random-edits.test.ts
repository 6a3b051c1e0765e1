import fc from 'fast-check';
import { expect, test } from 'vitest';
import { open, useVhosts } from './support.ts';

const vhostWith = useVhosts();

// Few names, so that the steps keep meeting one another.
const queueName = fc.constantFrom('q', 'r', 'x');
const exchangeName = fc.constantFrom('x', 'y', 'z');
const queue = fc.record({
  name: queueName,
  autoDelete: fc.boolean(),
  arguments: fc.constantFrom({}, {}, { 'x-max-length': 50 }),
});
const exchange = fc.record({ name: exchangeName, type: fc.constantFrom('direct', 'topic'), autoDelete: fc.boolean() });
const binding = fc
  .tuple(
    exchangeName,
    fc.oneof(fc.tuple(fc.constant('queue'), queueName), fc.tuple(fc.constant('exchange'), exchangeName)),
    fc.constantFrom('', 'k'),
  )
  .map(([source, [kind, destination], routingKey]) => ({ source, kind, destination, routingKey }));
const named = (item) => fc.uniqueArray(item, { selector: ({ name }) => name, minLength: 1, maxLength: 3 });
const scene = fc
  .record({
    queues: named(queue),
    exchanges: named(exchange),
    bindings: fc.array(binding, { maxLength: 8, size: 'max' }),
  })
  .map(({ queues, exchanges, bindings }) => {
    const has = (list, wanted) => list.some(({ name }) => name === wanted);
    const possible = bindings.filter(
      ({ source, kind, destination }) =>
        has(exchanges, source) && has(kind === 'queue' ? queues : exchanges, destination),
    );
    return { queues, exchanges, bindings: possible.map(({ kind, ...rest }) => ({ ...rest, destinationType: kind })) };
  });
const definition = fc.oneof(
  queue.map((item) => ({ kind: 'queue', ...item })),
  exchange.map((item) => ({ kind: 'exchange', ...item })),
);
const change = fc.oneof(
  fc.record({ do: fc.constantFrom('declare', 'amend', 'redeclare'), definition }),
  definition.map(({ kind, name }) => ({ do: 'delete', kind, name })),
  fc.record({
    do: fc.constantFrom('bind', 'unbind'),
    binding: binding.map(({ kind, ...rest }) => ({ ...rest, destinationKind: kind })),
  }),
  fc.tuple(scene, fc.constantFrom('replace', 'amend')).map(([wanted, mode]) => open(wanted, mode)),
);

const sorted = ({ exchanges, queues, bindings }) =>
  [exchanges, queues, bindings].map((items) => items.map((item) => JSON.stringify(item)).sort());
const total = (losses, measure: string) => losses.reduce((sum, { counts }) => sum + (counts[measure] ?? 0), 0);

test('any edit loses just what its plan says or changes nothing, and its undo brings every definition back', async () => {
  const { warren, vhost, edit, attempt, publish, scene: read } = await vhostWith();
  const messages = async () =>
    (await warren.api('GET', `/api/queues/${vhost}`)).reduce((sum, { messages: count }) => sum + count, 0);
  const outcomes = new Set<number>();

  const property = fc.asyncProperty(scene, fc.array(change, { minLength: 1, maxLength: 4 }), async (start, changes) => {
    await edit(open(start));
    for (const { name } of start.queues) await publish('', name);
    const [before, held] = [await read(), await messages()];
    const { losses } = await (await warren.request('POST', `/api/warren/plan/${vhost}`, { changes })).json();
    const answer = await attempt(changes, losses);
    const after = await read();
    outcomes.add(answer.status);
    if (!answer.ok) {
      expect([answer.status < 500, after, await messages()]).toEqual([true, before, held]);
      return;
    }

    expect(await messages()).toBe(held - total(losses, 'ready'));
    for (const [kind, list] of [
      ['queue', 'queues'],
      ['exchange', 'exchanges'],
    ]) {
      const gone = before[list].filter(({ name }) => !after[list].some((item) => item.name === name));
      const foreseen = losses.filter((loss) => loss.kind === kind && loss.fate !== 'redeclared');
      expect(foreseen.map(({ name }) => name).sort()).toEqual(gone.map(({ name }) => name).sort());
    }
    const unbound = sorted(before)[2].filter((item) => !sorted(after)[2].includes(item));
    expect(total(losses, 'bindings') + losses.filter(({ kind }) => kind === 'binding').length).toBe(unbound.length);

    await edit(...(await answer.json()).undo);
    expect(sorted(await read())).toEqual(sorted(before));
  });
  await fc.assert(property, { seed: 3, numRuns: 100 });
  expect([...outcomes]).toEqual(expect.arrayContaining([200, 400, 412]));
});
