import {
  about,
  consumer,
  firstFault,
  hasEntered,
  missing,
  numbered,
  queue,
  sentByProgram,
  storyOf,
  when,
  writingStep,
  type Check,
  type Missing,
  type Seen,
  type Trail,
} from '../../kit/index.ts';

const ORDERS = numbered('Order', 5);

const wasRefused = (order: Trail): boolean => order.eventsOf('discarded').length > 0;
const isAccepted = (order: Trail): boolean => hasEntered(order, 'orders') && !wasRefused(order);
const isAnswered = (order: Trail): boolean => order.eventsOf('confirmed').length > 0;

/** Applies a rule to the tries of each order, oldest first. */
function eachOrder(rule: (last: Trail, tries: Trail[], seen: Seen) => true | Missing): Check {
  return (seen) =>
    firstFault(
      ORDERS.map((body) => {
        const tries = sentByProgram(seen).filter((each) => each.body === body);
        const last = tries.at(-1);
        return last ? rule(last, tries, seen) : missing('bodyNotSent', { body });
      }),
    );
}

export const write = writingStep({
  scene: [
    queue('orders', { 'x-max-length': 2, 'x-overflow': 'reject-publish' }),
    consumer('kitchen', 'orders', { workMs: 300, running: false }),
  ],
  // The kitchen opens only once the queue is full, so every program meets a refusal, however slowly it sends.
  ready: when((seen) => sentByProgram(seen).some(wasRefused)),
  test: (driver) => driver.start('kitchen'),
  goals: {
    confirmed: eachOrder((last, tries) => tries.some(isAnswered) || about(last, 'unconfirmed')),
    accepted: eachOrder((last, tries, seen) => {
      const times = tries.filter(isAccepted).length;
      if (times > 1) return about(last, 'acceptedTwice', { times });
      return times === 1 || (wasRefused(last) ? about(last, 'notSentAgain') : storyOf(last, seen));
    }),
  },
});
