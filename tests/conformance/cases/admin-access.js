// The HTTP API: vhosts, users, permissions, policies and tracing, and their effects on AMQP.
const putPolicy = (t, v, name, definition, more) =>
  t.api('PUT', `policies/${v}/${name}`, { pattern: '.*', 'apply-to': 'queues', definition, ...more });

/** Publishes five messages to a new queue and returns those it keeps. */
async function keptOfFive(t, name, args) {
  const ch = await t.channel();
  const q = await ch.queue(name, { args });
  ch.publishMany(q, 5);
  return t.bodies(await ch.drain(q));
}

export default {
  async 'a vhost can be put, read and deleted'(t) {
    const path = `vhosts/${t.name('v')}`;
    return {
      create: await t.status('PUT', path, { description: 'for a lesson' }),
      again: await t.status('PUT', path, { description: 'for a lesson' }),
      read: t.pick(await t.api('GET', path), 'name description tracing'),
      delete: await t.status('DELETE', path),
      afterwards: await t.http('GET', path).then(({ status, body }) => ({ status, reason: body?.reason })),
      defaultVhost: (await t.api('GET', 'vhosts/%2F')).name,
    };
  },

  async 'vhosts do not share queues'(t) {
    await t.vhost('one');
    const q = await (await t.channel()).filledQueue('q', 1);
    await t.vhost('two');
    return t.try('basic.get', { queue: q });
  },

  async 'a user can be put, read and deleted'(t) {
    const path = `users/${t.name('u')}`;
    return {
      create: await t.status('PUT', path, { password: 'secret-1', tags: 'management,policymaker' }),
      again: await t.status('PUT', path, { password: 'secret-1', tags: 'management,policymaker' }),
      read: t.pick(await t.api('GET', path), 'name tags hashing_algorithm password'),
      delete: await t.status('DELETE', path),
      afterwards: await t.status('GET', path),
    };
  },

  async 'a user needs permissions in the vhost'(t) {
    const v = await t.vhost();
    const login = await t.user('u', { permissions: null });
    const path = `permissions/${v}/${login.user}`;
    return {
      before: await t.handshake(login),
      grant: await t.status('PUT', path, { configure: '^a', write: '', read: '.*' }),
      read: await t.api('GET', path),
      after: await t.handshake(login),
      revoke: await t.status('DELETE', path),
      revoked: await t.status('GET', path),
    };
  },

  async 'configure permission guards declaring and deleting'(t) {
    await t.vhost();
    const login = await t.user('u', { permissions: { configure: '^mine' } });
    const attempt = async (method, fields) => (await t.channel(login)).try(method, fields);
    return {
      allowed: await attempt('queue.declare', { queue: 'mine.q' }),
      queue: await attempt('queue.declare', { queue: 'not.mine' }),
      exchange: await attempt('exchange.declare', { exchange: 'x', type: 'direct' }),
      delete: await attempt('queue.delete', { queue: 'other' }),
    };
  },

  async 'write permission guards publishing and read permission consuming'(t) {
    await t.vhost();
    const queue = await (await t.channel()).queue('q');
    const login = await t.user('u', { permissions: { write: '^amq\\.direct$', read: '' } });
    const publish = async (exchange) => {
      const ch = await t.channel(login);
      ch.publish(exchange, queue, 'm');
      return ch.status();
    };
    return {
      allowed: await publish('amq.direct'),
      defaultExchange: await publish(''),
      consume: await (await t.channel(login)).try('basic.consume', { queue }),
    };
  },

  async 'tags decide who may use the API'(t) {
    const v = await t.vhost();
    const [plain, manager] = [await t.user('plain'), await t.user('manager', { tags: 'management' })];
    return {
      plain: await t.http('GET', 'whoami', undefined, plain),
      managerQueues: await t.status('GET', `queues/${v}`, undefined, manager),
      managerUsers: await t.http('GET', 'users', undefined, manager),
      managerVhosts: t.pick(await t.api('GET', 'vhosts', undefined, manager), 'name'),
    };
  },

  async 'deleting a vhost closes its connections'(t) {
    const v = await t.vhost();
    const ch = await t.channel();
    await t.api('DELETE', `vhosts/${v}`);
    return t.gist(await ch.connection.ended());
  },

  async 'a policy can be put, read and deleted'(t) {
    const v = await t.vhost();
    const path = `policies/${v}/p`;
    return {
      create: await t.status('PUT', path, { pattern: '^a', definition: { 'max-length': 1 } }),
      update: await t.status('PUT', path, { pattern: '^b', definition: { 'max-length': 2 } }),
      list: await t.api('GET', `policies/${v}`),
      unknownKey: await t.status('PUT', path, { pattern: '^b', definition: { colour: 'red' } }),
      delete: await t.status('DELETE', path),
      afterwards: await t.status('GET', path),
    };
  },

  async 'a policy trims a queue that already exists'(t) {
    const v = await t.vhost();
    const ch = await t.channel();
    const q = await ch.filledQueue('q', 5);
    await putPolicy(t, v, 'p', { 'max-length': 2 });
    await ch.depth(q, 2);
    return t.bodies(await ch.drain(q));
  },

  async 'only the matching policy of highest priority applies'(t) {
    const v = await t.vhost();
    await putPolicy(t, v, 'low', { 'max-length': 1 }, { priority: 1 });
    await putPolicy(t, v, 'high', { 'message-ttl': 60000 }, { priority: 2, pattern: 'special$' });
    return { special: await keptOfFive(t, 'special'), ordinary: await keptOfFive(t, 'ordinary') };
  },

  async 'the firehose copies publishes and deliveries'(t) {
    await t.vhost('v', { tracing: true });
    const ch = await t.channel();
    const trace = await ch.boundQueue('trace', 'amq.rabbitmq.trace', '#');
    const q = await ch.boundQueue('q', 'amq.direct', 'k');
    ch.publish('amq.direct', 'k', 'm1', { messageId: 'id' });
    await ch.get(q, true);
    return (await ch.drain(trace, 2)).map(({ exchange, key, body, properties }) => ({
      exchange,
      key,
      body,
      headers: t.pick(
        properties.headers,
        'exchange_name routing_keys routed_queues properties redelivered vhost user channel',
      ),
    }));
  },
};
