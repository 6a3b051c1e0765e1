import amqplib from 'amqplib';
import { expect } from 'vitest';
import { collect, flood, send, test } from './support.ts';

async function framesOf(insight, name) {
  const { id } = (await insight.get('wire/%2F')).find((connection) => connection.name === name);
  return (await insight.get(`wire/%2F/${id}`)).frames;
}

test('keeps the frames of a script that has exited, each field beside its bytes', async ({ insight, channel }) => {
  await send(channel, 'amq.topic', 'key', 'hi', { contentType: 'text/plain' });
  await channel.model.close();

  const frames = await framesOf(insight, 'app');
  expect(frames.map(({ from, channel, name }) => `${from} ${channel} ${name}`)).toEqual([
    'client 0 protocol-header',
    'broker 0 connection.start',
    'client 0 connection.start-ok',
    'broker 0 connection.tune',
    'client 0 connection.tune-ok',
    'client 0 connection.open',
    'broker 0 connection.open-ok',
    'client 1 channel.open',
    'broker 1 channel.open-ok',
    'client 1 confirm.select',
    'broker 1 confirm.select-ok',
    'client 1 basic.publish',
    'client 1 content-header',
    'client 1 content-body',
    'broker 1 basic.ack',
    'client 0 connection.close',
    'broker 0 connection.close-ok',
  ]);
  const { hex, fields } = frames[12];
  const { offset, length, value } = fields.find(({ name }) => name === 'content-type');
  expect([value, Buffer.from(hex, 'hex').toString('latin1', offset, offset + length)]).toEqual([
    'text/plain',
    '\ntext/plain',
  ]);
});

test.for(['plain', 'amqplain'])(
  'no password reaches a frame, a finding or an event under %s',
  async (mechanism, { broker, insight }) => {
    const feed = insight.watch();
    const connect = (user, password) =>
      amqplib.connect(`amqp://127.0.0.1:${broker.port}`, {
        credentials: amqplib.credentials[mechanism](user, password),
      });
    await expect(connect('guest', 'hunter-2')).rejects.toThrow('ACCESS');
    const connection = await connect('guest', 'guest');
    await connection.on('error', () => undefined).updateSecret(Buffer.from('hunter-3'), 'renewed');
    await expect.poll(() => feed.state.findings.size).toBe(1);

    const logs = await Promise.all((await insight.get('wire/%2F')).map(({ id }) => insight.get(`wire/%2F/${id}`)));
    const bytes = logs.flatMap(({ frames }) => frames.map(({ hex }) => Buffer.from(hex, 'hex').toString('latin1')));
    expect(JSON.stringify(logs)).toContain('connection.update-secret');
    expect(JSON.stringify([logs, bytes, feed.messages, insight.findings(), broker.logged])).not.toContain('hunter');
  },
);

test('shows a large message as its real frames, cut short', async ({ insight, channel }) => {
  await channel.assertQueue('q');
  const received = await collect(channel, 'q', { noAck: true });
  await send(channel, '', 'q', Buffer.alloc(300_000, 3));
  await expect.poll(() => received.length).toBe(1);

  const frames = await framesOf(insight, 'app');
  const sent = frames.filter(({ from, name }) => from === 'broker' && name === 'content-body');
  expect(sent.reduce((sum, { size }) => sum + size - 8, 0)).toBe(300_000);
  expect(frames.map(({ name }) => name)).not.toContain('unknown');
  expect(Math.max(...frames.map(({ hex }) => hex.length / 2))).toBeLessThanOrEqual(1024);
});

test('stays bounded in a flood, keeps the handshake and the refusal, and marks the gap', async ({
  insight,
  channel,
}) => {
  await flood(channel, 'amq.topic', 'key', 6000);
  channel.publish('missing', '', Buffer.from('x'));
  await channel.failure;

  const frames = await framesOf(insight, 'app');
  expect(frames.length).toBeLessThanOrEqual(300);
  expect(frames[1].name).toBe('connection.start');
  expect(frames.some(({ afterGap }) => afterGap)).toBe(true);
  expect(frames.map(({ name }) => name)).toContain('channel.close');
});
