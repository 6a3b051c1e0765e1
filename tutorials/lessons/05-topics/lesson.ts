import {
  all,
  bind,
  consumer,
  exchange,
  follow,
  form,
  producer,
  queue,
  type Check,
  type Lesson,
  type Origin,
  type Seen,
} from '../../kit/index.ts';
import { write } from './write.ts';

const newsroom = [exchange('news', 'topic'), producer('newsroom', 'news', 'china.news', { body: 'Story {n}' })];
const desks = [
  ...newsroom,
  queue('china-desk'),
  queue('all-news'),
  bind('news', 'china-desk', 'china.#'),
  bind('news', 'all-news', '#.news'),
  consumer('editor', 'china-desk'),
  consumer('reader', 'all-news'),
];
const withForecasts = [
  ...desks,
  queue('forecasts'),
  bind('news', 'forecasts', '*.weather'),
  consumer('farmer', 'forecasts'),
];
const QUEUES = ['china-desk', 'all-news', 'forecasts'];

const send = form({ key: 'china.news' }, (driver, { key }) => driver.send('newsroom', { key }));

const SPORT = ['china.sport', 'japan.tokyo.sport.live', 'sport'];
const NOT_SPORT = ['china.news', 'japan.transport'];
const story = (origin: Origin): Check => follow({ exchange: 'news', ...origin });

function patternsOf({ bindings }: Seen['state']): string[] {
  return [...bindings.values()]
    .filter(({ source, destination }) => source === 'news' && destination === 'sport')
    .map(({ routingKey }) => routingKey);
}

/** Only a story that met the one binding which is there now says anything about that binding. */
const toSport = (key: string, wanted: boolean): Check =>
  story({
    key,
    to: (queues) => queues.includes('sport') === wanted,
    where({ published }, { state }) {
      const [then, now] = [patternsOf(published.state), patternsOf(state)];
      return then.length === 1 && now.length === 1 && then[0] === now[0];
    },
  });

export const lesson: Lesson = {
  chapter: 'models',
  minutes: 12,
  showcase: [
    ...withForecasts,
    producer('newsroom', 'news', '', { body: 'Story {n}', routingKeys: ['china.news', 'china.weather', 'japan.news'] }),
  ],
  provokes: ['unroutable'],
  steps: [
    {
      id: 'patterns',
      scene: desks,
      prediction: { options: ['china-desk', 'all-news'], answer: ['china-desk', 'all-news'] },
      controls: { send },
      goals: { both: story({ key: 'china.news', to: ['china-desk', 'all-news'] }) },
    },
    {
      id: 'one-each',
      scene: desks,
      prediction: { options: ['china-desk', 'all-news'], answer: ['all-news'] },
      controls: { send },
      goals: {
        china: story({ to: ['china-desk'] }),
        news: story({ to: ['all-news'] }),
      },
      solution: [
        ['send', { key: 'china.weather' }],
        ['send', { key: 'japan.news' }],
      ],
    },
    {
      id: 'star',
      scene: withForecasts,
      prediction: { options: QUEUES, answer: ['china-desk'] },
      controls: { send },
      goals: {
        long: story({ key: 'china.beijing.weather', to: ['china-desk'] }),
        short: story({ to: 'forecasts' }),
      },
      solution: [
        ['send', { key: 'china.beijing.weather' }],
        ['send', { key: 'japan.weather' }],
      ],
    },
    {
      id: 'hash',
      scene: withForecasts,
      prediction: { options: ['china', 'weather', 'news'], answer: ['china', 'news'] },
      controls: { send },
      goals: {
        hash: story({ key: /^[^.]+$/, to: 1 }),
        star: story({ key: 'weather', to: 0 }),
      },
      solution: [
        ['send', { key: 'china' }],
        ['send', { key: 'weather' }],
      ],
    },
    {
      id: 'your-pattern',
      scene: [...newsroom, queue('sport'), consumer('fan', 'sport')],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        test: form({ binding: '*.sport' }, async (driver, { binding }) => {
          await driver.rebind(bind('news', 'sport', binding));
          await driver.afresh();
          await driver.send('newsroom', { routingKeys: [...SPORT, ...NOT_SPORT], count: 5 });
        }),
      },
      goals: {
        wanted: all(...SPORT.map((key) => toSport(key, true))),
        unwanted: all(...NOT_SPORT.map((key) => toSport(key, false))),
      },
      judged: 'together',
      solution: [['test', { binding: '#.sport.#' }]],
    },
    write,
  ],
};
