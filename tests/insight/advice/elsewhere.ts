import type { Row } from './row.ts';

/** Advice that is followed in another file, because it takes a damaged disk or a real RabbitMQ. */
export const elsewhere: (Row & { file: string })[] = [
  {
    finding: { code: 'storage-damage' },
    remedies: { 'everything readable was recovered': {}, 'publish again whatever is missing': {} },
    file: 'tests/insight/coach.test.ts',
  },
  {
    finding: { code: 'plugin-exchange' },
    remedies: { 'enable {plugin} there': {} },
    file: 'tests/long/plugin-advice.test.ts',
  },
];
