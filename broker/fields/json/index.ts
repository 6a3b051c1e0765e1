export * from './base64.ts';
export { numberOfLiteral } from './exact-numbers.ts';
export * from './json-fault.ts';
export * from './json-text.ts';
export * from './text.ts';
export * from './value.ts';
