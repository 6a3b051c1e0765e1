import { confirmed, consumer, json, open, parse, poller, sleep, transactional } from './support.js';

const result = (channel, task) => channel.sendToQueue('results', json({ id: parse(task).id }));

function work(channel, task) {
  result(channel, task);
  channel.ack(task);
}

function ackFirst(channel, task) {
  channel.ack(task);
  result(channel, task);
}

const onTasks = (handle, options) => consumer('tasks', handle, options);

const withSecond = (options, handle) => async () => {
  const out = await open(options);
  await onTasks((channel, task) => handle(channel, task, out), { prefetch: 3 })();
};

export default {
  'safe-worker': {
    passed: {
      'subscribes with no prefetch': onTasks(work),
      'subscribes with a prefetch of 1': onTasks(work, { prefetch: 1 }),
      polls: poller('tasks', work),
      'polls, and exits when the queue is empty': poller('tasks', work, { stops: true }),
      async 'declares both queues'() {
        const channel = await open();
        for (const queue of ['tasks', 'results']) await channel.assertQueue(queue);
        await channel.consume('tasks', (task) => work(channel, task));
      },
      'finishes tasks out of order': onTasks(async (channel, task) => {
        await sleep(130 - parse(task).id * 10);
        work(channel, task);
      }),
      'waits for each confirm': onTasks(
        async (channel, task) => {
          if (await confirmed(channel, 'results', task.content)) channel.ack(task);
        },
        { confirms: true, prefetch: 4 },
      ),
      'acks in batches': onTasks((channel, task, memory) => {
        result(channel, task);
        clearTimeout(memory.timer);
        memory.timer = setTimeout(() => channel.ack(task, true), 50);
      }),
      'publishes each result twice': onTasks((channel, task) => {
        result(channel, task);
        work(channel, task);
      }),
      'requeues each task once': onTasks((channel, task) =>
        task.fields.redelivered ? work(channel, task) : channel.nack(task),
      ),
      'publishes on a second connection, and waits for the confirm': withSecond(
        { confirms: true },
        async (channel, task, out) => {
          if (await confirmed(out, 'results', task.content)) channel.ack(task);
        },
      ),
      'opens and closes a connection for each result': onTasks(
        async (channel, task) => {
          const out = await open();
          result(out, task);
          await out.end();
          channel.ack(task);
        },
        { prefetch: 2 },
      ),
      async 'publishes on a second channel'() {
        const channel = await open({ prefetch: 5 });
        const out = await channel.sibling();
        await channel.consume('tasks', (task) => {
          result(out, task);
          channel.ack(task);
        });
      },
      async 'works on two connections, each with its own results'() {
        await Promise.all(
          [1, 2].map(onTasks((channel, task) => sleep(20).then(() => work(channel, task)), { prefetch: 1 })),
        );
      },
      async 'acks first, but in a transaction'() {
        const channel = await open({ prefetch: 1 });
        const commit = await transactional(channel);
        await channel.consume('tasks', async (task) => {
          ackFirst(channel, task);
          await commit();
        });
      },
    },
    'auto-ack': {
      'subscribes with auto-ack': onTasks(result, { noAck: true }),
      'polls with auto-ack': poller('tasks', result, { noAck: true }),
    },
    'early-ack': {
      'acks just before it publishes': onTasks(ackFirst),
      'does so with a prefetch of 1': onTasks(ackFirst, { prefetch: 1 }),
      'does so when it polls': poller('tasks', ackFirst),
      'does so for one task only': onTasks((channel, task) => (parse(task).id === 11 ? ackFirst : work)(channel, task)),
      'skips redeliveries': onTasks((channel, task) =>
        task.fields.redelivered ? channel.ack(task) : work(channel, task),
      ),
      'forgets to await its work': onTasks((channel, task) => {
        void sleep(5).then(() => result(channel, task));
        channel.ack(task);
      }),
      'acks all earlier tasks with a later one': onTasks(async (channel, task) => {
        if (parse(task).id === 1) await sleep(2000);
        result(channel, task);
        channel.ack(task, true);
      }),
      'publishes on a second connection without confirms': withSecond({}, async (channel, task, out) => {
        result(out, task);
        await sleep(30);
        channel.ack(task);
      }),
      'does not wait for the confirm on a second connection': withSecond({ confirms: true }, (channel, task, out) => {
        result(out, task);
        channel.ack(task);
      }),
      async 'works on two connections, and publishes on one without confirms'() {
        const channels = [await open({ prefetch: 1 }), await open({ prefetch: 1 })];
        const handle = (channel) => async (task) => {
          await sleep(100);
          result(channels[0], task);
          channel.ack(task);
        };
        await Promise.all(channels.map((channel) => channel.consume('tasks', handle(channel))));
      },
      'publishes to the wrong queue': onTasks((channel, task) => {
        channel.sendToQueue('result', task.content);
        channel.ack(task);
      }),
    },
    'not-acked': {
      'never acks': onTasks(result),
      'never acks, with a prefetch': onTasks(result, { prefetch: 2 }),
      async 'never commits its acks'() {
        const [channel, out] = [await open(), await open()];
        await transactional(channel);
        await channel.consume('tasks', (task) => {
          result(out, task);
          channel.ack(task);
        });
      },
    },
    vanished: {
      async 'empties the results as it starts'() {
        const channel = await open();
        await channel.purgeQueue('results');
        await channel.consume('tasks', (task) => work(channel, task));
      },
    },
    rejected: {
      'rejects in place of an ack': onTasks((channel, task) => {
        result(channel, task);
        channel.reject(task, false);
      }),
    },
    loop: { 'requeues for ever': onTasks((channel, task) => channel.nack(task), { prefetch: 1 }) },
    'not-taken': {
      'only connects': open,
      async 'purges the tasks'() {
        const channel = await open();
        await channel.purgeQueue('tasks');
        await channel.end();
      },
    },
    unexpected: {
      async 'makes results up'() {
        (await open()).sendToQueue('results', json({ id: 1 }));
      },
      'publishes another body': onTasks((channel) => channel.sendToQueue('results', Buffer.from('done'))),
    },
    flood: {
      async 'publishes without end'() {
        const channel = await open();
        setInterval(() => {
          for (let count = 0; count < 500; count++) channel.sendToQueue('nowhere', json(count));
        }, 1);
      },
    },
    'never-connected': { hangs: () => void setInterval(() => undefined, 1000) },
    'exited-unconnected': { 'does nothing': () => undefined },
  },

  'work-queue': {
    passed: { 'has a prefetch of 5': onTasks(work, { prefetch: 5 }), polls: poller('tasks', work, { stops: true }) },
    hoards: { 'has no prefetch': onTasks(work), 'has a prefetch of 6': onTasks(work, { prefetch: 6 }) },
    'auto-ack': { 'has a prefetch, but auto-ack': onTasks(result, { prefetch: 1, noAck: true }) },
    'early-ack': { 'acks first': onTasks(ackFirst, { prefetch: 1 }) },
  },
};
