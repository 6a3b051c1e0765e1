import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { sharedWarren } from '../management/support.ts';

const { warren, client } = sharedWarren();

async function admin(...args: string[]) {
  const { stdout } = await promisify(execFile)('rabbitmqadmin', [
    '--host=127.0.0.1',
    `--port=${warren().ports.http}`,
    ...args,
  ]);
  return stdout;
}
const inShop = (command: string) => admin('--vhost=shop', ...command.split(' '));
const listed = async (command: string) => JSON.parse(await inShop(`--format=raw_json ${command}`));

test("Debian's rabbitmqadmin declares, publishes, gets, lists, exports, imports and deletes", async () => {
  await admin('declare', 'vhost', 'name=shop');
  for (const command of [
    'declare user name=ann password=secret tags=management',
    'declare permission vhost=shop user=ann configure=.* write=.* read=.*',
    'declare exchange name=orders type=topic',
    'declare queue name=packing queue_type=quorum',
    'declare binding source=orders destination=packing routing_key=order.*',
    'declare policy name=short pattern=^pack definition={"max-length":5} apply-to=queues',
    'declare operator_policy name=cap pattern=.* definition={"message-ttl":600000}',
    'declare vhost_limit vhost=shop name=max-queues value=9',
  ]) {
    expect(await inShop(command)).toContain('declared');
  }

  expect(await inShop('publish exchange=orders routing_key=order.new payload=hello')).toContain('Message published\n');
  expect(await inShop('publish exchange=orders routing_key=other payload=lost')).toContain('NOT routed');
  expect(await inShop('--format=tsv list queues')).toBe('name\tmessages\npacking\t1\n');
  expect(await listed('get queue=packing ackmode=ack_requeue_false')).toMatchObject([
    { payload: 'hello', routing_key: 'order.new' },
  ]);
  expect(await admin('show', 'overview')).toContain('4.3.0');

  const { channel, closed } = await client('shop', 'ann:secret');
  await channel.consume('packing', () => undefined);
  for (const kind of [
    'connections',
    'channels',
    'consumers',
    'exchanges',
    'bindings',
    'users',
    'vhosts',
    'permissions',
    'nodes',
    'parameters',
    'policies',
    'operator_policies',
    'vhost_limits',
  ]) {
    expect(await inShop(`list ${kind}`), kind).toMatch(/^\+-/);
  }
  const [{ name }] = await listed('list connections');
  await admin('close', 'connection', `name=${name}`);
  expect((await closed)?.message).toContain('CONNECTION_FORCED');

  const file = join(warren().dataDir, 'shop.json');
  await admin('--vhost=shop', 'export', file);
  await inShop('purge queue name=packing');
  await inShop('delete binding source=orders destination_type=queue destination=packing properties_key=order.%2A');
  await inShop('delete queue name=packing');
  await inShop('delete exchange name=orders');
  expect(await listed('list bindings')).toEqual([]);
  await admin('--vhost=shop', 'import', file);
  expect(await listed('list bindings')).toMatchObject([{ source: '' }, { source: 'orders', routing_key: 'order.*' }]);

  await expect(inShop('declare queue name=packing durable=false')).rejects.toThrow("inequivalent arg 'durable'");
});
