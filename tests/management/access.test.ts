import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { apiPath } from '#broker/contract';
import { publication, sharedWarren } from './support.ts';

const { http, api, newVhost, newUser, client } = sharedWarren();
const nameOf = (login: string) => login.split(':')[0];

test('each tag opens what it does in RabbitMQ', async () => {
  const [own, other] = [await newVhost(), await newVhost()];
  const policy = { pattern: 'x', definition: { 'max-length': 1 } };
  const statuses = async (tags: string) => {
    const login = await newUser(tags, own);
    const requests = [
      ['GET', `queues/${own}`],
      ['GET', `queues/${other}`],
      ['GET', 'nodes'],
      ['PUT', `policies/${own}/${tags}p`, policy],
      ['GET', 'users'],
      ['GET', 'definitions'],
    ] as const;
    return Promise.all(requests.map(async ([method, path, body]) => (await http(method, path, body, login)).status));
  };
  expect(await statuses('')).toEqual([401, 401, 401, 401, 401, 401]);
  expect(await statuses('management')).toEqual([200, 404, 401, 401, 401, 401]);
  expect(await statuses('policymaker')).toEqual([200, 404, 401, 201, 401, 401]);
  expect(await statuses('monitoring')).toEqual([200, 404, 200, 401, 401, 401]);
  expect(await statuses('administrator')).toEqual([200, 200, 200, 201, 200, 200]);
});

test('lists and totals hold only the vhosts that a user may enter', async () => {
  const [own, other] = [await newVhost(), await newVhost()];
  for (const vhost of [own, other]) await api('PUT', `queues/${vhost}/q`);
  const login = await newUser('management', own);
  expect(await api('GET', 'queues?columns=vhost', undefined, login)).toEqual([{ vhost: own }]);
  expect(await api('GET', 'overview', undefined, login)).toMatchObject({ object_totals: { queues: 1 }, listeners: [] });
});

test('permissions apply to what is done over HTTP', async () => {
  const vhost = await newVhost();
  await api('PUT', `queues/${vhost}/theirs`);
  const login = await newUser('management', vhost, { configure: '^mine', write: '', read: '' });
  const attempt = async (method: string, path: string, body?: object) =>
    (await http(method, path, body, login)).body?.reason;
  expect(await attempt('PUT', `queues/${vhost}/mine`)).toBeUndefined();
  expect(await attempt('DELETE', `queues/${vhost}/theirs`)).toContain('configure access');
  expect(await attempt('DELETE', `queues/${vhost}/theirs/contents`)).toContain('read access');
  expect(
    await attempt('POST', `queues/${vhost}/theirs/get`, { count: 1, ackmode: 'ack_requeue_true', encoding: 'auto' }),
  ).toContain('read access');
  expect(await attempt('POST', `exchanges/${vhost}/amq.default/publish`, publication('theirs', ''))).toContain(
    'write access',
  );
});

test('a changed permission reaches a connection that is open', async () => {
  const vhost = await newVhost();
  const login = await newUser('', vhost);
  const { channel, channelError } = await client(vhost, login);
  channel.publish('amq.topic', 'secret.plan', Buffer.from(''));
  await channel.waitForConfirms();
  const path = `topic-permissions/${vhost}/${nameOf(login)}`;
  await api('PUT', path, { exchange: 'amq.topic', write: '^public', read: '.*' });
  channel.publish('amq.topic', 'secret.plan', Buffer.from(''));
  expect((await channelError).message).toContain("write access to topic 'secret.plan'");
  await api('DELETE', `${path}/amq.topic`);
  expect((await http('GET', path)).status).toBe(404);
});

test.each(['sha256', 'sha512', 'md5'])("a password_hash in RabbitMQ's %s format logs in", async (digest) => {
  const salt = Buffer.from([1, 2, 3, 4]);
  const hash = Buffer.concat([salt, createHash(digest).update(salt).update('密码').digest()]).toString('base64');
  await api('PUT', `users/${digest}`, {
    password_hash: hash,
    hashing_algorithm: `rabbit_password_hashing_${digest}`,
    tags: ['management'],
  });
  expect(await api('GET', 'whoami', undefined, `${digest}:密码`)).toEqual({
    name: digest,
    tags: ['management'],
    is_internal_user: true,
  });
  expect((await http('GET', 'whoami', undefined, `${digest}:wrong`)).status).toBe(401);
});

test('users see and close their own connections, and monitors see all', async () => {
  const vhost = await newVhost();
  const [alice, bob, monitor] = [
    await newUser('management', vhost),
    await newUser('management', vhost),
    await newUser('monitoring'),
  ];
  const { channel, closed } = await client(vhost, alice, 'billing');
  await channel.assertQueue('q');
  await channel.prefetch(7);
  await channel.consume('q', () => undefined, { consumerTag: 'tag' });

  const [connection] = await api('GET', `vhosts/${vhost}/connections`, undefined, monitor);
  expect(connection).toMatchObject({
    user: nameOf(alice),
    user_provided_name: 'billing',
    channels: 1,
    state: 'running',
    ssl: false,
  });
  expect(await api('GET', apiPath('channels', `${connection.name} (1)`), undefined, alice)).toMatchObject({
    confirm: true,
    prefetch_count: 7,
    consumer_details: [{ consumer_tag: 'tag', ack_required: true, queue: { name: 'q', vhost } }],
  });
  expect(await api('GET', 'connections', undefined, bob)).toEqual([]);

  const path = apiPath('connections', connection.name);
  expect((await http('GET', path, undefined, bob)).status).toBe(401);
  expect((await http('DELETE', path, undefined, monitor)).status).toBe(401);
  await api('DELETE', `${path}?reason=enough`, undefined, alice);
  expect((await closed)?.message).toContain('CONNECTION_FORCED - enough');
});

test('an operator policy caps a policy, and each says what it governs', async () => {
  const vhost = await newVhost();
  await api('PUT', `queues/${vhost}/q`);
  await api('PUT', `policies/${vhost}/long`, { pattern: '^q', definition: { 'max-length': 100, 'message-ttl': 5 } });
  await api('PUT', `operator-policies/${vhost}/cap`, { pattern: '.', definition: { 'max-length': 10 } });
  expect(await api('GET', `queues/${vhost}/q`)).toMatchObject({
    policy: 'long',
    operator_policy: 'cap',
    effective_policy_definition: { 'max-length': 10, 'message-ttl': 5 },
  });
  expect(await api('GET', `policies/${vhost}/long/subjects`)).toEqual([{ kind: 'queue', name: 'q' }]);
});

test('limits are set, enforced and lifted', async () => {
  const vhost = await newVhost();
  await api('PUT', `vhost-limits/${vhost}/max-queues`, { value: 0 });
  expect(await api('GET', `vhost-limits/${vhost}`)).toEqual([{ vhost, value: { 'max-queues': 0 } }]);
  expect((await http('PUT', `queues/${vhost}/q`)).body.reason).toContain('queue limit');
  expect((await http('PUT', `vhost-limits/${vhost}/max-rabbits`, { value: 1 })).status).toBe(400);
  await api('DELETE', `vhost-limits/${vhost}/max-queues`);
  expect((await http('PUT', `queues/${vhost}/q`)).status).toBe(201);

  const login = await newUser('', vhost);
  await api('PUT', `user-limits/${nameOf(login)}/max-connections`, { value: 0 });
  await expect(client(vhost, login)).rejects.toThrow();
});

test('changing one setting of a vhost leaves the others', async () => {
  await api('PUT', 'vhosts/kept', { description: 'mine', tags: 'a, b', default_queue_type: 'quorum' });
  await api('PUT', 'vhosts/kept', { tracing: true });
  expect(await api('GET', 'vhosts/kept')).toMatchObject({
    description: 'mine',
    tags: ['a', 'b'],
    default_queue_type: 'quorum',
    tracing: true,
  });
});
