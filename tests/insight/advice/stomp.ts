import { expect } from 'vitest';
import { openStomp, STOMP_PLUGINS } from '../../support/stomp.ts';
import type { Row } from './row.ts';
import { declare, fill } from './world.ts';

/** The row's program is a STOMP client, which passes if its connection is in order afterwards. */
const stompRow = (finding, run, remedies, more = {}): Row => ({
  finding,
  remedies,
  brokerOptions: STOMP_PLUGINS,
  ...more,
  async run(_channel, change, world) {
    const client = await openStomp(world.broker, { connection_name: 'app', ...(change.connect ?? more.connect) });
    expect(client.connected.command).toBe('CONNECTED');
    await run(client, change, world);
    expect(await client.call('DISCONNECT')).toBe('done');
  },
});

/** Its program sends one frame, whose headers the remedies change. */
const sending = (finding, command, headers, remedies, more?): Row =>
  stompRow(
    finding,
    async (client, { body = more?.body, ...change }) =>
      expect(await client.call(command, { id: 's', ...headers, ...change }, body)).toBe('done'),
    remedies,
    more,
  );

async function receiveOne(client, { other }, ack = 'client-individual') {
  await declare(other);
  await other.purgeQueue('q');
  await fill(other);
  await client.call('SUBSCRIBE', { id: 's', destination: '/queue/q', ack });
  return (await client.take(1))[0].headers;
}

const destination = (variant?) => ({ code: 'stomp-destination', variant });
const refused = (variant?) => ({ code: 'stomp-refused', variant });
const unreadable = (variant?) => ({ code: 'stomp-unreadable', variant });
const only = (pattern) => ({ configure: pattern, write: pattern, read: pattern });
const TO_QUEUE = { destination: '/queue/q' };
const LIMITED = { 'x-max-length': 1, 'x-overflow': 'reject-publish' };

export const stomp: Row[] = [
  sending(
    destination(),
    'SUBSCRIBE',
    { destination: '/app/chat' },
    {
      'use /queue/NAME': { destination: '/queue/chat' },
      '/topic/KEY': { destination: '/topic/chat' },
    },
  ),
  sending(
    destination('slash'),
    'SUBSCRIBE',
    { destination: '/topic/chat/7' },
    {
      'put dots between the words': { destination: '/topic/chat.7' },
      'write the slash as %2F': { destination: '/topic/chat%2F7' },
    },
  ),
  stompRow(
    destination('temp-queue'),
    async (client, { answers }) => {
      await client.call('SUBSCRIBE', { id: 's', ...TO_QUEUE });
      const request = await client.ask('SEND', { ...TO_QUEUE, 'reply-to': '/temp-queue/t' });
      const answer = await client.ask('SEND', { destination: answers ? request.headers['reply-to'] : '/temp-queue/t' });
      expect(answer.headers.subscription).toBe('/temp-queue/t');
    },
    { 'name it only in reply-to': { answers: true } },
  ),
  sending(
    { ...destination('no-queue'), queue: 'typo' },
    'SUBSCRIBE',
    { destination: '/amq/queue/typo' },
    {
      'subscribe to /queue/{queue}': { destination: '/queue/typo' },
      'correct the name': { destination: '/amq/queue/q' },
    },
    { setup: ({ other }) => declare(other), ends: ({ other }) => other.assertQueue('typo') },
  ),
  sending(
    { ...destination('no-exchange'), exchange: 'x' },
    'SUBSCRIBE',
    { destination: '/exchange/x/k' },
    {
      'create the exchange first': async ({ other }) => void (await other.assertExchange('x', 'direct')),
      'correct the name': { destination: '/exchange/amq.direct/k' },
    },
  ),
  stompRow(
    { code: 'stomp-host', facts: { name: 'localhost' } },
    () => undefined,
    {
      'set host to a vhost': { connect: { host: '/' } },
      'leave it out': { connect: {} },
    },
    { connect: { host: 'localhost' } },
  ),
  sending(
    refused(),
    'SUBSCRIBE',
    { ...TO_QUEUE, ack: 'manual' },
    { 'correct what the reply names': { ack: 'client' } },
  ),
  sending(
    refused('message-id'),
    'SEND',
    { ...TO_QUEUE, 'message-id': '1' },
    {
      'remove the header': { 'message-id': undefined },
      'rename it amqp-message-id': { 'message-id': undefined, 'amqp-message-id': '1' },
    },
  ),
  stompRow(
    refused('ack'),
    async (client, { copiesAck }, world) => {
      const headers = await receiveOne(client, world);
      const naming = copiesAck ? { id: headers.ack } : { 'message-id': headers['message-id'] };
      expect(await client.call('ACK', naming)).toBe('done');
    },
    { 'under 1.2, copy': { copiesAck: true }, 'under 1.0 and 1.1, copy': { connect: { 'accept-version': '1.1' } } },
  ),
  stompRow(
    refused('late-ack'),
    async (client, { settlesFirst }, world) => {
      const frames = [
        ['UNSUBSCRIBE', { id: 's' }],
        ['ACK', { id: (await receiveOne(client, world)).ack }],
      ];
      for (const frame of settlesFirst ? frames.reverse() : frames) expect(await client.call(...frame)).toBe('done');
    },
    { 'settle every message before UNSUBSCRIBE': { settlesFirst: true } },
  ),
  stompRow(
    refused('unknown-tag'),
    async (client, { ack = 'auto' }, world) =>
      client.send('ACK', { id: (await receiveOne(client, world, ack))['message-id'] }),
    { 'subscribe with ack:client-individual': { ack: 'client-individual' } },
  ),
  stompRow(
    refused('duplicate-id'),
    (client, { ids = ['s', 's'] }) => ids.forEach((id) => client.send('SUBSCRIBE', { id, destination: '/topic/t' })),
    { 'give each subscription an id of its own': { ids: ['a', 'b'] } },
  ),
  sending(
    { ...refused('inequivalent'), queue: 'q', facts: { argument: 'x-max-length' } },
    'SEND',
    TO_QUEUE,
    {
      'use /amq/queue/{queue}': { destination: '/amq/queue/q' },
      'give the same settings as headers': { 'x-max-length': 9 },
    },
    { setup: ({ other }) => declare(other, { 'x-max-length': 9 }) },
  ),
  sending(
    refused('refused'),
    'SEND',
    { destination: '/amq/queue/q' },
    {
      'send it again once there is room': async ({ other }) => void (await other.purgeQueue('q')),
    },
    { setup: ({ other }) => declare(other, LIMITED).then(() => fill(other)) },
  ),
  sending(
    { ...unreadable(), reply: null },
    'SEND',
    { ...TO_QUEUE, path: 'C:\\temp' },
    { 'correct that frame': { path: 'C:\\\\temp' } },
  ),
  sending(
    unreadable('content-length'),
    'SEND',
    { ...TO_QUEUE, 'content-length': 2 },
    {
      'count the body’s bytes': { 'content-length': 6 },
      'leave the header out for text': { 'content-length': undefined },
    },
    { body: '你好' },
  ),
  sending(
    unreadable('too-large'),
    'SEND',
    { ...TO_QUEUE, note: 'x'.repeat(130_000) },
    { 'send less in each frame': { note: 'x' } },
  ),
  sending(
    { code: 'stomp-durable-auto-delete', facts: { routingKey: 'news' } },
    'SUBSCRIBE',
    { destination: '/topic/news', durable: true },
    {
      'add auto-delete:false': { 'auto-delete': false },
    },
  ),
  sending(
    { ...refused('permission'), facts: { argument: 'configure' } },
    'SUBSCRIBE',
    { destination: '/topic/t' },
    {
      'let all three of the user’s patterns match': ({ permit }) =>
        permit('page', only('^(amq.topic|stomp-subscription-)')),
    },
    {
      connect: { login: 'page', passcode: 'page' },
      setup: ({ insight }) => insight.addUser('page', only('^amq.topic')),
    },
  ),
];
