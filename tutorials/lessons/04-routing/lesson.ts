import {
  all,
  bind,
  bound,
  consumer,
  exchange,
  form,
  producer,
  queue,
  routed,
  type Check,
  type Lesson,
} from '../../kit/index.ts';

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

const send = form({ key: 'info' }, (driver, { key }) => driver.send('app', { key }));
const bindKey = form({ queue: ['console', 'pager'], binding: '' }, (driver, values) =>
  driver.add(bind(LOGS, values.queue, values.binding)),
);

const reachesAudit = (key: string): Check => routed({ key, to: (queues) => queues.includes('audit') });

export const lesson: Lesson = {
  chapter: 'models',
  minutes: 7,
  showcase: [...complete, producer('app', LOGS, '', { body: '{key} {n}', routingKeys: ['info', 'warning', 'error'] })],
  provokes: ['unroutable'],
  steps: [
    {
      id: 'severity',
      scene: base,
      prediction: { options: ['console', 'pager'], answer: ['pager'] },
      controls: { send },
      goals: { info: routed({ key: 'info', to: ['console'] }), error: routed({ key: 'error', to: ['pager'] }) },
      solution: ['send', ['send', { key: 'error' }]],
    },
    {
      id: 'unbound',
      scene: base,
      prediction: { options: ['nearest', 'kept', 'dropped'], answer: 'dropped' },
      controls: { send },
      goals: { warning: routed({ exchange: LOGS, key: 'warning', to: 0 }) },
      solution: [['send', { key: 'warning' }]],
    },
    {
      id: 'several-keys',
      scene: base,
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: { bind: bindKey, send },
      goals: {
        warning: routed({ key: 'warning', to: (queues) => queues.includes('console') }),
        info: all(bound(LOGS, 'console', 'warning'), routed({ key: 'info', to: ['console'] })),
      },
      solution: [['bind', { binding: 'warning' }], ['send', { key: 'warning' }], 'send'],
    },
    {
      id: 'two-queues',
      scene: withWarnings,
      prediction: { options: ['first', 'turns', 'both'], answer: 'both' },
      controls: { bind: bindKey, send },
      goals: { both: routed({ key: 'error', to: ['console', 'pager'] }) },
      solution: [
        ['bind', { binding: 'error' }],
        ['send', { key: 'error' }],
      ],
    },
    {
      id: 'exact',
      scene: [...complete, queue('audit'), bind(LOGS, 'audit', '*')],
      prediction: { options: ['0', '1', '3'], answer: '0' },
      controls: {
        each: (driver) => driver.send('app', { routingKeys: ['info', 'warning', 'error'], count: 3 }),
        audit: form({ binding: '' }, (driver, { binding }) => driver.add(bind(LOGS, 'audit', binding))),
      },
      goals: { everything: all(reachesAudit('info'), reachesAudit('warning'), reachesAudit('error')) },
      solution: [
        'each',
        ['audit', { binding: 'info' }],
        ['audit', { binding: 'warning' }],
        ['audit', { binding: 'error' }],
        'each',
      ],
    },
  ],
};
