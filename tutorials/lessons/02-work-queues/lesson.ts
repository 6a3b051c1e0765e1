import {
  acked,
  all,
  atLeast,
  consumer,
  consumerLeft,
  consumers,
  delivered,
  empty,
  follow,
  form,
  online,
  producer,
  queue,
  requeued,
  shares,
  when,
  type Driver,
  type Leg,
  type Lesson,
  type Origin,
  type Part,
  type Step,
} from '../../kit/index.ts';
import { write } from './write.ts';

const base = [queue('tasks'), producer('boss', '', 'tasks', { body: 'Task {n}', persistent: true })];
const team = (prefetch: number): Part[] =>
  [1, 2, 3].map((n) => consumer(`worker-${n}`, 'tasks', { prefetch, workMs: 700 }));
const unevenPair = [
  ...base,
  consumer('slow', 'tasks', { prefetch: 0, workMs: 3000 }),
  consumer('fast', 'tasks', { prefetch: 0, workMs: 200 }),
];

async function sendTen(driver: Driver): Promise<void> {
  await driver.send('boss', { count: 10 });
}

const oneIdleOneSwamped = when((seen) => {
  const held = seen.consumersOf('tasks').map(({ counts }) => counts.unacked);
  return held.includes(0) && held.some((count) => count >= 2);
});

const task: Origin = { to: 'tasks' };
const isLimited = ({ prefetch, autoAck }: { prefetch: number; autoAck: boolean }): boolean =>
  prefetch === 1 && !autoAck;
const underLimit: Origin = {
  ...task,
  where: ({ published }, seen) => seen.consumersOf('tasks', published.state).every(isLimited),
};
const taken = (autoAck: boolean): Leg => delivered('tasks', (delivery) => delivery.autoAck === autoAck);
const returned = requeued('tasks', 'closed');

function crashStep(ack: 'auto' | 'manual'): Pick<Step, 'scene' | 'controls' | 'judged' | 'requires'> {
  return {
    scene: [
      ...base,
      consumer('worker-1', 'tasks', { ack, workMs: 600_000 }),
      consumer('worker-2', 'tasks', { ack, workMs: 700, running: false }),
    ],
    controls: {
      send: (driver) => driver.send('boss'),
      kill: (driver) => driver.kill('worker-1'),
      start: (driver) => driver.start('worker-2'),
    },
    judged: 'inOrder',
    requires: { taken: online('worker-1'), killed: online('worker-1') },
  };
}

export const lesson: Lesson = {
  chapter: 'models',
  minutes: 12,
  showcase: [...base, ...team(1)],
  steps: [
    {
      id: 'turns',
      scene: [...base, ...team(0)],
      prediction: { options: ['all', 'turns', 'first'], answer: 'turns' },
      controls: { ten: sendTen },
      goals: { split: shares('tasks', 10, (split) => split.join() === '4,3,3') },
    },
    {
      id: 'hoarding',
      scene: unevenPair,
      prediction: { options: ['1', '5', '9'], answer: '5' },
      controls: { ten: sendTen },
      goals: { split: shares('tasks', 10, (split) => split.join() === '5,5'), idle: oneIdleOneSwamped },
      judged: 'inOrder',
    },
    {
      id: 'prefetch',
      scene: unevenPair,
      prediction: { options: ['even', 'fast'], answer: 'fast' },
      controls: {
        limit: form({ prefetch: ['unlimited', '5', '1'] }, async (driver, { prefetch }) => {
          for (const name of ['slow', 'fast']) await driver.change(name, { prefetch: Number(prefetch) || 0 });
        }),
        ten: sendTen,
      },
      goals: {
        limited: atLeast(2, (seen) => seen.consumersOf('tasks').filter(isLimited).length),
        fair: shares('tasks', 10, ([most = 0, least = 0]) => most > least && least > 0, underLimit),
      },
      judged: 'inOrder',
      solution: [['limit', { prefetch: '1' }], 'ten'],
    },
    {
      id: 'auto-ack',
      ...crashStep('auto'),
      prediction: { options: ['back', 'lost'], answer: 'lost' },
      goals: {
        taken: follow(task, taken(true)),
        killed: follow(task, taken(true), consumerLeft),
        replaced: all(consumers('tasks', 1), empty('tasks')),
      },
    },
    {
      id: 'manual-ack',
      ...crashStep('manual'),
      prediction: { options: ['back', 'lost'], answer: 'back' },
      goals: {
        taken: follow(task, taken(false)),
        killed: follow(task, taken(false), returned),
        finished: follow(task, returned, acked('tasks')),
      },
    },
    write,
  ],
};
