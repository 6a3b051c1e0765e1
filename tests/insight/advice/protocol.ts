import { expect, onTestFinished } from 'vitest';
import { Refusal } from '../../../broker/fields/index.ts';
import { PROTOCOL_HEADER } from '../../../broker/protocols/amqp091/codec/index.ts';
import { dial, frame, headerFrame, methodFrame, rawClient } from '../../support/raw-client.ts';
import { send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, fill, holds } from './world.ts';

const BODY = 3;
const LOGIN = { mechanism: 'PLAIN', response: Buffer.from('\0guest\0guest') };

const on = (name, fields = {}, channel = 1) => methodFrame(channel, name, fields);
const publish = (channel = 1, fields = {}) => [
  on('basic.publish', { routingKey: 'q', ...fields }, channel),
  headerFrame(channel, 1),
  frame(BODY, channel, Buffer.from('x')),
];
const opening = (channel) => on('channel.open', {}, channel);

/** What no ordinary client library sends. It passes if the broker still answers afterwards. */
function sending(finding, bad, remedies, setup?): Row {
  return {
    finding,
    setup: (world) => declare(world.other).then(() => setup?.(world)),
    async run(_channel, { frames = bad }, { broker }) {
      const client = await rawClient(broker.port);
      onTestFinished(() => void client.socket.destroy());
      client.write(...frames, on('connection.close', {}, 0));
      let last;
      while ((last = await client.next()) && !last.name.startsWith('connection.'))
        expect(last.name).not.toBe('channel.close');
      expect(last?.name).toBe('connection.close-ok');
    },
    remedies: Object.fromEntries(
      Object.entries(remedies).map(([phrase, frames]) => [phrase, Array.isArray(frames) ? { frames } : frames]),
    ),
  };
}

function shakingHands(finding, bad, phrase, good): Row {
  return {
    finding,
    async run(_channel, { terms = bad }, { broker }) {
      const client = await dial(broker.port);
      onTestFinished(() => void client.socket.destroy());
      client.write(PROTOCOL_HEADER);
      await client.next();
      const tune = await client.call(0, 'connection.start-ok', { ...LOGIN, ...terms });
      client.write(on('connection.tune-ok', { ...tune, ...terms }, 0));
      expect(await client.call(0, 'connection.open', { virtualHost: '/' })).toMatchObject({
        name: 'connection.open-ok',
      });
    },
    remedies: { [phrase]: ({ finding: { facts } }) => ({ terms: good(facts) }) },
  };
}

/** No client can provoke these, so the broker is made to fail in that way. */
const failing = (code, error, phrase): Row => ({
  finding: { code },
  async run(channel, { isOver }, { broker }) {
    await declare(channel);
    const [connection] = [...broker.core.clients].slice(-1);
    if (!isOver) connection.sessions.get(1).sink.failed(error);
    // The log of an internal error is what was wanted here.
    broker.logged.length = 0;
    await fill(channel);
    await holds(channel);
  },
  remedies: { [phrase]: { isOver: true } },
});

const unfinished = Array.from({ length: 18 }, (_, index) => index + 2).flatMap((channel) => [
  opening(channel),
  on('basic.publish', { routingKey: 'q' }, channel),
  headerFrame(channel, 16 * 2 ** 20),
  frame(BODY, channel, Buffer.from('x')),
]);

const inFramesOf = (size) => [
  on('basic.publish', { routingKey: 'q' }),
  headerFrame(1, 200_000),
  ...Array.from({ length: 200_000 / size }, () => frame(BODY, 1, Buffer.alloc(size))),
];

const consuming = on('basic.consume', { queue: 'q', consumerTag: 'a' });

export const protocol: Row[] = [
  shakingHands({ code: 'unknown-mechanism' }, { mechanism: 'EXTERNAL' }, 'use PLAIN', () => ({})),
  shakingHands(
    { code: 'tuning-refused' },
    { channelMax: 0 },
    'set the client’s {argument} to {limit}',
    ({ limit }) => ({ channelMax: limit }),
  ),
  shakingHands(
    { code: 'tuning-refused', variant: 'too-low' },
    { frameMax: 100 },
    'set the client’s {argument} to {limit}',
    ({ limit }) => ({ frameMax: limit }),
  ),
  sending(
    { code: 'channel-limit' },
    [opening(2)],
    {
      'close channels that are no longer used': [on('channel.close'), opening(1)],
      // This client takes whatever the broker offers.
      'raise channel_max in both': ({ settings }) => void Object.assign(settings, { channelMax: 2 }),
    },
    ({ settings }) => Object.assign(settings, { channelMax: 1 }),
  ),
  sending({ code: 'not-implemented' }, [on('basic.qos', { prefetchSize: 1 })], {
    'leave prefetch_size at 0': [on('basic.qos', { prefetchCount: 1 })],
  }),
  sending({ code: 'not-implemented', variant: 'recover' }, [on('basic.recover')], {
    'set requeue to true': [on('basic.recover', { requeue: true })],
  }),
  sending({ code: 'not-implemented', variant: 'flow' }, [consuming, on('channel.flow')], {
    'cancel the consumer to pause': [consuming, on('basic.cancel', { consumerTag: 'a' }), consuming],
  }),
  sending({ code: 'immediate-flag' }, publish(1, { immediate: true }), {
    'publish with immediate false': publish(),
    async 'give it an expiration of "0"'({ other }) {
      await fill(other, 1, { expiration: '0' });
      expect(await other.get('q')).toBe(false);
      return { frames: [] };
    },
  }),
  sending({ code: 'channel-not-open' }, [on('channel.close'), on('basic.qos')], {
    'open a new channel after any close': [on('channel.close'), opening(2), on('basic.qos', {}, 2)],
  }),
  sending({ code: 'channel-reopened' }, [opening(1)], { 'a number of its own': [opening(2)] }),
  sending({ code: 'unexpected-method' }, [on('basic.qos-ok')], { 'remove that call': [] }),
  sending(
    { code: 'unexpected-frame' },
    publish().flatMap((part) => [part, part]),
    {
      'giving each thread a channel of its own': [
        opening(2),
        ...publish().flatMap((part, index) => [part, publish(2)[index]]),
      ],
    },
  ),
  sending({ code: 'unexpected-frame', variant: 'no-channel' }, publish(2).slice(1), {
    'publish only on a channel that is open': publish(),
  }),
  sending({ code: 'malformed-frame' }, [frame(1, 1, Buffer.from([0, 60, 0, 10]))], {
    'correct what the reply names': [on('basic.qos')],
  }),
  sending({ code: 'frame-too-large', variant: 'body' }, inFramesOf(200_000), {
    'split the body into frames': inFramesOf(100_000),
  }),
  sending({ code: 'unfinished-messages' }, unfinished, {
    'finish sending each body before starting one': [opening(2), ...publish(1), ...publish(2)],
  }),
  {
    finding: { code: 'frame-too-large' },
    login: () => ({ frameMax: 8192 }),
    async run(channel, { inBody }) {
      const trace = 'x'.repeat(10_000);
      await declare(channel);
      await (inBody ? send(channel, '', 'q', trace) : fill(channel, 1, { headers: { trace } }));
      await holds(channel);
    },
    remedies: { 'put large values in the body': { inBody: true } },
  },
  failing('internal-error', new Error('a fault in the broker'), 'reconnect, and publish again'),
  failing('channel-error', new Refusal('PRECONDITION_FAILED', 'not now', { rule: 'request' }), 'open a new channel'),
  failing('connection-error', new Refusal('NOT_ALLOWED', 'not now', { rule: 'request' }), 'and reconnect'),
];
