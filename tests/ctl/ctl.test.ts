import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sharedWarren } from '../management/support.ts';
import { scratchDir } from '../support/scratch.ts';
import { CLI, serveWarren } from '../support/serve.ts';

const { warren, http, api, newVhost, newUser, client } = sharedWarren();

/** `args` is split at spaces; pass a list where an argument has one. */
function ctl(args: string | string[], { input = '', dataDir = warren().dataDir } = {}) {
  const argv = [CLI, 'ctl', '--data-dir', dataDir, ...(typeof args === 'string' ? args.split(' ') : args)];
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, argv, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
}

async function output(args: string | string[], options?: object) {
  const { code, stdout, stderr } = await ctl(args, options);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

test('lists queues as rabbitmqctl does, in each format, and purges and deletes them', async () => {
  const vhost = await newVhost();
  const { channel } = await client(vhost);
  await channel.assertQueue('jobs', { maxLength: 9 });
  for (const body of ['a', 'b', 'c']) channel.sendToQueue('jobs', Buffer.from(body));
  await channel.get('jobs');

  expect(await output(`list_queues -p ${vhost} name messages_ready messages_unacknowledged`)).toBe(
    `Listing queues for vhost ${vhost} ...\nname\tmessages_ready\tmessages_unacknowledged\njobs\t2\t1\n`,
  );
  expect(await output(`-s -p ${vhost} list_queues arguments`)).toBe(
    '[{"x-max-length",9},{"x-queue-type","classic"}]\n',
  );
  expect(JSON.parse(await output(`list_queues --vhost ${vhost} --formatter=json`))).toEqual([
    { name: 'jobs', messages: 3 },
  ]);
  expect(await output(`list_bindings -p ${vhost} --formatter csv destination_name routing_key`)).toBe(
    '"destination_name","routing_key"\n"jobs","jobs"\n',
  );

  expect(await ctl(`delete_queue -p ${vhost} jobs --if-empty`)).toMatchObject({
    code: 65,
    stderr: expect.stringContaining('not empty'),
  });
  await output(`purge_queue -p ${vhost} jobs`);
  expect(await output(`delete_queue -p ${vhost} jobs`)).toContain('deleted with 0 ready messages');
});

test('a boxed table gives a Chinese character two columns', async () => {
  const vhost = await newVhost();
  await (await client(vhost)).channel.assertQueue('订单队列');
  expect(await output(`-q list_queues -p ${vhost} name --formatter pretty_table`)).toBe(
    ['┌──────────┐', '│ name     │', '├──────────┤', '│ 订单队列 │', '└──────────┘', ''].join('\n'),
  );
});

test('a name cannot drive the terminal', async () => {
  const vhost = await newVhost();
  const name = 'red\u001b[31m\u009b\tcolumn';
  await (await client(vhost)).channel.assertQueue(name);
  expect(await output(`-s list_queues -p ${vhost} name`)).toBe('red\\u001b[31m\\u009b\\tcolumn\n');
  const json = await output(`list_queues -p ${vhost} name --formatter json`);
  expect([JSON.parse(json), json.trim()]).toEqual([[{ name }], expect.not.stringMatching(/\p{Cc}/u)]);
});

test("sets up a vhost and a user with a tutorial's commands", async () => {
  await output('add_vhost shop');
  await output('add_user ann', { input: 'first secret\r\n' });
  await output('set_user_tags ann management policymaker');
  await output('set_permissions -p shop ann ^ann .* .*');
  await output('set_policy -p shop short ^ann {"max-length":2} --apply-to queues --priority 3');
  await output('trace_on -p shop');
  await output(['authenticate_user', 'ann', 'first secret']);
  expect(await output('-q list_permissions -p shop')).toBe('user\tconfigure\twrite\tread\nann\t^ann\t.*\t.*\n');
  expect(await output('-s list_policies -p shop')).toBe('shop\tshort\t^ann\tqueues\t{"max-length":2}\t3\n');
  expect(await output('-s list_vhosts name tracing')).toContain('shop\ttrue');

  await output('change_password ann second');
  expect(await output('-s list_users')).toContain('ann\t[management, policymaker]');
  const { channel, closed } = await client('shop', 'ann:second');
  await channel.assertQueue('ann.q');
  await channel.consume('ann.q', () => undefined, { consumerTag: 'tag' });
  expect(await output('-s list_consumers -p shop queue_name consumer_tag ack_required')).toBe('ann.q\ttag\ttrue\n');
  expect(await output('-s list_channels user consumer_count')).toContain('ann\t1');
  expect(await output('-s list_connections user vhost state')).toContain('ann\tshop\trunning');
  await output('close_all_connections -p shop 维护');
  expect((await closed)?.message).toContain('维护');

  for (const command of [
    'clear_policy -p shop short',
    'clear_permissions -p shop ann',
    'delete_user ann',
    'delete_vhost shop',
  ])
    await output(command);
  expect([(await http('GET', 'users/ann')).status, (await http('GET', 'vhosts/shop')).status]).toEqual([404, 404]);
});

test('exports definitions to a private file, and imports them again', async () => {
  const vhost = await newVhost();
  await api('PUT', `queues/${vhost}/kept`, { durable: true });
  const file = join(warren().dataDir, 'exported.json');
  await output(['export_definitions', file]);
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o077).toBe(0);
  await api('DELETE', `vhosts/${vhost}`);
  expect(await output(['import_definitions', file, '--dry-run'])).toContain('queues: 1 new');
  expect((await http('GET', `vhosts/${vhost}`)).status).toBe(404);
  await output(['import_definitions', file]);
  expect(await api('GET', `queues/${vhost}/kept`)).toMatchObject({ durable: true });

  const input = JSON.stringify({ parameters: [{ component: 'shovel', name: 'dig', value: {} }] });
  expect(await output(`import_definitions -p ${vhost}`, { input })).toContain(
    `Left out: shovel 'dig' in vhost '${vhost}'`,
  );
});

test('status names the process and its listeners', async () => {
  expect(await output('status')).toContain(`port: ${warren().ports.amqp}, protocol: amqp\n`);
  expect(JSON.parse(await output('status --formatter json'))).toMatchObject({ pid: warren().pid, alarms: [] });
});

test.each([
  ['list_queus', 64, 'Did you mean list_queues?'],
  ['list_queues size', 64, 'Columns: name,'],
  ['delete_vhost ..', 64, 'cannot be written in a URL'],
  ['list_queues -p nowhere', 65, "Virtual host 'nowhere' does not exist"],
  ['set_policy p . {max-length:1}', 65, 'not JSON'],
  ['delete_user nobody', 67, 'User "nobody" does not exist'],
  ['add_user guest x', 70, 'already exists'],
])('%s exits with %i and says why', async (args, code, message) => {
  expect(await ctl(args)).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

test('says so when Warren is not running', async () => {
  expect(await ctl('status', { dataDir: join(warren().dataDir, 'elsewhere') })).toMatchObject({
    code: 69,
    stderr: expect.stringContaining('Warren is not running'),
  });
});

test('await_startup waits for a Warren that starts later, and gives up at its timeout', async () => {
  const dataDir = scratchDir();
  expect(await ctl('await_startup -t 0.2', { dataDir })).toMatchObject({ code: 75 });
  const waiting = ctl('await_startup', { dataDir });
  const later = await serveWarren({ dataDir });
  onTestFinished(() => later.stop());
  expect(await waiting).toEqual({ code: 0, stdout: '', stderr: '' });
});

test('the checks of start-up scripts pass, and fail when they should', async () => {
  const passing = [
    'wait /run/rabbitmq.pid',
    '-n rabbit@localhost await_online_nodes 1',
    '-q check_running',
    'check_local_alarms',
    'check_virtual_hosts',
    'check_port_connectivity',
    `check_port_listener ${warren().ports.amqp}`,
    'enable_feature_flag all',
  ];
  for (const args of passing) await output(args);
  const failing = ['await_online_nodes 3', 'check_protocol_listener mqtt', 'enable_feature_flag none'];
  expect((await Promise.all(failing.map((args) => ctl(args)))).map(({ code }) => code)).toEqual([70, 69, 64]);
  expect(await api('GET', 'warren/findings')).not.toContainEqual(expect.objectContaining({ kind: 'error' }));
});

test('sets limits, operator policies, parameters and the cluster name', async () => {
  const vhost = await newVhost();
  const [user] = (await newUser('', vhost)).split(':');
  await output(`set_vhost_limits -p ${vhost} {"max-queues":5}`);
  await output(`set_operator_policy -p ${vhost} cap . {"max-length":1}`);
  await output(`set_user_limits ${user} {"max-channels":5}`);
  await output(`set_user_limits ${user} {"max-connections":2}`);
  await output(`clear_user_limits ${user} max-channels`);
  await output('set_cluster_name shop');
  expect(await output(`-s list_parameters -p ${vhost}`)).toMatch(
    /^operator_policy\tcap\t.*"max-length":1.*\nvhost-limits\tlimits\t{"max-queues":5}\n$/,
  );
  expect(await output(`-q list_user_limits --user ${user}`)).toBe('{"max-connections":2}\n');
  expect(await output('-s list_global_parameters')).toBe('cluster_name\t"shop"\n');
  expect(JSON.parse(await output('cluster_status --formatter json')).cluster_name).toBe('shop');
  expect((await client(vhost, `${user}:secret`)).connection.connection.serverProperties.cluster_name).toBe('shop');

  await output(`clear_vhost_limits -p ${vhost}`);
  await output(`clear_operator_policy -p ${vhost} cap`);
  expect(await output(`-s list_parameters -p ${vhost}`)).toBe('');
});

test('a protected vhost is not deleted until its protection is lifted', async () => {
  const vhost = await newVhost();
  await output(`enable_vhost_deletion_protection ${vhost}`);
  expect(await ctl(`delete_vhost ${vhost}`)).toMatchObject({ code: 65, stderr: expect.stringContaining('protected') });
  await output(`disable_vhost_deletion_protection ${vhost}`);
  await output(`delete_vhost ${vhost}`);
});

test('taking a permission from a user who consumes cancels the consumer, and says that RabbitMQ would not', async () => {
  const vhost = await newVhost();
  const login = await newUser('', vhost);
  const [user] = login.split(':');
  expect(await output(`set_permissions -p ${vhost} ${user} .* .* .*`)).not.toContain('RabbitMQ');
  const { channel } = await client(vhost, login);
  await channel.assertQueue('q');
  const seen = [];
  await channel.consume('q', (message) => seen.push(message));
  expect(await output(`clear_permissions -p ${vhost} ${user}`)).toContain('RabbitMQ would let them run on');
  await expect.poll(() => seen).toEqual([null]);
});
