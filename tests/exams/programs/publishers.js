import { confirmed, insist, json, open, PERSISTENT, range, sleep, text, transactional } from './support.js';

const ORDERS = range(100).map((id) => json({ id }));

const publisher =
  (send, options = { confirms: true }) =>
  async () => {
    const channel = await open(options);
    await send(channel);
    await channel.end();
  };

const eachOrder = (send, options) =>
  publisher(async (channel) => {
    for (const order of ORDERS) await send(channel, order);
  }, options);

const inBatches = (size) =>
  publisher(async (channel) => {
    for (let from = 0; from < ORDERS.length;) {
      for (const order of ORDERS.slice(from, from + size)) channel.sendToQueue('orders', order, PERSISTENT);
      await channel.waitForConfirms().then(
        () => (from += size),
        () => undefined,
      );
    }
  });

const inTransaction = (options) =>
  publisher(async (channel) => {
    const commit = await transactional(channel);
    for (const order of ORDERS) channel.sendToQueue('orders', order, options);
    await commit();
  }, {});

const allAtOnce = (channel) => Promise.all(ORDERS.map((order) => insist(channel, 'orders', order)));

const greeter = (queue, options, greeting = 'Hello World!') =>
  publisher(async (channel) => {
    await channel.assertQueue(queue, options);
    channel.sendToQueue('hello', text(greeting));
  }, {});

export default {
  'safe-publisher': {
    passed: {
      'confirms one at a time': eachOrder((channel, order) => insist(channel, 'orders', order)),
      'has all in flight at once': publisher(allAtOnce),
      'sends a batch of 10 again after a nack': inBatches(10),
      'sends everything again after a nack': inBatches(100),
      'commits a transaction': inTransaction(PERSISTENT),
      'declares, and backs off after a nack': publisher(async (channel) => {
        await channel.assertQueue('orders');
        for (const order of ORDERS) while (!(await confirmed(channel, 'orders', order))) await sleep(100);
      }),
      'uses two connections': () =>
        Promise.all(
          [ORDERS.slice(0, 50), ORDERS.slice(50)].map((half) =>
            publisher((channel) => Promise.all(half.map((order) => insist(channel, 'orders', order))))(),
          ),
        ),
    },
    'no-confirms': {
      'has no confirms': eachOrder((channel, order) => channel.sendToQueue('orders', order, PERSISTENT), {}),
      'sends everything three times, blindly': eachOrder((channel, order) => {
        for (let count = 0; count < 3; count++) channel.sendToQueue('orders', order, PERSISTENT);
      }, {}),
    },
    'nack-ignored': {
      'ignores nacks': eachOrder((channel, order) => confirmed(channel, 'orders', order)),
      'does not wait for confirms': eachOrder((channel, order) => channel.sendToQueue('orders', order, PERSISTENT)),
      'crashes on a nack': eachOrder((channel, order) => {
        channel.sendToQueue('orders', order, PERSISTENT);
        return channel.waitForConfirms();
      }),
      'retries only once': eachOrder(
        async (channel, order) => (await confirmed(channel, 'orders', order)) || confirmed(channel, 'orders', order),
      ),
      'sleeps in place of waiting': publisher(async (channel) => {
        void allAtOnce(channel);
        await sleep(200);
        process.exit(0);
      }),
    },
    transient: {
      'is not persistent': eachOrder((channel, order) => insist(channel, 'orders', order, {})),
      'is not persistent on a retry': eachOrder(
        async (channel, order) => (await confirmed(channel, 'orders', order)) || insist(channel, 'orders', order, {}),
      ),
      'commits transient messages': inTransaction({}),
    },
    'not-published': {
      'stops at 99': publisher((channel) =>
        Promise.all(ORDERS.slice(0, 99).map((order) => insist(channel, 'orders', order))),
      ),
      'never commits': publisher(async (channel) => {
        await transactional(channel);
        for (const order of ORDERS) channel.sendToQueue('orders', order, PERSISTENT);
      }, {}),
    },
    misrouted: { 'misspells the queue': eachOrder((channel, order) => insist(channel, 'order', order)) },
    'bad-exit': { 'exits with 3': publisher((channel) => allAtOnce(channel).then(() => (process.exitCode = 3))) },
    'never-exited': { 'leaves its connection open': async () => allAtOnce(await open({ confirms: true })) },
  },

  'hello-world': {
    passed: {
      'declares a durable queue': greeter('hello'),
      'declares a transient one': greeter('hello', { durable: false }),
    },
    misrouted: { 'declares another queue': greeter('helo') },
    vanished: { 'declares an exclusive queue': greeter('hello', { exclusive: true }) },
    unexpected: { 'says something else': greeter('hello', {}, 'Hi') },
    'not-published': { 'only declares': publisher((channel) => channel.assertQueue('hello')) },
  },
};
