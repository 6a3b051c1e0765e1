import {
  all,
  consumer,
  consumers,
  counted,
  drained,
  empty,
  form,
  producer,
  queue,
  waiting,
  when,
  type Lesson,
  type Seen,
  type Driver,
} from '../../kit/index.ts';

const CALLER = { body: 'Question {n}', calls: 'series', timeoutMs: 20_000 } as const;
const base = [queue('rpc'), consumer('server', 'rpc', { workMs: 500 }), producer('client', '', 'rpc', CALLER)];
const serverDown = [
  ...base,
  consumer('server', 'rpc', { workMs: 500, running: false }),
  producer('client', '', 'rpc', { ...CALLER, timeoutMs: 1500 }),
];

const ask = (driver: Driver): Promise<number> => driver.send('client');
const start = (driver: Driver): Promise<void> => driver.start('server');

/** The queues to which anything but a request was sent. */
const replyQueues = (seen: Seen): string[] =>
  seen.events('published').flatMap(({ route }) => route.queues.filter((name) => name !== 'rpc'));

const overtaken = when((seen) => {
  const finished = seen.events('acked').filter((event) => event.queue === 'rpc');
  return finished.some(({ message }, index) => message < (finished[index - 1]?.message ?? 0));
});

export const lesson: Lesson = {
  chapter: 'patterns',
  minutes: 8,
  steps: [
    {
      id: 'reply-to',
      scene: base,
      prediction: { options: ['broker', 'server'], answer: 'server' },
      controls: { ask },
      goals: { asked: counted('rpc', 'delivered'), answered: when((seen) => replyQueues(seen).length > 0) },
      spotlight: ['client'],
    },
    {
      id: 'correlation',
      scene: [
        ...base,
        consumer('server', 'rpc', { workMs: 2000, arguments: { 'x-priority': 1 } }),
        consumer('server-2', 'rpc', { workMs: 200 }),
      ],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { two: (driver) => Promise.all([ask(driver), ask(driver)]) },
      goals: { overtaken },
      spotlight: ['client'],
    },
    {
      id: 'direct',
      scene: base,
      prediction: { options: ['0', '1'], answer: '0' },
      controls: {
        ask: form({ via: ['exclusive', 'direct'] }, async (driver, { via }) => {
          await driver.change('client', { replyQueue: via === 'direct' ? 'direct' : 'exclusive' });
          await ask(driver);
        }),
      },
      goals: { replied: when((seen) => replyQueues(seen).some((name) => name.startsWith('amq.rabbitmq.reply-to'))) },
      solution: [['ask', { via: 'direct' }]],
      spotlight: ['client'],
    },
    {
      id: 'timeout',
      scene: serverDown,
      prediction: { options: ['cancelled', 'runs'], answer: 'runs' },
      controls: { ask, start },
      goals: { waiting: waiting('rpc', 1), late: drained('rpc') },
      judged: 'inOrder',
      spotlight: ['client', 'server'],
    },
    {
      id: 'expiry',
      scene: serverDown,
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        ask: form({ expires: ['off', 'on'] }, (driver, { expires }) =>
          driver.send('client', { expirationMs: expires === 'on' ? 1500 : undefined }),
        ),
        start,
      },
      goals: { expired: counted('rpc', 'expired'), clean: all(consumers('rpc', 1), empty('rpc')) },
      judged: 'inOrder',
      solution: [['ask', { expires: 'on' }], counted('rpc', 'expired'), 'start'],
      spotlight: ['client', 'server'],
    },
  ],
};
