import {
  about,
  bind,
  challenge,
  consumer,
  everyMessage,
  exchange,
  firstFault,
  hasEntered,
  missing,
  noShortcut,
  numbered,
  producer,
  queue,
  TrialError,
  workedOnce,
  type Trail,
  type Trial,
} from '../../kit/index.ts';

const KEYS = ['order.eu', 'order.us', 'order.eu.express', 'order.asia', 'order.us.express', 'order.eu'];

const isRefund = ({ summary, body }: Trail): boolean => /refund/i.test(summary.routingKey + body);
const isOrdinary = ({ summary }: Trail): boolean => summary.exchange === 'shop' && !/express/i.test(summary.routingKey);

function reachedAccounts(trial: Trial, message: Trail): boolean {
  const completions = trial.copiesOf(message).flatMap((copy) => copy.completions);
  return completions.some(({ clientName, queue: from }) => clientName === 'accounts' || from === 'refunds');
}

export const lesson = challenge({
  scene: [
    exchange('shop', 'topic'),
    queue('packing'),
    queue('refunds'),
    queue('shipped'),
    bind('shop', 'packing', 'order.*'),
    bind('shop', 'refunds', 'refund.#'),
    producer('checkout', 'shop', '', { body: 'Order {n}', routingKeys: KEYS, persistent: true, confirms: 'each' }),
    producer('support', 'shop', 'refund.eu', { body: 'Refund {n}', persistent: true }),
    consumer('warehouse', 'packing', { workMs: 200, outputQueue: 'shipped' }),
    consumer('accounts', 'refunds'),
  ],
  async run(trial) {
    const refunds = await trial.send('support', ['Refund 1'], isRefund);
    const orders = await trial.send('checkout', numbered('Order', KEYS.length), (message) => !isRefund(message));
    if (orders.every(isOrdinary)) throw new TrialError(missing('noExpress'));
    await trial.settle();
    return { orders, refunds };
  },
  prediction: { options: ['yes', 'no'], answer: 'no' },
  invariants: {
    shipped: ({ orders }, trial) => everyMessage(orders, (order) => workedOnce(trial, order, 'shipped')),
    refund: ({ orders, refunds }, trial) =>
      firstFault([
        ...refunds.flatMap((refund) => [
          noShortcut(trial, refund, 'shipped'),
          trial.resultsOf(refund, 'shipped').length === 0 || about(refund, 'unwantedResult', { queue: 'shipped' }),
          reachedAccounts(trial, refund) || trial.storyOf(refund),
        ]),
        ...orders.map(
          (order) =>
            !(hasEntered(order, 'refunds') || reachedAccounts(trial, order)) ||
            about(order, 'strayed', { queue: 'refunds' }),
        ),
      ]),
  },
  repair: (driver) => driver.rebind(bind('shop', 'packing', 'order.#')),
  provokes: ['unroutable'],
});
