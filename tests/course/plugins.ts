import { entries } from '../../tutorials/runner/library.ts';

/** A test that plays every lesson needs these on. */
export const LESSON_PLUGINS = entries.flatMap(({ lesson }) => lesson.plugin ?? []);
