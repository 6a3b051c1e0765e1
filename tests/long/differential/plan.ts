// Seeded random operations, for `Player` to carry out.
const STEPS = 200;
export const QUEUES = ['q0', 'q1', 'q2', 'q3'];
const EXCHANGES = ['x0', 'x1', 'x2'];
const KEYS = ['', 'a', 'a.b', 'a.b.c', 'b', ...QUEUES.slice(0, 2)];
const PATTERNS = [...KEYS, '#', '*', 'a.*', 'a.#', '#.c'];
const HEADERS = [{}, { k: 1 }, { k: '1' }, { k: 1, j: true }];
const HOUR_MS = 3_600_000;
const DEAD_LETTERS = { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'dead' };

/** For each type of queue, what it is declared with. */
const QUEUE_OPTIONS = {
  classic: ({ pick, maybe, hasPriorities, maxPriorities }) => ({
    durable: pick([true, false]),
    ...maybe(0.1, { autoDelete: true }),
    arguments: {
      ...maybe(0.3, {
        'x-max-length': pick([0, 2, 5, -1]),
        'x-overflow': pick(['drop-head', 'reject-publish', 'reject-publish-dlx']),
      }),
      ...maybe(hasPriorities ? 0.4 : 0, { 'x-max-priority': pick(maxPriorities) }),
      ...maybe(0.4, DEAD_LETTERS),
      ...maybe(
        0.2,
        pick([
          { 'x-max-length-bytes': 12 },
          { 'x-single-active-consumer': true },
          { 'x-message-ttl': pick([0, HOUR_MS]) },
        ]),
      ),
    },
  }),
  quorum: ({ pick, maybe }) => ({
    arguments: {
      'x-queue-type': 'quorum',
      ...maybe(0.3, { 'x-max-length': pick([0, 2, 5]), 'x-overflow': pick(['drop-head', 'reject-publish-dlx']) }),
      ...maybe(0.6, DEAD_LETTERS),
      ...maybe(0.5, { 'x-delivery-limit': pick([0, 1, 2]) }),
      ...maybe(0.2, pick([{ 'x-single-active-consumer': true }, { 'x-message-ttl': HOUR_MS }])),
    },
  }),
  stream: () => ({ arguments: { 'x-queue-type': 'stream' } }),
};

/** With `policies`, some steps set and clear them. Priorities are left out of quorum queues, which 4.3 changed. */
export function plan(random, { queueType, policies = false, maxPriorities = [0, 3] }) {
  const { pick } = random;
  const maybe = (chance, value) => (random() < chance ? value : {});
  const isStream = queueType === 'stream';
  // Never with messages that expire: RabbitMQ may deliver one from a priority queue after its time.
  const hasPriorities = random() < 0.5;
  const exchangeOptions = () => ({
    durable: random() < 0.5,
    autoDelete: random() < 0.1,
    internal: random() < 0.1,
    ...maybe(0.3, { alternateExchange: pick(EXCHANGES) }),
  });
  const binding = () => [pick(EXCHANGES), pick(PATTERNS), { ...pick(HEADERS), ...maybe(0.3, { 'x-match': 'any' }) }];
  const properties = () => ({
    mandatory: random() < 0.3,
    persistent: random() < 0.3,
    headers: pick(HEADERS),
    priority: queueType === 'quorum' ? undefined : pick([undefined, 1, 9]),
    ...maybe(0.1, { expiration: queueType === 'classic' && !hasPriorities ? pick([0, HOUR_MS]) : HOUR_MS }),
    ...maybe(0.1, { CC: [pick(KEYS)] }),
    ...maybe(0.1, { BCC: [pick(KEYS)] }),
  });
  const consumerOptions = () => ({
    consumerTag: `c${random.below(1e6)}`,
    noAck: random() < 0.2,
    exclusive: random() < 0.05,
    ...(isStream
      ? { arguments: { 'x-stream-offset': pick(['first', 'next', 0, 3, 1000]) } }
      : { priority: pick([undefined, undefined, 5]) }),
  });
  const policy = () => ({
    pattern: pick(['^q', '[01]$', '[12]$', '^x']),
    'apply-to': pick(['all', 'queues', 'exchanges', 'classic_queues', 'quorum_queues']),
    definition: pick([
      { 'max-length': pick([1, 4]) },
      // Not with a limit: RabbitMQ would trim a classic queue to that before it read the overflow.
      { overflow: queueType === 'classic' ? 'reject-publish' : 'drop-head' },
      { 'dead-letter-exchange': '', 'dead-letter-routing-key': 'dead', 'max-length': 2 },
      { 'delivery-limit': 1, 'max-length': 6 },
      { 'alternate-exchange': pick(EXCHANGES) },
    ]),
  });
  const declareQueue = (name) => [
    'assertQueue',
    name,
    QUEUE_OPTIONS[queueType]({ pick, maybe, hasPriorities, maxPriorities }),
  ];
  const declareExchange = (name) => [
    'assertExchange',
    name,
    pick(['direct', 'fanout', 'topic', 'headers']),
    exchangeOptions(),
  ];
  const conditions = () => (queueType === 'classic' ? { ifEmpty: random() < 0.3, ifUnused: random() < 0.3 } : {});
  const choices = [
    [4, () => declareQueue(pick(QUEUES))],
    [3, () => declareExchange(pick(EXCHANGES))],
    [10, () => ['bindQueue', pick(QUEUES), ...binding()]],
    [2, () => ['unbindQueue', pick(QUEUES), ...binding()]],
    [2, () => [pick(['bindExchange', 'unbindExchange']), pick(EXCHANGES), ...binding()]],
    [22, (n) => ['publish', pick(EXCHANGES), pick(KEYS), `m${n}`, properties()]],
    [18, (n) => ['publish', '', pick(QUEUES), `m${n}`, properties()]],
    [isStream ? 0 : 8, () => ['get', pick(QUEUES), { noAck: random() < 0.3 }]],
    [isStream ? 8 : 3, () => ['consume', pick(QUEUES), { ...consumerOptions(), ...(isStream && { noAck: false }) }]],
    [2, () => ['cancel', random()]],
    [3, () => ['prefetch', isStream ? 1000 : pick([0, 1, 1, 3])]],
    [12, () => ['settle', pick(['ack', 'requeue', 'drop']), random()]],
    [isStream ? 0 : 1, () => ['purgeQueue', pick(QUEUES)]],
    [1, () => ['deleteQueue', pick(QUEUES), conditions()]],
    [1, () => ['deleteExchange', pick(EXCHANGES), { ifUnused: random() < 0.3 }]],
    // A policy's priority is in its name, so no two tie.
    [policies ? 5 : 0, () => ['policy', 'policies', random.below(3), random() < 0.8 ? policy() : undefined]],
    [
      policies ? 1 : 0,
      () => ['policy', 'operator-policies', 0, pick([undefined, { pattern: '^q', definition: { 'max-length': 3 } }])],
    ],
  ].flatMap(([weight, make]) => Array(weight).fill(make));
  return [
    ...QUEUES.map(declareQueue),
    ...EXCHANGES.map(declareExchange),
    ...Array.from({ length: STEPS }, (_, n) => pick(choices)(n)),
  ];
}
