export type { Seen } from '../runner/seen.ts';
export type { Driver } from '../runner/driver.ts';
export * from './challenge.ts';
export * from './checks.ts';
export { form, type Lesson, type Step } from './lesson.ts';
export type { Chart } from '../runner/charts.ts';
export type { Check } from '../runner/seen.ts';
export * from './parts.ts';
