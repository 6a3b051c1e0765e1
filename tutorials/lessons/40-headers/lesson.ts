import {
  bind,
  exchange,
  follow,
  form,
  missing,
  producer,
  queue,
  type Check,
  type Lesson,
  type Origin,
  type Seen,
} from '../../kit/index.ts';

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

const scanned = (origin: Origin): Check => follow({ exchange: 'documents', ...origin });
const leaky = bind('documents', 'europe', '', { 'x-match': 'all', 'x-region': 'eu' });

/** Says whether `europe` is bound, and only in ways that compare the headers which begin with `x-`. */
function readsRegion({ bindings }: Seen['state']): boolean {
  const tables = [...bindings.values()]
    .filter(({ destination, source }) => source === 'documents' && destination === 'europe')
    .map((binding) => binding.arguments);
  return (
    tables.length > 0 && tables.every((table) => table['x-match'] === 'all-with-x' || table['x-match'] === 'any-with-x')
  );
}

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
      goals: { both: scanned({ to: QUEUES }) },
    },
    {
      id: 'any',
      scene: desks,
      prediction: { options: QUEUES, answer: ['either'] },
      controls: { send },
      goals: { one: scanned({ to: ['either'] }), none: scanned({ to: 0 }) },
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
      goals: { keyed: scanned({ key: /./, to: QUEUES }) },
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
      goals: { missed: scanned({ to: 0 }), matched: scanned({ to: ['version-2'] }) },
      solution: ['send', ['send', { version: 'number' }]],
    },
    {
      id: 'x-prefix',
      scene: [...base, queue('europe'), leaky],
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: {
        asia: (driver) => driver.send('scanner', { headers: { 'x-region': 'asia' } }),
        fix: (driver) => driver.rebind(bind('documents', 'europe', '', { 'x-match': 'all-with-x', 'x-region': 'eu' })),
      },
      goals: {
        leaked: scanned({ to: ['europe'], where: ({ published }) => !readsRegion(published.state) }),
        stopped: scanned({ to: 0, where: ({ published }) => readsRegion(published.state) }),
      },
      requires: { leaked: ({ state }) => !readsRegion(state) || missing('bindingChanged', { exchange: 'documents' }) },
      solution: ['asia', 'fix', 'asia'],
    },
  ],
};
