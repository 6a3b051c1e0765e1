import { expect, test } from 'vitest';
import { apiPath } from '#broker/contract';
import { publication, sharedWarren } from './support.ts';

const { warren, http, api, newVhost, client } = sharedWarren();
const peek = { count: 10, ackmode: 'ack_requeue_true', encoding: 'auto' };

test.each(['a/b c', '订单?#%', '__proto__', '../x', 'detailed'])(
  'a queue named %s can be made, read and deleted',
  async (name) => {
    const path = apiPath('queues', await newVhost(), name);
    expect((await http('PUT', path, { durable: 'true', arguments: [] })).status).toBe(201);
    expect((await http('PUT', path, { durable: true })).status).toBe(204);
    expect(await api('GET', path)).toMatchObject({ name, durable: true, type: 'classic', messages: 0 });
    expect((await http('DELETE', path)).status).toBe(204);
    expect((await http('GET', path)).body).toEqual({ error: 'Object Not Found', reason: 'Not Found' });
  },
);

test('what was answered with 201 survives a kill', async () => {
  const vhost = await newVhost();
  await api('PUT', `queues/${vhost}/kept`, { durable: true });
  await api(
    'POST',
    `exchanges/${vhost}/amq.default/publish`,
    publication('kept', 'hello', { properties: { delivery_mode: 2 } }),
  );
  await warren().restart('SIGKILL');
  expect(await api('POST', `queues/${vhost}/kept/get`, peek)).toMatchObject([{ payload: 'hello' }]);
});

test.each([
  ['PUT', 'queues/V/q', { durable: 'perhaps' }, 400, "'durable' must be true or false"],
  ['PUT', 'queues/V/q', { arguments: [1] }, 400, "'arguments' must be an object"],
  ['PUT', 'queues/V/q', '{oops', 400, 'not JSON'],
  ['PUT', `queues/V/${'n'.repeat(256)}`, {}, 400, '255 bytes'],
  ['PUT', 'queues/V/amq.mine', {}, 401, 'reserved prefix'],
  ['PUT', 'exchanges/V/x', { type: 'topik' }, 400, "unknown exchange type 'topik'"],
  ['DELETE', 'exchanges/V/amq.default', undefined, 401, 'default exchange'],
  ['POST', 'bindings/V/e/nowhere/q/q', {}, 404, "no exchange 'nowhere'"],
  ['POST', 'queues/V/q', {}, 405, 'only GET, PUT, DELETE'],
  ['GET', 'nothing/here', undefined, 404, 'Not Found'],
  ['POST', 'exchanges/V/nowhere/publish', publication('k', ''), 404, "no exchange 'nowhere'"],
  ['POST', 'exchanges/V/amq.direct/publish', publication('k', '!', { payload_encoding: 'base64' }), 400, 'base64'],
  ['POST', 'exchanges/V/amq.direct/publish', publication('k', '', { properties: { user_id: 'bob' } }), 400, '406'],
  ['PUT', 'parameters/shovel/V/s', { value: {} }, 400, 'no shovels'],
])('%s %s is refused with the cause', async (method, path, body, status, reason) => {
  const answer = await http(method, path.replace('V', await newVhost()), body);
  expect([answer.status, answer.body.reason]).toEqual([status, expect.stringContaining(reason)]);
});

test('bindings that differ only in key or arguments are deleted one by one', async () => {
  const vhost = await newVhost();
  await api('PUT', `queues/${vhost}/q`);
  const path = `bindings/${vhost}/e/amq.match/q/q`;
  const wanted = [{}, { routing_key: 'a b+~/中.#' }, { arguments: { n: 1 } }, { arguments: { n: '1' } }];
  for (const body of wanted) await api('POST', path, body);
  const bindings = await api('GET', path);
  expect(bindings.map(({ properties_key: key }) => key)).toEqual(
    expect.arrayContaining(['~', 'a+b%2B%7E%2F%E4%B8%AD.%23']),
  );
  for (const [index, binding] of bindings.entries()) {
    await api('DELETE', `${path}/${encodeURIComponent(binding.properties_key)}`);
    expect(await api('GET', path)).toEqual(bindings.slice(index + 1));
  }
  expect(bindings).toHaveLength(wanted.length);
});

test('an exchange lists the bindings from it and to it', async () => {
  const vhost = await newVhost();
  await api('PUT', `exchanges/${vhost}/x`, { type: 'fanout' });
  await api('POST', `bindings/${vhost}/e/amq.topic/e/x`, { routing_key: 'a.*' });
  const binding = { source: 'amq.topic', destination: 'x', destination_type: 'exchange' };
  expect(await api('GET', `exchanges/${vhost}/x/bindings/destination`)).toMatchObject([binding]);
  expect(await api('GET', `exchanges/${vhost}/amq.topic/bindings/source/`)).toMatchObject([binding]);
  expect((await http('DELETE', `exchanges/${vhost}/amq.topic?if-unused=true`)).status).toBe(401);
  await api('DELETE', `bindings/${vhost}/e/amq.topic/e/x/a.*`);
  expect(await api('GET', `bindings/${vhost}`)).toEqual([]);
});

test('bytes and properties come back from get as they were published', async () => {
  const vhost = await newVhost();
  await api('PUT', `queues/${vhost}/q`);
  const properties = {
    priority: 3,
    timestamp: 5,
    expiration: '60000',
    headers: { list: [1, 'x'], table: { ratio: 1.5 } },
  };
  expect(
    await api(
      'POST',
      `exchanges/${vhost}//publish`,
      publication('q', '/wAB', { payload_encoding: 'base64', properties }),
    ),
  ).toEqual({ routed: true });
  expect(await api('POST', `queues/${vhost}/q/get`, peek)).toMatchObject([
    { payload: '/wAB', payload_encoding: 'base64', properties },
  ]);
  expect(await api('POST', `queues/${vhost}/q/get`, { ...peek, truncate: 1 })).toMatchObject([
    { payload: '/w==', payload_bytes: 3, redelivered: true },
  ]);
});

test('get can reject into a dead-letter exchange, and a full queue refuses a publish', async () => {
  const vhost = await newVhost();
  await api('PUT', `queues/${vhost}/dead`);
  const args = {
    'x-dead-letter-exchange': '',
    'x-dead-letter-routing-key': 'dead',
    'x-max-length': 1,
    'x-overflow': 'reject-publish',
  };
  await api('PUT', `queues/${vhost}/q`, { arguments: args });
  const publish = `exchanges/${vhost}/amq.default/publish`;
  await api('POST', publish, publication('q', 'first'));
  expect((await http('POST', publish, publication('q', 'second'))).body.reason).toContain('Check queue limits');
  await api('POST', `queues/${vhost}/q/get`, { ...peek, ackmode: 'reject_requeue_false' });
  await expect
    .poll(() => api('POST', `queues/${vhost}/dead/get`, peek))
    .toMatchObject([{ payload: 'first', properties: { headers: { 'x-first-death-reason': 'rejected' } } }]);
});

test('figures are current, with no wait for a sample', async () => {
  const vhost = await newVhost();
  const { channel } = await client(vhost);
  await channel.assertQueue('q');
  for (const body of ['a', 'bb', 'ccc']) channel.sendToQueue('q', Buffer.from(body));
  channel.publish('amq.direct', 'nobody', Buffer.from(''));
  await channel.get('q');
  expect(await api('GET', `queues/${vhost}/q`)).toMatchObject({
    messages: 3,
    messages_ready: 2,
    messages_unacknowledged: 1,
    message_bytes: 6,
    message_stats: { publish: 3, get: 1, deliver_get: 1, ack: 0 },
  });
  expect(await api('GET', `vhosts/${vhost}`)).toMatchObject({
    messages: 3,
    message_stats: { publish: 4, drop_unroutable: 1 },
  });
  expect(await api('GET', `exchanges/${vhost}/amq.direct`)).toMatchObject({
    message_stats: { publish_in: 1, publish_out: 0 },
  });
  const sampled = `queues/${vhost}/q?lengths_age=60&lengths_incr=1`;
  await expect.poll(async () => (await api('GET', sampled)).messages_details.samples[0].sample).toBe(3);
});

test('lists page, filter, sort and keep to columns', async () => {
  const vhost = await newVhost();
  for (const name of ['pear', 'Apple', 'apricot', 'plum']) await api('PUT', `queues/${vhost}/${name}`);
  await api('POST', `exchanges/${vhost}/amq.default/publish`, publication('pear', ''));
  const list = (query: string) => http('GET', `queues/${vhost}?columns=name&${query}`).then(({ body }) => body);
  expect(await list('page=2&page_size=1&name=AP')).toEqual({
    items: [{ name: 'apricot' }],
    page: 2,
    page_size: 1,
    page_count: 2,
    item_count: 1,
    filtered_count: 2,
    total_count: 4,
  });
  expect((await list('page=1&name=^p.*m$&use_regex=true')).items).toEqual([{ name: 'plum' }]);
  expect((await list('sort=message_stats.publish&sort_reverse=true'))[0]).toEqual({ name: 'pear' });
  expect(await list('page=9')).toMatchObject({ error: 'page_out_of_range' });
  expect(await list('page=1&page_size=501')).toMatchObject({ error: 'invalid_pagination_parameters' });
  expect(await list('page=1&name=(&use_regex=true')).toMatchObject({ error: 'bad_request' });
  expect(await api('GET', `queues/${vhost}/pear?columns=message_stats.publish,__proto__,nothing`)).toEqual({
    message_stats: { publish: 1 },
  });
});

test('health checks fail with 503 and say what is missing', async () => {
  expect((await http('GET', `health/checks/port-listener/${warren().ports.amqp}`)).status).toBe(200);
  expect(await http('GET', 'health/checks/port-listener/1')).toMatchObject({ status: 503, body: { missing: 1 } });
  expect(await http('GET', 'health/checks/protocol-listener/amqp091,mqtt')).toMatchObject({
    status: 503,
    body: { missing: ['mqtt'] },
  });
  expect((await http('GET', 'health/checks/certificate-expiration/1/days')).status).toBe(200);
  await expect.poll(async () => (await http('GET', 'health/checks/certificate-expiration/50/years')).status).toBe(503);
});

test('what could not be stored or sent is refused, and leaves nothing behind', async () => {
  const vhost = await newVhost();
  for (const args of [{ ['n'.repeat(256)]: 1 }, { half: '\ud83d' }]) {
    expect((await http('PUT', `queues/${vhost}/q`, { durable: true, arguments: args })).status).toBe(400);
  }
  expect(await api('GET', `queues/${vhost}`)).toEqual([]);
  expect((await http('POST', `bindings/${vhost}/e/amq.topic/e/amq.fanout`, { routing_key: 'a\ud83d' })).status).toBe(
    400,
  );
  expect(await api('GET', `bindings/${vhost}`)).toEqual([]);
});
