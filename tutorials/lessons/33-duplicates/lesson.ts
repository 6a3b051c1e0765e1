import {
  all,
  atLeast,
  consumer,
  counted,
  empty,
  exactly,
  form,
  missing,
  producer,
  queue,
  type Check,
  type Lesson,
  type Part,
  type Driver,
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

function applied(need: number, inOrder: boolean): Check {
  return all(counted('applied', 'enqueued', need), (seen) => {
    const results = seen.events('published').filter(({ route }) => route.queues.includes('applied'));
    const numbers = results.slice(-need).map(({ summary }) => Number(summary.preview));
    const sorted = numbers.every((number, index) => number >= (numbers[index - 1] ?? 0));
    return sorted === inOrder || missing('order', { order: numbers.join(', ') });
  });
}

const charged = (need: number): Check => all(empty('orders'), exactly('charges', 'enqueued', need));

const four = (driver: Driver): Promise<number> => driver.send('shop', { count: 4 });

export const lesson: Lesson = {
  chapter: 'reliability',
  minutes: 9,
  steps: [
    {
      id: 'twice',
      scene: [...payments, billing(false, 'Order 2')],
      prediction: { options: ['2', '3', '4'], answer: '4' },
      controls: { three: (driver) => driver.send('shop', { count: 3 }) },
      goals: { repeated: all(counted('orders', 'requeued'), counted('charges', 'enqueued', 4)) },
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
      goals: { repeated: counted('orders', 'requeued'), once: all(counted('orders', 'acked', 3), charged(3)) },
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
          await driver.fault({ withholdConfirms: true });
          await driver.begin('shop', message);
          await driver.until(counted('orders', 'enqueued'));
          await driver.wait(1000);
          await driver.kill('shop');
          await driver.fault({ withholdConfirms: false });
          await driver.send('shop', message);
        },
      },
      goals: { both: counted('orders', 'acked', 2), once: charged(1) },
      judged: 'inOrder',
      spotlight: ['billing'],
    },
    {
      id: 'overtaking',
      scene: updates(),
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { four },
      goals: { shuffled: applied(4, false) },
    },
    {
      id: 'single-active',
      scene: singleActive,
      prediction: { options: ['stall', 'takeover'], answer: 'takeover' },
      controls: { four, kill: (driver) => driver.kill('first') },
      goals: {
        ordered: applied(4, true),
        takeover: atLeast(2, (seen) => new Set(seen.deliveries('updates').map((event) => event.consumer)).size),
      },
      solution: ['four', 'kill'],
    },
  ],
};
