import {
  eachTested,
  exchange,
  producer,
  reachesNoQueue,
  reachesProgram,
  writingStep,
  type Trail,
} from '../../kit/index.ts';

const WANTED = ['china.news', 'china.beijing.traffic', 'japan.weather', 'china.weather'];
const KEYS = [...WANTED, 'japan.news', 'japan.tokyo.weather', 'usa.china.trade'];
const isWanted = ({ summary }: Trail): boolean => WANTED.includes(summary.routingKey);

export const write = writingStep({
  scene: [exchange('news', 'topic'), producer('newsroom', 'news', 'china.news', { body: '{key}' })],
  test: (driver) => driver.send('newsroom', { routingKeys: KEYS, count: KEYS.length }),
  goals: {
    wanted: eachTested(KEYS.length, reachesProgram, isWanted),
    only: eachTested(KEYS.length, reachesNoQueue, (story) => !isWanted(story)),
  },
});
