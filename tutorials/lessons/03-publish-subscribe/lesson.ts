import {
  all,
  bind,
  bound,
  consumer,
  delivered,
  either,
  exchange,
  finished,
  follow,
  followAll,
  form,
  offline,
  producer,
  queue,
  sentAfter,
  shares,
  stocked,
  subscriber,
  unattended,
  waiting,
  waitingIn,
  when,
  type Driver,
  type Lesson,
  type Origin,
  type Seen,
} from '../../kit/index.ts';
import { write } from './write.ts';

const source = [exchange('logs', 'fanout'), producer('app', 'logs', '', { body: 'Log line {n}' })];
const readers = [queue('screen'), queue('disk'), consumer('viewer', 'screen'), consumer('writer', 'disk')];
const tail = subscriber('tail', 'logs', { running: false });

const send = (driver: Driver): Promise<number> => driver.send('app');

function temporaryQueues({ state }: Seen): string[] {
  const bindings = [...state.bindings.values()].filter(({ source: from }) => from === 'logs');
  return bindings.map(({ destination }) => destination).filter((name) => state.queues.get(name)?.exclusive);
}

const subscribed = when((seen) => temporaryQueues(seen).length > 0);

const line: Origin = { exchange: 'logs' };
const toBoth: Origin = { ...line, to: ['screen', 'disk'] };
const unheard: Origin = { ...line, to: 0 };
const whileAway: Origin = { ...line, to: 'disk', where: unattended('disk') };
const viaTemporary = delivered(undefined, ({ queue: name, state }) => state.queues.get(name)?.exclusive === true);
const viaVanished = delivered(
  undefined,
  ({ queue: name, state }, seen) => !!state.queues.get(name)?.exclusive && !seen.state.queues.has(name),
);

export const lesson: Lesson = {
  chapter: 'models',
  minutes: 11,
  showcase: [...source, ...readers, bind('logs', 'screen'), bind('logs', 'disk')],
  provokes: ['unroutable'],
  steps: [
    {
      id: 'sharing',
      scene: [
        ...source,
        queue('shared'),
        bind('logs', 'shared'),
        consumer('viewer', 'shared', { prefetch: 0 }),
        consumer('writer', 'shared', { prefetch: 0 }),
      ],
      prediction: { options: ['4', '2', '0'], answer: '2' },
      controls: { four: (driver) => driver.send('app', { count: 4 }) },
      goals: { halves: shares('shared', 4, (split) => split.length === 2, { ...line, to: 'shared' }) },
      spotlight: ['viewer', 'writer'],
    },
    {
      id: 'copies',
      scene: [...source, ...readers, bind('logs', 'screen')],
      prediction: { options: ['turns', 'copy'], answer: 'copy' },
      controls: { bind: (driver) => driver.add(bind('logs', 'disk')), send },
      goals: { bound: bound('logs', 'disk'), both: follow(toBoth) },
      spotlight: ['viewer', 'writer'],
    },
    {
      id: 'keys',
      scene: [...source, ...readers, bind('logs', 'screen', 'info'), bind('logs', 'disk', 'error')],
      prediction: { options: ['screen', 'disk'], answer: ['screen', 'disk'] },
      controls: { send: form({ key: 'error' }, (driver, { key }) => driver.send('app', { key })) },
      goals: { keyed: follow({ ...toBoth, key: /./ }) },
    },
    {
      id: 'temporary',
      scene: [...source, tail],
      prediction: { options: ['stays', 'deleted'], answer: 'deleted' },
      controls: { start: (driver) => driver.start('tail'), send, stop: (driver) => driver.stop('tail') },
      goals: { joined: subscribed, heard: follow(line, viaTemporary), left: follow(line, viaVanished) },
      judged: 'inOrder',
      solution: ['start', subscribed, 'send', 'stop'],
    },
    {
      id: 'late',
      scene: [...source, tail],
      prediction: { options: ['both', 'second'], answer: 'second' },
      controls: { send, start: (driver) => driver.start('tail') },
      goals: {
        early: follow(unheard),
        joined: subscribed,
        heard: follow({ ...line, where: sentAfter(unheard) }, delivered()),
      },
      requires: { early: offline('tail') },
      judged: 'inOrder',
      solution: ['send', 'start', 'send'],
      spotlight: ['tail'],
    },
    {
      id: 'lasting',
      scene: [
        ...source,
        tail,
        queue('disk'),
        bind('logs', 'disk'),
        consumer('writer', 'disk', { running: false, workMs: 300 }),
      ],
      prediction: { options: ['tail', 'writer'], answer: ['writer'] },
      controls: {
        three: (driver) => driver.send('app', { count: 3 }),
        both: (driver) => driver.start('tail', 'writer'),
      },
      goals: {
        kept: all(waiting('disk', 3), followAll(3, whileAway, waitingIn('disk'))),
        caught: followAll(3, whileAway, finished('disk')),
      },
      requires: { kept: offline('writer'), caught: either(offline('writer'), stocked('disk', 3, 'used')) },
      judged: 'inOrder',
      solution: ['three', waiting('disk', 3), 'both'],
      spotlight: ['tail', 'writer'],
    },
    write,
  ],
};
