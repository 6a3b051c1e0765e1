import { Hono } from 'hono';
import { ApiError, router } from '#broker/contract';
import { COURSE_ROUTES } from '../contract/index.ts';
import type { CourseEnv } from '../playground/place.ts';
import type { SavedPrograms } from './saved-programs.ts';

export function programRoutes(programs: SavedPrograms): Hono<CourseEnv> {
  const app = new Hono<CourseEnv>();
  router(app, COURSE_ROUTES)
    .on('GET /warren/programs/:name', (c) => ({ source: programs.read(c.var.user.name, c.req.param('name')) }))
    .on('PUT /warren/programs/:name', async (c, { body: { source, replaces } }) => {
      const [user, name] = [c.var.user.name, c.req.param('name')];
      if (replaces !== undefined && ![replaces, source].includes(programs.read(user, name)))
        throw new ApiError(412, 'the program was not saved, because it has been changed elsewhere');
      programs.write(user, name, source);
      await programs.saved();
    });
  return app;
}
