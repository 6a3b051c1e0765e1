import { open, sleep } from './support.js';

/** Each list of keys gets a queue. */
const subscriber =
  (
    exchange,
    to,
    keyLists,
    { name = '', options = { exclusive: true }, noAck = false, acks = !noAck, pauseMs = 0 } = {},
  ) =>
  async () => {
    const channel = await open();
    for (const keys of keyLists) {
      const { queue } = await channel.assertQueue(name, options);
      const passOn = (message) => {
        channel.sendToQueue(to, message.content);
        if (acks) channel.ack(message);
      };
      await channel.consume(queue, passOn, { noAck });
      for (const key of keys) await sleep(pauseMs).then(() => channel.bindQueue(queue, exchange, key));
    }
  };

const news = (options, keys = ['']) => subscriber('news', 'seen', [keys], options);
const logs = (keyLists, options) => subscriber('logs', 'alerts', keyLists, options);
const events = (...keyLists) => subscriber('events', 'audit', keyLists);

export default {
  'publish-subscribe': {
    passed: {
      'has auto-ack': news({ noAck: true }),
      'names an auto-delete queue itself': news({ name: crypto.randomUUID(), options: { autoDelete: true } }),
    },
    'shared-queue': { 'has one queue for all copies': news({ name: 'inbox', options: {} }) },
    'missed-by-copy': {
      'has a fixed name for an exclusive queue': news({ name: 'inbox' }),
      'never binds': news({}, []),
    },
    'queue-left-behind': { 'has a durable queue of its own': news({ options: {} }) },
    'not-acked': { 'never acks': news({ acks: false }) },
  },
  routing: {
    passed: {
      'has a queue for each key': logs([['warning'], ['error']]),
      'binds a named queue, slowly': logs([['error', 'warning']], { name: 'mine', options: {}, pauseMs: 600 }),
    },
    missed: { 'forgets the warnings': logs([['error']]), 'binds a pattern': logs([['#']]) },
    unwanted: { 'binds too much': logs([['info', 'warning', 'error']]) },
  },
  topics: {
    passed: { 'has patterns that overlap': events(['*.order', '*.order.#', '*.#.failed']) },
    missed: { 'counts on three words': events(['*.order.*', '*.*.failed']) },
    unwanted: { 'takes order anywhere': events(['#.order.#', '#.failed']), 'takes everything': events(['#']) },
    'passed-on-twice': { 'has a queue for each pattern': events(['*.order.#'], ['#.failed']) },
  },
};
