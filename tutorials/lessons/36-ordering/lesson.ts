import {
  all,
  bind,
  consumer,
  deadLetterTo,
  everyMessage,
  exchange,
  expired,
  follow,
  followAll,
  form,
  messagesFrom,
  missing,
  produced,
  producer,
  queue,
  rejected,
  requeued,
  resultOrder,
  stocked,
  about,
  type Check,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
  type Trail,
} from '../../kit/index.ts';

const byHand = (prefetch: number, table = {}): Part[] => [
  queue('updates', table),
  queue('applied'),
  producer('bank', '', 'updates', { body: 'Update {n}' }),
  consumer('you', 'updates', { ack: 'hand', prefetch, outputQueue: 'applied' }),
];

const sent: Origin = { to: 'updates' };
const apply = produced('updates', { to: 'applied' });
const failedOnce = follow(sent, requeued('updates', 'nack'), apply);
const threeApplied = (inOrder: boolean): Check => all(followAll(3, sent, apply), resultOrder('applied', 3, inOrder));

const three = (driver: Driver): Promise<number> => driver.send('bank', { count: 3 });
const ack = (driver: Driver): Promise<void> => driver.settle('you', 'ack');
const nack = (driver: Driver): Promise<void> => driver.settle('you', 'nack', true);

const shard = (number: number, workMs: number): Part[] => [
  queue(`shard-${number}`),
  bind('accounts', `shard-${number}`, '1'),
  consumer(`worker-${number}`, `shard-${number}`, { workMs, outputQueue: 'applied' }),
];
const sharded = [
  exchange('accounts', 'x-consistent-hash'),
  queue('applied'),
  producer('bank', 'accounts', 'alice'),
  ...shard(1, 700),
  ...shard(2, 150),
];

const ACCOUNTS = ['alice', 'bob'];
const hashed: Origin = { exchange: 'accounts', to: 1 };
const accountOf = ({ body }: Trail): string | undefined => body.split(' ')[0];
const shardOf = ({ published }: Trail): string | undefined => published.route.queues[0];

/** An account that is spread over two queues may come out in order by luck, which does not count. */
const keptTogether: Check = (seen) => {
  const updates = messagesFrom(hashed, seen);
  return everyMessage(updates, (update) => {
    const first = updates.find((each) => accountOf(each) === accountOf(update)) ?? update;
    const [queue = '', other = ''] = [update, first].map(shardOf);
    return queue === other || about(update, 'splitKey', { queue, other });
  });
};
const spread: Check = (seen) => {
  const have = new Set(messagesFrom(hashed, seen).map(shardOf)).size;
  return have >= 2 || missing('count', { have, need: 2 });
};
const sixApplied = followAll(6, hashed, {
  find: ({ effects }) =>
    effects.find(({ published }) => published.route.queues.includes('applied'))?.published.position,
});

const MOVING_ACCOUNT = 'erin';
const moving: Origin = { ...hashed, key: MOVING_ACCOUNT };

export const lesson: Lesson = {
  chapter: 'reliability',
  minutes: 9,
  steps: [
    {
      id: 'requeue',
      staged: ['you'],
      scene: byHand(3),
      prepare: three,
      prediction: { options: ['123', '231'], answer: '231' },
      controls: { nack, ack },
      goals: { overtaken: all(failedOnce, threeApplied(false)) },
      requires: { overtaken: stocked('updates') },
      solution: ['nack', 'ack', 'ack', 'ack'],
      spotlight: ['you'],
    },
    {
      id: 'prefetch',
      staged: ['bank'],
      scene: byHand(3),
      controls: {
        test: form({ prefetch: ['3', '2', '1'] }, async (driver, { prefetch }) => {
          await driver.change('you', { prefetch: Number(prefetch) });
          await driver.startEmpty();
          await three(driver);
          for (const settle of [nack, ack, ack, ack]) await driver.wait(400).then(() => settle(driver));
        }),
      },
      goals: { ordered: all(failedOnce, threeApplied(true)) },
      solution: [['test', { prefetch: '1' }]],
      spotlight: ['you'],
    },
    {
      id: 'retry',
      staged: ['you'],
      scene: [...byHand(1, deadLetterTo('wait')), queue('wait', { 'x-message-ttl': 500, ...deadLetterTo('updates') })],
      prepare: three,
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { later: (driver) => driver.settle('you', 'reject'), ack },
      goals: { overtaken: all(follow(sent, rejected('updates'), expired('wait'), apply), threeApplied(false)) },
      requires: { overtaken: (seen) => stocked('wait')(seen) === true || stocked('updates')(seen) },
      solution: ['later', 'ack', 'ack', 'ack'],
      spotlight: ['you'],
    },
    {
      id: 'by-key',
      scene: sharded,
      prediction: { options: ['update', 'same', 'account'], answer: 'account' },
      controls: {
        six: form({ key: ['update', 'same', 'account'] }, async (driver, { key }) => {
          await driver.startEmpty();
          for (const body of [1, 2, 3].flatMap((number) => ACCOUNTS.map((account) => `${account} ${number}`))) {
            const keys: Record<string, string | undefined> = { update: body, account: body.split(' ')[0] };
            await driver.send('bank', { body, key: keys[key] ?? 'update' });
          }
        }),
      },
      goals: { together: all(sixApplied, keptTogether), spread: all(sixApplied, spread) },
      judged: 'together',
      solution: [['six', { key: 'account' }]],
    },
    {
      id: 'resize',
      staged: ['bank'],
      scene: [...sharded, ...shard(1, 1500), ...shard(2, 1500)],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        grow: form({ when: ['now', 'drained'] }, async (driver, { when }) => {
          const update = (number: number): Promise<number> =>
            driver.send('bank', { key: MOVING_ACCOUNT, body: `${MOVING_ACCOUNT} ${number}` });
          await driver.remove(...shard(3, 0));
          await driver.startEmpty();
          await update(1);
          await update(2);
          if (when === 'drained') await driver.until(followAll(2, { to: 'applied' }));
          await driver.add(...shard(3, 0));
          await update(3);
        }),
      },
      goals: {
        overtaken: all(follow({ ...moving, to: 'shard-3' }), resultOrder('applied', 3, false)),
        ordered: all(follow({ ...moving, to: 'shard-3' }), resultOrder('applied', 3, true)),
      },
      solution: ['grow', followAll(3, { to: 'applied' }), ['grow', { when: 'drained' }]],
    },
  ],
};
