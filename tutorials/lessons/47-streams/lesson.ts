import {
  about,
  acked,
  all,
  consumer,
  delivered,
  everyMessage,
  follow,
  followAll,
  form,
  messagesFrom,
  missing,
  noticed,
  producer,
  queue,
  stocked,
  storyOf,
  waitingIn,
  type Check,
  type ConsumerSettings,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
  type Seen,
  type Trail,
} from '../../kit/index.ts';

const STREAM = { 'x-queue-type': 'stream' };
/** These are absurdly small, so that a few dozen events fill several segments. */
const RETENTION = { 'x-max-length-bytes': 1000, 'x-stream-max-segment-size-bytes': 500 };

const reader = (settings: ConsumerSettings = {}): Part => consumer('reader', 'events', { workMs: 200, ...settings });
const base = [queue('events', STREAM), producer('shop', '', 'events', { body: 'Event {n}', confirms: 'each' })];
const idle = [...base, reader({ running: false })];

const written: Origin = { to: 'events' };
const write = (count: number) => (driver: Driver) => driver.send('shop', { count });

async function read(driver: Driver, settings: ConsumerSettings): Promise<void> {
  await driver.stop('reader');
  await driver.change('reader', { ...settings, running: true });
}

function readFrom(driver: Driver, offset: string): Promise<void> {
  return read(driver, { arguments: { 'x-stream-offset': /^\d{1,9}$/.test(offset) ? Number(offset) : offset } });
}

/** Lists what the latest subscription has been given, by place in the stream. */
function latestReading(seen: Seen): (Trail | undefined)[] {
  const events = messagesFrom(written, seen);
  const latest = events.flatMap(({ deliveries }) => deliveries).sort((a, b) => b.position - a.position)[0];
  return events.map((each) => (each.deliveries.some(({ consumer: id }) => id === latest?.consumer) ? each : undefined));
}

/** Holds when one subscription has read from this offset to the end, and nothing before it. */
function readsFrom(offset: number): Check {
  return all(followAll(offset + 1, written, waitingIn('events')), (seen) => {
    const reading = latestReading(seen);
    const events = messagesFrom(written, seen);
    return everyMessage(events, (each) => {
      const isRead = reading.includes(each);
      if (events.indexOf(each) < offset) return !isRead || about(each, 'readAgain');
      return isRead || about(each, 'notRead');
    });
  });
}

const startsLate: Check = (seen) => {
  const [oldest] = messagesFrom(written, seen);
  if (!oldest) return missing('nothingPublished');
  return oldest.deliveries.length === 0 || storyOf(oldest, seen);
};

const fromFirst = follow(
  written,
  delivered('events', (delivery, { state }) => {
    const [oldest] = delivery.state.queues.get('events')?.messages ?? [];
    const counts = state.queues.get('events')?.counts;
    return delivery.message === oldest?.id && counts !== undefined && counts.ready < counts.enqueued;
  }),
);

export const lesson: Lesson = {
  chapter: 'logs',
  minutes: 9,
  provokes: ['stream-misused'],
  steps: [
    {
      id: 'keeps',
      scene: [...base, reader()],
      prediction: { options: ['0', '3'], answer: '3' },
      controls: { three: write(3) },
      goals: { kept: followAll(3, written, acked('events'), waitingIn('events')) },
      spotlight: ['reader'],
    },
    {
      id: 'late',
      scene: idle,
      prepare: write(5),
      prediction: { options: ['0', '1', '5'], answer: '0' },
      controls: { start: (driver) => driver.start('reader'), send: write(1) },
      goals: { fresh: all(startsLate, follow(written, acked('events'))) },
      requires: { fresh: all(stocked('events'), startsLate) },
      spotlight: ['reader'],
    },
    {
      id: 'replay',
      scene: idle,
      prepare: write(5),
      controls: {
        read: form({ offset: ['next', 'last', 'first', '0'] }, (driver, { offset }) => readFrom(driver, offset)),
      },
      goals: {
        whole: followAll(5, written, acked('events')),
        again: followAll(5, written, acked('events'), acked('events')),
      },
      requires: { whole: stocked('events', 5), again: stocked('events', 5) },
      solution: [['read', { offset: 'first' }], followAll(5, written, acked('events')), ['read', { offset: '0' }]],
      spotlight: ['reader'],
    },
    {
      id: 'resume',
      scene: idle,
      prepare: write(5),
      prediction: { options: ['broker', 'reader'], answer: 'reader' },
      controls: { read: form({ offset: '0' }, (driver, { offset }) => readFrom(driver, offset.trim())) },
      goals: { resumed: readsFrom(3) },
      requires: { resumed: stocked('events', 5) },
      solution: [['read', { offset: '3' }]],
      spotlight: ['reader'],
    },
    {
      id: 'rules',
      staged: ['reader'],
      scene: [...base, reader({ running: false, arguments: { 'x-stream-offset': 'first' } })],
      prepare: write(3),
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        read: form({ ack: ['auto', 'manual'], prefetch: ['unlimited', '10'] }, (driver, { ack, prefetch }) =>
          read(driver, { ack: ack === 'auto' ? 'auto' : 'manual', prefetch: prefetch === '10' ? 10 : 0 }),
        ),
      },
      goals: { refused: noticed('stream-misused'), read: followAll(3, written, acked('events')) },
      requires: { read: stocked('events', 3) },
      solution: ['read', ['read', { ack: 'manual', prefetch: '10' }]],
    },
    {
      id: 'retention',
      scene: [...idle, queue('events', { ...STREAM, ...RETENTION })],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        // A reader that was started too soon would take the oldest event before retention could.
        many: (driver) => driver.stop('reader').then(() => write(40)(driver)),
        first: (driver) => readFrom(driver, 'first'),
      },
      goals: { trimmed: all(startsLate, fromFirst) },
      requires: { trimmed: (seen) => messagesFrom(written, seen).length === 0 || startsLate(seen) },
      spotlight: ['reader'],
    },
  ],
};
