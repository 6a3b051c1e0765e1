import {
  all,
  bind,
  consumer,
  delivered,
  exchange,
  follow,
  noticed,
  online,
  producer,
  queue,
  receiverOf,
  requeued,
  restart,
  restartWitness,
  sentAfter,
  subscriber,
  unattended,
  waitingIn,
  type Driver,
  type Lesson,
  type Origin,
} from '../../kit/index.ts';

const base = [queue('jobs'), producer('app', '', 'jobs', { body: 'Job {n}', persistent: true })];
const send = (driver: Driver): Promise<number> => driver.send('app');
const cut = (driver: Driver): Promise<void> => driver.cut('worker');
const crash = (driver: Driver): Promise<void> => driver.restart('crash');

const QUORUM = { 'x-queue-type': 'quorum' };

const job: Origin = { to: 'jobs' };
const missed: Origin = { exchange: 'prices', to: 0 };
const toNewcomer = delivered(undefined, (delivery, { arrivals }) =>
  arrivals.some(({ id }) => id === receiverOf(delivery)?.id),
);

export const lesson: Lesson = {
  chapter: 'reliability',
  minutes: 10,
  provokes: ['missed-heartbeats', 'unroutable', 'lost-in-restart'],
  steps: [
    {
      id: 'cut',
      scene: [...base, consumer('worker', 'jobs')],
      prediction: { options: ['reconnects', 'stays'], answer: 'stays' },
      controls: { cut, send },
      goals: { alone: follow({ ...job, where: unattended('jobs') }, waitingIn('jobs')) },
    },
    {
      id: 'reconnect',
      scene: [...base, consumer('worker', 'jobs', { reconnect: true })],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { cut, send },
      goals: { back: follow(job, toNewcomer) },
    },
    {
      id: 'heartbeat',
      scene: [
        ...base,
        consumer('worker', 'jobs', { workMs: 600_000, heartbeatSeconds: 2 }),
        consumer('spare', 'jobs', { workMs: 400, arguments: { 'x-priority': -1 } }),
      ],
      prediction: { options: ['now', 'seconds', 'never'], answer: 'seconds' },
      controls: { send, freeze: (driver) => driver.freeze('worker') },
      goals: {
        noticed: noticed('missed-heartbeats'),
        rescued: all(noticed('missed-heartbeats'), follow(job, requeued('jobs', 'closed'), delivered('jobs'))),
      },
      requires: { rescued: online('worker') },
    },
    {
      id: 'gap',
      scene: [
        exchange('prices', 'fanout'),
        producer('app', 'prices', '', { body: 'Price {n}' }),
        subscriber('worker', 'prices'),
      ],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { cut, send, back: (driver) => driver.start('worker') },
      goals: { missed: follow(missed), back: follow({ exchange: 'prices', where: sentAfter(missed) }, toNewcomer) },
      solution: ['cut', 'send', 'back', 'send'],
      spotlight: ['worker'],
    },
    {
      id: 'quorum',
      scene: [
        exchange('orders', 'fanout'),
        queue('classic'),
        queue('quorum', QUORUM),
        bind('orders', 'classic'),
        bind('orders', 'quorum'),
        restartWitness,
        producer('app', 'orders', '', { body: 'Order {n}', confirms: 'each' }),
      ],
      prediction: { options: ['classic', 'quorum'], answer: ['quorum'] },
      controls: { send, crash },
      goals: { survived: follow({ exchange: 'orders', to: 'quorum' }, restart, waitingIn('quorum')) },
    },
    {
      id: 'one-node',
      scene: [...base, queue('jobs', QUORUM), restartWitness, consumer('worker', 'jobs', { reconnect: true })],
      prediction: { options: ['0', '1', '2'], answer: '1' },
      controls: { crash, send },
      goals: {
        recovered: follow(
          job,
          delivered('jobs', ({ position }, { restarts }) => restarts.some((at) => at < position)),
        ),
      },
    },
  ],
};
