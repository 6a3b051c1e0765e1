import {
  all,
  consumer,
  either,
  finished,
  follow,
  followAll,
  form,
  offline,
  order,
  producer,
  queue,
  shares,
  stocked,
  unattended,
  type Check,
  type Driver,
  type Lesson,
  type Origin,
  type Trail,
} from '../../kit/index.ts';

const app = producer('app', '', 'jobs');
const worker = consumer('worker', 'jobs', { workMs: 300, running: false });
const ranked = [queue('jobs', { 'x-max-priority': 5 }), app, worker];

async function sendAll(driver: Driver, jobs: [body: string, priority: number][]): Promise<void> {
  // The goals speak of one batch, so a second press takes the first one's place.
  await driver.purge('jobs');
  for (const [body, priority] of jobs) await driver.send('app', { body, priority });
}

const urgentLast = (driver: Driver): Promise<void> =>
  sendAll(driver, [
    ['routine', 1],
    ['routine', 1],
    ['routine', 1],
    ['urgent', 5],
  ]);
const start = (driver: Driver): Promise<void> => driver.start('worker');

const job: Origin = { to: 'jobs' };
const queuedUp: Origin = { ...job, where: unattended('jobs') };
const priorityOf = ({ summary }: Trail): number => summary.priority ?? 0;

/** The job that was sent last has the highest priority, and was delivered in one of these places. */
function urgentAt(origin: Origin, total: number, ...places: number[]): Check {
  return order('jobs', total, origin, (jobs) => {
    const [urgent, ...others] = jobs.toSorted((a, b) => b.id - a.id);
    return (
      !!urgent &&
      others.every((other) => priorityOf(other) < priorityOf(urgent)) &&
      places.includes(jobs.indexOf(urgent))
    );
  });
}

/** Priorities order only what is waiting, so the jobs must be sent before the worker starts. */
const sentFirst = either(offline('worker'), all(stocked('jobs'), follow(queuedUp)));

export const lesson: Lesson = {
  chapter: 'patterns',
  minutes: 6,
  steps: [
    {
      id: 'ignored',
      scene: [queue('jobs'), app, worker],
      prediction: { options: ['first', 'last'], answer: 'last' },
      controls: { four: urgentLast, start },
      goals: { last: urgentAt(queuedUp, 4, 3) },
      requires: { last: sentFirst },
      spotlight: ['worker'],
    },
    {
      id: 'max-priority',
      scene: ranked,
      prediction: { options: ['first', 'last'], answer: 'first' },
      controls: { four: urgentLast, start },
      goals: { first: urgentAt(queuedUp, 4, 0) },
      requires: { first: sentFirst },
      spotlight: ['worker'],
    },
    {
      id: 'ceiling',
      scene: ranked,
      prediction: { options: ['5', '9'], answer: '5' },
      controls: {
        two: (driver) =>
          sendAll(driver, [
            ['priority 5', 5],
            ['priority 9', 9],
          ]),
        start,
      },
      goals: { capped: urgentAt(queuedUp, 2, 1) },
      requires: { capped: sentFirst },
      spotlight: ['worker'],
    },
    {
      id: 'prefetch',
      scene: [...ranked, consumer('worker', 'jobs', { workMs: 1000, prefetch: 0 })],
      prediction: { options: ['first', 'second', 'last'], answer: 'last' },
      controls: {
        four: form({ prefetch: ['unlimited', '1'] }, async (driver, { prefetch }) => {
          await driver.change('worker', { prefetch: Number(prefetch) || 0 });
          await driver.startEmpty();
          await urgentLast(driver);
          await driver.until(followAll(4, job, finished('jobs')));
        }),
      },
      goals: { last: urgentAt(job, 4, 3), sooner: urgentAt(job, 4, 0, 1, 2) },
      solution: ['four', ['four', { prefetch: '1' }]],
      spotlight: ['worker'],
    },
    {
      id: 'consumers',
      scene: [
        queue('jobs'),
        producer('app', '', 'jobs', { body: 'Job {n}' }),
        consumer('preferred', 'jobs', { workMs: 1500, prefetch: 3, arguments: { 'x-priority': 10 } }),
        consumer('reserve', 'jobs', { workMs: 1500, prefetch: 3 }),
      ],
      prediction: { options: ['4', '3', '2'], answer: '3' },
      controls: { burst: (driver) => driver.send('app', { count: 4 }) },
      goals: { spill: shares('jobs', 4, (split) => split.join() === '3,1') },
    },
  ],
};
