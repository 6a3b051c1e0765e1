export * from './format.ts';
export * from './reader.ts';
export * from './recording.ts';
export * from './words.ts';
