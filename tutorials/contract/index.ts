export * from './actor.ts';
export * from './control.ts';
export * from './edit.ts';
export * from './lesson.ts';
export * from './lesson-status.ts';
export * from './samples.ts';
export * from './scene.ts';
export * from './table.ts';
