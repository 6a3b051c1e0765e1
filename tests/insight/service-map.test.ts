import fc from 'fast-check';
import { describe, expect, test as plain } from 'vitest';
import { mermaidOf } from '#broker/contract';
import { Durations } from '../../broker/core/map/durations.ts';
import { Traffic } from '../../broker/core/map/traffic.ts';
import { send, stopClock, test as base } from './support.ts';

const test = base.extend({
  async system({ broker, insight, channel }, use) {
    const map = (query = '', user = insight) => user.get(`map/%2F?${query}`);
    await use({
      map,
      async declare(...names) {
        for (const name of names) await channel.assertQueue(name);
      },
      async client(name?) {
        const own = await broker.channel({ confirm: true, clientProperties: name ? { connection_name: name } : {} });
        const sendTo = (queue, options?) => send(own, '', queue, 'hello', options);
        return Object.assign(own, { sendTo, listen: (queue) => own.consume(queue, (message) => own.ack(message)) });
      },
      async links(query?, user?) {
        const { services, links } = await map(query, user);
        const nameOf = (wanted) => services.find(({ id }) => id === wanted).name;
        return links
          .map(({ from, to, kind }) => `${nameOf(from)} ${kind === 'dead' ? '✕>' : '>'} ${nameOf(to)}`)
          .sort();
      },
      /** Each service with its queues, and in brackets those that are folded into one. */
      async outline(query?, user?) {
        const row = ({ name, folded }) => name + folded.map((each) => `[${each.role} ${each.name}]`).join('');
        const { services } = await map(query, user);
        return Object.fromEntries(services.map(({ name, queues }) => [name, queues.map(row).join(' ')]));
      },
    });
  },
});

const deadLettersTo = (queue, rest = {}) => ({ deadLetterExchange: '', deadLetterRoutingKey: queue, ...rest });

test('shows who sends to whom, and the two dead ends', async ({ system }) => {
  await system.declare('orders', 'audit', 'unused');
  const [web, billing] = [await system.client('web'), await system.client('billing')];
  await billing.listen('orders');
  await web.sendTo('orders');
  await web.sendTo('orders');
  await billing.sendTo('audit');
  await billing.sendTo('nowhere');

  expect(await system.links()).toEqual(['billing > No consumer', 'billing > No queue', 'web > billing']);
  expect(await system.outline()).toEqual({ web: '', billing: 'orders', 'No consumer': 'audit', 'No queue': '' });
  expect((await system.map()).links[0]).toMatchObject({ messages: 2, queues: ['orders'], keys: ['orders'] });
});

test('a flow names the queue that its dead letter lies in', async ({ system, channel }) => {
  await system.declare('dead', 'other');
  await channel.assertQueue('orders', deadLettersTo('dead'));
  const [web, billing] = [await system.client('web'), await system.client('billing')];
  for (const queue of ['orders', 'dead', 'other']) await web.sendTo(queue);
  billing.reject(await billing.get('orders'), false);
  await expect.poll(() => system.outline('flow=1')).toEqual({ web: '', billing: 'orders', 'No consumer': 'dead' });
});

describe('instances', () => {
  test.for([
    ['billing', 'billing'],
    ['billing-1', 'billing-2'],
    ['billing1', 'billing2'],
    ['billing@host-a', 'billing@host-b'],
    ['billing#5a1b2c:0', 'billing#77fe01:0'],
    ['billing-7d9f8c6b5-xkqzw', 'billing-7d9f8c6b5-p2mnb'],
    ['billing (41)', 'billing (42)'],
  ])('%s and %s on one queue are one service', async (names, { system }) => {
    await system.declare('orders');
    for (const name of names) await (await system.client(name)).listen('orders');
    expect((await system.map()).services).toMatchObject([{ name: 'billing', connections: 2 }]);
  });

  test('are not the stages of a pipeline, nor different names on one queue', async ({ system }) => {
    await system.declare('a', 'b');
    for (const [name, queue] of ['stage-1 a', 'stage-2 b', 'audit b'].map((each) => each.split(' ')))
      await (await system.client(name)).listen(queue);
    expect(await system.outline()).toEqual({ 'stage-1': 'a', 'stage-2': 'b', audit: 'b' });
  });

  test('with no names are told apart by their queues', async ({ system }) => {
    await system.declare('a', 'b');
    for (const queue of 'aabb') await (await system.client()).listen(queue);
    expect(await system.outline()).toEqual({ 'amqplib (a)': 'a', 'amqplib (b)': 'b' });
  });

  test('with Spring’s own names are named after their queues, and Celery’s housekeeping is left out', async ({
    system,
  }) => {
    await system.declare('a', 'b', 'celery@host.celery.pidbox');
    await (await system.client('rabbitConnectionFactory#1f:0')).listen('a');
    await (await system.client('rabbitConnectionFactory#1f:0')).listen('b');
    await (await system.client()).listen('celery@host.celery.pidbox');
    expect(await system.outline()).toEqual({ 'Spring (a)': 'a', 'Spring (b)': 'b' });
  });

  test('share one row for their temporary queues', async ({ system }) => {
    for (const name of ['cache-1', 'cache-2']) {
      const client = await system.client(name);
      await client.listen((await client.assertQueue('', { exclusive: true })).queue);
    }
    expect(await system.outline()).toEqual({ cache: 'amq.gen-*' });
  });
});

describe('retry and dead-letter queues', () => {
  test('fold into their owner, before anything has failed', async ({ system, channel }) => {
    await channel.assertQueue('work', deadLettersTo('later'));
    await channel.assertQueue('later', deadLettersTo('work', { messageTtl: 60_000 }));
    await channel.assertQueue('mail', deadLettersTo('graveyard'));
    await system.declare('graveyard', 'work_error');
    const worker = await system.client('worker');
    await worker.listen('work');
    await worker.listen('mail');
    const outline = { worker: 'mail[dead graveyard] work[retry later][dead work_error]' };
    expect(await system.outline()).toEqual(outline);

    await worker.sendTo('later');
    await worker.sendTo('work_error');
    expect(await system.links()).toEqual([]);
    await (await system.client('scheduler')).sendTo('later');
    expect(await system.links()).toEqual(['scheduler > worker']);
  });

  test('stay apart if another service consumes or fills them', async ({ system, channel }) => {
    await channel.assertQueue('work', deadLettersTo('dead'));
    await system.declare('dead', 'work.errors');
    const [web, worker] = [await system.client('web'), await system.client('worker')];
    await (await system.client('triage')).listen('dead');
    await web.sendTo('work');
    await web.sendTo('work.errors');
    worker.reject(await worker.get('work'), false);
    await worker.checkQueue('work');
    expect(await system.links()).toEqual(['web > No consumer', 'web > worker', 'worker ✕> triage']);
  });
});

test('times the waits and the work of each consumer, and a requeued copy from its return', async ({ system }) => {
  await system.declare('work');
  const [web, one, two] = [await system.client('web'), await system.client('w-1'), await system.client('w-2')];
  stopClock(0);
  await web.sendTo('work');
  stopClock(40);
  const first = await one.get('work');
  stopClock(20);
  one.nack(first);
  await one.checkQueue('work');
  stopClock(7);
  await two.get('work', { noAck: true });

  const [queue] = (await system.map('service=w')).services[0].queues;
  expect(queue).toMatchObject({ delivered: 2, failed: 1, wait: { count: 2, medianMs: 7, p99Ms: 40 } });
  expect(queue.consumers).toMatchObject([
    { name: 'w-1', wait: { medianMs: 40 }, work: { medianMs: 20 } },
    { name: 'w-2', wait: { medianMs: 7 }, work: null },
  ]);
});

test('focuses on a service or a flow, hides what a user may not read, and can start afresh', async ({
  system,
  insight,
}) => {
  await system.declare('orders', 'parcels', 'mail', 'secret');
  const [web, billing, shipping, bank] = await Promise.all(['web', 'billing', 'shipping', 'bank'].map(system.client));
  await web.sendTo('orders');
  await billing.get('orders');
  await billing.sendTo('parcels');
  await shipping.get('parcels');
  await web.sendTo('mail');
  await shipping.get('mail');
  await bank.sendTo('secret');

  expect(await system.links('service=billing')).toEqual(['billing > shipping', 'web > billing']);
  expect(await system.links('flow=2')).toEqual(['billing > shipping', 'web > billing']);
  expect(await system.outline('flow=3')).toEqual({ web: '', shipping: 'mail' });
  await expect(system.map('service=nobody')).rejects.toThrow("404 the map has no service 'nobody'");
  await expect(system.map('flow=99')).rejects.toThrow('404');
  await expect(system.map('format=png')).rejects.toThrow('400');

  const user = insight.addUser('ann', { read: '^orders$' });
  expect(await system.outline('', user)).toEqual({ web: '', billing: 'orders' });
  expect((await system.map('', user)).incomplete).toEqual(['hidden']);
  expect(await (await user.request('GET', 'map/%2F?format=mermaid')).text()).not.toMatch(/secret|bank|parcels/);
  await expect(system.map('flow=4', user)).rejects.toThrow('403');
  await expect(system.map('', insight.addUser('outsider'))).rejects.toThrow('403');
  await expect(user.api('DELETE', 'map/%2F')).rejects.toThrow('403');

  await insight.api('DELETE', 'map/%2F');
  expect(await system.links()).toEqual([]);
});

plain('Mermaid gets any name as text', () => {
  const marks = fc.constantFrom(...'"`<>&#;|[]()%*_-.:\\ é北'.split(''), 'end', 'direction TB', '-->', 'fa:fa-car');
  fc.assert(
    fc.property(fc.string({ unit: marks, minLength: 1 }), (name) => {
      const service = { id: name, kind: 'service', name, clients: [], connections: 1, queues: [] };
      const [, label] = /^ {2}s1\["(.*)"\]$/m.exec(mermaidOf({ services: [service], links: [] }));
      expect(label.replace(/#\d+;/g, '0')).not.toMatch(/[^\p{L}\d ()._-]|direction TB/u);
      expect(label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))).toBe(name);
    }),
    { seed: 1 },
  );
});

plain('a percentile is within 5% of the exact one', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(1e7), { minLength: 1, maxLength: 300, size: 'max' }), (times) => {
      const parts = [new Durations(), new Durations()];
      for (const [place, ms] of times.entries()) parts[place % 2].add(ms);
      const { medianMs, p99Ms } = Durations.timingOf(parts);
      const exact = (share) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1];
      expect(Math.abs(medianMs - exact(0.5))).toBeLessThanOrEqual(exact(0.5) * 0.05);
      expect(Math.abs(p99Ms - exact(0.99))).toBeLessThanOrEqual(exact(0.99) * 0.05);
    }),
    { seed: 1 },
  );
});

plain('passing names are forgotten, and what is in use is not', () => {
  const traffic = new Traffic();
  for (let run = 0; run < 30_000; run++) {
    traffic.sent(`script ${run}`, { name: `reply ${run}`, exclusive: true, autoDelete: true }, '');
    traffic.sent('web', { name: 'orders', exclusive: false, autoDelete: false }, '');
  }
  expect(traffic.queues.size).toBeLessThanOrEqual(10_000);
  expect(traffic.queues.get('orders').senders.get('web').count).toBe(30_000);
  expect(traffic.hasForgotten).toBe(true);
});
