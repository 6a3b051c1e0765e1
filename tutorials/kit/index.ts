export type { Seen } from '../runner/seen.ts';
export type { Driver } from '../runner/driver.ts';
export * from './challenge.ts';
export * from './checks.ts';
export { form, type Chart, type Check, type Lesson, type Step } from './lesson.ts';
export * from './parts.ts';
