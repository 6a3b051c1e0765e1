import { join } from 'node:path';
import { connect } from 'amqplib';
import { expect, onTestFinished, test } from 'vitest';
import { startBroker } from '../../main/library/index.ts';
import { runToEnd, scratchDir } from '../support/scratch.ts';

const cwd = join(import.meta.dirname, 'bodies');

async function run(command, ...args) {
  const { code, output } = await runToEnd(command, args, { cwd });
  expect(code, output).toBe(0);
  return output;
}

async function started(options?) {
  const broker = await startBroker(options);
  onTestFinished(() => broker.stop());
  return broker;
}

test('reads what Java serialises', async () => {
  const broker = await started();
  const connection = await connect(broker.url);
  const channel = await connection.createConfirmChannel();
  channel.publish('amq.topic', 'java', Buffer.from(await run('java', '-Dfile.encoding=UTF-8', 'Orders.java'), 'hex'));
  await channel.waitForConfirms();
  await connection.close();

  expect((await broker.waitFor({ field: 'items.sku = A-1' })).decoded).toEqual({
    '@class': 'Orders$Order',
    id: '9007199254740993',
    number: 42,
    buyer: '北京 🐇',
    status: 'PAID',
    again: 'PAID',
    total: '-19.90',
    ratio: 0.3,
    counts: [1, 2],
    raw: 'base64(//4=)',
    uuid: 'f47ac10b-58cc-4372-a567-0e02b2c3d479',
    date: '1970-01-01T00:00:00.000Z',
    instant: '2024-05-06T07:08:09.120Z',
    day: '2024-05-06',
    local: '2024-05-06T07:08:00',
    offset: '2024-05-06T07:08:09.5+02:00',
    items: [{ '@class': 'Orders$Item', sku: 'A-1', count: 2 }],
    fixed: ['a', 'b'],
    streamed: ['c'],
    sorted: ['x', 'y'],
    linked: { k: 1 },
    small: { 1: 'one' },
    shared: { c: 'd' },
    self: '(circular)',
  });
});

test('reads what Celery, protoc’s code, msgpack and cbor2 write', async () => {
  const dir = scratchDir();
  const python = join(dir, 'bin', 'python');
  await run('python3', '-m', 'venv', dir);
  await run(python, '-m', 'pip', 'install', '-q', 'celery', 'msgpack', 'cbor2', 'grpcio-tools', 'pika');
  await run(python, '-m', 'grpc_tools.protoc', '-I.', `--python_out=${dir}`, 'shop.proto');
  const broker = await started({ protos: [join(cwd, 'shop.proto')] });
  await run(python, '-B', 'publish.py', broker.url, dir);

  const found = await broker.messages({ field: 'order.id = 42' });
  expect(found.map(({ formats }) => formats.join())).toEqual([
    'msgpack',
    'cbor',
    'protobuf',
    'json,celery',
    'deflate,json,celery',
    'deflate,msgpack,celery',
    'json,celery',
  ]);
  const [msgpack, cbor, protobuf, ...tasks] = found.map(({ decoded }) => decoded);
  const [big, at] = ['18446744073709551615', '2024-05-06T00:00:00.000Z'];
  const order = { id: 42, big, at, raw: 'base64(//4=)', 7: null };
  expect(msgpack).toEqual({ order });
  const uuid = '00000000-0000-0000-0000-000000000001';
  expect(cbor).toEqual({ order: { ...order, price: '19.90', huge: '-1180591620717411303424', uuid, tags: ['a'] } });
  expect(protobuf).toEqual({
    order: {
      id: 42,
      status: 'PAID',
      earlier: 'NEW',
      items: [{ sku: 'A-1', price: 19.9 }],
      changes: [-1, 300],
      stock: { 'A-1': 0 },
      big,
      debt: -5,
      at,
      coupon: 'SAVE',
      extra: { list: [1, null, true], name: 'x' },
      gift: { type_url: 'type.googleapis.com/shop.Order.Item', value: { sku: 'G', price: 0 } },
      card: 'visa',
    },
  });
  for (const task of tasks)
    expect(task).toMatchObject({ task: 'shop.charge', args: [7], kwargs: { order: { id: 42 } } });
  expect(await broker.messages({ field: 'task = shop.charge' })).toHaveLength(4);
});
