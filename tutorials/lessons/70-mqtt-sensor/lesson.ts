import {
  acked,
  bind,
  consumer,
  delivered,
  follow,
  form,
  producer,
  queue,
  sentAfter,
  subscriber,
  when,
  type Check,
  type ConsumerSettings,
  type Lesson,
  type Origin,
  type Part,
  type Seen,
} from '../../kit/index.ts';

const KITCHEN = 'home/kitchen/temp';
const MQTT = { protocol: 'mqtt' } as const;

const sensor = producer('sensor', 'amq.topic', KITCHEN, { body: '2{n} °C', speaks: MQTT });
const logging = [queue('readings'), bind('amq.topic', 'readings', 'home.#'), consumer('logger', 'readings')];

const filtered = (filter: string): ConsumerSettings => ({
  subscribe: { exchange: 'amq.topic', routingKeys: [filter] },
});
const dashboard = (filter: string, settings: ConsumerSettings = {}): Part =>
  subscriber('dashboard', 'amq.topic', { ...filtered(filter), speaks: MQTT, ...settings });

const send = form({ topic: KITCHEN }, (driver, { topic }) => driver.send('sensor', { key: topic }));

const isSubscription = (name: string): boolean => name.startsWith('mqtt-subscription-');
const subscribed = (queues: string[]): boolean => queues.some(isSubscription);
const unsubscribed = (queues: string[]): boolean => !subscribed(queues);
const reading = (origin: Origin): Origin => ({ exchange: 'amq.topic', ...origin });

const subscriptionsIn = ({ bindings }: Seen['state']): string[] =>
  [...bindings.values()].filter(({ destination }) => isSubscription(destination)).map(({ routingKey }) => routingKey);

/** Only a reading that met the one filter which is there now says anything about that filter. */
const tried = (key: string, to: (queues: string[]) => boolean): Check =>
  follow(
    reading({
      key,
      to,
      where: ({ published }, { state }) =>
        subscriptionsIn(state).length === 1 &&
        subscriptionsIn(published.state).join() === subscriptionsIn(state).join(),
    }),
  );

/** It was sent while its subscription's queue had nobody to deliver to. */
const whileAway = reading({
  to: subscribed,
  where: ({ published: { route, state } }, seen) =>
    route.queues.some((name) => isSubscription(name) && seen.consumersOf(name, state).length === 0),
});

const toSubscriber = delivered(undefined, (delivery) => isSubscription(delivery.queue));
const toKeptSession = delivered(
  undefined,
  (delivery, { state }) => isSubscription(delivery.queue) && state.queues.get(delivery.queue)?.exclusive === false,
);

const retained = reading({
  key: 'home.kitchen.temp',
  to: unsubscribed,
  where: ({ summary }) => summary.retained === true,
});

const comings = {
  stop: (driver) => driver.stop('dashboard'),
  send: (driver) => driver.send('sensor'),
  start: (driver) => driver.start('dashboard'),
} satisfies Lesson['steps'][number]['controls'];

const isSubscribed = (key: string): Check => when(({ state }) => subscriptionsIn(state).includes(key));
const alert = reading({ key: 'home.kitchen.status', to: 'alerts' });

export const lesson: Lesson = {
  chapter: 'protocols',
  minutes: 12,
  plugin: 'rabbitmq_mqtt',
  provokes: ['unroutable', 'mqtt-missed'],
  steps: [
    {
      id: 'crossing',
      scene: [sensor, ...logging],
      prediction: { options: ['home/kitchen/temp', 'home.kitchen.temp', 'temp'], answer: 'home.kitchen.temp' },
      controls: { send },
      goals: { logged: follow(reading({ to: 'readings' }), acked('readings')) },
    },
    {
      id: 'filters',
      scene: [sensor, ...logging, dashboard(KITCHEN)],
      prediction: { options: ['star', 'home.+.temp', 'home/+/temp'], answer: 'star' },
      controls: {
        test: form({ filter: 'home/#' }, async (driver, { filter }) => {
          await driver.change('dashboard', filtered(filter));
          await driver.afresh();
          await driver.send('sensor', { routingKeys: [KITCHEN, 'home/attic/temp', 'home/kitchen/humidity'], count: 3 });
        }),
      },
      goals: {
        wanted: (seen) => {
          const kitchen = tried('home.kitchen.temp', subscribed)(seen);
          return kitchen === true ? tried('home.attic.temp', subscribed)(seen) : kitchen;
        },
        unwanted: tried('home.kitchen.humidity', unsubscribed),
      },
      judged: 'together',
      spotlight: ['dashboard'],
      solution: [['test', { filter: 'home/+/temp' }]],
    },
    {
      id: 'dots',
      scene: [sensor, ...logging, dashboard('home/+/temp')],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { send: form({ topic: 'home/room.2/temp' }, send.run) },
      goals: {
        dotted: follow(reading({ key: 'home.room.2.temp', to: unsubscribed })),
        renamed: follow(reading({ key: /^home\.room.?2\.temp$/, to: subscribed }), toSubscriber),
      },
      spotlight: ['dashboard'],
      solution: ['send', ['send', { topic: 'home/room-2/temp' }]],
    },
    {
      id: 'clean',
      scene: [sensor, dashboard(KITCHEN)],
      prediction: { options: ['dropped', 'waits'], answer: 'dropped' },
      controls: comings,
      goals: {
        missed: follow(reading({ key: 'home.kitchen.temp', to: 0 })),
        back: follow(reading({ to: subscribed, where: sentAfter(reading({ to: 0 })) }), toSubscriber),
      },
      spotlight: ['dashboard'],
      solution: ['stop', 'send', 'start', 'send'],
    },
    {
      id: 'persistent',
      scene: [sensor, dashboard(KITCHEN, { speaks: { ...MQTT, keepsSession: true } })],
      prediction: { options: ['dropped', 'waits'], answer: 'waits' },
      controls: comings,
      goals: { kept: follow(whileAway), caughtUp: follow(whileAway, toKeptSession) },
      spotlight: ['dashboard'],
    },
    {
      id: 'retained',
      scene: [sensor, ...logging, dashboard(KITCHEN, { running: false })],
      prediction: { options: ['0', '1', '3'], answer: '1' },
      controls: {
        three: (driver) =>
          driver.send('sensor', { count: 3, speaks: { ...MQTT, qos: 1, retain: true, keepsSession: false } }),
        start: comings.start,
        stop: comings.stop,
      },
      goals: { kept: follow(retained), late: isSubscribed('home.kitchen.temp') },
      judged: 'inOrder',
      spotlight: ['dashboard'],
      solution: ['three', 'start'],
    },
    {
      id: 'will',
      scene: [
        producer('sensor', 'amq.topic', KITCHEN, {
          speaks: { ...MQTT, will: { topic: 'home/kitchen/status', body: 'offline' } },
        }),
        queue('alerts'),
        bind('amq.topic', 'alerts', 'home.*.status'),
        consumer('caretaker', 'alerts'),
      ],
      prediction: { options: ['goodbye', 'power'], answer: ['power'] },
      controls: {
        goodbye: (driver) => driver.stop('sensor'),
        wake: (driver) => driver.start('sensor'),
        power: (driver) => driver.kill('sensor'),
      },
      goals: { told: follow(alert, acked('alerts')) },
      spotlight: ['caretaker'],
    },
  ],
};
