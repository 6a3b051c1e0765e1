import {
  about,
  challenge,
  consumer,
  everyMessage,
  firstFault,
  hasResult,
  isSettled,
  noRepeat,
  noShortcut,
  numbered,
  producer,
  queue,
  receiverOf,
  type Missing,
  type Trail,
  type Trial,
} from '../../kit/index.ts';

const ORDERS = numbered('Order', 4);
const WORK_MS = 300;

/** Kills the built-in workers before the first order is charged, and again between the third's charge and its ack. */
async function deployBuiltIn(trial: Trial, names: string[]): Promise<Trail[]> {
  const { driver } = trial;
  for (const name of names) await driver.stop(name);
  const orders = await trial.send('checkout', ORDERS);
  for (const name of names) await driver.change(name, { workMs: 600_000, running: true });
  const hasBegun = (name: string): boolean => {
    const { actor, held } = driver.status(name);
    const isAckDue = actor.kind === 'consumer' && actor.ack === 'early';
    return held.length > 0 && (!isAckDue || orders.some(({ completions }) => completions.length > 0));
  };
  await trial.reach(() => names.some(hasBegun));
  await driver.wait(WORK_MS);
  for (const name of names) await driver.kill(name);
  const third = orders[2]?.body;
  const crash = { onFailure: 'crash', ...(third ? { failOn: third } : { failureRate: 1 }) } as const;
  for (const name of names) await driver.change(name, { ...crash, workMs: WORK_MS, running: true });
  return orders;
}

/** The learner's program cannot be killed, so it is given the first order as it would be after a death. */
function deployOwn(trial: Trial): Promise<Trail[]> {
  return trial.driver.whilePaused(async () => {
    const orders = await trial.send('checkout', ORDERS);
    for (const name of orders[0]?.published.route.queues ?? []) await trial.driver.redeliver(name);
    return orders;
  });
}

/** A death between an ack and the charge would lose the order, whether or not this run's did. */
function isAckedLast(trial: Trial, order: Trail): true | Missing {
  const early = trial.resultsOf(order, 'charges').find(({ cause, published }) => {
    const end = cause?.trail.endOf(cause.delivery);
    return end && end.type !== 'requeued' && end.position < published.position;
  });
  return !early || about(order, 'ackedEarly', { client: early.summary.clientName ?? '' });
}

export const lesson = challenge({
  scene: [
    queue('payments'),
    queue('charges'),
    producer('checkout', '', 'payments', { body: 'Order {n}', persistent: true, confirms: 'each' }),
    consumer('billing', 'payments', { workMs: WORK_MS, outputQueue: 'charges', failOn: 'Order 3', onFailure: 'crash' }),
  ],
  async run(trial) {
    const builtIn = trial.workers.filter(({ outputQueue }) => outputQueue === 'charges').map(({ name }) => name);
    const orders = await (builtIn.length > 0 ? deployBuiltIn(trial, builtIn) : deployOwn(trial));
    await trial.settle();
    const chargedByOwn = orders
      .flatMap((order) => trial.resultsOf(order, 'charges').flatMap(({ cause }) => cause ?? []))
      .filter(({ delivery }) => receiverOf(delivery)?.actor === null);
    const again = chargedByOwn[2] ?? chargedByOwn.at(-1);
    if (again) {
      await trial.repeat(again.trail, again.delivery.queue);
      await trial.settle();
    }
    return orders;
  },
  prediction: { options: ['3', '4', '5'], answer: '5' },
  invariants: {
    safe: (orders, trial) =>
      firstFault(
        [noShortcut, hasResult, isSettled, isAckedLast].map((rule) =>
          everyMessage(orders, (order) => rule(trial, order, 'charges')),
        ),
      ),
    once: (orders, trial) => everyMessage(orders, (order) => noRepeat(trial, order, 'charges')),
  },
  async repair(driver) {
    await driver.change('checkout', { messageId: 'order-{n}' });
    await driver.change('billing', { idempotent: true });
  },
});
