// The code that a lesson shows and hands out. tests/long runs it for every step and every client.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { LESSON_PLUGINS } from './plugins.ts';
import { entries } from '../../tutorials/runner/library.ts';
import { followPlan, stepAside } from '../support/plans.ts';
import { AMQP10_CLIENTS, CLIENTS, createVhost, followReadme, receivedBy, saveProject } from '../support/projects.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { learner } from './learner.ts';

let warren: ServedWarren;
beforeAll(async () => void (warren = await serveWarren({ plugins: LESSON_PLUGINS })));
afterAll(() => warren.stop());

/** This checkout's amqplib saves an install. */
function install({ cwd }: { cwd: string }) {
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(cwd, 'node_modules'), 'junction');
}

async function callsOf(lesson: string, client: string, values = {}) {
  const { controls } = await warren.api('POST', `/api/warren/lessons/${lesson}/calls`, { client, values });
  return controls;
}

test.for(entries)('every button of $id says what it calls, in every client', async ({ id, lesson }) => {
  const play = learner(warren, id);
  for (const step of lesson.steps) {
    await play.go(step.id);
    for (const client of [...CLIENTS, ...AMQP10_CLIENTS]) {
      const controls = await callsOf(id, client);
      expect(Object.keys(controls)).toEqual(Object.keys(step.controls));
      for (const [control, parts] of Object.entries(controls)) {
        const texts = parts.map(({ code, event }) => code ?? event);
        expect(texts, `${step.id} ${control} ${client}`).toContainEqual(expect.stringMatching(/\w/));
        expect(texts.join()).not.toMatch(/undefined|\[object/);
      }
    }
  }
});

test("a call follows its button's fields as text, makes nothing happen, and moves on after a press", async () => {
  const play = learner(warren, 'hello-world');
  await play.go('by-name');
  const key = 'a"b{n}';
  expect((await callsOf('hello-world', 'amqplib', { send: { key } })).send).toEqual([
    { actors: ['sender'], code: 'channel.publish("", "a\\"b{n}", Buffer.from("Hello 1"));' },
  ]);
  expect((await play.state()).actors.map(({ counts }) => counts.sent)).toEqual([0, 0]);
  await play.press('send');
  expect((await callsOf('hello-world', 'pika')).send[0].code).toBe(
    'channel.basic_publish(exchange="", routing_key="hello", body="Hello 2")',
  );
});

test('a call follows a setting that another button has changed', async () => {
  const play = learner(warren, 'confirms');
  await play.go('confirms');
  expect((await callsOf('confirms', 'java')).three[0].code).not.toContain('confirmSelect');
  await play.press('enable');
  expect((await callsOf('confirms', 'java')).three[0].code).toContain('channel.confirmSelect();');
});

test('a saved project takes the place of the built-in receiver', async () => {
  const play = learner(warren, 'hello-world');
  await play.go('first');
  const project = await saveProject(warren, play.vhost, { client: 'amqplib' });
  install(project);
  const { listeners } = await followReadme({ ...project, senders: [`${project.senders[0]} 4`] });
  await expect.poll(() => receivedBy(listeners[0])).toEqual(['Hello 1', 'Hello 2', 'Hello 3', 'Hello 4']);
  expect((await play.state()).aside).toEqual(['receiver']);
  await play.passes();
  await play.move({ type: 'aside', actor: 'receiver', aside: false });
});

test("a saved project sends the step's own messages", async () => {
  const play = learner(warren, 'dead-letters');
  await play.go('park');
  const project = await saveProject(warren, play.vhost, { client: 'amqplib' });
  install(project);
  await followReadme(project);
  await play.passes();
});

test('in the playground, only the consumer whose name a program takes makes way', async () => {
  const url = await createVhost(warren, 'names');
  const actors = ['a', 'b'].map((name) => ({ kind: 'consumer', name, queue: 'q' }));
  const scene = { version: 1, queues: [{ name: 'q' }], actors: [...actors, { kind: 'producer', name: 'p' }] };
  await warren.api('POST', '/api/warren/scene/names', { scene });
  for (const name of ['other', 'p', 'a']) {
    const connection = await connect(url, { clientProperties: { connection_name: name } });
    onTestFinished(() => connection.close());
  }
  const states = async () => (await warren.api('GET', '/api/warren/actors/names')).actors.map(({ state }) => state);
  await expect.poll(states).toEqual(['stopped', 'running', 'running']);
});

test.for([
  ['hello-world', 'by-name', 'sender'],
  ['hello-world', 'declare', 'sender'],
  ['work-queues', 'turns', 'boss'],
  ['acknowledgements', 'nack', 'you'],
])('in %s %s, the program for %s meets the goals', async ([lesson, step, actor]) => {
  const { play, project } = await stepAside(warren, lesson, step, actor, 'amqplib');
  expect(await play.unmet()).not.toEqual([]);
  install(project);
  await followPlan(warren, play, project);
});
