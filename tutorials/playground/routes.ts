import { Hono } from 'hono';
import { ApiError, apiPath, parseBody } from '#broker/contract';
import {
  actorRequestSchema,
  actorSchema,
  applySceneSchema,
  editSchema,
  userDeletionSchema,
  type ActorList,
  type AppliedEdit,
} from '../contract/index.ts';
import { isAgreed } from './consent.ts';
import { placeOf, snapshotOf, type CourseEnv, type Place } from './place.ts';
import type { Scenes } from './scenes.ts';

export function playgroundRoutes(scenes: Scenes): Hono<CourseEnv> {
  const { control, registry, editor } = scenes;
  const listOf = (place: Place): ActorList => ({
    revision: registry.revision(place.vhost).value,
    actors: registry.list(place),
  });

  const app = new Hono<CourseEnv>();
  app
    // The registry remembers each vhost it is asked about, so a made-up name must not get that far.
    .use('/actors/:vhost/*', async (c, next) => {
      const place = placeOf(c);
      if (!registry.knows(place.vhost)) await snapshotOf(control, place);
      await next();
    })
    .get('/actors/:vhost', async (c) => {
      const place = placeOf(c);
      await registry.revision(place.vhost).past(c.req.query('after'), c.req.raw.signal);
      return c.json(listOf(place));
    })
    .post('/actors/:vhost', async (c) => {
      const place = placeOf(c);
      const actor = await parseBody(c.req, actorSchema);
      await snapshotOf(control, place);
      await registry.put(place, actor);
      return c.json(listOf(place));
    })
    .post('/actors/:vhost/commands', async (c) => {
      const place = placeOf(c);
      const { actor, command } = await parseBody(c.req, actorRequestSchema);
      await registry.command(place, actor, command);
      return c.json(listOf(place));
    })
    .get('/scene/:vhost', async (c) => c.json(await scenes.read(placeOf(c))))
    .post('/scene/:vhost', async (c) => {
      const { scene, replace } = await parseBody(c.req, applySceneSchema);
      await scenes.apply(placeOf(c), scene, replace ? 'replace' : 'add');
      return c.body(null, 204);
    })
    .get('/user-deletion/:name', (c) => c.json(editor.planUserDeletion(c.var.user.name, c.req.param('name'))))
    .post('/user-deletion/:name', async (c) => {
      const { shown } = await parseBody(c.req, userDeletionSchema);
      const [caller, name] = [c.var.user.name, c.req.param('name')];
      if (!isAgreed(editor.planUserDeletion(caller, name).losses, shown))
        throw new ApiError(412, 'nothing was changed, because more would be lost than was shown');
      return control.request(caller, `/api/${apiPath('users', name)}`, { method: 'DELETE' });
    })
    .post('/plan/:vhost', async (c) =>
      c.json(await editor.plan(placeOf(c), (await parseBody(c.req, editSchema)).changes)),
    )
    .post('/edits/:vhost', async (c) => {
      const { changes, shown } = await parseBody(c.req, editSchema);
      const { plan, undo } = await editor.apply(placeOf(c), changes, shown);
      if (undo) return c.json({ plan, undo } satisfies AppliedEdit);
      const reason = 'nothing was changed, because the edit would not do just what was shown';
      return c.json({ error: 'precondition_failed', reason, plan }, 412);
    });
  return app;
}
