// tests/long runs RabbitMQ's own AMQP 1.0 clients through the lessons, and the code that is written for them.
import { once } from 'node:events';
import rhea from 'rhea';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { AMQP10_CLIENTS, createVhost } from '../support/projects.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { learner } from './learner.ts';

let warren: ServedWarren;
beforeAll(async () => void (warren = await serveWarren()));
afterAll(() => warren.stop());

test.for([
  [2, 'takenWithoutLimit'],
  [1, undefined],
])('a worker with a credit of %d is judged as one with that prefetch', async ([credit, reason]) => {
  const student = learner(warren, 'work-queues');
  await student.go('write');
  await student.move({ type: 'reset' });
  const login = { username: 'guest', password: 'guest', hostname: `vhost:${student.vhost}`, reconnect: false };
  const connection = rhea.create_container().connect({ host: '127.0.0.1', port: warren.ports.amqp, ...login });
  onTestFinished(async () => {
    connection.close();
    await once(connection, 'connection_close');
  });
  const sender = connection.open_sender('/queues/done');
  await once(sender, 'sendable');
  const receiver = connection.open_receiver({ source: '/queues/tasks', credit_window: 0, autoaccept: false });
  receiver.on('message', async ({ message, delivery }) => {
    sender.send({ body: message.body });
    await once(sender, 'accepted');
    delivery.accept();
    receiver.add_credit(1);
  });
  receiver.add_credit(credit);
  if (reason) await expect.poll(async () => (await student.unmet())[0]?.missing?.code).toBe(reason);
  else await student.passes();
});

test.for(AMQP10_CLIENTS)(
  'the %s project notes what it leaves out, and keeps a name within its comment',
  async (client) => {
    const odd = 'a\nboom() \\u000a';
    const scene = {
      version: 1,
      queues: [{ name: 'q' }],
      bindings: [{ source: 'amq.headers', destination: 'q', arguments: { [odd]: { '!': 'decimal', value: '1.5' } } }],
      actors: [
        {
          kind: 'producer',
          name: 'p',
          running: false,
          exchange: 'amq.headers',
          confirms: 'transaction',
          headers: { [odd]: [1], BCC: ['secret'], CC: ['copy'], plain: 1 },
        },
      ],
    };
    await createVhost(warren, client);
    await warren.api('POST', `/api/warren/scene/${client}`, { scene });
    const { files } = await warren.api('GET', `/api/warren/code/${client}?client=${client}`);
    const lines = files[0].code.split('\n');
    const isComment = (line) => /^ *(#|\/\/)/.test(line);
    const [comments, code] = [lines.filter(isComment).join('\n'), lines.filter((line) => !isComment(line)).join('\n')];

    expect(comments).toContain(`The header ${JSON.stringify(odd)} is left out`);
    expect(comments).toMatch(/Declare a binding to "q"[^]*no transactions[^]*"BCC" is left out/);
    expect(code).not.toMatch(/boom|secret|bind/);
    expect(code).toMatch(/"plain"[^]*"x-cc".*"copy"/);
  },
);
