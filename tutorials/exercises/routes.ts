import { Hono } from 'hono';
import { router } from '#broker/contract';
import { COURSE_ROUTES } from '../contract/index.ts';
import type { CourseEnv } from '../playground/place.ts';
import { findExam, listExams, viewExam } from './catalog.ts';
import type { Attempts } from './judge/attempts.ts';
import { examProject } from './project.ts';

export function examRoutes(attempts: Attempts): Hono<CourseEnv> {
  const app = new Hono<CourseEnv>();
  router(app, COURSE_ROUTES)
    .on('GET /warren/exams', (_, { query }) => listExams(query.language))
    .on('GET /warren/exams/:id', (c, { query }) => viewExam(findExam(c.req.param('id')), query.language))
    .on('GET /warren/exams/:id/project', (c, { query }) => examProject(findExam(c.req.param('id')), query))
    .on(
      'POST /warren/exams/:id/attempts',
      (c, { body }) => attempts.begin(c.var.user.name, c.req.param('id'), body).view,
    )
    .on('GET /warren/attempts/:id', async (c, { query }) => {
      const attempt = attempts.find(c.var.user.name, c.req.param('id'));
      await attempt.revision.past(query.after, c.req.raw.signal);
      return attempt.view;
    })
    .on('PUT /warren/attempts/:id/runs/:run/end', (c, { body }) =>
      attempts.find(c.var.user.name, c.req.param('id')).report(Number(c.req.param('run')), body),
    )
    .on('DELETE /warren/attempts/:id', (c) => attempts.remove(attempts.find(c.var.user.name, c.req.param('id'))));
  return app;
}
