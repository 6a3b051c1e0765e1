import { strToU8, zipSync } from 'fflate';
import { Hono } from 'hono';
import { amqpUrl, ApiError, parseInput, router } from '#broker/contract';
import { actorSchema, COURSE_ROUTES, type SampleClient, type SampleProject } from '../contract/index.ts';
import { type CourseEnv, type Place, placeOf } from '../playground/place.ts';
import type { Scenes } from '../playground/scenes.ts';
import { amqplibProject } from './amqplib.ts';
import { javaProject } from './java.ts';
import { pikaProject } from './pika.ts';
import { programsOf } from './programs.ts';
import { springProject } from './spring.ts';

const WRITERS = { amqplib: amqplibProject, pika: pikaProject, java: javaProject, spring: springProject };

/** Nobody reads more code than this, and writing it would hold up the broker's thread. */
const MAX_DECLARATIONS = 15_000;

function readme({ install, files }: SampleProject): string {
  const commands = files.flatMap(({ run }) => (run ? `    ${run}\n` : []));
  return `# A scene from Warren\n\nInstall:\n\n    ${install}\n\nRun each in a terminal of its own, receivers first:\n\n${commands.join('')}`;
}

export function sampleRoutes(scenes: Scenes): Hono<CourseEnv> {
  async function projectFor(place: Place, client: SampleClient): Promise<SampleProject> {
    const [scene, status] = await Promise.all([scenes.read(place), scenes.status(place)]);
    if (
      (scene.exchanges.length + scene.queues.length + scene.bindings.length) * (scene.actors.length + 1) >
      MAX_DECLARATIONS
    ) {
      throw new ApiError(
        413,
        `this scene could take over ${MAX_DECLARATIONS} declarations to write out: export its definitions instead`,
      );
    }
    // An actor from the data directory has not been through the checks that a new one has.
    for (const actor of scene.actors) parseInput(actorSchema, actor);
    const endpoint = { ...status.endpoint, vhost: place.vhost };
    return WRITERS[client](programsOf(scene), { endpoint, url: amqpUrl(endpoint) });
  }

  const app = new Hono<CourseEnv>();
  router(app, COURSE_ROUTES)
    .on('GET /warren/code/:vhost', (c, { query }) => projectFor(placeOf(c), query.client))
    .on('GET /warren/code/:vhost/zip', async (c, { query }) => {
      const project = await projectFor(placeOf(c), query.client);
      const files = [...project.files, { path: 'README.md', code: readme(project) }];
      const archive = zipSync(
        Object.fromEntries(files.map(({ path, code }) => [`warren-${project.client}/${path}`, strToU8(code)])),
        { level: 1 },
      );
      return c.body(archive, 200, { 'content-type': 'application/zip' });
    });
  return app;
}
