export { CODE } from './codes.ts';
export * from './sections.ts';
export * from './value-reader.ts';
export * from './value-writer.ts';
export * from './value.ts';
