// The five models, with RabbitMQ's AMQP 1.0 clients. step-programs.test.ts has the steps that come before the last.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { consumer, exchange, producer, queue, sceneOf, subscriber } from '../../../tutorials/kit/parts.ts';
import { learner } from '../../course/learner.ts';
import { AMQP10_CLIENTS, createVhost, installOnce, saveProject, terminal } from '../../support/projects.ts';
import { serveWarren, type ServedWarren } from '../../support/serve.ts';
import { copyOf } from '../official-tutorials.ts';

let warren: ServedWarren;
beforeAll(async () => void (warren = await serveWarren()));
afterAll(() => warren?.stop());

const worker = (settings) => [
  queue('tasks'),
  queue('done'),
  consumer('mine', 'tasks', { outputQueue: 'done', ...settings }),
];
const listener = (name, type, ...routingKeys) => [
  exchange(name, type),
  subscriber('mine', name, { subscribe: { exchange: name, routingKeys } }),
];

/** Each program is the code to take away for a scene. A wrong one names the reason that the lesson must give. */
const PROGRAMS = [
  ['hello-world', null, [queue('hello'), consumer('mine', 'hello'), producer('own', '', 'hello')]],
  ['work-queues', null, worker({ prefetch: 1, workMs: 100 })],
  ['work-queues', 'takenWithoutLimit', worker({ prefetch: 3 })],
  ['work-queues', 'takenByAutoAck', worker({ ack: 'auto' })],
  ['publish-subscribe', null, listener('logs', 'fanout', '')],
  ['routing', null, listener('direct_logs', 'direct', 'warning', 'error')],
  ['topics', null, listener('news', 'topic', 'china.#', '*.weather')],
];

describe.for(AMQP10_CLIENTS)('%s', (client) => {
  test.for(PROGRAMS)('the last step of %s gives the reason %s', async ([lesson, reason, parts]) => {
    const vhost = `${client}-${lesson}-${reason}`;
    await createVhost(warren, vhost);
    await warren.api('POST', `/api/warren/scene/${vhost}`, { scene: sceneOf(parts) });
    const project = await saveProject(warren, vhost, { client });
    await installOnce(project);
    const student = learner(warren, lesson);
    await student.go('write');
    await student.move({ type: 'reset' });

    const shell = terminal(project.cwd, warren.amqpUrl(student.vhost));
    await shell.listen(project.receivers[0]);
    for (const command of project.senders) await shell.finish(command);
    if (reason) await expect.poll(async () => (await student.unmet())[0]?.missing?.code).toBe(reason);
    else await student.passes();
  });
});

test.for([
  ['go-amqp', 'send.go', 'go run send.go'],
  [
    'java-amqp',
    'src/main/java/TutorialSupport.java',
    'mvn -q compile dependency:copy-dependencies\njava -cp "target/classes:target/dependency/*" Send',
  ],
])("the Hello World of RabbitMQ's %s tutorial passes the first step, on Warren's port", async ([folder, file, run]) => {
  const cwd = await copyOf(folder);
  writeFileSync(join(cwd, file), readFileSync(join(cwd, file), 'utf8').replace('5672', String(warren.ports.amqp)));
  const student = learner(warren, 'hello-world');
  await student.go('first');
  await student.move({ type: 'reset' });
  await terminal(cwd).finish(run);
  await student.passes();
  expect((await student.state()).tutorial).toEqual({ event: 'copied', queue: 'hello' });
});
