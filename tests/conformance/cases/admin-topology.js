// The HTTP API: overview, health, exchanges, queues, bindings, publishing, getting and definitions.
const message = (key, payload, more) => ({
  routing_key: key,
  payload,
  payload_encoding: 'string',
  properties: {},
  ...more,
});
const getting = (ackmode, count, more) => ({ ackmode, count, encoding: 'auto', ...more });

export default {
  async 'overview has the fields that tools read'(t) {
    const body = await t.api('GET', 'overview');
    const typesOf = (object, keys) => t.each(t.pick(object, keys), (value) => typeof value);
    return {
      fields: await typesOf(
        body,
        'rabbitmq_version management_version product_name cluster_name node queue_totals message_stats',
      ),
      totals: await typesOf(body.object_totals, 'connections channels exchanges queues consumers'),
      exchangeTypes: ['direct', 'fanout', 'headers', 'topic'].filter((type) =>
        body.exchange_types.some(({ name }) => name === type),
      ),
      amqpListener: body.listeners.some(({ protocol, port }) => protocol === 'amqp' && Number.isInteger(port)),
    };
  },

  async 'a login is required'(t) {
    const anonymous = await t.http('GET', 'overview', undefined, { user: null });
    return {
      anonymous: anonymous.status,
      challenge: anonymous.headers.get('www-authenticate')?.split(' ')[0],
      wrongPassword: await t.status('GET', 'overview', undefined, { password: 'wrong' }),
      whoami: t.pick(await t.api('GET', 'whoami'), 'name tags'),
    };
  },

  'health checks pass': (t) =>
    t.each(
      ['alarms', 'local-alarms', 'protocol-listener/amqp'],
      async (check) => (await t.api('GET', `health/checks/${check}`)).status,
    ),

  async 'a new vhost has the standard exchanges'(t) {
    const v = await t.vhost();
    return t.pick(await t.api('GET', `exchanges/${v}`), 'name vhost type durable auto_delete internal arguments');
  },

  async 'an exchange can be put, read and deleted'(t) {
    const path = `exchanges/${await t.vhost()}/x`;
    const settings = { type: 'topic', durable: true, auto_delete: false, arguments: { 'alternate-exchange': 'ae' } };
    return {
      create: await t.status('PUT', path, settings),
      again: await t.status('PUT', path, settings),
      inequivalent: await t.http('PUT', path, { ...settings, type: 'direct' }),
      read: t.pick(await t.api('GET', path), 'name vhost type durable auto_delete internal arguments'),
      overAmqp: await t.exists('exchange', 'x'),
      delete: await t.status('DELETE', path),
      afterwards: await t.status('GET', path),
    };
  },

  async 'a queue can be put, read and deleted'(t) {
    const path = `queues/${await t.vhost()}/q`;
    const args = { 'x-max-length': 5, 'x-queue-type': 'classic' };
    return {
      create: await t.status('PUT', path, { durable: true, arguments: args }),
      again: await t.status('PUT', path, { durable: true, arguments: args }),
      read: t.pick(await t.api('GET', path), 'name vhost type durable auto_delete exclusive arguments'),
      overAmqp: await t.try('queue.declare', { queue: 'q', durable: true, args }),
      delete: await t.status('DELETE', path),
      deleteAgain: await t.status('DELETE', path),
    };
  },

  async 'bad requests are explained'(t) {
    const v = await t.vhost();
    const summary = ({ status, body }) => ({ status, error: body?.error });
    return {
      notJson: summary(await t.http('PUT', `queues/${v}/q`, '{oops')),
      badArgument: await t.http('PUT', `queues/${v}/q`, { durable: true, arguments: { 'x-max-length': -1 } }),
      missingVhost: await t.status('PUT', `queues/${t.name('missing')}/q`, { durable: true }),
      wrongMethod: await t.status('POST', `queues/${v}/q`, {}),
    };
  },

  async 'the queue list shows what AMQP declared, sorted and trimmed to columns'(t) {
    const v = await t.vhost();
    const ch = await t.channel();
    await ch.queue('b', { exclusive: true });
    await ch.queue('c', { autoDelete: true });
    await ch.queue('a', { durable: true });
    return t.api('GET', `queues/${v}?columns=name,durable,exclusive,auto_delete`);
  },

  async 'a binding can be posted, listed and deleted'(t) {
    const v = await t.vhost();
    await t.api('PUT', `queues/${v}/q`, { durable: true });
    const path = `bindings/${v}/e/amq.topic/q/q`;
    const created = await t.http('POST', path, { routing_key: 'a.*' });
    return {
      create: created.status,
      location: created.headers.get('location'),
      ofQueue: await t.api('GET', `queues/${v}/q/bindings`),
      delete: await t.status('DELETE', `${path}/a.%252A`),
      afterwards: await t.api('GET', path),
    };
  },

  async 'publish says whether it routed'(t) {
    const v = await t.vhost();
    const ch = await t.channel();
    const q = await ch.queue('q');
    const path = `exchanges/${v}/amq.default/publish`;
    const properties = { delivery_mode: 2, content_type: 'text/plain', headers: { s: 'x', n: 1, b: true } };
    return {
      routed: await t.http('POST', path, message(q, 'hello', { properties })),
      unrouted: await t.http('POST', path, message('nowhere', 'hello')),
      incomplete: await t.status('POST', path, { payload: 'hello' }),
      queue: await ch.drain(q),
    };
  },

  async 'get can peek or take'(t) {
    const v = await t.vhost();
    const ch = await t.channel();
    const q = await ch.queue('q');
    ch.publishMany(q, 3, { messageId: 'id', headers: { a: 1 } });
    await ch.depth(q, 3);
    const peeked = await t.api('POST', `queues/${v}/${q}/get`, getting('ack_requeue_true', 1));
    await ch.depth(q, 3);
    const taken = await t.api('POST', `queues/${v}/${q}/get`, getting('ack_requeue_false', 2));
    return { peeked, taken: t.pick(taken, 'payload redelivered message_count'), left: t.brief(await ch.drain(q)) };
  },

  async 'a queue can be purged, and deleted if empty'(t) {
    const v = await t.vhost();
    const ch = await t.channel();
    const q = await ch.filledQueue('q', 2);
    return {
      deleteWhileFull: await t.status('DELETE', `queues/${v}/${q}?if-empty=true`),
      purge: await t.status('DELETE', `queues/${v}/${q}/contents`),
      deleteWhenEmpty: await t.status('DELETE', `queues/${v}/${q}?if-empty=true`),
    };
  },

  async 'definitions export what was declared'(t) {
    const v = await t.vhost();
    const ch = await t.channel();
    const x = await ch.exchange('x', 'topic', { durable: true });
    await ch.bind(await ch.queue('q', { durable: true, args: { 'x-queue-type': 'classic' } }), x, 'a.#');
    await ch.queue('private', { exclusive: true });
    const { exchanges, queues, bindings } = await t.api('GET', `definitions/${v}`);
    return {
      exchanges: t.pick(exchanges, 'name type durable auto_delete internal arguments'),
      queues: t.pick(queues, 'name durable auto_delete arguments'),
      bindings: t.pick(bindings, 'source destination destination_type routing_key arguments'),
    };
  },

  async 'imported definitions route messages'(t) {
    const v = await t.vhost();
    const common = { durable: true, auto_delete: false, arguments: {} };
    const status = await t.status('POST', `definitions/${v}`, {
      exchanges: [{ name: 'x', type: 'direct', internal: false, ...common }],
      queues: [{ name: 'q', ...common }],
      bindings: [{ source: 'x', destination: 'q', destination_type: 'queue', routing_key: 'k', arguments: {} }],
    });
    const ch = await t.channel();
    ch.publish('x', 'k', 'm1');
    return { status, queue: t.bodies(await ch.drain('q')) };
  },
};
