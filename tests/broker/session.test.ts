import { expect } from 'vitest';
import { Client, Message } from '../../broker/core/index.ts';
import { test } from '../support/broker.ts';

const nothing = () => undefined;
const flags = { passive: false, durable: true, exclusive: false, autoDelete: false, arguments: new Map() };
const consumer = { tag: 'worker', noAck: false, exclusive: false, arguments: new Map() };

/** A front end with no socket and no frames, which writes down what it is told. */
function connect({ core }) {
  const heard = [];
  const stream = {
    name: 'plain',
    endpoints: { peerHost: '127.0.0.1' },
    input: { spend: nothing, resume: nothing },
    output: { congested: false },
    liveness: { established: nothing, awaitClose: nothing },
  };
  const client = new Client(core, stream, {
    protocol: 'Plain',
    blocked: (reason) => heard.push(`blocked: ${reason}`),
    unblocked: () => heard.push('unblocked'),
    closed: ({ message }) => heard.push(`closed: ${message}`),
  });
  client.logIn('guest', 'guest');
  client.enter('/');
  const session = client.openSession(1, {
    deliver: (_consumer, { deliveryTag, redelivered }, { body }) =>
      heard.push(`${deliveryTag}: ${body}${redelivered ? ' again' : ''}`),
    confirmed: (runs) => heard.push(...runs.map(({ from, upTo, ack }) => `${ack ? 'ack' : 'nack'} ${from}-${upTo}`)),
    returned: ({ body }) => heard.push(`returned ${body}`),
    ended: (cause) => heard.push(`ended: ${cause}`),
  });
  return {
    client,
    session,
    news: () => heard.splice(0),
    declare: (queue, more) =>
      new Promise((done) => session.declarations.declareQueue({ ...flags, queue, ...more }, done)),
    publish(key, body) {
      session.publisher.aim('', key);
      session.publishing.publish(Message.compose('', key, { deliveryMode: 2 }, Buffer.from(body)), true);
    },
  };
}

test('a session confirms after the sync, delivers within its prefetch, and gives back what it holds', async ({
  broker,
}) => {
  const { client, session, news, declare, publish } = connect(broker);
  expect(await declare('jobs')).toEqual({ queue: 'jobs', messageCount: 0, consumerCount: 0 });
  await declare('mine', { exclusive: true });
  expect(() => session.subscriptions.get('missing', true)).toThrow(expect.objectContaining({ reason: 'NOT_FOUND' }));

  session.publishing.enableConfirms();
  publish('nowhere', 'lost');
  for (const body of ['a', 'b', 'c']) publish('jobs', body);
  client.flush();
  expect(news()).toEqual(['returned lost', 'ack 1-1']);
  await broker.vhost.synced();
  expect(news()).toEqual(['ack 2-4']);

  session.subscriptions.setPrefetch(1, false);
  session.subscriptions.subscribe({ ...consumer, queue: 'jobs' });
  expect(news()).toEqual(['1: a']);
  session.deliveries.settle(1, false, 'requeue');
  session.deliveries.settle(2, false, 'ack');
  expect(news()).toEqual(['2: a again', '3: b']);

  client.close('enough');
  expect(news()).toEqual(['ended: forced', 'closed: enough']);
  expect([...broker.vhost.queues.keys()]).toEqual(['jobs']);
  const channel = await broker.channel();
  const { content, fields } = await channel.get('jobs');
  expect([String(content), fields.redelivered, fields.messageCount]).toEqual(['b', true, 1]);
});

test('a client is told of an alarm only once it tries to publish', ({ broker }) => {
  const { client, session, news } = connect(broker);
  broker.vhost.setFaults({ ...broker.vhost.faults, memoryAlarm: true });
  expect([client.state, news()]).toEqual(['blocking', []]);
  expect([client.admitsPublish(session), news()]).toEqual([false, ['blocked: low on memory']]);
  broker.vhost.setFaults({ ...broker.vhost.faults, memoryAlarm: false });
  expect([client.admitsPublish(session), news()]).toEqual([true, ['unblocked']]);
});
