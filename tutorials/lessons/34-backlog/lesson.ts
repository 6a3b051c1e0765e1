import {
  all,
  confirmed,
  consumer,
  consumers,
  either,
  empty,
  finished,
  follow,
  followAll,
  inAnyOrder,
  offline,
  online,
  overflowed,
  producer,
  queue,
  shares,
  stocked,
  unattended,
  waitingIn,
  when,
  type Chart,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
  type Step,
} from '../../kit/index.ts';

const app = producer('app', '', 'jobs', { body: '{n}', confirms: 'batch' });
const worker = (n: number, prefetch: number, running = true): Part =>
  consumer(`worker-${n}`, 'jobs', { workMs: 400, prefetch, running });
const crew = (prefetch: number): Part[] => [
  queue('jobs'),
  app,
  worker(1, prefetch),
  worker(2, 1, false),
  worker(3, 1, false),
];
const limited = (overflow: string): Part[] => [
  queue('jobs', { 'x-max-length': 3, 'x-overflow': overflow }),
  app,
  worker(1, 1, false),
];

const depth: Chart = {
  kind: 'lines',
  unit: 'messages',
  series: { waiting: ({ seen }) => seen.state.queues.get('jobs')?.counts.ready ?? 0 },
};
const help = (driver: Driver): Promise<void> => driver.start('worker-2', 'worker-3');

const job: Origin = { to: 'jobs' };
const piledUp: Origin = { ...job, where: unattended('jobs') };
const restRead = all(followAll(3, piledUp, finished('jobs')), empty('jobs'));
const canBeRead = either(offline('worker-1'), stocked('jobs', 3, 'used'));

const overfill: Pick<Step, 'controls' | 'spotlight' | 'judged'> = {
  judged: 'inOrder',
  controls: { five: (driver) => driver.send('app', { count: 5 }), start: (driver) => driver.start('worker-1') },
  spotlight: ['app', 'worker-1'],
};

const blocked = when(({ state }) => [...state.clients.values()].some((client) => client.blocked));

export const lesson: Lesson = {
  chapter: 'reliability',
  minutes: 9,
  provokes: ['overflow', 'publisher-blocked'],
  steps: [
    {
      id: 'growing',
      scene: [queue('jobs'), app, worker(1, 1)],
      prediction: { options: ['slows', 'grows'], answer: 'grows' },
      controls: { rush: (driver) => driver.record(() => driver.send('app', { count: 30, perSecond: 10 })) },
      goals: {
        grown: followAll(
          15,
          { ...job, where: (message, seen) => unattended('jobs')(message, seen) !== true },
          waitingIn('jobs'),
        ),
      },
      requires: { grown: online('worker-1') },
      charts: [depth],
    },
    {
      id: 'too-late',
      scene: [...crew(0), consumer('worker-1', 'jobs', { workMs: 60_000, prefetch: 0 })],
      prepare: (driver) => driver.send('app', { count: 20 }),
      prediction: { options: ['third', 'none'], answer: 'none' },
      controls: { help },
      goals: {
        idle: all(
          consumers('jobs', 3),
          when((seen) => seen.consumersOf('jobs').some(({ counts }) => counts.unacked >= 10)),
        ),
      },
      requires: { idle: stocked('jobs', 10) },
    },
    {
      id: 'more-workers',
      scene: [...crew(1), worker(1, 1, false)],
      prepare: (driver) => driver.send('app', { count: 24 }),
      prediction: { options: ['same', 'triple'], answer: 'triple' },
      controls: {
        compare: (driver) =>
          driver.record(async () => {
            await driver.start('worker-1');
            await driver.wait(2000);
            await help(driver);
            await driver.until(empty('jobs'));
          }),
      },
      goals: {
        shared: all(
          followAll(24, job, finished('jobs')),
          empty('jobs'),
          shares('jobs', 24, (split) => split.length > 1),
        ),
      },
      requires: { shared: stocked('jobs') },
      charts: [depth],
    },
    {
      id: 'drop-head',
      scene: limited('drop-head'),
      prediction: { options: ['oldest', 'newest'], answer: 'newest' },
      ...overfill,
      goals: { overflowed: followAll(2, piledUp, overflowed('jobs')), read: restRead },
      requires: { overflowed: offline('worker-1'), read: canBeRead },
    },
    {
      id: 'reject-publish',
      scene: limited('reject-publish'),
      prediction: { options: ['oldest', 'newest'], answer: 'oldest' },
      ...overfill,
      goals: { nacked: follow(piledUp, inAnyOrder(overflowed('jobs'), confirmed(false))), read: restRead },
      requires: { nacked: offline('worker-1'), read: canBeRead },
    },
    {
      id: 'alarm',
      scene: [queue('jobs'), app, worker(1, 1)],
      prediction: { options: ['throws', 'hangs', 'dropped'], answer: 'hangs' },
      controls: {
        raise: (driver) => driver.fault({ memoryAlarm: true }),
        send: (driver) => driver.begin('app'),
        clear: (driver) => driver.fault({ memoryAlarm: false }),
      },
      goals: {
        blocked,
        resumed: all(
          when((seen) => blocked(seen) !== true),
          follow({ ...job, where: ({ summary }, seen) => seen.blocked.has(summary.client ?? '') }),
        ),
      },
      judged: 'inOrder',
      solution: ['raise', 'send', blocked, 'clear'],
      spotlight: ['app'],
    },
  ],
};
