import { all, bind, bound, exchange, form, producer, queue, routed, type Lesson } from '../../kit/index.ts';

const base = [exchange('documents', 'headers'), producer('scanner', 'documents', '', { body: 'Document {n}' })];
const PDF_REPORT = { format: 'pdf', type: 'report' };
const desks = [
  ...base,
  queue('both'),
  queue('either'),
  bind('documents', 'both', '', { 'x-match': 'all', ...PDF_REPORT }),
  bind('documents', 'either', '', { 'x-match': 'any', ...PDF_REPORT }),
];
const QUEUES = ['both', 'either'];

const send = form({ format: ['pdf', 'zip'], type: ['report', 'log'] }, (driver, headers) =>
  driver.send('scanner', { headers }),
);

export const lesson: Lesson = {
  chapter: 'patterns',
  minutes: 6,
  provokes: ['unroutable'],
  steps: [
    {
      id: 'all',
      scene: desks,
      prediction: { options: QUEUES, answer: QUEUES },
      controls: { send },
      goals: { both: routed({ to: QUEUES }) },
    },
    {
      id: 'any',
      scene: desks,
      prediction: { options: QUEUES, answer: ['either'] },
      controls: { send },
      goals: { one: routed({ to: ['either'] }), none: routed({ exchange: 'documents', to: 0 }) },
      solution: [
        ['send', { type: 'log' }],
        ['send', { format: 'zip', type: 'log' }],
      ],
    },
    {
      id: 'extras',
      scene: desks,
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: {
        extra: form({ key: 'anything' }, (driver, { key }) =>
          driver.send('scanner', { key, headers: { ...PDF_REPORT, pages: 12 } }),
        ),
      },
      goals: { keyed: routed({ key: /./, to: QUEUES }) },
    },
    {
      id: 'types',
      scene: [...base, queue('version-2'), bind('documents', 'version-2', '', { 'x-match': 'all', version: 2 })],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        send: form({ version: ['text', 'number'] }, (driver, { version }) =>
          driver.send('scanner', { headers: { version: version === 'text' ? '2' : 2 } }),
        ),
      },
      goals: { missed: routed({ exchange: 'documents', to: 0 }), matched: routed({ to: ['version-2'] }) },
      solution: ['send', ['send', { version: 'number' }]],
    },
    {
      id: 'x-prefix',
      scene: [...base, queue('europe'), bind('documents', 'europe', '', { 'x-match': 'all', 'x-region': 'eu' })],
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: {
        asia: (driver) => driver.send('scanner', { headers: { 'x-region': 'asia' } }),
        fix: (driver) => driver.rebind(bind('documents', 'europe', '', { 'x-match': 'all-with-x', 'x-region': 'eu' })),
      },
      goals: {
        leaked: routed({ to: ['europe'] }),
        stopped: all(bound('documents', 'europe'), routed({ exchange: 'documents', to: 0 })),
      },
      solution: ['asia', 'fix', 'asia'],
    },
  ],
};
