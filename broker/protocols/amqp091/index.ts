export { isLoopback } from './handshake.ts';
export { AmqpServer } from './server.ts';
