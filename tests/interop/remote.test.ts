import { gzipSync } from 'node:zlib';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import { Recording } from '#broker/contract';
import { runToEnd, scratchFile } from '../support/scratch.ts';
import { CLI, serveWarren, type ServedWarren } from '../support/serve.ts';
import { followRemote, managementUrl, QUICK_STATISTICS, rabbitApi, REMOTE } from './remote-support.ts';

const PLUGINS = ['rabbitmq_consistent_hash_exchange', 'rabbitmq_random_exchange'];
const PASSWORD = 'a-password-to-look-for';
const OPERATOR = { username: 'operator', password: PASSWORD };
let rabbit: Peer;
let warren: ServedWarren;

const attach = (login = OPERATOR) => warren.api('PUT', REMOTE, { url: `${managementUrl(rabbit)}/#/queues`, ...login });
const status = () => warren.api('GET', REMOTE);
const isTracing = async (vhost: string) => (await rabbitApi(rabbit, 'GET', `vhosts/${vhost}`)).tracing;
const startFirehose = (vhost: string) =>
  warren.api('PUT', `${REMOTE}/firehose/${vhost}`, { amqpUrl: `amqp://127.0.0.1:${rabbit.ports.port}` });

/** A vhost on RabbitMQ in which `news` routes to `china` and `weather`, and a client of it. */
async function newsroom(vhost: string) {
  await rabbitApi(rabbit, 'PUT', `vhosts/${vhost}`, { description: 'the newsroom', tags: 'a,b' });
  await rabbitApi(rabbit, 'PUT', `permissions/${vhost}/operator`, { configure: '.*', write: '.*', read: '.*' });
  const connection = await connect(`amqp://127.0.0.1:${rabbit.ports.port}/${vhost}`, {
    clientProperties: { connection_name: 'reporter' },
  });
  onTestFinished(() => connection.close());
  const channel = await connection.createConfirmChannel();
  await channel.assertExchange('news', 'topic');
  await channel.assertQueue('china', { arguments: { 'x-queue-type': 'quorum' } });
  await channel.assertQueue('weather');
  await channel.bindQueue('china', 'news', 'china.#');
  await channel.bindQueue('weather', 'news', '*.weather');
  return channel;
}

async function tracedNewsroom(vhost: string) {
  const channel = await newsroom(vhost);
  await attach();
  await warren.api('PATCH', REMOTE, { writable: true });
  return channel;
}

describe.each(inject('rabbitmqs'))('attached to %s', (peerName) => {
  beforeAll(async () => {
    [rabbit, warren] = await Promise.all([
      Peer.start(peerName, { config: QUICK_STATISTICS, plugins: PLUGINS }),
      serveWarren(),
    ]);
    await rabbitApi(rabbit, 'PUT', 'users/operator', { password: PASSWORD, tags: 'administrator' });
  }, 180_000);
  afterAll(() => Promise.all([rabbit?.stop(), warren?.stop()]));

  test('a wrong login or address is explained, and attaches nothing', async () => {
    await expect(attach({ ...OPERATOR, password: 'wrong' })).rejects.toThrow(/502.*refused the login 'operator'/);
    await expect(warren.api('PUT', REMOTE, { ...OPERATOR, url: `127.0.0.1:${rabbit.ports.port}` })).rejects.toThrow(
      'does not answer in HTTP',
    );
    expect((await status()).attachment).toBeNull();
  });

  test("the feed shows RabbitMQ's topology, clients and depths, and follows changes", async () => {
    const channel = await newsroom('seen');
    await rabbitApi(rabbit, 'PUT', 'policies/seen/short', { pattern: '^weather$', definition: { 'max-length': 7 } });
    await channel.consume('china', () => undefined, { consumerTag: 'editor' });
    channel.publish('news', 'japan.weather', Buffer.from('rain'));
    expect(await attach()).toMatchObject({
      writable: false,
      nodes: [{ name: rabbit.nodeName, running: true }],
      vhosts: expect.arrayContaining(['seen']),
    });

    const feed = await followRemote(warren, 'seen');
    await expect.poll(() => feed.state?.queues.get('weather')).toMatchObject({ maxLength: 7, counts: { ready: 1 } });
    await expect
      .poll(() =>
        [...feed.state.consumers.values()].map(({ tag, client }) => [tag, feed.state.clients.get(client)?.name]),
      )
      .toEqual([['editor', 'reporter']]);
    expect([...feed.state.bindings.values()].map(({ routingKey }) => routingKey).sort()).toEqual([
      '*.weather',
      'china.#',
    ]);
    await expect
      .poll(async () => (await warren.api('GET', `${REMOTE}/vhosts/seen`)).queues[0])
      .toMatchObject({ name: 'china', node: rabbit.nodeName, online: [rabbit.nodeName] });

    await expect.poll(() => feed.state.queues.get('china')?.leader).toBe(rabbit.nodeName);

    const explanation = await warren.api('POST', `${REMOTE}/explain/seen/news`, { routing_key: 'china.news' });
    expect(explanation.queues).toEqual(['china']);
    expect(feed.state.bindings.get(explanation.nearestMiss)?.routingKey).toBe('*.weather');

    await channel.deleteQueue('weather');
    await expect.poll(() => [feed.state.queues.size, feed.state.bindings.size]).toEqual([1, 1]);
    const nowhere = await followRemote(warren, 'nowhere');
    await expect.poll(() => nowhere.unavailable).toBe('missing');
  });

  test('a list longer than a page is read whole, by a login with only the management tag', async () => {
    const exchanges = Array.from({ length: 520 }, (_, index) => ({
      name: `x${index}`,
      type: 'fanout',
      durable: false,
      auto_delete: false,
      arguments: {},
    }));
    await rabbitApi(rabbit, 'PUT', 'vhosts/long', {});
    await rabbitApi(rabbit, 'POST', 'definitions/long', { exchanges });
    await rabbitApi(rabbit, 'PUT', 'users/viewer', { password: PASSWORD, tags: 'management' });
    await rabbitApi(rabbit, 'PUT', 'permissions/long/viewer', { configure: '', write: '', read: '' });
    expect(await attach({ username: 'viewer', password: PASSWORD })).toMatchObject({
      nodes: null,
      vhosts: ['long'],
      isAdministrator: false,
    });
    expect((await warren.api('GET', `${REMOTE}/definitions/long`)).exchanges).toHaveLength(520);
  });

  test('the firehose needs permission, shows each route and delivery, and leaves the vhost as it was', async () => {
    const channel = await newsroom('traced');
    await attach();
    await expect(startFirehose('traced')).rejects.toThrow('read-only');
    await warren.api('PATCH', REMOTE, { writable: true });
    await startFirehose('traced');
    const feed = await followRemote(warren, 'traced');
    await expect.poll(() => feed.state?.queues.size).toBe(2);

    await channel.consume('weather', () => undefined, { noAck: true });
    channel.publish('news', 'china.weather', Buffer.from('sunny'), { headers: { lang: 'zh' } });
    channel.publish('news', 'japan.news', Buffer.from('lost'));
    const of = (type: string) => feed.events.filter((event) => event.type === type);
    await expect.poll(() => [of('published').length, of('delivered').length]).toEqual([2, 1]);
    const [routed, dropped] = of('published');
    expect([routed.route.queues.sort(), routed.route.hops[0].matched.length, dropped.route.outcome]).toEqual([
      ['china', 'weather'],
      2,
      'dropped',
    ]);
    expect(of('delivered')).toMatchObject([{ message: routed.message, queue: 'weather' }]);
    expect(await warren.api('GET', `${REMOTE}/messages/traced/${routed.message}`)).toMatchObject({
      body: { data: 'sunny' },
      headers: [{ name: 'lang', value: 'zh' }],
    });
    for (const id of [42, 43]) channel.publish('news', 'packed', gzipSync(JSON.stringify({ order: { id } })));
    const search = () => warren.api('GET', `${REMOTE}/messages/traced?field=order.id%3D42`);
    await expect.poll(search).toMatchObject({ messages: [{ preview: '{"order":{"id":42}}' }], total: 1 });
    expect((await status()).leftovers).toEqual([]);

    await warren.api('DELETE', REMOTE);
    expect(await rabbitApi(rabbit, 'GET', 'vhosts/traced')).toMatchObject({
      tracing: false,
      description: 'the newsroom',
      tags: ['a', 'b'],
    });
    await expect
      .poll(() => rabbitApi(rabbit, 'GET', 'queues/traced?columns=name'))
      .toEqual([{ name: 'china' }, { name: 'weather' }]);
  });

  test('the firehose gives flows by trace and by reply, and no guess at what was held', async () => {
    const channel = await tracedNewsroom('flows');
    await startFirehose('flows');
    const feed = await followRemote(warren, 'flows');
    await expect.poll(() => feed.state?.queues.size).toBe(2);
    const headers = { traceparent: `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01` };
    await channel.consume('weather', ({ properties }) => {
      channel.sendToQueue(properties.replyTo, Buffer.from('answer'), { correlationId: '7' });
      channel.sendToQueue('china', Buffer.from('unmarked'));
      channel.sendToQueue('china', Buffer.from('traced'), { headers });
    });
    channel.sendToQueue('weather', Buffer.from('ask'), { headers, replyTo: 'china', correlationId: '7' });
    await expect.poll(() => feed.events.filter(({ type }) => type === 'published').length).toBe(4);
    expect((await warren.api('GET', `${REMOTE}/flows/flows/4`)).messages).toMatchObject([
      { id: 1, parent: null },
      { id: 2, parent: 1, link: 'reply' },
      { id: 4, parent: 1, link: 'traceparent' },
    ]);
    const map = () => warren.api('GET', `${REMOTE}/map/flows`);
    await expect.poll(async () => (await map()).links.length, { timeout: 30_000 }).toBe(2);
    expect((await map()).services).toMatchObject([
      { name: 'reporter', connections: 1, queues: [{ name: 'weather', wait: { count: 1 }, work: null }] },
      { kind: 'unconsumed', queues: [{ name: 'china' }] },
    ]);
  });

  test.for([
    ['small', 3000, 5],
    ['large', 400, 100_000],
  ] as const)(
    'one burst of %s messages is sampled through a bounded queue, and a search says so',
    async ([vhost, count, size]) => {
      const channel = await tracedNewsroom(vhost);
      await startFirehose(vhost);
      const queues = await rabbitApi(rabbit, 'GET', `queues/${vhost}`);
      expect(queues.filter(({ exclusive }) => exclusive)).toMatchObject([{ arguments: { 'x-max-length': 2000 } }]);
      for (let left = count; left > 0; left--) channel.publish('news', 'unheard', Buffer.alloc(size));
      await channel.waitForConfirms();
      // On a machine so slow that it is no burst, all are shown.
      const isAccountedFor = ({ total, forgotten, untraced }) => untraced > 0 || total + forgotten === count;
      await expect
        .poll(() => warren.api('GET', `${REMOTE}/messages/${vhost}?limit=1`), { timeout: 20_000 })
        .toSatisfy(isAccountedFor);
    },
  );

  test('tracing that was on already stays on', async () => {
    await tracedNewsroom('theirs');
    await rabbitApi(rabbit, 'PUT', 'vhosts/theirs', { tracing: true });
    await startFirehose('theirs');
    await warren.api('DELETE', REMOTE);
    expect(await isTracing('theirs')).toBe(true);
  });

  test('tracing is turned off when the firehose is cut, and when Warren quits', async () => {
    await tracedNewsroom('cut');
    await startFirehose('cut');
    await rabbitApi(rabbit, 'DELETE', 'connections/username/operator');
    await expect.poll(() => isTracing('cut')).toBe(false);
    expect((await status()).attachment).toMatchObject({ firehose: null, firehoseFailure: expect.any(String) });

    await startFirehose('cut');
    await warren.restart();
    expect([await isTracing('cut'), await status()]).toEqual([false, { attachment: null, leftovers: [] }]);
  });

  test('after a crash the next launch offers to undo tracing, and no password was written anywhere', async () => {
    await tracedNewsroom('crashed');
    await startFirehose('crashed');
    await warren.restart('SIGKILL');
    const { leftovers } = await status();
    expect([leftovers, await isTracing('crashed')]).toMatchObject([
      [{ vhost: 'crashed', url: managementUrl(rabbit) }],
      true,
    ]);

    const files = readdirSync(warren.dataDir, { recursive: true }).map((name) => join(warren.dataDir, String(name)));
    const written = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'latin1'));
    expect([warren.output, ...written].filter((text) => text.includes(PASSWORD))).toEqual([]);

    await warren.api('POST', `${REMOTE}/leftovers/${leftovers[0].id}`, OPERATOR);
    expect([(await status()).leftovers, await isTracing('crashed')]).toEqual([[], false]);
  });

  test("Warren imports RabbitMQ's own export, logins included", async () => {
    await newsroom('exported');
    await warren.api('POST', '/api/warren/definitions', await rabbitApi(rabbit, 'GET', 'definitions'));
    const connection = await connect(warren.amqpUrl('exported').replace('guest:guest', `operator:${PASSWORD}`));
    await connection.close();
    expect(await warren.api('GET', '/api/queues/exported?columns=name,type')).toEqual([
      { name: 'china', type: 'quorum' },
      { name: 'weather', type: 'classic' },
    ]);
  });

  test('a copy behaves as its original, and names what it lacks', async () => {
    const channel = await newsroom('copied');
    const put = (path: string, body) => rabbitApi(rabbit, 'PUT', path, body);
    await put('vhosts/copied', { description: 'the newsroom', tags: 'a', default_queue_type: 'quorum' });
    await put('operator-policies/copied/cap', { pattern: '^weather', definition: { 'max-length': 2 } });
    await put('vhost-limits/copied/max-queues', { value: 9 });
    for (const tie of ['zeta', 'alpha', 'mid', 'beta'])
      await put(`policies/copied/${tie}`, { pattern: '^weather', definition: { 'message-ttl': 600_000 } });
    await put('queues/copied/slow', {
      durable: true,
      arguments: { 'x-queue-type': 'classic', 'x-consumer-timeout': 90_000 },
    });
    await put('policies/copied/posix', { pattern: '^[[:digit:]]+$', definition: { 'max-length': 1 } });
    await put('exchanges/copied/dice', { type: 'x-random', durable: true });
    await channel.assertQueue('mine', { exclusive: true, durable: false, arguments: { 'x-queue-type': 'classic' } });
    await channel.bindQueue('weather', 'amq.headers', '', { id: { '!': 'long', value: 9007199254740993n } });
    const weather = () => rabbitApi(rabbit, 'GET', 'queues/copied/weather');
    await expect.poll(weather).toMatchObject({ policy: expect.any(String), operator_policy: 'cap' });

    await attach();
    const into = `copy-${rabbit.ports.port}`;
    await warren.api('PUT', `/api/vhosts/${into}`);
    const omissions = await warren.api('POST', `${REMOTE}/copy/copied`, { into });
    const { policy: winner } = await weather();
    expect(omissions.map(({ name, why, keys = [] }) => [name, why, ...keys])).toEqual([
      ['dice', 'unsupported'],
      ['slow', 'unsupported-keys', 'x-consumer-timeout'],
      ...(winner === 'alpha' ? [] : [['weather', 'other-policy', winner, 'alpha']]),
      ['mine', 'exclusive'],
      ['posix', 'pattern'],
    ]);
    expect(await warren.api('GET', `/api/queues/${into}/weather`)).toMatchObject({
      type: 'classic',
      effective_policy_definition: (await weather()).effective_policy_definition,
    });
    expect(await (await warren.request('GET', `/api/bindings/${into}`)).text()).toContain('9007199254740993');
    expect(await warren.api('GET', `/api/vhost-limits/${into}`)).toMatchObject([{ value: { 'max-queues': 9 } }]);
    expect(await warren.api('GET', `/api/vhosts/${into}`)).toMatchObject({
      description: 'the newsroom',
      // 3.10 has no default queue type.
      default_queue_type: rabbit.name === 'RabbitMQ 4' ? 'quorum' : 'classic',
    });
    const feed = await followRemote(warren, 'copied');
    await expect.poll(() => feed.state?.queues.get('weather')?.maxLength).toBe(2);
  });

  test("the firehose says when it is given the management port, or Warren's own", async () => {
    await tracedNewsroom('misdialled');
    await warren.api('PUT', '/api/users/operator', { password: PASSWORD, tags: '' });
    await warren.api('PUT', '/api/vhosts/misdialled');
    await warren.api('PUT', '/api/permissions/misdialled/operator', { configure: '.*', write: '.*', read: '.*' });
    const dial = (port: number) => warren.api('PUT', `${REMOTE}/firehose/misdialled`, { amqpUrl: `127.0.0.1:${port}` });
    await expect(dial(rabbit.ports.httpPort)).rejects.toThrow('does not answer in AMQP');
    await expect(dial(warren.ports.amqp)).rejects.toThrow('another broker');
    expect(await isTracing('misdialled')).toBe(false);
  });

  test('its firehose is recorded, and the recording replays into it', async () => {
    const channel = await tracedNewsroom('recorded');
    await expect(warren.api('GET', `${REMOTE}/record/recorded`)).rejects.toThrow(/409.*firehose/);
    await startFirehose('recorded');
    const response = await warren.request('GET', `${REMOTE}/record/recorded?count=1`);
    const body = Buffer.alloc(200_000, 'rain');
    channel.publish('news', 'uk.weather', body, { headers: { wind: 7 } });
    const bytes = Buffer.from(await response.arrayBuffer());
    await warren.api('DELETE', REMOTE);
    const { end } = await Recording.open({ chunks: () => new Blob([bytes]).stream() });
    expect(end).toMatchObject({ messages: 1, incomplete: { firehose: 0 } });

    await channel.purgeQueue('weather');
    const url = `amqp://127.0.0.1:${rabbit.ports.port}/recorded`;
    const replayed = await runToEnd(process.execPath, [CLI, 'replay', scratchFile('r.warren', bytes), '--url', url]);
    expect(replayed.code, replayed.output).toBe(0);
    const { content, properties } = await channel.get('weather');
    expect([content.equals(body), properties.headers]).toEqual([true, { wind: 7 }]);
  });

  test('its dead letters are grouped, returned and discarded, and the rest go back in order', async () => {
    const channel = await tracedNewsroom('triaged');
    await channel.assertQueue('dead');
    await channel.assertQueue('work', { deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
    for (const body of 'abcd') channel.sendToQueue('work', Buffer.from(body));
    await channel.waitForConfirms();
    for (let message; (message = await channel.get('work'));) channel.reject(message, false);
    const depth = async (queue) => (await channel.checkQueue(queue)).messageCount;
    await expect.poll(() => depth('dead')).toBe(4);
    const [path, address] = [`${REMOTE}/dead-letters/triaged`, { amqpUrl: `127.0.0.1:${rabbit.ports.port}` }];
    await expect(warren.api('PUT', `${path}/china`, address)).rejects.toThrow(/409.*delivery limit/);

    await warren.api('PUT', `${path}/dead`, address);
    expect((await warren.api('GET', `${path}/dead`)).groups).toMatchObject([
      { reason: 'rejected', origin: 'work', count: 4 },
    ]);
    const [, b, c] = (await warren.api('GET', `${path}/dead/messages`)).map(({ letter }) => ({ letters: [letter] }));
    expect(await warren.api('POST', `${path}/dead/return`, { ...b, to: 'gone' })).toMatchObject({ done: 0 });
    expect(await warren.api('POST', `${path}/dead/return`, b)).toMatchObject({ done: 1 });
    expect(await warren.api('POST', `${path}/dead/discard`, c)).toMatchObject({ done: 1 });
    await warren.api('PATCH', REMOTE, { writable: false });
    await expect(warren.api('PUT', `${path}/dead`, address)).rejects.toThrow(/read-only/);
    await expect.poll(() => depth('dead')).toBe(2);
    const next = async (queue) => String((await channel.get(queue)).content);
    expect([await next('work'), await next('dead'), await next('dead')]).toEqual(['b', 'a', 'd']);
  });

  test('a returned letter reaches no queue of its CC, and one of another user stays while the rest go once', async () => {
    const channel = await tracedNewsroom('copied');
    for (const queue of ['dead', 'work']) await channel.assertQueue(queue);
    const headers = { 'x-original-queue': 'work' };
    channel.sendToQueue('dead', Buffer.from('copied'), { headers, CC: 'weather' });
    channel.sendToQueue('dead', Buffer.from('signed'), { headers, userId: 'guest' });
    await channel.waitForConfirms();
    const path = `${REMOTE}/dead-letters/copied/dead`;
    await warren.api('PUT', path, { amqpUrl: `127.0.0.1:${rabbit.ports.port}` });
    expect(await warren.api('POST', `${path}/return`, { groups: [{}] })).toMatchObject({
      done: 1,
      stayed: [{ cause: 'user-id', origin: 'work', count: 1 }],
    });
    await warren.api('DELETE', path);
    const depth = async (queue) => (await channel.checkQueue(queue)).messageCount;
    await expect.poll(() => Promise.all(['work', 'weather', 'dead'].map(depth))).toEqual([1, 1, 1]);
  });

  test('when RabbitMQ goes down the last picture stays, with the reason', async () => {
    await attach();
    const feed = await followRemote(warren, 'exported');
    await expect.poll(() => feed.state?.queues.size).toBe(2);
    await rabbit.stop();
    await expect.poll(async () => (await status()).attachment.problem).toContain('does not answer');
    expect((await warren.api('GET', `${REMOTE}/vhosts/exported`)).queues).toHaveLength(2);
  });
});
