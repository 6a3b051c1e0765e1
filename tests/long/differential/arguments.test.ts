// Gives every argument of a queue, a consumer, an exchange and a binding in every type, and compares the answers.
import { test } from 'vitest';
import { expectAlike } from './known.ts';
import { usePair } from './pair.ts';

const newVhost = usePair();

const field = (type, value) => ({ type, value });
const text = (value) => field('S', value);
const long = (value) => field('l', BigInt(value));

/** One value of each wire type, and the edges that the checks of numbers and words have. */
const VALUES = {
  ...Object.fromEntries([...'bBsuIi'].map((type) => [`${type}:20`, field(type, 20)])),
  ...Object.fromEntries([-1, 0, 1, 2, 256, 3_000_000_001, 315_360_000_001].map((n) => [`l:${n}`, long(n)])),
  float: field('f', 1.5),
  double: field('d', 20),
  decimal: field('D', { scale: 1, digits: 25 }),
  true: field('t', true),
  false: field('t', false),
  empty: text(''),
  word: text('word'),
  digits: text('20'),
  chinese: text('队列'),
  bytes: field('x', Buffer.from('word')),
  timestamp: field('T', 20n),
  array: field('A', [text('a'), long(1)]),
  table: field('F', new Map([['k', long(1)]])),
  void: field('V', null),
};

/** Each name, with the words that it is to be given besides. */
const QUEUE_ARGUMENTS = {
  'x-expires': [],
  'x-message-ttl': [],
  'x-dead-letter-exchange': [],
  'x-dead-letter-routing-key': [],
  'x-dead-letter-strategy': ['at-most-once', 'at-least-once'],
  'x-max-length': [],
  'x-max-length-bytes': [],
  'x-max-in-memory-length': [],
  'x-max-in-memory-bytes': [],
  'x-max-priority': [],
  'x-overflow': ['drop-head', 'reject-publish', 'reject-publish-dlx'],
  'x-queue-mode': ['lazy', 'default'],
  'x-queue-version': [],
  'x-single-active-consumer': [],
  'x-consumer-timeout': [],
  'x-consumer-disconnected-timeout': [],
  'x-delayed-retry-type': ['all'],
  'x-delayed-retry-min': [],
  'x-delayed-retry-max': [],
  'x-delivery-limit': [],
  'x-quorum-initial-group-size': [],
  'x-quorum-target-group-size': [],
  'x-max-age': ['7D', '0s', '7d', 'D', '7D '],
  'x-stream-max-segment-size-bytes': [],
  'x-stream-filter-size-bytes': [],
  'x-initial-cluster-size': [],
  'x-queue-master-locator': ['min-masters'],
  'x-queue-leader-locator': ['client-local', 'balanced', 'random', 'least-leaders', 'min-masters'],
  'x-unknown': [],
};
const CONSUMER_ARGUMENTS = {
  'x-priority': [],
  'x-consumer-timeout': [],
  'x-cancel-on-ha-failover': [],
  'x-credit': [],
  'x-stream-offset': ['first', 'last', 'next', '1h', '0h', 'First'],
  'x-stream-filter': [],
  'x-stream-match-unfiltered': [],
};
const TYPE_WORDS = [
  'classic',
  'quorum',
  'stream',
  'Quorum',
  'undefined',
  'rabbit_quorum_queue',
  'rabbit_classic_queue',
];
const QUEUE_TYPES = ['classic', 'quorum', 'stream'];
const EXCHANGE_TYPES = [
  'direct',
  'fanout',
  'topic',
  'headers',
  'x-consistent-hash',
  'x-modulus-hash',
  'x-local-random',
];

const ofType = (type, ...more) => new Map([['x-queue-type', text(type)], ...more]);

function* given(names) {
  for (const [name, words] of Object.entries(names)) {
    for (const [label, value] of [...Object.entries(VALUES), ...words.map((word) => [`"${word}"`, text(word)])])
      yield [`${name}=${label}`, [name, value]];
  }
}

const compare = async (play) => expectAlike(await newVhost(), play);

/** Each gets a name of its own, as RabbitMQ takes a while to forget a deleted quorum queue or stream. */
async function declareQueue(side, answers, label, fields) {
  const queue = `q${Object.keys(answers).length}`;
  answers[label] = await side.ask('queue.declare', { queue, durable: true, ...fields });
  if (answers[label] === 'queue.declare-ok') await side.ask('queue.delete', { queue });
}

test.for(QUEUE_TYPES)('the arguments of a new %s queue', (type) =>
  compare(async (side, answers) => {
    for (const [label, argument] of given(QUEUE_ARGUMENTS))
      await declareQueue(side, answers, `declare ${type} ${label}`, { arguments: ofType(type, argument) });
  }),
);

test("a new queue's type, name and flags", () =>
  compare(async (side, answers) => {
    for (const [label, argument] of given({ 'x-queue-type': TYPE_WORDS }))
      await declareQueue(side, answers, `declare ${label}`, { arguments: new Map([argument]) });
    for (const type of QUEUE_TYPES) {
      for (let bits = 0; bits < 16; bits++) {
        const flags = { durable: !(bits & 1), exclusive: !!(bits & 2), autoDelete: !!(bits & 4) };
        const fields = { ...flags, ...(bits & 8 && { queue: '' }) };
        await declareQueue(side, answers, `declare ${type} ${JSON.stringify(fields)}`, {
          ...fields,
          arguments: ofType(type),
        });
      }
    }
  }));

test.for(QUEUE_TYPES)('the arguments of a %s queue that is there', (type) =>
  compare(async (side, answers) => {
    const declare = (queue, args) => side.ask('queue.declare', { queue, durable: true, arguments: args });
    await declare('plain', ofType(type));
    await declare('limited', ofType(type, ['x-max-length-bytes', field('I', 20)]));
    for (const [label, argument] of given({ ...QUEUE_ARGUMENTS, 'x-queue-type': TYPE_WORDS }))
      answers[`redeclare ${type} ${label}`] = await declare('plain', ofType(type, argument));
    for (const [label, argument] of given({ 'x-max-length-bytes': [] }))
      answers[`change ${type} ${label}`] = await declare('limited', ofType(type, argument));
    answers[`redeclare ${type} without its limit`] = await declare('limited', ofType(type));
    answers[`redeclare ${type} without its type`] = await declare('plain', new Map());
  }),
);

test.for(QUEUE_TYPES)('the arguments of a consumer of a %s queue', (type) =>
  compare(async (side, answers) => {
    await side.ask('queue.declare', { queue: 'q', durable: true, arguments: ofType(type) });
    for (const [label, argument] of given(CONSUMER_ARGUMENTS)) {
      await side.ask('basic.qos', { prefetchCount: 1 });
      const answer = await side.ask('basic.consume', { queue: 'q', consumerTag: 'c', arguments: new Map([argument]) });
      // RabbitMQ may answer first, and fail afterwards.
      const afterwards = answer === 'basic.consume-ok' ? await side.ask('basic.cancel', { consumerTag: 'c' }) : '';
      answers[`consume ${type} ${label}`] = afterwards.includes('close') ? afterwards : answer;
    }
  }),
);

test.for(EXCHANGE_TYPES)('the arguments and bindings of a %s exchange', (type) =>
  compare(async (side, answers) => {
    const declare = (exchange, args) =>
      side.ask('exchange.declare', { exchange, type, durable: true, arguments: args });
    const names = { 'alternate-exchange': [], 'hash-header': [], 'hash-property': ['message_id', 'user_id'] };
    await declare('plain', new Map());
    for (const [label, argument] of given(names)) {
      answers[`exchange ${type} ${label}`] = await declare(label, new Map([argument]));
      answers[`exchange again ${type} ${label}`] = await declare('plain', new Map([argument]));
    }
    for (const queue of QUEUE_TYPES)
      await side.ask('queue.declare', { queue, durable: true, arguments: ofType(queue) });
    const bind = (fields) => side.ask('queue.bind', { exchange: 'plain', queue: 'classic', ...fields });
    const routingKey = type === 'x-consistent-hash' ? '1' : '';
    for (const [label, argument] of given({ 'x-match': ['all', 'any', 'all-with-x', 'any-with-x', 'ALL'] }))
      answers[`bind ${type} ${label}`] = await bind({ routingKey, arguments: new Map([argument]) });
    for (const key of ['', 'a', '0', '-1', '+2', '1.5', ' 1', '键', '10001', '#.#', '#.a.#.b.#'])
      answers[`bind ${type} key "${key}"`] = await bind({ routingKey: key });
    for (const queue of [...QUEUE_TYPES, 'missing'])
      answers[`bind ${type} to ${queue}`] = await bind({ routingKey, queue });
    for (const destination of ['amq.direct', 'missing', ''])
      answers[`bind ${type} to exchange "${destination}"`] = await side.ask('exchange.bind', {
        source: 'plain',
        destination,
        routingKey,
      });
  }),
);
