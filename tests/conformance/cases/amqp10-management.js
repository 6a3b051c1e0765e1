import { encodeMessage } from '../client/amqp10-values.js';
import { SETTLED } from '../client/amqp10.js';

/** The names of nodes differ from broker to broker. */
function onAnyNode({ status, body }) {
  return {
    status,
    body: body?.replicas ? { ...body, leader: typeof body.leader, replicas: body.replicas.array.length } : body,
  };
}

/** Makes the requests one after another, in a vhost of their own. */
function requests(all) {
  return async (t) => {
    await t.vhost();
    const session = await t.session10();
    return t.each(all, async (request) => onAnyNode(await session.request(...request)));
  };
}

const binding = (fields) => ({
  source: 'amq.direct',
  destination_queue: 'q',
  binding_key: 'k',
  arguments: {},
  ...fields,
});

export default {
  async 'attaches a pair of links, and replies on it'(t) {
    const { requests: sender, replies } = await (await t.session10()).management(1);
    sender.transfer(
      { properties: { messageId: { ulong: 7 }, to: '/queues/none', subject: 'GET', replyTo: '$me' }, value: null },
      { settled: true },
    );
    const reply = await replies.delivery();
    replies.flow(3, { drain: true });
    return [
      sender.attached,
      sender.granted,
      replies.attached,
      t.pick(reply, 'settled message'),
      await replies.flowed(),
    ];
  },
  async 'ends the session for a request that cannot be answered'(t) {
    const request = { properties: { to: '/queues/q', subject: 'GET', replyTo: '$me' }, value: null };
    const half = (session) => session.sender('/management', { ...SETTLED, properties: { ':paired': true } });
    return t.each(
      { 'no credit': async (session) => (await session.management(0)).requests, 'half a pair': half },
      async (attach) => {
        const link = await attach(await t.session10());
        link.transfer(request, { settled: true });
        return link.ended();
      },
    );
  },
  async 'takes a request whose body comes before its properties'(t) {
    const { requests: sender, replies } = await (await t.session10()).management(1);
    const properties = { to: '/queues/none', subject: 'GET', replyTo: '$me' };
    sender.transfer(Buffer.concat([{ value: null }, { properties }].map(encodeMessage)), { settled: true });
    return (await replies.delivery()).message.properties;
  },
  async 'refuses a link that is not paired'(t) {
    return (await (await t.session10()).sender('/management', SETTLED)).granted;
  },
  'declares, reads, purges and deletes a queue': requests({
    missing: ['GET', '/queues/q'],
    created: ['PUT', '/queues/q', { arguments: { 'x-max-length': { long: 5 }, 'x-message-ttl': { int: 9000 } } }],
    again: [
      'PUT',
      '/queues/q',
      { durable: true, arguments: { 'x-max-length': { long: 5 }, 'x-message-ttl': { int: 9000 } } },
    ],
    read: ['GET', '/queues/q'],
    different: ['PUT', '/queues/q', { auto_delete: true }],
    purged: ['DELETE', '/queues/q/messages'],
    deleted: ['DELETE', '/queues/q'],
    'deleted again': ['DELETE', '/queues/q'],
    'purged when missing': ['DELETE', '/queues/q/messages'],
    exclusive: ['PUT', '/queues/mine', { exclusive: true, auto_delete: true }],
    'exclusive read': ['GET', '/queues/mine'],
    quorum: ['PUT', '/queues/a%2Fb', { arguments: { 'x-queue-type': 'quorum' } }],
  }),
  'refuses a bad queue': requests({
    empty: ['PUT', '/queues/', {}],
    reserved: ['PUT', '/queues/amq.q', {}],
    'line break': ['PUT', '/queues/a%0Ab', {}],
    property: ['PUT', '/queues/q', { durable: 'yes' }],
    argument: ['PUT', '/queues/q', { arguments: { 'x-overflow': 'nope' } }],
    'exclusive quorum': ['PUT', '/queues/q', { exclusive: true, arguments: { 'x-queue-type': 'quorum' } }],
    stream: ['PUT', '/queues/s', { arguments: { 'x-queue-type': 'stream' } }],
    'purged stream': ['DELETE', '/queues/s/messages'],
    'deleted stream': ['DELETE', '/queues/s'],
  }),
  async "refuses another connection's exclusive queue"(t) {
    const queue = await (await t.session10()).queue(t.name('q'), {}, { exclusive: true });
    const session = await t.session10();
    const all = {
      read: ['GET', queue],
      declared: ['PUT', queue, { exclusive: true }],
      purged: ['DELETE', `${queue}/messages`],
      deleted: ['DELETE', queue],
    };
    return t.each(all, async (request) => (await session.request(...request)).status);
  },
  'declares and deletes an exchange': requests({
    created: ['PUT', '/exchanges/x', { type: 'topic' }],
    again: [
      'PUT',
      '/exchanges/x',
      { type: 'topic', durable: true, auto_delete: false, internal: false, arguments: {} },
    ],
    different: ['PUT', '/exchanges/x', {}],
    'unknown type': ['PUT', '/exchanges/y', { type: 'nope' }],
    property: ['PUT', '/exchanges/y', { colour: 'red' }],
    default: ['PUT', '/exchanges/', {}],
    'built in': ['PUT', '/exchanges/amq.direct', {}],
    reserved: ['PUT', '/exchanges/amq.y', {}],
    'reserved deleted': ['DELETE', '/exchanges/amq.direct'],
    deleted: ['DELETE', '/exchanges/x'],
    'deleted again': ['DELETE', '/exchanges/x'],
  }),
  'binds, lists and unbinds': requests({
    'no queue': ['POST', '/bindings', binding()],
    queue: ['PUT', '/queues/q', {}],
    'no exchange': ['POST', '/bindings', binding({ source: 'none' })],
    default: ['POST', '/bindings', binding({ source: '' })],
    bound: ['POST', '/bindings', binding({ binding_key: 'a b*' })],
    exchanges: [
      'POST',
      '/bindings',
      { source: 'amq.direct', destination_exchange: 'amq.fanout', binding_key: '', arguments: {} },
    ],
    listed: ['GET', '/bindings?src=amq.direct&dstq=q&key=a+b%2A'],
    'listed between exchanges': ['GET', '/bindings?src=amq.direct&dste=amq.fanout&key='],
    unbound: ['DELETE', '/bindings/src=amq.direct;dstq=q;key=a%20b%2A;args='],
    'unbound again': ['DELETE', '/bindings/src=amq.direct;dstq=q;key=a%20b%2A;args='],
    'bad segment': ['DELETE', '/bindings/nope'],
    left: ['GET', '/bindings?src=amq.direct&dstq=q&key=a+b%2A'],
  }),
  async 'unbinds one of two bindings that differ in their arguments'(t) {
    await t.vhost();
    const session = await t.session10();
    await session.queue('q');
    for (const n of [1, 2])
      await session.request(
        'POST',
        '/bindings',
        binding({ source: 'amq.headers', arguments: { n: { long: n }, ':x-match': 'any' } }),
      );
    const list = async () => (await session.request('GET', '/bindings?src=amq.headers&dstq=q&key=k')).body;
    await session.request('DELETE', (await list()).find((each) => each.arguments.n.long === 1).location);
    return t.pick(await list(), 'source destination_queue binding_key arguments');
  },
};
