import { expect } from 'vitest';
import { FULL_PERMISSION } from '../../broker/core/index.ts';
import { bodies, collect, send, test } from './support.ts';

const policy = (pattern: string, definition) => ({ name: 'p', pattern, definition, applyTo: 'all', priority: 0 });

async function listed(insight) {
  return (await insight.get('readiness/%2F')).items.map(({ code, subject }) => `${code} ${subject.name}`);
}

/** One run of the program `shop`, which is not guest unless it says so. */
async function run(broker, work, options = {}) {
  const login = { username: 'shop', password: 'shop', clientProperties: { connection_name: 'shop' } };
  const channel = await broker.channel({ confirm: true, ...login, ...options });
  await work(channel);
  await channel.model.close();
  await expect.poll(() => broker.core.clients.size).toBe(0);
}

const idle = () => undefined;
const LOCATOR = { 'x-queue-master-locator': 'min-masters' };

async function listen(channel, key: string) {
  const { queue } = await channel.assertQueue('', { exclusive: true });
  await channel.bindQueue(queue, 'amq.topic', key);
}

/** Each is a mistake, what the list then says, and its advice followed to the letter. */
const CASES = {
  'a transient queue': [
    (broker) => run(broker, (channel) => channel.assertQueue('jobs', { durable: false })),
    'transient-queue jobs',
    (broker) => run(broker, (channel) => channel.deleteQueue('jobs').then(() => channel.assertQueue('jobs'))),
  ],
  'a transient queue that has gone': [
    (broker) =>
      run(broker, (channel) =>
        channel.assertQueue('', { durable: false, autoDelete: true }).then(({ queue }) => collect(channel, queue)),
      ),
    'transient-queue amq.gen-…',
    (broker) => run(broker, (channel) => channel.assertQueue('', { durable: true, autoDelete: true })),
  ],
  'a master locator': [
    (broker) => run(broker, (channel) => channel.assertQueue('jobs', { arguments: LOCATOR })),
    'master-locator jobs',
    (broker) => run(broker, (channel) => channel.deleteQueue('jobs').then(() => channel.assertQueue('jobs'))),
  ],
  'a master locator on a queue that has gone': [
    (broker) => run(broker, (channel) => channel.assertQueue('mine', { exclusive: true, arguments: LOCATOR })),
    'master-locator mine',
    (broker) => run(broker, (channel) => channel.assertQueue('mine', { exclusive: true })),
  ],
  'a master locator in a policy': [
    (_, vhost) => vhost.policies.put('policy', policy('.', { 'queue-master-locator': 'random', expires: 9 })),
    'master-locator p',
    (_, vhost) => vhost.policies.put('policy', policy('.', { expires: 9 })),
  ],
  'three # in a binding': [
    (broker) =>
      run(broker, (channel) => channel.assertQueue('q').then(() => channel.bindQueue('q', 'amq.topic', '#.#.a.#'))),
    'topic-wildcards amq.topic → q (#.#.a.#)',
    (broker) =>
      run(broker, async (channel) => {
        await channel.unbindQueue('q', 'amq.topic', '#.#.a.#');
        await channel.bindQueue('q', 'amq.topic', '#.a.#');
        await channel.bindQueue('q', 'amq.direct', '#.#.#');
      }),
  ],
  'three # in a binding that has gone': [
    (broker) => run(broker, (channel) => listen(channel, '#.#.a.#').then(() => listen(channel, 'b'))),
    'topic-wildcards amq.topic → amq.gen-… (#.#.a.#)',
    (broker) => run(broker, (channel) => listen(channel, '#.a.#')),
  ],
  'a pattern in a policy': [
    (_, vhost) => vhost.policies.put('operator-policy', policy('^\\u8ba2\\u5355', { expires: 9 })),
    'pattern p',
    (_, vhost) => vhost.policies.put('operator-policy', policy('^订单', { expires: 9 })),
  ],
  'a pattern in a permission': [
    ({ core: { users } }) => users.setPermission(users.get('shop'), '/', { ...FULL_PERMISSION, read: '[^]*' }),
    'pattern shop',
    ({ core: { users } }) => users.setPermission(users.get('shop'), '/', FULL_PERMISSION),
  ],
  'a global prefetch': [
    (broker) => run(broker, (channel) => channel.prefetch(9, true).then(() => channel.prefetch(3))),
    'global-prefetch shop',
    (broker) => run(broker, (channel) => channel.prefetch(9, false)),
  ],
  'a small frame_max': [
    (broker) => run(broker, idle, { frameMax: 4096 }),
    'small-frame-max shop',
    (broker) => run(broker, idle, { frameMax: 8192 }),
  ],
  guest: [
    (broker) => run(broker, idle, { username: 'guest', password: 'guest' }),
    'guest-login shop',
    (broker) => run(broker, idle),
  ],
  'a delayed exchange': [
    (broker) =>
      run(broker, (channel) =>
        channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } }),
      ),
    'delayed-exchange later',
    (broker) =>
      run(broker, async (channel) => {
        await channel.deleteExchange('later');
        await channel.assertQueue('wait', {
          arguments: { 'x-message-ttl': 1, 'x-dead-letter-exchange': 'amq.fanout' },
        });
        await channel.assertQueue('due');
        await channel.bindQueue('due', 'amq.fanout', '');
        const received = await collect(channel, 'due');
        await send(channel, '', 'wait');
        await expect.poll(() => bodies(received)).toEqual(['hello']);
      }),
  ],
};

for (const [name, [mistake, item, advice]] of Object.entries(CASES)) {
  test(`lists ${name}, until its advice is followed`, async ({ broker, insight }) => {
    const vhost = broker.core.vhosts.get('/');
    insight.addUser('shop', {});
    await mistake(broker, vhost);
    expect(await listed(insight)).toEqual([item]);
    await advice(broker, vhost);
    expect(await listed(insight)).toEqual([]);
  });
}

test("another user's permission is listed to administrators alone", async ({ insight }) => {
  insight.addUser('odd', { read: '\\u0041' });
  expect([await listed(insight), await listed(insight.addUser('plain', {}))]).toEqual([['pattern odd'], []]);
});
