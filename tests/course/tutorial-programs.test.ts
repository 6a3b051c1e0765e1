import { connect, type Options } from 'amqplib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { learner } from './learner.ts';

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren();
});
afterAll(() => warren.stop());

const PROGRAMS: [string, Options.AssertQueue][] = [
  ['a blog', { durable: false }],
  ["RabbitMQ's tutorial", { durable: true, arguments: { 'x-queue-type': 'quorum' } }],
];

async function send(url: string, declaration: Options.AssertQueue, queue = 'hello') {
  const connection = await connect(url);
  try {
    const channel = await connection.createChannel();
    // The refusal also rejects the declaration, which is where the test looks.
    channel.on('error', () => undefined);
    await channel.assertQueue(queue, declaration);
    channel.sendToQueue(queue, Buffer.from('Hello World!'));
    await channel.close();
  } finally {
    await connection.close();
  }
}

test.for(PROGRAMS)('the sender from %s passes as it is, and keeps its own message', async ([, declaration]) => {
  const student = learner(warren, 'hello-world');
  await student.go('first');
  await send(warren.amqpUrl('/'), declaration);
  await student.passes();
  expect((await student.state()).tutorial).toEqual({ event: 'copied', queue: 'hello' });

  await student.move({ type: 'reset' });
  expect(await warren.api('GET', '/api/queues/%2F/hello')).toMatchObject({
    messages: 1,
    consumers: 0,
    durable: declaration.durable,
  });
  await warren.api('DELETE', '/api/queues/%2F/hello');
});

test.for(PROGRAMS)("the sender from %s passes in the lesson's vhost after one button", async ([, declaration]) => {
  const student = learner(warren, 'hello-world');
  const url = warren.amqpUrl(student.vhost);
  await student.go('first');
  await expect(student.move({ type: 'adopt' })).rejects.toThrow('no program');
  await expect(send(url, declaration)).rejects.toThrow('406');
  await expect.poll(async () => (await student.state()).tutorial?.event).toBe('refused');
  expect((await student.move({ type: 'adopt' })).tutorial?.event).toBe('adopted');
  await student.move({ type: 'press', control: 'send', values: {} });
  await student.passes();
  expect((await student.state()).tutorial?.event).toBe('adopted');
  await send(url, declaration);
  await expect.poll(async () => (await student.state()).tutorial).toBeNull();
  await student.move({ type: 'reset' });
  await send(url, declaration);
  await student.passes();

  await student.go('nobody-home');
  for (let count = 0; count < 3; count++) await send(url, declaration);
  await student.passes();
});

test("another queue's messages and another user's stay out of the lesson", async () => {
  const student = learner(warren, 'hello-world');
  await student.go('nobody-home');
  await student.move({ type: 'reset' });
  await warren.api('PUT', '/api/users/eve', { password: 'secret', tags: '' });
  await warren.api('PUT', '/api/permissions/%2F/eve', { configure: '.*', write: '.*', read: '.*' });
  await send(Object.assign(new URL(warren.amqpUrl('/')), { username: 'eve', password: 'secret' }).href, {});
  await send(warren.amqpUrl('/'), {}, 'orders');
  await send(warren.amqpUrl('/'), {});
  await expect.poll(async () => (await student.state()).tutorial?.event).toBe('copied');
  expect((await warren.api('GET', `/api/queues/${student.vhost}/hello`)).messages).toBe(1);
});
