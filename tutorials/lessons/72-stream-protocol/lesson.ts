import type { SpeaksOf } from '../../contract/index.ts';
import {
  acked,
  all,
  confirmed,
  consumer,
  delivered,
  follow,
  followAll,
  noticed,
  producer,
  queue,
  sentAfter,
  unattended,
  when,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
  type Seen,
  type Trail,
} from '../../kit/index.ts';

type Speaks = SpeaksOf<'stream'>;

const speaking = (settings: Partial<Speaks> = {}): { speaks: Speaks } => ({
  speaks: { protocol: 'stream', from: 'first', countsOn: false, singleActive: false, filterValues: [], ...settings },
});

const orders = queue('orders', { 'x-queue-type': 'stream' });
const shop = (settings?: Partial<Speaks>): Part =>
  producer('shop', '', 'orders', { body: 'Order {n}', confirms: 'batch', ...speaking(settings) });
const reader = (name: string, settings?: Partial<Speaks>): Part => consumer(name, 'orders', speaking(settings));

const written: Origin = { to: 'orders' };
const send = (driver: Driver): Promise<unknown> => driver.send('shop');

/** Only a stream client takes a stream's messages with no ack. */
const read = delivered('orders', ({ autoAck }) => autoAck);
const missed: Origin = { ...written, where: unattended('orders') };

/** A reader that resumed got what it had missed, and nothing that it had read before. */
const resumed = all(
  follow({ ...written, where: ({ published }, seen) => seen.consumersOf('orders', published.state).length > 0 }, read),
  follow(missed, read),
  when(({ messages }) => messages.every(({ deliveries }) => deliveries.length < 2)),
);

/** It was sent once the stream had dropped a repeat. */
const afterRepeat: Origin = {
  ...written,
  where: ({ published: { state } }) => [...state.findings.values()].some(({ code }) => code === 'repeats-dropped'),
};

async function restartShop(driver: Driver, countsOn: boolean): Promise<void> {
  await driver.stop('shop');
  await driver.change('shop', { ...speaking({ name: 'shop', countsOn }), running: true });
}

const SHARED = { name: 'billing', singleActive: true };

function activeReader(seen: Seen): string {
  const active = seen.consumersOf('orders').find(({ active }) => active);
  return seen.state.clients.get(active?.client ?? '')?.name === 'billing-2' ? 'billing-2' : 'billing-1';
}

const readers = ({ messages }: Seen): Set<string> =>
  new Set(messages.flatMap(({ deliveries }) => deliveries.map((each) => each.consumer)));

const starts = (start: string, { summary }: Trail): boolean => summary.preview?.startsWith(start) ?? false;
const bodied = (start: string): Origin => ({ ...written, where: (message) => starts(start, message) });
const sendFor = (driver: Driver, body: string, filterValues: string[]): Promise<unknown> =>
  driver.send('shop', { count: filterValues.length, body, ...speaking({ filterValues }) });

export const lesson: Lesson = {
  chapter: 'protocols',
  minutes: 10,
  plugin: 'rabbitmq_stream',
  steps: [
    {
      id: 'same',
      scene: [
        orders,
        shop(),
        reader('billing'),
        consumer('auditor', 'orders', { arguments: { 'x-stream-offset': 'first' } }),
      ],
      prediction: { options: ['billing', 'auditor'], answer: ['billing', 'auditor'] },
      controls: { send },
      goals: {
        stored: follow(written, confirmed(true)),
        read: follow(written, read),
        acked: follow(written, acked('orders')),
      },
      spotlight: ['billing', 'auditor'],
    },
    {
      id: 'offsets',
      scene: [orders, shop(), reader('billing', { name: 'billing' })],
      prediction: { options: ['all', 'missed', 'none'], answer: 'missed' },
      controls: { send, stop: (driver) => driver.stop('billing'), start: (driver) => driver.start('billing') },
      goals: { missed: follow(missed), resumed },
      solution: ['send', follow(written, read), 'stop', 'send', 'start'],
      spotlight: ['billing'],
    },
    {
      id: 'repeats',
      scene: [orders, shop({ name: 'shop' }), reader('billing')],
      prediction: { options: ['stored', 'refused', 'dropped'], answer: 'dropped' },
      controls: {
        send,
        restart: (driver) => restartShop(driver, false),
        countOn: (driver) => restartShop(driver, true),
      },
      goals: {
        dropped: noticed('repeats-dropped'),
        stored: follow(afterRepeat, read),
      },
      judged: 'inOrder',
      solution: ['send', 'restart', 'send', 'countOn', 'send'],
      spotlight: ['shop', 'billing'],
    },
    {
      id: 'single',
      scene: [orders, shop(), reader('billing-1', SHARED), reader('billing-2', SHARED)],
      prediction: { options: ['one', 'turns', 'both'], answer: 'one' },
      controls: {
        two: (driver) => driver.send('shop', { count: 2 }),
        async restart(driver) {
          const name = activeReader(driver.seen);
          await driver.stop(name);
          await driver.start(name);
        },
      },
      goals: { one: followAll(2, written, read), next: when((seen) => readers(seen).size > 1) },
      solution: ['two', followAll(2, written, read), 'restart', 'two'],
      spotlight: ['billing-1', 'billing-2'],
    },
    {
      id: 'filter',
      scene: [orders, shop({ filterValues: ['eu'] }), reader('europe', { filterValues: ['eu'] })],
      prediction: { options: ['1', '3'], answer: '3' },
      controls: {
        us: (driver) => sendFor(driver, 'US order {n}', ['us']),
        eu: (driver) => sendFor(driver, 'EU order {n}', ['eu']),
        mixed: (driver) => sendFor(driver, 'Mixed order {n}', ['us', 'eu', 'us']),
      },
      goals: {
        passed: follow(
          { ...written, where: (message, seen) => starts('EU', message) && sentAfter(bodied('US'))(message, seen) },
          read,
        ),
        whole: followAll(3, bodied('Mixed'), read),
      },
      spotlight: ['europe'],
    },
  ],
};
