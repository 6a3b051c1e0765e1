export type { ByteStream } from './byte-stream.ts';
export { type FrontEnd, lazyFrontEnd, type StreamHandler } from './front-end.ts';
export { type Address, isBusy, Listener } from './listener.ts';
export type { Output } from './output.ts';
export type * from './plugin.ts';
export { overWebSocket } from './web-socket.ts';
export { endpointsOf } from './reads.ts';
export { type Protocol, Transport } from './transport.ts';
