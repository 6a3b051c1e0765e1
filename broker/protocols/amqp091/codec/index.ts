export * from './frame-parser.ts';
export * from './frame.ts';
export * from './method-codec.ts';
export * from './methods.ts';
export * from './reply.ts';
