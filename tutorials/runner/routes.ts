import { Hono } from 'hono';
import { router } from '#broker/contract';
import { COURSE_ROUTES } from '../contract/index.ts';
import type { CourseEnv } from '../playground/place.ts';
import { entries, findEntry, glossary, readyMadeScenes, summaryOf, viewOf } from './library.ts';
import type { OpenLessons } from './open-lessons.ts';
import { answerAgain, missedSteps, reviewOf } from './review.ts';

export function lessonRoutes(lessons: OpenLessons): Hono<CourseEnv> {
  const app = new Hono<CourseEnv>();
  router(app, COURSE_ROUTES)
    .on('GET /warren/lessons', (c, { query }) =>
      entries.map((entry) => {
        const record = lessons.progressOf(c.var.user).of(entry.id);
        return { ...summaryOf(entry, query.language, record), missed: missedSteps(entry, record).length };
      }),
    )
    .on('GET /warren/lessons/:id', (c, { query }) => {
      const entry = findEntry(c.req.param('id'));
      return viewOf(
        entry,
        query.language,
        lessons.progressOf(c.var.user).of(entry.id),
        lessons.vhostOf(entry.id, c.var.user),
      );
    })
    .on('GET /warren/lessons/:id/play', async (c, { query }) => {
      const lesson = lessons.get(c.req.param('id'), c.var.user);
      await lesson.revision.past(query.after, c.req.raw.signal);
      return lesson.state;
    })
    .on('POST /warren/lessons/:id/play', async (c, { body: move }) => {
      const lesson = lessons[move.type === 'open' ? 'begin' : 'get'](c.req.param('id'), c.var.user);
      await lesson.make(move);
      return lesson.state;
    })
    .on('GET /warren/reviews/:chapter', (c, { query }) => {
      const { user } = c.var;
      return reviewOf(c.req.param('chapter'), query.language, lessons.progressOf(user), (id) =>
        lessons.vhostOf(id, user),
      );
    })
    .on('POST /warren/reviews', (c, { body }) => answerAgain(body, lessons.progressOf(c.var.user)))
    .on('GET /warren/glossary', (_, { query }) => glossary(query.language))
    .on('GET /warren/scenes', (_, { query }) => readyMadeScenes(query.language));
  return app;
}
