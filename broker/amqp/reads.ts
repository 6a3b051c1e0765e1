import { Socket, type SocketConstructorOpts } from 'node:net';
import type { Broker, Endpoints } from '../core/index.ts';
import { endpointsOf } from './endpoints.ts';

/** Larger reads spare a few calls to the kernel, but no longer fit the processor's cache. */
export const READ_BYTES = 256 * 1024;

/** A socket, and the way to hear what it reads. A chunk is good only until the listener returns. */
export interface Transport {
  socket: Socket;
  endpoints: Endpoints;
  listen: (onChunk: (chunk: Buffer) => void) => void;
}

/**
 * Makes a socket that has just been accepted read into `buffer`, which all sockets share, instead of a new buffer
 * every time. Node offers that only as an option of a socket's constructor, and a server passes none on, so the
 * connection is handed to a new socket the way Node's own `cluster` does it. The two end together.
 */
export function readingInto(buffer: Buffer, accepted: Socket): Transport {
  const endpoints = endpointsOf(accepted);
  const holder = accepted as Socket & { _handle: object | null };
  let listener: (chunk: Buffer) => void;
  const onread = { buffer, callback: (size: number): void => listener(buffer.subarray(0, size)) };
  const socket = new Socket({ handle: holder._handle, onread } as SocketConstructorOpts);
  holder._handle = null;
  accepted.once('close', () => socket.destroy());
  socket.once('close', () => accepted.destroy());
  return { socket, endpoints, listen: (onChunk) => (listener = onChunk) };
}

/** For TLS, which decrypts into a new buffer every time. */
export function readingAsStream(socket: Socket, garbage: Broker['garbage']): Transport {
  socket.on('data', (chunk: Buffer) => garbage.noteBuffer(chunk.length));
  return { socket, endpoints: endpointsOf(socket), listen: (onChunk) => socket.on('data', onChunk) };
}
