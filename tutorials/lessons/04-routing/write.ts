import {
  eachTested,
  exchange,
  producer,
  reachesNoQueue,
  reachesProgram,
  writingStep,
  type Trail,
} from '../../kit/index.ts';

const WANTED = ['warning', 'error'];
const KEYS = ['info', ...WANTED, 'debug'];
const isWanted = ({ summary }: Trail): boolean => WANTED.includes(summary.routingKey);

export const write = writingStep({
  scene: [exchange('direct_logs', 'direct'), producer('app', 'direct_logs', 'info', { body: '{key} {n}' })],
  test: (driver) => driver.send('app', { routingKeys: KEYS, count: KEYS.length }),
  goals: {
    wanted: eachTested(KEYS.length, reachesProgram, isWanted),
    only: eachTested(KEYS.length, reachesNoQueue, (line) => !isWanted(line)),
  },
});
