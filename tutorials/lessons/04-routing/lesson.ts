import {
  all,
  bind,
  consumer,
  exchange,
  follow,
  form,
  isBound,
  missing,
  producer,
  queue,
  type Check,
  type Lesson,
  type Origin,
} from '../../kit/index.ts';
import { write } from './write.ts';

const LOGS = 'direct_logs';

const base = [
  exchange(LOGS, 'direct'),
  producer('app', LOGS, 'info', { body: '{key} {n}' }),
  queue('console'),
  queue('pager'),
  consumer('developer', 'console'),
  consumer('on-call', 'pager'),
  bind(LOGS, 'console', 'info'),
  bind(LOGS, 'pager', 'error'),
];
const withWarnings = [...base, bind(LOGS, 'console', 'warning')];
const complete = [...withWarnings, bind(LOGS, 'console', 'error')];

const starBinding = bind(LOGS, 'audit', '*');

const send = form({ key: 'info' }, (driver, { key }) => driver.send('app', { key }));
const bindKey = form({ queue: ['console', 'pager'], binding: '' }, (driver, values) =>
  driver.add(bind(LOGS, values.queue, values.binding)),
);

const logged = (key: string, to: Origin['to']): Check => follow({ exchange: LOGS, key, to });
const bindings = withWarnings.filter(({ list }) => list === 'bindings');

export const lesson: Lesson = {
  chapter: 'models',
  minutes: 11,
  showcase: [...complete, producer('app', LOGS, '', { body: '{key} {n}', routingKeys: ['info', 'warning', 'error'] })],
  provokes: ['unroutable'],
  steps: [
    {
      id: 'severity',
      scene: base,
      prediction: { options: ['console', 'pager'], answer: ['pager'] },
      controls: { send },
      goals: { info: logged('info', ['console']), error: logged('error', ['pager']) },
      solution: ['send', ['send', { key: 'error' }]],
    },
    {
      id: 'unbound',
      scene: base,
      prediction: { options: ['nearest', 'kept', 'dropped'], answer: 'dropped' },
      controls: { send },
      goals: { warning: logged('warning', 0) },
      requires: {
        warning: ({ state }) =>
          ![...state.queues.keys()].some((name) => isBound(state, LOGS, name, 'warning')) ||
          missing('bindingChanged', { exchange: LOGS }),
      },
      solution: [['send', { key: 'warning' }]],
    },
    {
      id: 'several-keys',
      scene: base,
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: { bind: bindKey, send },
      goals: {
        warning: logged('warning', 'console'),
        info: follow({
          exchange: LOGS,
          key: 'info',
          to: 'console',
          where: ({ published }) => isBound(published.state, LOGS, 'console', 'warning'),
        }),
      },
      restores: bindings,
      solution: [['bind', { binding: 'warning' }], ['send', { key: 'warning' }], 'send'],
    },
    {
      id: 'two-queues',
      scene: withWarnings,
      prediction: { options: ['first', 'turns', 'both'], answer: 'both' },
      controls: { bind: bindKey, send },
      goals: { both: logged('error', ['console', 'pager']) },
      restores: bindings,
      solution: [
        ['bind', { binding: 'error' }],
        ['send', { key: 'error' }],
      ],
    },
    {
      id: 'exact',
      scene: [...complete, queue('audit'), starBinding],
      prediction: { options: ['0', '1', '3'], answer: '0' },
      controls: {
        each: (driver) => driver.send('app', { routingKeys: ['info', 'warning', 'error'], count: 3 }),
        audit: form({ binding: '' }, (driver, { binding }) => driver.add(bind(LOGS, 'audit', binding))),
      },
      goals: { everything: all(...['info', 'warning', 'error'].map((key) => logged(key, 'audit'))) },
      restores: [starBinding],
      solution: [
        'each',
        ['audit', { binding: 'info' }],
        ['audit', { binding: 'warning' }],
        ['audit', { binding: 'error' }],
        'each',
      ],
    },
    write,
  ],
};
