import { expect, test } from 'vitest';
import { publication, sharedWarren } from './support.ts';

const { warren, api, newVhost, newUser, client } = sharedWarren();
const ALL = { configure: '.*', write: '.*', read: '.*' };

/** A user's connection in a vhost of its own. `consume` resolves with what a consumer gets, and null for a cancel. */
async function scene(tags = '') {
  const vhost = await newVhost();
  const login = await newUser(tags, vhost);
  const [user] = login.split(':');
  const { channel } = await client(vhost, login);
  async function consume(queue, options = {}) {
    const seen = [];
    await channel.consume(queue, (message) => seen.push(message), options);
    return seen;
  }
  const send = (queue, exchange = 'amq.default') =>
    api('POST', `exchanges/${vhost}/${exchange}/publish`, publication(queue, 'x'));
  const figures = (queue) =>
    api('GET', `queues/${vhost}/${queue}?columns=consumers,messages_ready,messages_unacknowledged`);
  const narrow = (change) => api('PUT', `permissions/${vhost}/${user}`, { ...ALL, ...change });
  return { vhost, login, user, channel, consume, send, figures, narrow };
}

test.each([
  ['deleted', ({ vhost, user }) => api('DELETE', `permissions/${vhost}/${user}`)],
  ['narrowed', ({ narrow }) => narrow({ read: '^$' })],
  [
    'replaced by an import',
    ({ vhost, user }) => api('POST', 'definitions', { permissions: [{ vhost, user, ...ALL, read: '' }] }),
  ],
])('a permission that is %s cancels its consumers, and loses nothing', async (_how, takeAway) => {
  const at = await scene();
  const queues = { classic: { autoDelete: true }, quorum: {}, stream: {} };
  await at.channel.prefetch(1);
  const seen = [];
  for (const [type, options] of Object.entries(queues)) {
    await at.channel.assertQueue(type, { ...options, arguments: { 'x-queue-type': type } });
    seen.push(await at.consume(type));
    await at.send(type);
  }
  await expect.poll(() => seen.flat().length).toBe(3);
  await takeAway(at);
  await expect.poll(() => seen.map((messages) => messages[1])).toEqual([null, null, null]);
  at.channel.ack(seen[1][0]);
  for (const type of Object.keys(queues)) await at.send(type);
  await at.channel.close();
  expect(await at.figures('classic')).toEqual({ consumers: 0, messages_ready: 2, messages_unacknowledged: 0 });
  expect(await at.figures('quorum')).toEqual({ consumers: 0, messages_ready: 1, messages_unacknowledged: 0 });
  expect(seen.flat()).toHaveLength(6);
  expect(warren().output).toContain('RabbitMQ would let them run on');
});

test('consumers that do not rely on what went carry on', async () => {
  const at = await scene();
  for (const queue of ['kept', 'lost']) await at.channel.assertQueue(queue);
  await at.channel.bindQueue('kept', 'amq.fanout', '');
  await api('POST', `bindings/${at.vhost}/e/amq.topic/q/kept`, { routing_key: 'bound.by.another' });
  const [kept, lost] = [await at.consume('kept'), await at.consume('lost')];
  await at.narrow({ configure: '', write: '', read: '^kept$' });
  await api('PUT', `topic-permissions/${at.vhost}/${at.user}`, { exchange: 'amq.topic', write: '', read: '' });
  await api('PUT', `users/${at.user}`, { password: 'new', tags: '' });
  await at.send('kept');
  await expect.poll(() => [kept.map(Boolean), lost]).toEqual([[true], [null]]);
});

test("a single active consumer's turn passes over the same user's others", async () => {
  const at = await scene();
  await at.channel.assertQueue('q', { arguments: { 'x-single-active-consumer': true } });
  await at.channel.prefetch(1);
  const [first, second] = [await at.consume('q'), await at.consume('q', { noAck: true })];
  const others = [];
  await (await client(at.vhost)).channel.consume('q', (message) => others.push(message));
  for (let n = 0; n < 3; n++) await at.send('q');
  await at.narrow({ read: '' });
  await expect.poll(() => [first.map(Boolean), second, others.length]).toEqual([[true, false], [null], 2]);
});

test('a topic permission cancels the consumer whose own binding it no longer allows', async () => {
  const at = await scene();
  const seen = {};
  for (const queue of ['public', 'secret']) {
    await at.channel.assertQueue(queue);
    await at.channel.bindQueue(queue, 'amq.topic', `${queue}.#`);
    seen[queue] = await at.consume(queue);
  }
  await api('PUT', `topic-permissions/${at.vhost}/${at.user}`, { exchange: 'amq.topic', write: '', read: '^public' });
  for (const key of ['secret.x', 'public.x']) await at.send(key, 'amq.topic');
  await expect.poll(() => [seen.public.map(Boolean), seen.secret]).toEqual([[true], [null]]);
  expect((await at.figures('secret')).messages_ready).toBe(1);
});

test('a private subscription ends with the right to read its exchange, and a reply consumer with the vhost', async () => {
  const at = await scene();
  const { queue } = await at.channel.assertQueue('', { exclusive: true });
  await at.channel.bindQueue(queue, 'amq.rabbitmq.trace', '#');
  const [tap, replies] = [await at.consume(queue), await at.consume('amq.rabbitmq.reply-to', { noAck: true })];
  await at.narrow({ read: '^amq\\.gen' });
  await at.channel.checkQueue(queue);
  expect([tap, replies]).toEqual([[null], []]);
  await api('DELETE', `permissions/${at.vhost}/${at.user}`);
  await expect.poll(() => replies).toEqual([null]);
  expect(await api('GET', `consumers/${at.vhost}`)).toEqual([]);
});

test('deleting a user gives back what their consumers held', async () => {
  const at = await scene();
  await at.channel.assertQueue('q');
  await at.consume('q');
  await at.send('q');
  await api('DELETE', `users/${at.user}`);
  await at.send('q');
  expect(await at.figures('q')).toEqual({ consumers: 0, messages_ready: 2, messages_unacknowledged: 0 });
});

test("a built-in consumer stops with its owner's permission, and no built-in client is removed", async () => {
  const at = await scene('management');
  await at.channel.assertQueue('q');
  const actors = `warren/actors/${at.vhost}`;
  await api('POST', actors, { kind: 'consumer', name: 'theirs', queue: 'q', running: true }, at.login);
  await api('POST', actors, { kind: 'consumer', name: 'mine', queue: 'q', running: true });
  await expect.poll(async () => (await at.figures('q')).consumers).toBe(2);
  await api('DELETE', `permissions/${at.vhost}/${at.user}`);
  const states = async () => (await api('GET', actors)).actors.map(({ actor, state }) => `${actor.name} ${state}`);
  await expect.poll(states).toEqual(['theirs failed', 'mine running']);
  expect((await at.figures('q')).consumers).toBe(1);
});
