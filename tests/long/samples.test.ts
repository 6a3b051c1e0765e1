// The projects of every step of every lesson, in every client. Use `-t 'amqplib hello-world'` to run a part.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Peer } from '../../bench/peers.ts';
import { sceneOf } from '../../tutorials/kit/parts.ts';
import { LESSON_PLUGINS } from '../course/plugins.ts';
import { entries } from '../../tutorials/runner/library.ts';
import { learner } from '../course/learner.ts';
import { runEverything } from '../support/everything.ts';
import {
  AMQP10_CLIENTS,
  CLIENTS,
  createVhost,
  followReadme,
  receivedBy,
  installOnce,
  saveProject,
  startRabbitmq,
} from '../support/projects.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

let warren: ServedWarren;
let rabbit: Peer;
beforeAll(async () => {
  [warren, rabbit] = await Promise.all([serveWarren({ plugins: LESSON_PLUGINS }), startRabbitmq()]);
}, 180_000);
afterAll(() => Promise.all([warren?.stop(), rabbit?.stop()]));

test.for(AMQP10_CLIENTS)('the %s project of a scene with everything in it works', (client) =>
  runEverything(warren, rabbit, client),
);

const STEPS = entries.flatMap(({ id, lesson }) =>
  // A step that asks for a program has a scene that is not whole without it.
  lesson.steps
    .filter(({ program }) => !program)
    .map((step) => ({ lesson: id, step: step.id, scene: sceneOf(step.scene) }))
    // One step shows how a consumer fails when its queue is missing, and so its program does too.
    .filter(({ scene }) =>
      scene.actors.every(({ queue }) => !queue || scene.queues.some(({ name }) => name === queue)),
    ),
);

describe.for([...CLIENTS, ...AMQP10_CLIENTS])('%s', (client) => {
  for (const { lesson, step, scene } of STEPS) {
    // RabbitMQ has the delayed exchange only as a plugin that is not shipped with it.
    const isPortable = scene.exchanges.every(({ type }) => type !== 'x-delayed-message');

    test(`${lesson} ${step}: the README works on Warren${isPortable ? ' and on RabbitMQ' : ''}`, async () => {
      const play = learner(warren, lesson);
      await play.go(step);
      const project = await saveProject(warren, play.vhost, { client });
      await installOnce(project);
      const brokers = isPortable ? [warren, rabbit] : [warren];
      const runs = await Promise.all(
        brokers.map(async (broker) => followReadme(project, await createVhost(broker, `${client}-${lesson}-${step}`))),
      );
      const [here, there = here] = runs;
      const bodies = ({ listeners }) => [...new Set(listeners.flatMap(receivedBy))].sort().slice(0, 1);
      await expect.poll(() => bodies(here).join() === bodies(there).join()).toBe(true);
      for (const program of runs.flatMap(({ listeners }) => listeners))
        expect(program.isRunning(), program.output).toBe(true);
    });
  }
});
