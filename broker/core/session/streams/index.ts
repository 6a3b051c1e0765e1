/* The core's own index leaves these out, so that they load only with the stream plugin or the HTTP API. */
export { Stream } from '../../queue/stream.ts';
export { firstOffsetOf } from '../../queue/streams/reading.ts';
export * from '../../message/stream-note.ts';
export * from './consumer-group.ts';
export * from './declarations.ts';
export type * from './publisher.ts';
export * from './stream-session.ts';
export * from './subscription.ts';
