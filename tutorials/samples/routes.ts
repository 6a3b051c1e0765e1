import { strToU8, zipSync } from 'fflate';
import { Hono } from 'hono';
import { amqpUrl, ApiError, parseInput, PASSWORD_PLACEHOLDER, router, type Endpoint } from '#broker/contract';
import {
  actorSchema,
  COURSE_ROUTES,
  type ControlCall,
  type Instruction,
  type SampleClient,
  type SampleProject,
  type Scene,
} from '../contract/index.ts';
import { controlsOf, valuesOf, type Step } from '../kit/lesson.ts';
import { sceneOf } from '../kit/parts.ts';
import { type CourseEnv, type Place, placeOf, snapshotOf } from '../playground/place.ts';
import type { Scenes } from '../playground/scenes.ts';
import { ControlError } from '../runner/driver.ts';
import { DryRun } from '../runner/dry-run.ts';
import type { OpenLessons } from '../runner/open-lessons.ts';
import { JAVA_AMQP10 } from './amqp10/java-calls.ts';
import { javaAmqp10Project } from './amqp10/java.ts';
import { PYTHON_AMQP10 } from './amqp10/python-calls.ts';
import { pythonAmqp10Project } from './amqp10/python.ts';
import { AMQPLIB } from './amqplib-calls.ts';
import { amqplibProject } from './amqplib.ts';
import { controlCalls } from './control-calls.ts';
import { JAVA } from './java-calls.ts';
import { javaProject } from './java.ts';
import { PIKA } from './pika-calls.ts';
import { pikaProject } from './pika.ts';
import { programsOf, type Program } from './programs.ts';
import { type Address, spokenProject } from './protocols/index.ts';
import { readme } from './readme.ts';
import { SPRING } from './spring-calls.ts';
import { springProject } from './spring.ts';
import { sendsOf, solutionMoves, stepPlan, type Move } from './step-plan.ts';

const WRITERS = {
  amqplib: amqplibProject,
  pika: pikaProject,
  java: javaProject,
  spring: springProject,
  'java-amqp10': javaAmqp10Project,
  'python-amqp10': pythonAmqp10Project,
};
const CALLS = {
  amqplib: AMQPLIB,
  pika: PIKA,
  java: JAVA,
  spring: SPRING,
  'java-amqp10': JAVA_AMQP10,
  'python-amqp10': PYTHON_AMQP10,
};

/** Nobody reads more code than this, and writing it would hold up the broker's thread. */
const MAX_DECLARATIONS = 15_000;

interface Written {
  project: SampleProject;
  programs: Program[];
  endpoint: Endpoint;
}

function checkScene({ exchanges, queues, bindings, actors }: Scene): void {
  if ((exchanges.length + queues.length + bindings.length) * (actors.length + 1) > MAX_DECLARATIONS) {
    throw new ApiError(
      413,
      `this scene could take over ${MAX_DECLARATIONS} declarations to write out: export its definitions instead`,
    );
  }
  // An actor from the data directory has not been through the checks that a new one has.
  for (const actor of actors) parseInput(actorSchema, actor);
}

/** Puts back each of the step's actors that the learner has removed, since its controls name them. */
function withActorsOf(step: Step, scene: Scene): Scene {
  const removed = sceneOf(step.scene).actors.filter(({ name }) => !scene.actors.some((actor) => actor.name === name));
  return { ...scene, actors: [...scene.actors, ...removed] };
}

export function sampleRoutes(scenes: Scenes, lessons: OpenLessons): Hono<CourseEnv> {
  async function look(place: Place): Promise<{
    scene: Scene;
    endpoint: Endpoint;
    address: Address;
    dryRun: (scene: Scene, sent?: [string, number][]) => DryRun;
  }> {
    const [scene, status, snapshot] = await Promise.all([
      scenes.read(place),
      scenes.status(place),
      snapshotOf(scenes.control, place),
    ]);
    checkScene(scene);
    const endpoint = { ...status.endpoint, vhost: place.vhost };
    const { host, ports, username, password } = endpoint;
    // This is the login that the Connect page shows. The actors' own one must not appear in code.
    const login = { username, password: password ?? PASSWORD_PLACEHOLDER };
    const address = { host, amqpPort: ports.amqp, httpPort: ports.http, tls: { port: ports.amqps, ca: '' }, ...login };
    return {
      scene,
      endpoint,
      address: { host, ports, vhost: place.vhost, ...login },
      dryRun: (start, sent) => new DryRun(start, snapshot, address, sent),
    };
  }

  async function write(place: Place, query: { client: SampleClient; actor?: string }): Promise<Written> {
    const { scene, endpoint, address, dryRun } = await look(place);
    const step = lessons.at(place)?.step;
    const written = (programs: Program[]): Written => ({
      project: WRITERS[query.client](programs, { endpoint, url: amqpUrl(endpoint) }),
      programs,
      endpoint,
    });
    const movesFrom = (start: Scene): Promise<Move[]> =>
      step ? solutionMoves(step, dryRun(withActorsOf(step, start))) : Promise.resolve([]);
    if (query.actor === undefined) {
      const moves = await movesFrom(scene);
      return written(programsOf(scene, ({ name }) => sendsOf(name, moves)));
    }
    if (!step) throw new ApiError(409, `no lesson is open in vhost '${place.vhost}'`);

    // The plan starts where the step does, so it holds still while it is followed. Only a repair is the learner's own.
    const start = step.repair ? scene : sceneOf(step.scene);
    const actor = [...start.actors, ...scene.actors].find(({ name }) => name === query.actor);
    if (!actor) throw new ApiError(404, `there is no producer or consumer named '${query.actor}'`);
    if (actor.speaks) {
      const project = spokenProject(start, actor, actor.speaks, await movesFrom(start), address);
      return { project, programs: [], endpoint };
    }
    const { programs, instructions, caveat } = stepPlan(start, actor, await movesFrom(start));
    const result = written(programs);
    const { files } = result.project;
    const steps = instructions.map((each): Instruction =>
      each.do === 'run' ? { do: 'run', path: files[each.program]?.path ?? '' } : each,
    );
    const isStaged = step.staged?.includes(actor.name);
    result.project.plan = { steps, caveat: step.repair ? 'repair' : isStaged ? 'staged' : caveat };
    return result;
  }

  const app = new Hono<CourseEnv>();
  router(app, COURSE_ROUTES)
    .on('GET /warren/code/:vhost', async (c, { query }) => (await write(placeOf(c), query)).project)
    .on('GET /warren/code/:vhost/zip', async (c, { query }) => {
      const { project, programs, endpoint } = await write(placeOf(c), query);
      const guide = readme(project, programs, query.language, endpoint.password !== null);
      const files = [...project.files, { path: 'README.md', code: guide }];
      const archive = zipSync(
        Object.fromEntries(files.map(({ path, code }) => [`warren-${project.client}/${path}`, strToU8(code)])),
        { level: 1 },
      );
      return c.body(archive, 200, { 'content-type': 'application/zip' });
    })
    .on('POST /warren/lessons/:id/calls', async (c, { body: { client, values } }) => {
      const { step, state } = lessons.get(c.req.param('id'), c.var.user);
      const { scene, address, dryRun } = await look({ user: c.var.user, vhost: state.vhost });
      const sent = state.actors.map(({ actor, counts }): [string, number] => [actor.name, counts.sent]);
      const controls: Record<string, ControlCall[]> = {};
      for (const [id, control] of controlsOf(step)) {
        const run = dryRun(withActorsOf(step, scene), sent);
        try {
          controls[id] = controlCalls(
            CALLS[client],
            await run.press(control, valuesOf(control, values[id] ?? {})),
            run.isTrial,
            address,
          );
        } catch (error) {
          // The control needs an actor that another has yet to add. A press would say so, and make no call.
          if (!(error instanceof ControlError)) throw error;
          controls[id] = [];
        }
      }
      return { step: step.id, client, controls };
    });
  return app;
}
