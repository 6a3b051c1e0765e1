import {
  all,
  consumer,
  delivered,
  empty,
  finished,
  follow,
  followAll,
  form,
  gone,
  offline,
  producer,
  queue,
  stocked,
  unattended,
  waiting,
  waitingIn,
  type Lesson,
  type Origin,
} from '../../kit/index.ts';
import { write } from './write.ts';

const sender = producer('sender', '', 'hello', { body: 'Hello {n}' });
const pair = [queue('hello'), sender, consumer('receiver', 'hello', { workMs: 400 })];
const alone = [...pair, consumer('receiver', 'hello', { workMs: 400, running: false })];
const sendWithKey = form({ key: 'hello' }, (driver, { key }) => driver.send('sender', { key }));

const hello: Origin = { to: 'hello' };

export const lesson: Lesson = {
  chapter: 'models',
  minutes: 9,
  showcase: pair,
  tutorialQueue: 'hello',
  isPlain: true,
  provokes: ['no-queue-for-key'],
  steps: [
    {
      id: 'first',
      scene: pair,
      controls: { send: (driver) => driver.send('sender') },
      goals: { sent: follow(hello), received: follow(hello, delivered('hello')) },
    },
    {
      id: 'nobody-home',
      scene: alone,
      prediction: { options: ['dropped', 'waits', 'error'], answer: 'waits' },
      controls: { send: (driver) => driver.send('sender') },
      goals: {
        waiting: all(waiting('hello', 3), followAll(3, { ...hello, where: unattended('hello') }, waitingIn('hello'))),
      },
      requires: { waiting: offline('receiver') },
      solution: ['send', 'send', 'send'],
    },
    {
      id: 'catch-up',
      scene: alone,
      prepare: (driver) => driver.send('sender', { count: 3 }),
      carriesOn: true,
      prediction: { options: ['oldest', 'newest', 'nothing'], answer: 'oldest' },
      controls: { start: (driver) => driver.start('receiver') },
      goals: { drained: all(followAll(3, hello, finished('hello')), empty('hello')) },
      requires: { drained: stocked('hello', 3, 'used') },
      spotlight: ['receiver'],
    },
    {
      id: 'by-name',
      scene: [...pair, queue('goodbye')],
      prediction: { options: ['hello', 'goodbye'], answer: ['goodbye'] },
      controls: { send: sendWithKey },
      goals: { goodbye: follow({ exchange: '', to: ['goodbye'] }) },
      solution: [['send', { key: 'goodbye' }]],
    },
    {
      id: 'typo',
      scene: pair,
      prediction: { options: ['created', 'error', 'dropped'], answer: 'dropped' },
      controls: { send: sendWithKey },
      goals: { nowhere: follow({ exchange: '', to: 0 }) },
      solution: [['send', { key: 'helo' }]],
    },
    {
      id: 'declare',
      scene: [producer('sender', '', 'letters', { body: 'Letter {n}' })],
      prediction: { options: ['0', '1', '2'], answer: '1' },
      controls: { send: (driver) => driver.send('sender'), declare: (driver) => driver.add(queue('letters')) },
      goals: {
        early: follow({ exchange: '', key: 'letters', to: 0 }),
        late: follow({ exchange: '', key: 'letters', to: ['letters'] }),
      },
      requires: { early: gone('letters') },
      solution: ['send', 'declare', 'send'],
    },
    write,
  ],
};
