import {
  about,
  eachTested,
  finishedByProgram,
  producer,
  queue,
  storyOf,
  writingStep,
  type Missing,
  type Seen,
  type Trail,
} from '../../kit/index.ts';

const ORDERS = ['Order 1', 'Order 2 (broken)', 'Order 3'];
const isBroken = ({ body }: Trail): boolean => body.includes('broken');

function isParked(order: Trail, seen: Seen): true | Missing {
  if (order.eventsOf('dead-lettered').some(({ route }) => route.queues.includes('parked'))) return true;
  return order.completions.length > 0 ? about(order, 'ackedUndone') : storyOf(order, seen);
}

export const write = writingStep({
  scene: [queue('parked'), producer('shop', '', 'orders', { persistent: true })],
  async test(driver) {
    for (const body of ORDERS) await driver.send('shop', { body });
  },
  goals: {
    parked: eachTested(ORDERS.length, isParked, isBroken),
    rest: eachTested(ORDERS.length, finishedByProgram, (order) => !isBroken(order)),
  },
});
