import {
  about,
  all,
  atLeast,
  consumer,
  counted,
  delivered,
  empty,
  everyMessage,
  follow,
  followAll,
  form,
  hasEntered,
  messagesFrom,
  missing,
  online,
  produced,
  producer,
  queue,
  requeued,
  resultOrder,
  storyOf,
  type Check,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
  type Seen,
  type Trail,
} from '../../kit/index.ts';

const billing = (idempotent: boolean, failOn?: string): Part =>
  consumer('billing', 'orders', { workMs: 400, outputQueue: 'charges', failOn, onFailure: 'crash', idempotent });
const payments = [
  queue('orders'),
  queue('charges'),
  producer('shop', '', 'orders', { body: 'Order {n}', persistent: true, confirms: 'each' }),
];

const updates = (table = {}): Part[] => [
  queue('updates', table),
  queue('applied'),
  producer('shop', '', 'updates', { body: '{n}' }),
  consumer('first', 'updates', { workMs: 2000, outputQueue: 'applied' }),
  consumer('second', 'updates', { workMs: 100, outputQueue: 'applied' }),
];
const singleActive = updates({ 'x-single-active-consumer': true });

/** Judges the order in which the last four updates were applied, against the order in which they were sent. */
function applied(inOrder: boolean): Check {
  return all(
    followAll(4, { to: 'updates' }, produced('updates', { to: 'applied' })),
    resultOrder('applied', 4, inOrder),
  );
}

const placed: Origin = { to: 'orders' };
const charge = produced('orders', { to: 'charges' });
const cameBack = requeued('orders', 'closed');
const chargesOf = ({ effects }: Trail): number => effects.filter((effect) => hasEntered(effect, 'charges')).length;

const eachChargedOnce = all(followAll(3, placed, charge), empty('orders'), (seen) =>
  everyMessage(messagesFrom(placed, seen), (message) => {
    const times = chargesOf(message);
    return (
      times === 1 || (times > 1 ? about(message, 'repeated', { queue: 'charges', times }) : storyOf(message, seen))
    );
  }),
);

/** Lists the finished orders that have the same body as another. */
function twins(seen: Seen): Trail[] {
  const done = messagesFrom(placed, seen).filter(({ completions }) => completions.length > 0);
  const bodies = done.map(({ body }) => body);
  return done.filter(({ body }) => bodies.indexOf(body) !== bodies.lastIndexOf(body));
}

const twinsChargedOnce: Check = (seen) => {
  const last = twins(seen).at(-1);
  if (!last) return missing('notYet');
  const times = twins(seen).reduce((sum, each) => sum + (each.body === last.body ? chargesOf(each) : 0), 0);
  return times === 1 || (times > 1 ? about(last, 'repeated', { queue: 'charges', times }) : storyOf(last, seen));
};

const four = (driver: Driver): Promise<number> => driver.send('shop', { count: 4 });

export const lesson: Lesson = {
  chapter: 'reliability',
  minutes: 9,
  steps: [
    {
      id: 'twice',
      scene: [...payments, billing(false, 'Order 2')],
      prediction: { options: ['2', '3', '4'], answer: '4' },
      controls: { three: (driver) => driver.startEmpty().then(() => driver.send('shop', { count: 3 })) },
      goals: { repeated: follow(placed, charge, cameBack, charge) },
    },
    {
      id: 'idempotent',
      scene: [...payments, billing(false, 'Order 2')],
      prediction: { options: ['flag', 'tag', 'id'], answer: 'id' },
      controls: {
        three: form({ ids: ['off', 'on'], remember: ['off', 'on'] }, async (driver, { ids, remember }) => {
          await driver.change('shop', { messageId: ids === 'on' ? 'order-{n}' : undefined });
          await driver.change('billing', { idempotent: remember === 'on' });
          await driver.startEmpty();
          await driver.send('shop', { count: 3 });
        }),
      },
      goals: { repeated: follow(placed, cameBack, delivered('orders')), once: eachChargedOnce },
      judged: 'together',
      solution: [['three', { ids: 'on', remember: 'on' }]],
      spotlight: ['billing'],
    },
    {
      id: 'resend',
      scene: [...payments, billing(true)],
      prediction: { options: ['1', '2'], answer: '2' },
      controls: {
        async resend(driver) {
          const message = { body: 'Order 7', messageId: 'order-7' };
          await driver.startEmpty();
          await driver.fault({ withholdConfirms: true });
          await driver.begin('shop', message);
          await driver.until(counted('orders', 'enqueued'));
          await driver.wait(1000);
          await driver.kill('shop');
          await driver.fault({ withholdConfirms: false });
          await driver.send('shop', message);
        },
      },
      goals: { both: atLeast(2, (seen) => twins(seen).length), once: twinsChargedOnce },
      judged: 'inOrder',
      spotlight: ['billing'],
    },
    {
      id: 'overtaking',
      scene: updates(),
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { four },
      goals: { shuffled: applied(false) },
    },
    {
      id: 'single-active',
      scene: singleActive,
      prediction: { options: ['stall', 'takeover'], answer: 'takeover' },
      controls: { four, kill: (driver) => driver.kill('first') },
      goals: {
        ordered: applied(true),
        takeover: follow({ to: 'updates' }, requeued('updates', 'closed'), delivered('updates')),
      },
      requires: { takeover: online('first') },
      solution: ['four', 'kill'],
    },
  ],
};
