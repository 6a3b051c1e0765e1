import { connect } from 'amqplib';
import { expect, onTestFinished, test } from 'vitest';
import { scratchDir, scratchFile, scratchWarren } from '../support/scratch.ts';

const withConfig = (text: string, options = {}) =>
  scratchWarren({ args: ['--config', scratchFile('rabbitmq.conf', text)], ...options });

/** A channel on a connection of its own. `failure` resolves with the words of the error that closes either. */
async function channelTo(url: string) {
  const client = await connect(url);
  onTestFinished(() => client.close().catch(() => undefined));
  const channel = await client.createConfirmChannel();
  const failure = new Promise((resolve) =>
    [client, channel].map((one) => one.on('error', ({ message }) => resolve(message))),
  );
  return Object.assign(channel, { client, failure });
}

const DEFAULTS = `
  default_queue_type = quorum
  default_limits.vhosts.2.max_queues = 9
  default_limits.vhosts.1.pattern = ^shop
  default_limits.vhosts.1.max_queues = 1
  default_policies.operator.Cap.queue_pattern = ^orders
  default_policies.operator.Cap.message_ttl = 1h30m
  default_policies.operator.Cap.max_length_bytes = 2KB
  default_users.Ann\\.Lee.vhost_pattern = ^shop
  default_users.Ann\\.Lee.password = 'p#ss'
  default_users.Ann\\.Lee.tags = monitoring, policymaker
  default_users.Ann\\.Lee.configure = ^orders`;

test('a new vhost takes the default queue type, limits, operator policies and users', async () => {
  const warren = await withConfig(DEFAULTS);
  await warren.api('PUT', '/api/vhosts/shop', {});
  const channel = await channelTo(`amqp://Ann.Lee:p%23ss@127.0.0.1:${warren.ports.amqp}/shop`);
  await channel.assertQueue('orders');
  expect(await warren.api('GET', '/api/queues/shop/orders')).toMatchObject({
    type: 'quorum',
    operator_policy: 'Cap',
    effective_policy_definition: { 'message-ttl': 5_400_000, 'max-length-bytes': 2048 },
  });
  await expect(channel.assertQueue('orders.2')).rejects.toThrow("queue limit in vhost 'shop' (1)");
  expect((await warren.api('GET', '/api/users/Ann.Lee')).tags).toEqual(['monitoring', 'policymaker']);
  expect(await warren.api('GET', '/api/users/Ann.Lee/permissions')).toMatchObject([
    { vhost: 'shop', configure: '^orders' },
  ]);
  expect(await warren.api('GET', '/api/vhost-limits/%2F')).toMatchObject([{ value: { 'max-queues': 9 } }]);
  expect(warren.output).not.toContain('warning');
});

test('says which defaults came too late for a data directory', async () => {
  const dataDir = scratchDir();
  await (await scratchWarren({ dataDir })).stop();
  const warren = await withConfig(`${DEFAULTS}\ndefault_permissions.write = ^mine`, { dataDir });
  expect(warren.output).toContain(
    "Vhost '/' exists already, so it has not taken default_queue_type, default_limits, default_policies:",
  );
  expect(warren.output).toContain('only seed a new data directory');
});

test('the default user has only the tags and permissions that the file gives', async () => {
  const warren = await withConfig(
    'default_user_tags.management = true\ndefault_permissions.configure = ^mine\ncluster_name = one',
  );
  expect((await warren.api('GET', '/api/users/guest')).tags).toEqual(['management']);
  const channel = await channelTo(warren.amqpUrl());
  expect(channel.client.connection.serverProperties.cluster_name).toBe('one');
  await channel.assertQueue('mine');
  await expect(channel.assertQueue('yours')).rejects.toThrow('403');
});

test('the limits of the node refuse one too many, and the coach names the key', async () => {
  const warren = await withConfig(`
    max_channels = 7
    max_connections = 3
    channel_max_per_node = 2
    consumer_max_per_channel = 1
    vhost_max = 1
    cluster_queue_limit = 1
    cluster_exchange_limit = 8
    queue_types.stream.enabled = false
    exchange_types.local_random.enabled = false`);
  const refusal = async (act) => {
    const channel = await channelTo(warren.amqpUrl());
    await act(channel).catch(() => undefined);
    const words = await channel.failure;
    await channel.client.close().catch(() => undefined);
    await expect.poll(async () => (await warren.api('GET', '/api/connections')).length).toBe(1);
    return words;
  };
  const kept = await channelTo(warren.amqpUrl());
  expect(kept.client.connection.channelMax).toBe(7);
  expect(await refusal((channel) => channel.assertQueue('s', { arguments: { 'x-queue-type': 'stream' } }))).toMatch(
    /541.*disabled/,
  );
  expect(await refusal((channel) => channel.assertExchange('r', 'x-local-random'))).toMatch(/406.*disabled/);
  const stream = { queues: [{ name: 's', vhost: '/', durable: true, type: 'stream' }] };
  await expect(warren.api('POST', '/api/definitions', stream)).rejects.toThrow(/queues\[0\].*disabled/);
  await kept.assertQueue('q');
  await kept.assertExchange('x', 'direct');
  await kept.assertExchange('x', 'direct');
  expect(await refusal((channel) => channel.assertQueue('more'))).toContain('queue limit in cluster (1)');
  expect(await refusal((channel) => channel.assertExchange('more', 'direct'))).toContain('exchange limit of 8');
  expect(await refusal((channel) => channel.client.createChannel())).toContain('maximum allowed limit of 2');
  const consumeTwice = async (channel) => (
    await channel.consume('q', () => undefined),
    channel.consume('q', () => undefined)
  );
  expect(await refusal(consumeTwice)).toContain('reached maximum (1) of consumers');
  expect(await (await warren.request('PUT', '/api/vhosts/more', {})).text()).toContain('vhost limit of 1');

  const advice = (await warren.api('GET', '/api/warren/findings'))
    .map(({ text }) => `${text.title} ${text.why}`)
    .join('\n');
  for (const line of [
    'queue_types.stream.enabled = false',
    'exchange_types.local_random.enabled = false',
    'cluster_queue_limit = 1',
    'channel_max_per_node = 2',
    'consumer_max_per_channel = 1',
  ]) {
    expect(advice).toContain(line);
  }

  const others = [await connect(warren.amqpUrl()), await connect(warren.amqpUrl())];
  await expect(connect(warren.amqpUrl())).rejects.toThrow();
  for (const other of others) await other.close();
});

test('relaxes the redeclaration of a quorum queue, and stamps incoming messages', async () => {
  const warren = await withConfig(`
    quorum_queue.property_equivalence.relaxed_checks_on_redeclaration = true
    message_interceptors.incoming.set_header_timestamp.overwrite = false
    message_interceptors.incoming.set_header_routing_node.overwrite = true`);
  const channel = await channelTo(warren.amqpUrl());
  await channel.assertQueue('q', { arguments: { 'x-queue-type': 'quorum' } });
  await channel.assertQueue('q');

  const before = Date.now();
  channel.sendToQueue('q', Buffer.from('own'), { timestamp: 5, headers: { 'x-routed-by': 'me', kept: 1 } });
  channel.sendToQueue('q', Buffer.from('bare'));
  await channel.waitForConfirms();
  const [own, bare] = [await channel.get('q'), await channel.get('q')];
  expect(own.properties).toMatchObject({ timestamp: 5, headers: { 'x-routed-by': 'warren@localhost', kept: 1 } });
  expect(bare.content.toString()).toBe('bare');
  expect(bare.properties.headers.timestamp_in_ms).toBeGreaterThanOrEqual(before);
  expect(bare.properties.timestamp).toBe(Math.floor(bare.properties.headers.timestamp_in_ms / 1000));

  await expect(channel.assertQueue('q', { maxLength: 1 })).rejects.toThrow("inequivalent arg 'x-max-length'");
});

test('a vhost that the definitions bring takes the defaults too', async () => {
  const definitions = { vhosts: [{ name: 'shop' }], queues: [{ name: 'orders', vhost: 'shop', durable: true }] };
  const file = scratchFile('definitions.json', JSON.stringify(definitions));
  const warren = await withConfig(`${DEFAULTS}\nload_definitions = ${file}`);
  expect(await warren.api('GET', '/api/queues/shop/orders')).toMatchObject({ type: 'quorum', operator_policy: 'Cap' });
  expect(await warren.api('GET', '/api/users/Ann.Lee/permissions')).toMatchObject([{ vhost: 'shop' }]);
  expect(await warren.api('GET', '/api/vhost-limits/shop')).toMatchObject([{ value: { 'max-queues': 1 } }]);
});
