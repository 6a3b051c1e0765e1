import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect } from 'amqplib';
import { expect, test } from 'vitest';
import { scratchFile, scratchWarren } from '../support/scratch.ts';

const withConfig = (text: string, options = {}) =>
  scratchWarren({ args: ['--config', scratchFile('rabbitmq.conf', text)], ...options });

const DEFINITIONS = {
  users: [{ name: 'app', password: 'from-the-file', tags: '' }],
  vhosts: [{ name: 'shop' }],
  permissions: [{ user: 'app', vhost: 'shop', configure: '.*', write: '.*', read: '.*' }],
  queues: [{ name: 'orders', vhost: 'shop', durable: true, auto_delete: false, arguments: {} }],
  parameters: [{ component: 'shovel', vhost: 'shop', name: 'to-the-cloud', value: {} }],
};

test('the file and the environment set the login, the listeners and the limits', async () => {
  const warren = await withConfig(
    `default_user = shop\ndefault_pass = overridden\ndefault_vhost = store\nlog.console = true
     listeners.tcp.default = 0\nlisteners.ssl = none\nmanagement.tcp.port = 0\nheartbeat = 7\nmax_message_size = 1000`,
    { env: { RABBITMQ_DEFAULT_PASS: 'hunter2-secret' }, portArgs: [] },
  );
  expect(warren.output).toMatch(/rabbitmq\.conf:4: log\.console is ignored/);
  expect(warren.output).toContain(`amqp://shop:PASSWORD@localhost:${warren.ports.amqp}/store`);
  expect(warren.ports.amqps).toBe(0);
  await expect(connect(warren.amqpUrl('store'))).rejects.toThrow('403');

  const client = await connect(`amqp://shop:hunter2-secret@127.0.0.1:${warren.ports.amqp}/store`);
  expect(client.connection.heartbeat).toBe(7);
  const channel = await client.createChannel();
  const refusal = new Promise((resolve) => channel.on('error', resolve));
  channel.sendToQueue('any', Buffer.alloc(1001));
  expect(String(await refusal)).toContain('larger than configured max size 1000');
  await client.close();
  expect(warren.output).not.toContain('hunter2-secret');
});

test("the alarms' thresholds are the file's", async () => {
  const warren = await withConfig('vm_memory_high_watermark.absolute = 1MB\ndisk_free_limit.absolute = 9000TB');
  const alarms = async () => (await warren.api('GET', '/api/warren/status')).alarms.toSorted();
  await expect.poll(alarms).toEqual(['disk', 'memory']);
});

test('load_definitions imports before the first client, and says what it left out', async () => {
  const file = scratchFile('definitions.json', `\uFEFF${JSON.stringify(DEFINITIONS)}`);
  const warren = await withConfig(`load_definitions = ${file}`);
  const client = await connect(`amqp://app:from-the-file@127.0.0.1:${warren.ports.amqp}/shop`);
  await (await client.createChannel()).checkQueue('orders');
  await client.close();
  expect(warren.output).toContain('to-the-cloud');
});

test('a bad definitions file stops the start, and is named', async () => {
  const file = scratchFile('definitions.json', JSON.stringify({ ...DEFINITIONS, vhosts: [] }));
  await expect(scratchWarren({ args: ['--definitions', file] })).rejects.toThrow(
    /exited with 1:[^]*definitions\.json.*shop/,
  );
});

test("a container's folder of definitions is taken from beside the file, in the order of its names", async () => {
  const config = scratchFile('rabbitmq.conf', 'load_definitions = /etc/rabbitmq/definitions.d/');
  const folder = join(dirname(config), 'definitions.d');
  mkdirSync(folder);
  writeFileSync(join(folder, '2-queues.json'), JSON.stringify({ queues: DEFINITIONS.queues }));
  writeFileSync(join(folder, '1-vhosts.json'), JSON.stringify({ vhosts: DEFINITIONS.vhosts }));
  writeFileSync(join(folder, 'README.md'), 'Not definitions.');
  const warren = await scratchWarren({ args: ['--config', config] });
  expect(warren.output).toContain(`using ${folder}`);
  expect(await warren.api('GET', '/api/queues/shop/orders')).toMatchObject({ name: 'orders' });
});

test('TLS options that cannot be met shut that port, whatever the flags, and 0.0.0.0 waits for a login', async () => {
  const warren = await withConfig('ssl_options.verify = verify_peer\nmanagement.tcp.ip = 0.0.0.0');
  expect(warren.ports.amqps).toBe(0);
  expect(warren.output).toMatch(/TLS port stays shut.*needs ssl_options\.cacertfile/);
  expect(await warren.api('GET', '/api/warren/status')).toMatchObject({
    open: false,
    warnings: [expect.stringContaining('Add a user')],
  });
});
