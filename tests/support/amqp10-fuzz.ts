import { once } from 'node:events';
import { connect } from 'node:net';
import { expect } from 'vitest';
import { encodeMessage } from '../conformance/client/amqp10-values.js';
import { AMQP_HEADER, frame, SASL_HEADER } from '../conformance/client/amqp10.js';
import { openSession } from './amqp10.ts';
import { seededRandom } from './random.ts';

const WINDOWS = { nextOutgoingId: 0, incomingWindow: 5, outgoingWindow: 100 };
const ODD_BYTES = [0, 0x40, 0x41, 0x43, 0x45, 0x53, 0x70, 0x80, 0xa1, 0xb0, 0xc0, 0xc1, 0xd0, 0xd1, 0xe0, 0xf0, 0xff];
const ODD_VALUES = [
  null,
  true,
  0,
  255,
  2 ** 32 - 1,
  '',
  ':x',
  '/queues/q',
  '/management',
  [],
  {},
  { long: -1 },
  { binary: '\xff' },
  { array: [':a'] },
  { $: 'source' },
  { $: 'modified' },
];

const request = (subject, to, value) => encodeMessage({ properties: { to, subject, replyTo: '$me' }, value });
const MESSAGE = encodeMessage({
  header: { durable: false, ttl: 60_000 },
  annotations: { ':x-cc': ['s'] },
  properties: { to: '/queues/q', messageId: { ulong: 1 } },
  application: { a: [1, { b: 2 }] },
  data: 'x'.repeat(600),
});

/** A conversation that uses every performative, as pairs of a performative and its payload. */
function conversation() {
  const pair = { name: 'pair', sndSettleMode: 1, properties: { ':paired': true } };
  const sender = (handle, target, more?) => [
    {
      $: 'attach',
      name: `l${handle}`,
      handle,
      role: false,
      initialDeliveryCount: 0,
      source: { $: 'source' },
      target: { $: 'target', ...target },
      ...more,
    },
  ];
  const receiver = (handle, source, more?) => [
    {
      $: 'attach',
      name: `l${handle}`,
      handle,
      role: true,
      source: { $: 'source', ...source },
      target: { $: 'target' },
      ...more,
    },
  ];
  const flow = (handle, more?) => [
    { $: 'flow', nextIncomingId: 0, ...WINDOWS, handle, deliveryCount: 0, linkCredit: 9, ...more },
  ];
  const transfer = (handle, deliveryId, payload, more?) => [
    { $: 'transfer', handle, deliveryId, deliveryTag: { binary: 't' }, ...more },
    payload,
  ];
  const filter = {
    ':o': { described: ':rabbitmq:stream-offset-spec', value: 'last' },
    ':sql-filter': { described: ':amqp:sql-filter', value: 'a > 1' },
  };
  return [
    [{ $: 'open', containerId: 'fuzz', maxFrameSize: 512, idleTimeOut: 5000, properties: { ':a': 'b' } }],
    [{ $: 'begin', ...WINDOWS }],
    sender(0, { address: '/management' }, pair),
    receiver(1, { address: '/management' }, pair),
    flow(1),
    transfer(0, 0, request('PUT', '/queues/t', { durable: false, arguments: { 'x-max-length': { long: 5 } } }), {
      settled: true,
    }),
    transfer(0, 1, request('POST', '/bindings', { source: 'amq.topic', destination_queue: 't', binding_key: '#' }), {
      settled: true,
    }),
    sender(2, {}),
    receiver(3, { address: '/queues/q' }, { properties: { ':rabbitmq:priority': { int: 1 } } }),
    receiver(4, { address: '/queues/s', filter }),
    receiver(5, { dynamic: true, capabilities: { array: [':temporary-queue'] } }),
    flow(3),
    transfer(2, 2, MESSAGE),
    transfer(2, 3, MESSAGE.subarray(0, 50), { more: true }),
    transfer(2, 3, MESSAGE.subarray(50)),
    flow(4, { drain: true, echo: true, incomingWindow: 50 }),
    [
      {
        $: 'disposition',
        role: true,
        first: 2,
        last: 3,
        settled: false,
        state: { $: 'modified', annotations: { ':x-a': 1 } },
      },
    ],
    [{ $: 'disposition', role: true, first: 0, last: 9, settled: true, state: { $: 'accepted' } }],
    [{ $: 'detach', handle: 3, closed: true }],
    [{ $: 'end' }],
    [{ $: 'close' }],
  ];
}

function spoil(random) {
  const parts = conversation();
  const place = () => random.below(parts.length);
  for (let left = random.below(3); left > 0; left--) {
    const [performative] = parts[place()];
    const target = random.pick([
      performative,
      performative,
      performative.source ?? performative.target ?? performative,
    ]);
    const key = random.pick(Object.keys(target).filter((name) => name !== '$'));
    if (key) target[key] = structuredClone(random.pick(ODD_VALUES));
  }
  if (random() < 0.3) parts.splice(place(), random.below(2), parts[place()]);
  const frames = parts.flatMap(([performative, payload]) => {
    try {
      return frame(0, performative, payload);
    } catch {
      // The client's own codec cannot write that value there.
      return [];
    }
  });
  for (let left = random.below(3); left > 0; left--) {
    const bytes = random.pick(frames);
    bytes[random.below(bytes.length)] = random() < 0.5 ? random.pick(ODD_BYTES) : random.below(256);
  }
  return frames;
}

/** Sends spoilt conversations. None may meet an internal error, leave anything held, or harm a client that stands by. */
export async function fuzzAmqp10(broker, seed, rounds) {
  const random = seededRandom(seed);
  const bystander = await openSession(broker.port);
  await bystander.queue('q', { 'x-queue-type': 'quorum', 'x-max-length': 20 });
  await bystander.queue('s', { 'x-queue-type': 'stream' });
  const own = await bystander.queue('own');
  const login = frame(0, { $: 'sasl-init', mechanism: ':PLAIN', response: { binary: '\0guest\0guest' } }, undefined, 1);
  for (let left = rounds; left > 0; left--) {
    const socket = connect(broker.port, '127.0.0.1').resume();
    socket.write(Buffer.concat([SASL_HEADER, login, AMQP_HEADER, ...spoil(random)]));
    // A spoilt conversation may never reach its close. Nothing is delivered to a client that has ended its side.
    const ending = setTimeout(() => socket.end(), 15);
    // The broker may hang up before it has read everything.
    await once(socket, 'close').catch(() => undefined);
    clearTimeout(ending);
  }
  expect(broker.logged.filter(({ level }) => level === 'error').map(({ err }) => err?.stack)).toEqual([]);
  await expect.poll(() => broker.core.clients.size).toBe(1);
  const held = [...broker.vhost.queues.values()].filter(
    ({ unacked, consumers, owner }) => unacked + consumers.size > 0 || owner,
  );
  expect(held.map(({ name }) => name)).toEqual([]);
  expect(await bystander.publish(own, 'still here')).toEqual([{ $: 'accepted' }]);
  return broker.vhost.queue('q').counts.enqueued;
}
