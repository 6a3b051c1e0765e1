import { expect, test } from 'vitest';
import { publication, sharedWarren } from './support.ts';

const { warren, http, api, newVhost, newUser, client } = sharedWarren();
const QUORUM = { arguments: { 'x-queue-type': 'quorum' } };

test("a framework finds the flag for streams, and a quorum queue's delivery limit until a policy lifts it", async () => {
  const vhost = await newVhost();
  await (await client(vhost)).channel.assertQueue('orders', QUORUM);
  const limit = async () => (await api('GET', `queues/${vhost}/orders`)).delivery_limit;
  expect(await api('GET', 'feature-flags')).toContainEqual(
    expect.objectContaining({ name: 'stream_queue', state: 'enabled' }),
  );
  expect(await limit()).toBe(20);
  await api('PUT', `policies/${vhost}/endless`, { pattern: 'orders', definition: { 'delivery-limit': -1 } });
  expect(await limit()).toBe('unlimited');
});

test('churn and logins are counted as they happen', async () => {
  const vhost = await newVhost();
  const read = async () => {
    const [[node], attempts] = [await api('GET', 'nodes'), await api('GET', 'auth/attempts/warren@localhost')];
    const failures = attempts.map(({ auth_attempts_failed: failed }) => failed);
    const { connection_created, channel_created, queue_declared, queue_created, queue_deleted } = node;
    return [connection_created, channel_created, queue_declared, queue_created, queue_deleted, ...failures];
  };
  const before = await read();
  const { channel } = await client(vhost);
  for (const name of ['a', 'a', 'b']) await channel.assertQueue(name);
  await channel.deleteQueue('b');
  await expect(client(vhost, 'guest:wrong')).rejects.toThrow('403');
  await http('GET', 'overview', undefined, 'guest:wrong');
  expect((await read()).map((figure, index) => figure - before[index])).toEqual([1, 1, 3, 2, 1, 1, 1]);
});

test('a channel counts what passes through it, and a consumer has its timeout', async () => {
  const vhost = await newVhost();
  const { channel } = await client(vhost);
  await channel.assertQueue('jobs', { arguments: { ...QUORUM.arguments, 'x-consumer-timeout': 90_000 } });
  await channel.get('jobs');
  for (const key of ['jobs', 'jobs', 'nowhere']) channel.sendToQueue(key, Buffer.from('job'));
  await channel.waitForConfirms();
  channel.ack((await channel.get('jobs')) || expect.unreachable());
  await channel.prefetch(1);
  await channel.consume('jobs', () => undefined);
  await expect
    .poll(async () => (await api('GET', `vhosts/${vhost}/channels`))[0].message_stats)
    .toMatchObject({ publish: 3, confirm: 3, drop_unroutable: 1, get: 1, get_empty: 1, ack: 1, deliver: 1 });
  expect(await api('GET', `queues/${vhost}/jobs`)).toMatchObject({
    consumer_capacity: 0,
    consumer_details: [{ consumer_timeout: 90_000 }],
  });
});

test('what a stream has delivered is not counted twice, and an exchange counts a copy for each queue', async () => {
  const vhost = await newVhost();
  const { channel } = await client(vhost);
  await channel.assertQueue('log', { arguments: { 'x-queue-type': 'stream' } });
  await channel.assertQueue('jobs');
  for (const queue of ['log', 'jobs']) await channel.bindQueue(queue, 'amq.fanout', '');
  await api('POST', `exchanges/${vhost}/amq.fanout/publish`, publication('', 'x', { properties: { timestamp: 7 } }));
  await channel.prefetch(5);
  await new Promise((resolve) => channel.consume('log', resolve, { arguments: { 'x-stream-offset': 'first' } }));
  await channel.get('jobs');
  expect(await api('GET', `queues/${vhost}/log`)).toMatchObject({ messages: 1, message_bytes: 1 });
  expect(await api('GET', `queues/${vhost}/jobs`)).toMatchObject({ head_message_timestamp: 7 });
  expect(await api('GET', `vhosts/${vhost}`)).toMatchObject({ messages: 2, messages_unacknowledged: 1 });
  expect((await api('GET', `exchanges/${vhost}/amq.fanout`)).message_stats).toMatchObject({ publish_out: 2 });
});

test('a transient queue is a deprecated feature in use', async () => {
  const vhost = await newVhost();
  expect(await api('GET', 'deprecated-features/used')).toEqual([]);
  await api('PUT', `queues/${vhost}/brief`, { durable: false });
  expect(await api('GET', 'deprecated-features/used')).toMatchObject([{ name: 'transient_nonexcl_queues' }]);
});

test("a policymaker cannot lift an operator's limits by way of their parameters", async () => {
  const vhost = await newVhost();
  const login = await newUser('policymaker', vhost);
  await api('PUT', `vhost-limits/${vhost}/max-queues`, { value: 1 });
  for (const method of ['PUT', 'DELETE'])
    expect((await http(method, `parameters/vhost-limits/${vhost}/limits`, { value: {} }, login)).status).toBe(401);
});

test('the cluster name, global parameters and deletion protection survive a restart', async () => {
  const vhost = await newVhost();
  await api('PUT', 'cluster-name', { name: '商店' });
  await api('PUT', 'global-parameters/cluster_tags', { value: { region: 'east' } });
  await api('POST', `vhosts/${vhost}/deletion/protection`);
  expect((await http('PUT', 'cluster-name', { name: 'x'.repeat(5000) })).status).toBe(400);
  await warren().restart();
  expect(await api('GET', 'overview')).toMatchObject({ cluster_name: '商店', cluster_tags: { region: 'east' } });
  expect((await http('DELETE', `vhosts/${vhost}`)).status).toBe(412);
});
