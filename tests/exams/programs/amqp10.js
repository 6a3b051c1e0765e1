import { once } from 'node:events';
import { range, sleep } from './support.js';

const textOf = ({ body }) => String(body.content ?? body);
const order = (id) => JSON.stringify({ id });

/** Its `send` resolves with the outcome. The one link has no address, so each message names its own. */
async function open({ settled = false } = {}) {
  const { default: rhea } = await import('rhea');
  const { hostname: host, port, username, password, pathname } = new URL(process.env.AMQP_URL);
  const login = { host, port, username, password, hostname: `vhost:${pathname.slice(1)}`, reconnect: false };
  const connection = rhea.create_container().connect(login);
  connection.on('disconnected', () => process.exit(1));
  const sender = connection.open_sender({ target: {}, snd_settle_mode: settled ? 1 : 0 });
  const waiting = new Map();
  for (const outcome of ['accepted', 'rejected', 'released'])
    sender.on(outcome, ({ delivery }) => waiting.get(delivery)(outcome));
  await once(sender, 'sendable');
  return {
    connection,
    send(to, body, fields = { durable: true }) {
      const delivery = sender.send({ to, body, ...fields });
      return settled ? 'accepted' : new Promise((resolve) => waiting.set(delivery, resolve));
    },
    async end() {
      await sleep(0);
      connection.close();
      await once(connection, 'connection_close');
      process.exit(0);
    },
  };
}

/** Calls `handle` for one delivery at a time, and then grants one more credit. */
const consumer =
  (queue, handle, { credit = 1, renews = true, settled, ...link } = {}) =>
  async () => {
    const client = await open({ settled });
    const source = `/queues/${queue}`;
    const receiver = client.connection.open_receiver({ source, credit_window: 0, autoaccept: false, ...link });
    let turn = Promise.resolve();
    receiver.on('message', ({ message, delivery }) => {
      turn = turn.then(() => handle(client, message, delivery)).then(() => renews && receiver.add_credit(1));
    });
    receiver.add_credit(credit);
  };

const passOn = (queue) => async (client, message, delivery) => {
  while ((await client.send(`/queues/${queue}`, message.body)) === 'rejected');
  delivery.accept();
};
const work = passOn('results');

async function workLate(client, message) {
  await sleep(100);
  await client.send('/queues/results', message.body);
}

const publisher =
  ({ to = '/queues/orders', tries = Infinity, fields, settled } = {}) =>
  async () => {
    const client = await open({ settled });
    const insist = async (id) => {
      for (let left = tries; left > 0 && (await client.send(to, order(id), fields)) === 'rejected'; left--);
    };
    await Promise.all(range(100).map(insist));
    await client.end();
  };

const server = (idOf) =>
  consumer('square', async (client, message, delivery) => {
    await client.send(message.reply_to, String(textOf(message) ** 2), { correlation_id: idOf(message) });
    delivery.accept();
  });

const caller = (field, idOf) => async () => {
  const client = await open();
  const receiver = client.connection.open_receiver({
    source: { dynamic: true, capabilities: ['temporary-queue'] },
  });
  await once(receiver, 'receiver_open');
  const ask = async (item) => {
    const answer = new Promise((resolve) =>
      receiver.on(
        'message',
        ({ message }) => message.correlation_id === idOf(item) && resolve(Number(textOf(message))),
      ),
    );
    await client.send('/queues/prices', String(item), { reply_to: receiver.source.address, [field]: idOf(item) });
    const price = await Promise.race([answer, sleep(2000, null)]);
    await client.send('/queues/quotes', Buffer.from(JSON.stringify({ item, price })));
  };
  await Promise.all(range(5).map(ask));
  await client.end();
};

export default {
  'work-queue': {
    passed: { 'grants a credit of 5 over AMQP 1.0': consumer('tasks', work, { credit: 5 }) },
    hoards: {
      'grants a credit of 6': consumer('tasks', work, { credit: 6 }),
      'renews its credit as tasks arrive': consumer('tasks', workLate, { credit: 0, credit_window: 2, renews: false }),
    },
    'not-taken': { 'grants credit only once': consumer('tasks', work, { renews: false }) },
  },
  'safe-worker': {
    passed: { 'accepts after the outcome': consumer('tasks', work, { credit: 3 }) },
    'auto-ack': { 'asks for pre-settled deliveries': consumer('tasks', workLate, { snd_settle_mode: 1 }) },
    'early-ack': { 'lets its client accept for it': consumer('tasks', workLate, { autoaccept: true }) },
    'no-result': {
      'takes released for done': consumer('tasks', (client, { body }) => client.send('/queues/result', body)),
    },
  },
  'safe-publisher': {
    passed: { 'sends each order as an amqp-value until it is accepted': publisher() },
    'no-confirms': { 'sends pre-settled': publisher({ settled: true }) },
    'nack-ignored': { 'takes any outcome for success': publisher({ tries: 1 }) },
    misrouted: { 'ignores released': publisher({ to: '/queues/order' }) },
    transient: { 'leaves durable unset': publisher({ fields: {} }) },
    unexpected: {
      'sends a map in place of JSON': async () => (await open()).send('/queues/orders', { id: 1 }),
    },
  },
  'key-order': {
    passed: { 'waits for each outcome': consumer('updates', passOn('ledger'), { credit: 12 }) },
    'no-confirms': { 'passes updates on pre-settled': consumer('updates', passOn('ledger'), { settled: true }) },
  },
  'rpc-server': {
    passed: { 'answers to the address in reply_to': server((request) => request.correlation_id) },
    'uncorrelated-answer': { 'copies the message_id over AMQP 1.0': server((request) => request.message_id) },
  },
  'rpc-client': {
    passed: {
      'names each call by its message_id': caller('message_id', (item) => `call-${item}`),
      'has a ulong for its correlation_id': caller('correlation_id', (item) => item),
    },
  },
};
