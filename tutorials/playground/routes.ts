import { Hono } from 'hono';
import { ApiError, apiPath, router } from '#broker/contract';
import { type ActorList, COURSE_ROUTES, type Plan } from '../contract/index.ts';
import { isAgreed } from './consent.ts';
import { placeOf, snapshotOf, type CourseEnv, type Place } from './place.ts';
import type { Scenes } from './scenes.ts';

/** `vhostsOf` gives the vhosts that are deleted with a user. */
export function playgroundRoutes(scenes: Scenes, vhostsOf: (user: string) => string[]): Hono<CourseEnv> {
  const { control, registry, editor } = scenes;
  const planDeletion = (caller: string, name: string): Plan => editor.planUserDeletion(caller, name, vhostsOf(name));
  const listOf = (place: Place): ActorList => ({
    revision: registry.revision(place.vhost).value,
    actors: registry.list(place),
  });

  const app = new Hono<CourseEnv>();
  // The registry remembers each vhost it is asked about, so a made-up name must not get that far.
  app.use('/warren/actors/:vhost/*', async (c, next) => {
    const place = placeOf(c);
    if (!registry.knows(place.vhost)) await snapshotOf(control, place);
    await next();
  });
  router(app, COURSE_ROUTES)
    .on('GET /warren/actors/:vhost', async (c, { query }) => {
      const place = placeOf(c);
      await registry.revision(place.vhost).past(query.after, c.req.raw.signal);
      return listOf(place);
    })
    .on('POST /warren/actors/:vhost', async (c, { body: actor }) => {
      const place = placeOf(c);
      await snapshotOf(control, place);
      await registry.put(place, actor);
      return listOf(place);
    })
    .on('POST /warren/actors/:vhost/commands', async (c, { body: { actor, command } }) => {
      const place = placeOf(c);
      await registry.command(place, actor, command);
      return listOf(place);
    })
    .on('GET /warren/scene/:vhost', (c) => scenes.read(placeOf(c)))
    .on('POST /warren/scene/:vhost', async (c, { body: { scene, replace } }) => {
      await scenes.apply(placeOf(c), scene, replace ? 'replace' : 'add');
    })
    .on('GET /warren/user-deletion/:name', (c) => planDeletion(c.var.user.name, c.req.param('name')))
    .on('POST /warren/user-deletion/:name', (c, { body: { shown } }) => {
      const [caller, name] = [c.var.user.name, c.req.param('name')];
      if (!isAgreed(planDeletion(caller, name).losses, shown))
        throw new ApiError(412, 'nothing was changed, because more would be lost than was shown');
      return control.request(caller, `/api/${apiPath('users', name)}`, { method: 'DELETE' });
    })
    .on('POST /warren/plan/:vhost', (c, { body }) => editor.plan(placeOf(c), body.changes))
    .on('POST /warren/edits/:vhost', async (c, { body: { changes, shown } }) => {
      const { plan, undo } = await editor.apply(placeOf(c), changes, shown);
      if (undo) return { plan, undo };
      const reason = 'nothing was changed, because the edit would not do just what was shown';
      return c.json({ error: 'precondition_failed', reason, plan }, 412);
    });
  return app;
}
