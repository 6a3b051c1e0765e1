import {
  about,
  all,
  bind,
  consumer,
  deadLettered,
  deadLetterTo,
  everyMessage,
  exchange,
  follow,
  followAll,
  form,
  hasEntered,
  messagesFrom,
  offline,
  produced,
  producer,
  queue,
  storyOf,
  unattended,
  waitingIn,
  type Check,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
  type Seen,
  type Trail,
} from '../../kit/index.ts';

const TABLE = 'orders-table';

const warehouse = (settings = {}): Part =>
  consumer('warehouse', 'events', { workMs: 300, outputQueue: 'shipped', ...settings });
const relay = (settings = {}): Part => consumer('relay', 'outbox', { workMs: 300, outputQueue: 'events', ...settings });

const twoWrites = [
  queue(TABLE),
  queue('events'),
  queue('shipped'),
  producer('shop', '', TABLE, { persistent: true, confirms: 'each' }),
  warehouse(),
];
const withOutbox = [
  ...twoWrites,
  exchange('commit', 'fanout'),
  queue('outbox'),
  bind('commit', TABLE),
  bind('commit', 'outbox'),
  producer('shop', 'commit', '', { body: 'Order {n}', messageId: 'order-{n}', persistent: true, confirms: 'each' }),
  relay(),
];

/** Makes a control in which the shop writes to two places, and may die between them. */
const placeOrder = (first: string, second: string): ReturnType<typeof form> =>
  form({ crash: ['never', 'between'] }, async (driver, { crash }) => {
    const number = new Set(driver.seen.messages.map((message) => message.body)).size + 1;
    const body = `Order ${number}${crash === 'between' ? ' (crash)' : ''}`;
    await driver.send('shop', { key: first, body });
    await driver.wait(600);
    await (crash === 'between' ? driver.kill('shop') : driver.send('shop', { key: second, body }));
  });

const hasTwinIn = (name: string, { body }: Trail, seen: Seen): boolean =>
  messagesFrom({ to: name }, seen).some((other) => other.body === body);
const senderIsGone = ({ sender }: Trail, { state }: Seen): boolean =>
  sender !== undefined && state.clients.get(sender.id)?.closedAt !== null;

/** Picks what was written to one place by a program that is gone, and that never reached the other. */
const onlyIn = (name: string, other: string): Origin => ({
  to: [name],
  where: (message, seen) => senderIsGone(message, seen) && !hasTwinIn(other, message, seen),
});

const ship = produced('events', { to: 'shipped' });
const relayed = produced('outbox', { to: 'events' });
const committed: Origin = { to: [TABLE, 'outbox'] };

const shipmentsOf = ({ effects }: Trail): number =>
  effects.flatMap((event) => event.effects).filter((result) => hasEntered(result, 'shipped')).length;

/** Holds when this many orders have been relayed, the warehouse is done with every event, and each was shipped once. */
function shippedOnce(need: number, origin = committed): Check {
  return all(followAll(need, origin, relayed), (seen) =>
    everyMessage(messagesFrom(origin, seen), (order) => {
      const times = shipmentsOf(order);
      if (times > 1) return about(order, 'repeated', { queue: 'shipped', times });
      const open = order.effects.find(({ completions }) => completions.length === 0);
      return (times === 1 && !open) || storyOf(open ?? order.effects.at(-1) ?? order, seen);
    }),
  );
}

const unrelayed: Origin = { ...committed, where: unattended('outbox') };
const eventOfOrder: Origin = { to: 'events', where: ({ cause }) => cause?.delivery.queue === 'outbox' };
const three = (driver: Driver): Promise<number> => driver.send('shop', { count: 3 });

export const lesson: Lesson = {
  chapter: 'reliability',
  minutes: 10,
  steps: [
    {
      id: 'save-first',
      scene: twoWrites,
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { order: placeOrder(TABLE, 'events') },
      goals: {
        whole: follow({ to: 'events', where: (message, seen) => hasTwinIn(TABLE, message, seen) }, ship),
        forgotten: follow(onlyIn(TABLE, 'events'), waitingIn(TABLE)),
      },
      solution: ['order', ['order', { crash: 'between' }]],
    },
    {
      id: 'publish-first',
      scene: twoWrites,
      prediction: { options: ['nothing', 'ghost'], answer: 'ghost' },
      controls: { order: placeOrder('events', TABLE) },
      goals: { ghost: follow(onlyIn('events', TABLE), ship) },
      solution: [['order', { crash: 'between' }]],
    },
    {
      id: 'outbox',
      scene: [...withOutbox, relay({ running: false })],
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: {
        commit: (driver) => driver.send('shop').then(() => driver.kill('shop')),
        relay: (driver) => driver.start('relay'),
      },
      goals: {
        saved: follow({
          ...unrelayed,
          where: (message, seen) => senderIsGone(message, seen) && unattended('outbox')(message, seen),
        }),
        shipped: shippedOnce(1, unrelayed),
      },
      requires: { saved: offline('relay') },
    },
    {
      id: 'relay-dies',
      scene: [...withOutbox, relay({ failOn: 'Order 2', onFailure: 'crash' })],
      prediction: { options: ['0', '1', '2'], answer: '2' },
      controls: {
        three: form({ remember: ['off', 'on'] }, async (driver, { remember }) => {
          await driver.change('warehouse', { idempotent: remember === 'on' });
          await driver.startEmpty();
          await three(driver);
        }),
      },
      goals: { twice: follow(committed, relayed, relayed), once: shippedOnce(3) },
      judged: 'together',
      solution: [['three', { remember: 'on' }]],
      spotlight: ['warehouse'],
    },
    {
      id: 'eventually',
      scene: [...withOutbox, warehouse({ running: false })],
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: { three, start: (driver) => driver.start('warehouse') },
      goals: { apart: followAll(3, eventOfOrder, waitingIn('events')), agreed: shippedOnce(3) },
      judged: 'inOrder',
      requires: { apart: offline('warehouse') },
      solution: ['three', followAll(3, eventOfOrder), 'start'],
    },
    {
      id: 'compensate',
      scene: [
        ...withOutbox,
        queue('events', deadLetterTo('failed')),
        queue('failed'),
        queue('refunded'),
        warehouse({ failOn: 'sold out', onFailure: 'reject' }),
        consumer('refunds', 'failed', { workMs: 300, outputQueue: 'refunded', running: false }),
      ],
      prediction: { options: ['rollback', 'stays'], answer: 'stays' },
      controls: {
        soldOut: (driver) => driver.send('shop', { body: 'Order {n} (sold out)' }),
        refunds: (driver) => driver.start('refunds'),
      },
      goals: {
        refunded: follow(
          eventOfOrder,
          deadLettered('events', 'failed', 'rejected'),
          produced('failed', { to: 'refunded' }),
        ),
      },
    },
  ],
};
