// Values that plain JSON would alter, between Warren and a real RabbitMQ.
import { connect } from 'amqplib';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { parseJson } from '#broker/contract';
import { Peer } from '../../bench/peers.ts';
import { AWKWARD, AWKWARD_JSON, bindEach, missedQueues, tableOf } from '../support/exact-values.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { followRemote, managementUrl, rabbitApi, REMOTE, takeAway } from './remote-support.ts';

async function channelTo(url: string) {
  const connection = await connect(url);
  onTestFinished(() => connection.close());
  return connection.createConfirmChannel();
}

async function post(url: string, body: string) {
  const headers = { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body });
  const text = await response.text();
  expect(response.ok, text).toBe(true);
  return text;
}

describe.for(inject('rabbitmqs'))('%s', (name) => {
  let rabbit: Peer;
  let warren: ServedWarren;
  beforeAll(async () => {
    [rabbit, warren] = await Promise.all([Peer.start(name), serveWarren()]);
  }, 180_000);
  afterAll(() => Promise.all([rabbit?.stop(), warren?.stop()]));
  const onRabbit = (vhost = '') => channelTo(`amqp://127.0.0.1:${rabbit.ports.port}/${vhost}`);

  test('get gives the same values as Warren, but for a decimal', async () => {
    const headers = { ...AWKWARD, price: undefined, many: Buffer.alloc(100, 0xff) };
    const answers = [];
    for (const [channel, url] of [
      [await onRabbit(), managementUrl(rabbit)],
      [await channelTo(warren.amqpUrl()), warren.httpUrl],
    ]) {
      await channel.assertQueue('got');
      channel.sendToQueue('got', Buffer.from('x'), { headers });
      await channel.waitForConfirms();
      const text = await post(
        `${url}/api/queues/%2F/got/get`,
        '{"count":1,"ackmode":"ack_requeue_false","encoding":"auto"}',
      );
      answers.push(parseJson(text)[0].properties.headers);
    }
    expect(answers[1]).toEqual(answers[0]);
  });

  test("it loads Warren's export, and only the bindings that were named stop matching", async () => {
    await warren.api('PUT', '/api/vhosts/moved', {});
    await warren.api('PUT', '/api/permissions/moved/guest', { configure: '.*', write: '.*', read: '.*' });
    const channel = await channelTo(warren.amqpUrl('moved'));
    await bindEach(channel);
    await channel.bindQueue('long', 'amq.match', '', { present: null });
    await channel.assertQueue('odd', { arguments: { note: [null] } });
    await post(`${managementUrl(rabbit)}/api/definitions`, (await takeAway(warren, 'moved')).files['definitions.json']);
    await rabbitApi(rabbit, 'PUT', 'permissions/moved/guest', { configure: '.*', write: '.*', read: '.*' });
    const timestamps = name === 'RabbitMQ 4' ? ['when'] : [];
    expect(await missedQueues(await onRabbit('moved'))).toEqual(['bytes', 'price', ...timestamps, 'nested']);
  });

  test('attached, its bindings and the messages of its firehose are exact', async () => {
    await rabbitApi(rabbit, 'PUT', 'vhosts/seen', {});
    await rabbitApi(rabbit, 'PUT', 'permissions/seen/guest', { configure: '.*', write: '.*', read: '.*' });
    const channel = await onRabbit('seen');
    const { long, whole, bytes } = AWKWARD;
    await bindEach(channel, { long, whole, bytes });
    await warren.api('PUT', REMOTE, { url: managementUrl(rabbit), username: 'guest', password: 'guest' });
    await warren.api('PATCH', REMOTE, { writable: true });
    await warren.api('PUT', `${REMOTE}/firehose/seen`, { amqpUrl: `amqp://127.0.0.1:${rabbit.ports.port}` });
    const feed = await followRemote(warren, 'seen');
    await expect.poll(() => feed.state?.queues.size).toBe(3);

    channel.publish('amq.headers', '', Buffer.alloc(200_000), { headers: { first: true } });
    channel.publish('amq.headers', '', Buffer.from('x'), {
      headers: AWKWARD,
      messageId: 'm',
      timestamp: 4_000_000_000,
    });
    const published = () => feed.events.filter(({ type }) => type === 'published');
    await expect.poll(() => published().length).toBe(2);
    const detail = await warren.api('GET', `${REMOTE}/messages/seen/${published()[1].message}`);
    expect(tableOf(detail.headers)).toEqual(AWKWARD_JSON);
    expect(detail.properties).toEqual({ message_id: 'm', timestamp: 4_000_000_000 });
    const answer = await warren.api('POST', `${REMOTE}/explain/seen/amq.headers`, {
      routing_key: '',
      headers: AWKWARD_JSON,
    });
    expect(answer.queues.toSorted()).toEqual(['bytes', 'long', 'whole']);
  });
});
