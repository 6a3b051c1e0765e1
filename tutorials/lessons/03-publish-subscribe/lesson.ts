import {
  bind,
  bound,
  consumer,
  drained,
  exchange,
  form,
  happened,
  producer,
  queue,
  routed,
  shares,
  subscriber,
  waiting,
  when,
  type Lesson,
  type Seen,
  type Driver,
} from '../../kit/index.ts';

const source = [exchange('logs', 'fanout'), producer('app', 'logs', '', { body: 'Log line {n}' })];
const readers = [queue('screen'), queue('disk'), consumer('viewer', 'screen'), consumer('writer', 'disk')];
const tail = subscriber('tail', 'logs', { running: false });

const send = (driver: Driver): Promise<number> => driver.send('app');

function temporaryQueues({ state }: Seen): string[] {
  const bindings = [...state.bindings.values()].filter(({ source: from }) => from === 'logs');
  return bindings.map(({ destination }) => destination).filter((name) => state.queues.get(name)?.exclusive);
}

const subscribed = when((seen) => temporaryQueues(seen).length > 0);

export const lesson: Lesson = {
  chapter: 'models',
  minutes: 7,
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
      goals: { halves: shares('shared', 4, (split) => split.length === 2) },
      spotlight: ['viewer', 'writer'],
    },
    {
      id: 'copies',
      scene: [...source, ...readers, bind('logs', 'screen')],
      prediction: { options: ['turns', 'copy'], answer: 'copy' },
      controls: { bind: (driver) => driver.add(bind('logs', 'disk')), send },
      goals: {
        bound: bound('logs', 'disk'),
        both: routed({ to: (queues) => queues.includes('screen') && queues.includes('disk') }),
      },
      spotlight: ['viewer', 'writer'],
    },
    {
      id: 'keys',
      scene: [...source, ...readers, bind('logs', 'screen', 'info'), bind('logs', 'disk', 'error')],
      prediction: { options: ['screen', 'disk'], answer: ['screen', 'disk'] },
      controls: { send: form({ key: 'error' }, (driver, { key }) => driver.send('app', { key })) },
      goals: { keyed: routed({ exchange: 'logs', key: /./, to: (queues) => queues.length >= 2 }) },
    },
    {
      id: 'temporary',
      scene: [...source, tail],
      prediction: { options: ['stays', 'deleted'], answer: 'deleted' },
      controls: { start: (driver) => driver.start('tail'), send, stop: (driver) => driver.stop('tail') },
      goals: {
        joined: subscribed,
        heard: happened('delivered'),
        left: happened('delivered', ({ queue: name }, { state }) => !state.queues.has(name)),
      },
      judged: 'inOrder',
      solution: ['start', subscribed, 'send', 'stop'],
    },
    {
      id: 'late',
      scene: [...source, tail],
      prediction: { options: ['both', 'second'], answer: 'second' },
      controls: { send, start: (driver) => driver.start('tail') },
      goals: { early: routed({ exchange: 'logs', to: 0 }), joined: subscribed, heard: happened('delivered') },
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
      goals: { kept: waiting('disk', 3), caught: drained('disk', 3) },
      judged: 'inOrder',
      solution: ['three', waiting('disk', 3), 'both'],
      spotlight: ['tail', 'writer'],
    },
  ],
};
