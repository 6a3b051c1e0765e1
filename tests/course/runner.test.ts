import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { scratchWarren } from '../support/scratch.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { declare, desk, perform, policy, put, set, until } from './acts.ts';
import { learner } from './learner.ts';

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren();
});
afterAll(() => warren.stop());

async function outsider(vhost: string) {
  const connection = await connect(warren.amqpUrl(vhost), { clientProperties: { connection_name: 'mine' } });
  onTestFinished(() => connection.close());
  return connection.createConfirmChannel();
}

test.each([
  ['headers', 'all', 'send', { format: 'zip' }, { code: 'reached', facts: { queues: 'either' } }],
  ['headers', 'all', 'send', { format: 'zip', type: 'log' }, { code: 'reachedNone' }],
  ['headers', 'extras', 'extra', { key: '' }, { code: 'lastReached', facts: { key: '' } }],
  ['request-reply', 'direct', 'ask', { via: 'exclusive' }, { code: 'resultElsewhere' }],
  ['which-broker', 'routing', 'test', { binding: 'refund' }, { code: 'lastReached', facts: { queues: 'log' } }],
  ['spring-listeners', 'instances', 'send', {}, { code: 'wasTaken', facts: { queue: 'prices' } }],
  ['spring-template', 'converter', 'send', {}, { facts: { body: expect.stringMatching(/^\d+ B$/) } }],
  ['spring-template', 'send', 'send', { call: 'two' }, { code: 'viaDefault', facts: { wanted: 'orders' } }],
  ['spring-template', 'send', 'send', { call: 'three' }, { code: 'notViaDefault', facts: { exchange: 'orders' } }],
])('an open goal of %s %s names what went astray after %s %o', async (lesson, step, control, values, missing) => {
  const play = learner(warren, lesson);
  await play.go(step);
  await play.move({ type: 'reset' });
  await play.press(control, values);
  await expect.poll(play.unmet).toMatchObject([{ missing }]);
});

test('a step does not inherit the findings of the one before, and other vhosts keep theirs', async () => {
  const codesIn = async (wanted: string) =>
    (await warren.api('GET', '/api/warren/findings')).filter(({ vhost }) => vhost === wanted).map(({ code }) => code);
  (await outsider('/')).publish('amq.direct', 'unbound', Buffer.from('lost'));
  const play = learner(warren, 'headers');
  await play.go('types');
  await play.press('send');
  for (const vhost of ['/', play.vhost]) await expect.poll(() => codesIn(vhost)).toContain('unroutable');
  await play.go('x-prefix');
  expect(await codesIn(play.vhost)).not.toContain('unroutable');
  expect(await codesIn('/')).toContain('unroutable');
});

test('reading a stream before it is filled is no dead end in the step on retention', async () => {
  const play = learner(warren, 'streams');
  await play.go('retention');
  for (const control of ['first', 'many', 'first']) await play.press(control);
  await expect.poll(play.unmet).toEqual([]);
});

test('a wrong action passes nothing, and the goal says what happened instead', async () => {
  const play = learner(warren, 'topics');
  await play.go('patterns');
  await play.press('send', { key: 'china.weather' });
  await expect.poll(play.unmet).toEqual([
    {
      id: 'both',
      met: false,
      missing: { code: 'lastReached', facts: { key: 'china.weather', queues: 'china-desk' } },
    },
  ]);
  await expect(play.press('send', { key: 'k'.repeat(256) })).rejects.toThrow('255 bytes');
  await expect(play.press('absent')).rejects.toThrow("no control 'absent'");
});

test("Reset and a crash reach the lesson's vhost alone", async () => {
  const mine = await outsider('/');
  await mine.assertQueue('durable', { durable: false });
  mine.sendToQueue('durable', Buffer.from('mine'));
  await mine.waitForConfirms();

  const play = learner(warren, 'durability');
  await play.go('crash');
  await play.press('crash');
  await play.passes();
  await warren.api('PUT', `/api/queues/${play.vhost}/extra`, { durable: true });
  await play.move({ type: 'reset' });

  const queues = await warren.api('GET', `/api/queues/${play.vhost}`);
  expect(queues.map(({ name, messages }) => [name, messages]).sort()).toEqual([
    ['durable', 2],
    ['transient', 2],
  ]);
  expect(await play.unmet()).not.toEqual([]);
  expect((await mine.checkQueue('durable')).messageCount).toBe(1);
});

test('Next keeps the messages for a step that carries on, and a jump puts its own in', async () => {
  const play = learner(warren, 'hello-world');
  const waiting = async () => (await warren.api('GET', `/api/queues/${play.vhost}/hello`)).messages;
  await play.go('nobody-home');
  for (let count = 0; count < 4; count++) await play.press('send');
  await play.passes();
  await play.go('catch-up');
  expect(await waiting()).toBe(4);
  await play.go('typo');
  await play.go('catch-up');
  expect(await waiting()).toBe(3);
});

test('Reset calls off a control that is still running', async () => {
  const play = learner(warren, 'peak-shaving');
  await play.go('buffer');
  const sale = play.press('sale');
  await expect.poll(async () => (await play.state()).charts[0].series[0].points.length).toBeGreaterThan(1);
  await play.move({ type: 'reset' });
  await sale;
  const { activity, actors, charts } = await play.state();
  expect([activity, actors.find(({ actor }) => actor.name === 'shop').counts.sent, charts[0].series[0].points]).toEqual(
    [null, 0, []],
  );
  expect((await warren.api('GET', `/api/queues/${play.vhost}/writes`)).messages).toBe(0);
});

test('an actor that has stepped aside stays away, and a program in the wrong vhost is pointed out', async () => {
  const play = learner(warren, 'routing');
  await play.go('severity');
  await play.move({ type: 'aside', actor: 'app', aside: true });
  await play.go('unbound');
  expect((await play.press('send')).problem).toEqual({ code: 'aside', actor: 'app' });

  const stray = async () => (await play.state()).stray;
  await outsider('/');
  await expect.poll(stray).toEqual({ client: 'mine', vhost: '/' });
  await expect(connect(warren.amqpUrl('lesson-ruoting'))).rejects.toThrow();
  await expect.poll(stray).toMatchObject({ vhost: 'lesson-ruoting' });

  (await outsider(play.vhost)).publish('direct_logs', 'warning', Buffer.from('careful'));
  await play.passes();
  expect(await stray()).toBeNull();
});

test('a lesson whose vhost was deleted sets itself up again', async () => {
  const play = learner(warren, 'headers');
  await play.go('all');
  await warren.api('DELETE', `/api/vhosts/${play.vhost}`);
  await expect.poll(async () => (await play.state()).actors).toEqual([]);
  await play.move({ type: 'open' });
  await play.press('send');
  await play.passes();
});

test('Show me marks a step as seen, and only the learner solves it', async () => {
  const play = learner(warren, 'routing');
  const summary = async () => (await warren.api('GET', '/api/warren/lessons')).find(({ id }) => id === 'routing');
  await play.go('two-queues');
  await play.move({ type: 'aside', actor: 'app', aside: false });
  const { stepsDone } = await summary();
  expect((await play.move({ type: 'show' })).shown).toEqual(['two-queues']);
  expect(await summary()).toMatchObject({ stepsDone, stepsShown: 1 });

  await play.move({ type: 'reset' });
  await play.press('bind', { binding: 'error' });
  await play.press('send', { key: 'error' });
  expect((await play.move({ type: 'show' })).shown).toEqual([]);
  expect(await summary()).toMatchObject({ stepsDone: stepsDone + 1, stepsShown: 0 });
});

test('a repair is there again after Back and Next, until Reset', async () => {
  const at = desk(warren, 'one-busy-worker');
  const work = async () => [
    (await at.state()).actors.find(({ actor }) => actor.name === 'worker-1').actor.prefetch,
    (await at.api('GET', 'policies')).length,
    (await at.api('GET', 'queues')).length,
  ];
  await at.begin('repair');
  await perform(at, [set('worker-1', { prefetch: 1 }), policy('videos', { 'max-length': 99 }), declare('extra')]);
  await at.go('symptom');
  expect(await work()).toEqual([250, 0, 1]);
  await at.go('repair');
  expect(await work()).toEqual([1, 1, 2]);
  await at.move({ type: 'reset' });
  expect(await work()).toEqual([250, 0, 1]);
});

test('a step keeps its line chart while another is open', async () => {
  const play = learner(warren, 'peak-shaving');
  await play.go('quiet');
  const { charts } = await play.press('quiet');
  expect(charts[0].series[0].points).not.toEqual([]);
  expect((await play.go('overload')).charts[0].series[0].points).toEqual([]);
  expect((await play.go('quiet')).charts).toEqual(charts);
});

test('a bar is named after what happened, and a new step shows nothing of the last', async () => {
  const at = desk(warren, 'decoupling');
  const bars = async () =>
    (await at.state()).charts[0].series.filter(({ points }) => points.length > 0).map(({ id }) => id);
  const expectNothingLeft = async () => {
    const { clients, publishers, consumers, exchanges, queues, bindings } = await at.api('GET', 'warren/snapshot');
    expect(clients.filter(({ closedAt }) => closedAt !== null)).toEqual([]);
    expect(publishers.filter(({ client }) => clients.find(({ id }) => id === client).actor)).toEqual([]);
    expect(consumers.filter(({ counts }) => counts.delivered > 0)).toEqual([]);
    expect(queues.filter(({ counts }) => counts.enqueued > 0)).toEqual([]);
    expect(bindings.filter(({ counts }) => counts.matched > 0)).toEqual([]);
    expect(exchanges.filter(({ counts }) => counts.received + counts.dropped > 0)).toEqual([]);
  };
  await at.begin('one-down');
  await perform(at, ['order', put('nowhere')]);
  expect(await bars()).toEqual(['calls']);

  await at.move({ type: 'reset' });
  await expectNothingLeft();
  await perform(at, ['order']);
  await at.go('announce');
  await expectNothingLeft();

  await perform(at, ['start', 'order']);
  expect(await bars()).toEqual(['calls', 'up']);
  expect((await at.unmet())[0]).toMatchObject({ isOutOfReach: true, missing: { code: 'actorOnline' } });
  await at.begin('announce');
  expect((await at.unmet())[0].isOutOfReach).toBeUndefined();
});

test("a dead letter's details have the headers that it was given", async () => {
  const at = desk(warren, 'dead-letters');
  await at.begin('park');
  await perform(at, ['mixed', until('parked', 'ready')]);
  const [{ id }] = (await at.api('GET', 'warren/snapshot')).queues.find(({ name }) => name === 'parked').messages;
  const { headers, deadLetter } = await at.api('GET', 'warren/messages', `/${id}`);
  expect(headers).toEqual([]);
  expect(deadLetter.headers.map(({ name }) => name)).toContain('x-death');
});

test('progress outlives a restart, and a file of format 1 opens', async () => {
  const own = await scratchWarren();
  const lessons = {
    topics: { current: 'star', done: ['patterns', 'a-step-since-removed'], predictions: { star: ['forecasts'] } },
  };
  writeFileSync(
    join(own.dataDir, 'progress.json'),
    `\uFEFF${JSON.stringify({ version: 1, lessons }, null, 1).replaceAll('\n', '\r\n')}`,
  );
  const play = learner(own, 'topics');
  expect(await play.move({ type: 'open' })).toMatchObject({ step: 'star', prediction: ['forecasts'] });
  await play.go('hash');
  for (const key of ['china', 'weather']) await play.press('send', { key });
  await play.passes();

  await own.restart();
  expect((await own.api('GET', '/api/warren/lessons')).find(({ id }) => id === 'topics').stepsDone).toBe(2);
  expect((await play.move({ type: 'open' })).step).toBe('hash');
});

test('progress in a newer format is set aside, not overwritten', async () => {
  const own = await scratchWarren();
  writeFileSync(join(own.dataDir, 'progress.json'), '{"version":2}');
  expect((await own.api('GET', '/api/warren/lessons'))[0].stepsDone).toBe(0);
  const kept = readdirSync(own.dataDir).find((name) => name.startsWith('progress.json.unreadable'));
  expect(readFileSync(join(own.dataDir, kept), 'utf8')).toBe('{"version":2}');
});

test("a step begins free of the configuration's defaults, and of the learner's policies", async () => {
  const config = join(warren.dataDir, 'defaults.conf');
  const defaults = {
    'default_limits.vhosts.all.pattern': '.*',
    'default_limits.vhosts.all.max_queues': 0,
    'default_policies.operator.all.vhost_pattern': '.*',
    'default_policies.operator.all.max_length': 1,
  };
  writeFileSync(
    config,
    Object.entries(defaults)
      .map(([key, value]) => `${key} = ${value}\n`)
      .join(''),
  );
  const strict = await serveWarren({ args: ['--config', config] });
  onTestFinished(() => strict.stop());
  const play = learner(strict, 'hello-world');
  const hello = () => strict.api('GET', `/api/queues/${play.vhost}/hello`);
  await play.go('nobody-home');
  for (let count = 0; count < 4; count++) await play.press('send');
  await play.passes();
  await strict.api('PUT', `/api/policies/${play.vhost}/mine`, { pattern: '.*', definition: { 'max-length': 9 } });
  await play.go('catch-up');
  expect((await hello()).messages).toBe(4);
  expect((await hello()).effective_policy_definition).toEqual({});
  expect(await strict.api('GET', '/api/operator-policies')).toMatchObject([{ vhost: '/' }]);
  expect(await strict.api('GET', '/api/vhost-limits')).toMatchObject([{ vhost: '/' }]);
});
