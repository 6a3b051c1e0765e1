export * from './packet.ts';
export * from './parser.ts';
export * from './properties.ts';
export * from './reader.ts';
export * from './requests.ts';
