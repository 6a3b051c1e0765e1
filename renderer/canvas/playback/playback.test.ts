import { NO_FAULTS, stateOf } from '#broker/contract';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildGraph } from '../graph/graph.ts';
import { placeLabels } from '../graph/labels.ts';
import { Layout } from '../graph/layout.ts';
import { focusOn, groupLookAlikes, nameShape } from '../graph/narrowing.ts';
import { nodeId, parseNodeId } from '../graph/node-id.ts';
import { Schedule } from './schedule.ts';

/** A vhost with one queue for each `[exchange, queue]` pair, bound to that exchange. */
function vhostWith(pairs) {
  const names = (end) => [...new Set(pairs.map((pair) => pair[end]))];
  return stateOf({
    controls: { paused: false, faults: NO_FAULTS, watches: [], alarms: [] },
    clients: [],
    publishers: [],
    consumers: [],
    findings: [],
    exchanges: names(0).map((name) => ({ name, alternateExchange: null, counts: { received: 0 } })),
    queues: names(1).map((name) => ({ name, deadLetterExchange: null })),
    bindings: pairs.map(([source, destination]) => ({
      id: `${source} ${destination}`,
      source,
      destination,
      destinationKind: 'queue',
      routingKey: '',
    })),
  });
}

const state = vhostWith([['x', 'q']]);

function published(message, isRouted = true) {
  const hops = [{ exchange: 'x', from: null, matched: isRouted ? ['x q'] : [] }];
  const route = { hops, queues: isRouted ? ['q'] : [], outcome: isRouted ? 'routed' : 'dropped' };
  return { type: 'published', message, summary: { client: 'c', exchange: 'x' }, route };
}

function wholeLife(message) {
  const copy = { message, queue: 'q', consumer: 'k' };
  return [published(message), { type: 'delivered', ...copy }, { type: 'acked', ...copy }];
}

describe('the schedule', () => {
  test('lets a rejected message fall only if it is not dead-lettered, whatever comes between', () => {
    const schedule = new Schedule();
    const copy = (message) => ({ message, queue: 'q', consumer: 'k' });
    const { route } = published(1);
    const rejections = [1, 2].map((message) => ({ type: 'rejected', ...copy(message) }));
    schedule.add([...rejections, { type: 'dead-lettered', ...copy(1), exchange: 'x', route }], state, 0);
    const marks = schedule.cues.filter(({ outcome }) => outcome === 'rejected');
    expect(marks.map(({ goesOn }) => goesOn)).toEqual([true, false]);
  });

  test('sets a message off at once, and changes the count as it reaches its queue', () => {
    const schedule = new Schedule();
    schedule.add([published(1)], state, 500);
    const [first, second] = schedule.cues.filter(({ type }) => type === 'leg');
    expect([first.start, second.start, second.to]).toEqual([500, first.end, 'queue:q']);
    expect(schedule.takeDue(second.end - 1)).toEqual([]);
    expect(schedule.takeDue(second.end)).toHaveLength(1);
  });

  test('sets a burst off in its order, dropped messages included', () => {
    const schedule = new Schedule();
    schedule.add([...wholeLife(1), published(2, false), ...wholeLife(3)], state, 0);
    const departures = schedule.cues.filter(({ from }) => from === 'client:c').sort((a, b) => a.start - b.start);
    expect(departures.map(({ message }) => message)).toEqual([1, 2, 3]);
    expect(new Set(departures.map(({ start }) => start)).size).toBe(3);
  });

  test('catches up when traffic outruns the drawing, and still draws another client’s one message', () => {
    const schedule = new Schedule();
    const flood = Array.from({ length: 300 }, (_, index) => wholeLife(index + 1)).flat();
    const lone = { ...published(999), summary: { client: 'other', exchange: 'x' } };
    schedule.add([...flood.slice(0, 90), lone, ...flood.slice(90)], state, 0);
    expect(schedule.takeDue(0)).toHaveLength(901);
    expect(new Set(schedule.cues.map(({ message }) => message).filter(Boolean))).toEqual(new Set([1, 999]));
  });

  test('draws no sample of a torrent', () => {
    const schedule = new Schedule();
    const batch = (first, undrawn) => [
      ...Array.from({ length: 60 }, (_, index) => published(first + index)),
      { type: 'counts', vhost: { undrawn } },
    ];
    const isDrawn = (message) => schedule.cues.some((cue) => cue.message === message);
    schedule.add(batch(100, 0), state, 0);
    schedule.add(batch(200, 50), state, 800);
    schedule.add(batch(300, 50_000), state, 1600);
    expect([isDrawn(200), isDrawn(300)]).toEqual([true, false]);
  });

  test('keeps the broker’s order, and stays within seconds of it, under any traffic', () => {
    const batches = fc.array(fc.record({ gapMs: fc.nat(600), size: fc.nat(60) }), { maxLength: 60, size: 'max' });
    const property = fc.property(batches, (traffic) => {
      const schedule = new Schedule();
      const [sent, shown] = [[], []];
      let now = 0;
      for (const { gapMs, size } of traffic) {
        now += gapMs;
        shown.push(...schedule.takeDue(now));
        schedule.dropFinished(now);
        const events = Array.from({ length: size }, (_, index) => wholeLife(sent.length + index)).flat();
        sent.push(...events);
        schedule.add(events, state, now);
      }
      shown.push(...schedule.takeDue(now + 5100));
      schedule.dropFinished(now + 10_000);
      return schedule.isIdle && shown.length === sent.length && shown.every((event, index) => event === sent[index]);
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });
});

describe('the picture', () => {
  test('nodes never overlap, and stay put when others arrive', () => {
    const pair = fc.tuple(
      fc.nat(4).map((n) => `x${n}`),
      fc.nat(20).map((n) => `q${n}`),
    );
    const property = fc.property(fc.array(pair, { maxLength: 25, size: 'max' }), (pairs) => {
      const layout = new Layout();
      let boxes = new Map();
      pairs.forEach((_, index) => {
        const next = layout.arrange(buildGraph(vhostWith(pairs.slice(0, index + 1)), []), index * 1000);
        for (const [id, box] of boxes) expect(next.get(id)).toEqual(box);
        boxes = next;
      });
      const all = [...boxes.values()];
      return all.every((a) => all.every((b) => a === b || a.x !== b.x || Math.abs(a.y - b.y) >= a.height));
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('a node goes to its saved position, and a newcomer beside it', () => {
    const graph = buildGraph(state, []);
    const layout = new Layout([
      { kind: 'exchange', name: 'x', x: 2000, y: -300 },
      { kind: 'queue', name: 'away', x: 0, y: 0 },
    ]);
    const boxes = layout.arrange(graph, 0);
    expect(boxes.get('exchange:x')).toMatchObject({ x: 2000, y: -300 });
    expect(boxes.get('queue:q').x).toBeGreaterThan(2000);
    expect(layout.pin(graph).map(({ name }) => name)).toEqual(['x', 'q', 'away']);
  });

  test('the labels of a mesh cover no other label', () => {
    const graph = buildGraph(vhostWith(['a', 'b', 'c'].flatMap((x) => ['p', 'q', 'r'].map((q) => [x, q]))), []);
    const spots = [...placeLabels(graph.links.values(), new Layout().arrange(graph, 0)).values()];
    const shown = spots.filter(({ isCrowdedOut }) => !isCrowdedOut);
    expect(shown.length).toBeGreaterThan(6);
    expect(shown.every((a) => shown.every((b) => a === b || Math.abs(a.y - b.y) >= 22))).toBe(true);
  });

  test('a crowd with no serial numbers folds by the first word of its names', () => {
    const words = [...'ghijklmnopqrstuvwxyz'];
    const pairs = ['orders', 'mail', 'users', 'stock'].flatMap((first) =>
      words.map((word) => ['x', `${first}.${word}`]),
    );
    const { nodes } = groupLookAlikes(buildGraph(vhostWith(pairs), []), new Set());
    expect([...nodes.values()].map(({ label }) => label)).toEqual(['x', 'orders.*', 'mail.*', 'users.*', 'stock.*']);
  });

  test('focus keeps what feeds a queue, and not its siblings', () => {
    const graph = buildGraph(
      vhostWith([
        ['x', 'a'],
        ['x', 'b'],
        ['y', 'c'],
      ]),
      [],
    );
    expect([...focusOn(graph, ['queue:a']).nodes.keys()]).toEqual(['exchange:x', 'queue:a']);
  });

  test.each([
    ['orders-17', 'orders-*'],
    ['amq.gen-JzTY20BRgKO', 'amq.gen-*'],
    ['reply.3f2a9c1e-77b0-4c1d-9e55-0a1b2c3d4e5f', 'reply.*'],
    ['billing', 'billing'],
  ])('%s looks like %s', (name, shape) => expect(nameShape(name)).toBe(shape));

  test('any name survives being a node id', () => {
    const survives = (name) => parseNodeId(nodeId('queue', name)).name === name;
    fc.assert(fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), survives), { seed: 1 });
  });
});
