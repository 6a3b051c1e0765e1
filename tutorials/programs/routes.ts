import { Hono } from 'hono';
import { router } from '#broker/contract';
import { COURSE_ROUTES } from '../contract/index.ts';
import type { CourseEnv } from '../playground/place.ts';
import type { SavedPrograms } from './saved-programs.ts';

export function programRoutes(programs: SavedPrograms): Hono<CourseEnv> {
  const app = new Hono<CourseEnv>();
  router(app, COURSE_ROUTES)
    .on('GET /warren/programs/:name', (c) => ({ source: programs.read(c.var.user.name, c.req.param('name')) }))
    .on('PUT /warren/programs/:name', async (c, { body }) => {
      programs.write(c.var.user.name, c.req.param('name'), body.source);
      await programs.saved();
    });
  return app;
}
