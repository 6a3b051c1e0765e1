import { Hono, type Context } from 'hono';
import { parseBody, parseInput } from '#broker/contract';
import { languageSchema, moveSchema, type Language } from '../contract/index.ts';
import type { CourseEnv } from '../playground/place.ts';
import { entries, findEntry, glossary, readyMadeScenes, summaryOf, viewOf } from './library.ts';
import type { OpenLessons } from './open-lessons.ts';
import type { Progress } from './progress.ts';

function languageOf(c: Context): Language {
  return parseInput(languageSchema, c.req.query('language'));
}

export function lessonRoutes(lessons: OpenLessons, progress: Progress): Hono<CourseEnv> {
  const app = new Hono<CourseEnv>();
  app
    .get('/lessons', (c) => c.json(entries.map((entry) => summaryOf(entry, languageOf(c), progress.of(entry.id).done))))
    .get('/lessons/:id', (c) => {
      const entry = findEntry(c.req.param('id'));
      return c.json(viewOf(entry, languageOf(c), progress.of(entry.id).done));
    })
    .get('/lessons/:id/play', async (c) => {
      const lesson = lessons.get(c.req.param('id'), c.var.user);
      await lesson.revision.past(c.req.query('after'), c.req.raw.signal);
      return c.json(lesson.state);
    })
    .post('/lessons/:id/play', async (c) => {
      const move = await parseBody(c.req, moveSchema);
      const lesson = lessons[move.type === 'open' ? 'begin' : 'get'](c.req.param('id'), c.var.user);
      await lesson.make(move);
      return c.json(lesson.state);
    })
    .get('/glossary', (c) => c.json(glossary(languageOf(c))))
    .get('/scenes', (c) => c.json(readyMadeScenes(languageOf(c))));
  return app;
}
