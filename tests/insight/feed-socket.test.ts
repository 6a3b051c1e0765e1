import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { collect, send, test } from './support.ts';

async function openFeed(broker, insight, { studio }) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const messages = [];
  socket.on('message', (data) => messages.push(JSON.parse(data.toString())));
  const [served] = await once(server, 'connection');
  insight.serveFeed(served, broker.core.users.get('guest'), '/', { studio });
  await expect.poll(() => messages.length).toBeGreaterThan(0);
  onTestFinished(() => {
    socket.terminate();
    server.close();
  });
  return { socket, served, messages };
}

test('a studio that stops reading is not buffered for, and gets a snapshot when it reads again', async ({
  broker,
  insight,
  channel,
}) => {
  const { socket, served, messages } = await openFeed(broker, insight, { studio: true });
  const inStep = insight.watch();
  socket.pause();
  let declared = 0;
  async function declareLarge() {
    for (let more = 0; more < 20; more++)
      await channel.assertQueue(`q${++declared}`, { durable: false, arguments: { filler: 'x'.repeat(50_000) } });
    await expect.poll(() => inStep.state.queues.size).toBe(declared);
  }
  while (served.bufferedAmount <= 2 * 2 ** 20) await declareLarge();
  for (let megabytes = 0; megabytes < 3; megabytes++) await declareLarge();
  expect(served.bufferedAmount).toBeLessThan(3.5 * 2 ** 20);

  socket.resume();
  await expect.poll(() => messages.findLast(({ type }) => type === 'snapshot').snapshot.queues.length).toBe(declared);
});

test('pause holds deliveries, step releases one, and the last studio takes the pause with it', async ({
  broker,
  insight,
  channel,
}) => {
  const studio = await openFeed(broker, insight, { studio: true });
  await openFeed(broker, insight, { studio: false });
  await channel.assertQueue('tasks');
  const received = await collect(channel, 'tasks', { noAck: true });
  await insight.api('PUT', 'pause/%2F');
  for (const body of ['1', '2', '3']) await send(channel, '', 'tasks', body);
  expect(await insight.api('POST', 'step/%2F')).toEqual({ delivered: true });
  expect((await channel.checkQueue('tasks')).messageCount).toBe(2);

  studio.socket.close();
  await expect.poll(() => received.length).toBe(3);
  await expect(insight.api('POST', 'step/%2F')).rejects.toThrow('is not paused');
});
