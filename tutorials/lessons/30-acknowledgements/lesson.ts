import {
  acked,
  all,
  consumer,
  consumerLeft,
  counted,
  delivered,
  follow,
  form,
  online,
  producer,
  queue,
  rejected,
  requeued,
  stocked,
  unacked,
  waiting,
  type Driver,
  type Lesson,
  type Origin,
} from '../../kit/index.ts';
import { write } from './write.ts';

const base = [queue('jobs'), producer('boss', '', 'jobs', { body: 'Job {n}' })];
const byHand = [...base, consumer('you', 'jobs', { ack: 'hand' })];

const threeJobs = (driver: Driver): Promise<number> => driver.send('boss', { count: 3 });
const ack = (driver: Driver): Promise<void> => driver.settle('you', 'ack');

const job: Origin = { to: 'jobs' };
const isStuck = all(unacked('jobs', 1), waiting('jobs', 1), follow(job, delivered('jobs')));

export const lesson: Lesson = {
  chapter: 'reliability',
  minutes: 12,
  provokes: ['requeue-loop'],
  steps: [
    {
      id: 'ack',
      scene: byHand,
      prediction: { options: ['consumer', 'both'], answer: 'both' },
      controls: { send: (driver) => driver.send('boss'), ack },
      goals: {
        held: follow(
          job,
          delivered('jobs', ({ autoAck }) => !autoAck),
        ),
        acked: follow(job, acked('jobs')),
      },
      solution: ['send', unacked('jobs', 1), 'ack'],
      spotlight: ['you'],
    },
    {
      id: 'nack',
      scene: byHand,
      prepare: threeJobs,
      prediction: { options: ['same', 'next'], answer: 'same' },
      controls: { nack: (driver) => driver.settle('you', 'nack', true), ack },
      goals: { again: follow(job, requeued('jobs', 'nack'), delivered('jobs')), acked: follow(job, acked('jobs')) },
      requires: { again: stocked('jobs'), acked: stocked('jobs') },
      spotlight: ['you'],
    },
    {
      id: 'reject',
      scene: byHand,
      prepare: threeJobs,
      prediction: { options: ['sender', 'back', 'deleted'], answer: 'deleted' },
      controls: { reject: (driver) => driver.settle('you', 'reject') },
      goals: { rejected: follow(job, rejected('jobs')) },
      requires: { rejected: stocked('jobs') },
      spotlight: ['you'],
    },
    {
      id: 'forgetting',
      scene: [...base, consumer('forgetful', 'jobs', { ack: 'never', prefetch: 2 })],
      prediction: { options: ['1', '2', '5'], answer: '2' },
      controls: { five: (driver) => driver.send('boss', { count: 5 }), stop: (driver) => driver.stop('forgetful') },
      goals: { stuck: isStuck, back: follow(job, requeued('jobs', 'closed')) },
      requires: { stuck: online('forgetful') },
      judged: 'inOrder',
      solution: ['five', isStuck, 'stop'],
    },
    {
      id: 'too-early',
      scene: [...base, consumer('worker', 'jobs', { ack: 'early', workMs: 600_000 })],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        crash: form({ when: ['early', 'manual'] }, async (driver, values) => {
          const early = values.when === 'early';
          await driver.change('worker', { ack: early ? 'early' : 'manual', running: false });
          await driver.startEmpty();
          await driver.send('boss');
          await driver.until(early ? counted('jobs', 'acked') : unacked('jobs', 1));
          await driver.wait(1200);
          await driver.kill('worker');
        }),
      },
      goals: { lost: follow(job, acked('jobs'), consumerLeft), kept: follow(job, requeued('jobs', 'closed')) },
      solution: ['crash', ['crash', { when: 'manual' }]],
    },
    write,
  ],
};
