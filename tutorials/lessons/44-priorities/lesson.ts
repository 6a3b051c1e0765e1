import {
  consumer,
  drained,
  form,
  order,
  producer,
  queue,
  shares,
  type Check,
  type Lesson,
  type Driver,
} from '../../kit/index.ts';

const app = producer('app', '', 'jobs');
const worker = consumer('worker', 'jobs', { workMs: 300, running: false });
const ranked = [queue('jobs', { 'x-max-priority': 5 }), app, worker];

async function sendAll(driver: Driver, jobs: [body: string, priority: number][]): Promise<void> {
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
const urgentAt = (place: number): Check => order('jobs', 4, (bodies) => bodies[place] === 'urgent');

export const lesson: Lesson = {
  chapter: 'patterns',
  minutes: 6,
  steps: [
    {
      id: 'ignored',
      scene: [queue('jobs'), app, worker],
      prediction: { options: ['first', 'last'], answer: 'last' },
      controls: { four: urgentLast, start },
      goals: { last: urgentAt(3) },
      spotlight: ['worker'],
    },
    {
      id: 'max-priority',
      scene: ranked,
      prediction: { options: ['first', 'last'], answer: 'first' },
      controls: { four: urgentLast, start },
      goals: { first: urgentAt(0) },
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
      goals: { capped: order('jobs', 2, ([first]) => first === 'priority 5') },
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
          await driver.until(drained('jobs', 4));
        }),
      },
      goals: { last: urgentAt(3), sooner: order('jobs', 4, (bodies) => bodies.slice(0, 3).includes('urgent')) },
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
