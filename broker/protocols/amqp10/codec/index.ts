export * from './composites.ts';
export * from './frame-parser.ts';
export * from './frames.ts';
export * from './transfers.ts';
