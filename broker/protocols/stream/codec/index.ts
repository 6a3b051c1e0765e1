export * from './commands.ts';
export * from './entries.ts';
export * from './fields.ts';
