import { Socket, type SocketConstructorOpts } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { Broker, Endpoints } from '../core/index.ts';
import type { Carrier } from './byte-stream.ts';

/** Larger reads spare a few calls to the kernel, but no longer fit the processor's cache. */
export const READ_BYTES = 256 * 1024;

type WithHandle = Socket & { _handle?: object | null };

export function endpointsOf(socket: Socket | TLSSocket): Endpoints {
  const secure = 'encrypted' in socket;
  return {
    host: socket.localAddress ?? '',
    port: socket.localPort ?? 0,
    peerHost: socket.remoteAddress ?? '',
    peerPort: socket.remotePort ?? 0,
    tls: secure ? { protocol: socket.getProtocol() ?? '', cipher: socket.getCipher().standardName } : undefined,
  };
}

/** Returns a new socket on the same connection, unless this runtime will not make one. */
function socketOn(handle: object, onread: object): Socket | undefined {
  try {
    const socket: WithHandle = new Socket({ handle, onread } as SocketConstructorOpts);
    return socket._handle === handle ? socket : undefined;
  } catch {
    // The option is undocumented, so a runtime is free to refuse it.
    return undefined;
  }
}

/**
 * Makes a socket that has just been accepted read into `buffer`, which all sockets share, instead of a new buffer
 * every time. Node offers that only as an option of a socket's constructor, and a server passes none on, so the
 * connection is handed to a new socket the way Node's own `cluster` does it. The two end together. Where a runtime
 * does not allow that, this returns undefined and leaves the socket as it was.
 */
export function readingInto(buffer: Buffer, accepted: WithHandle): Carrier | undefined {
  const endpoints = endpointsOf(accepted);
  let listener: (chunk: Buffer) => void;
  const onread = { buffer, callback: (size: number): void => listener(buffer.subarray(0, size)) };
  const socket = accepted._handle ? socketOn(accepted._handle, onread) : undefined;
  if (!socket) return undefined;
  accepted._handle = null;
  accepted.once('close', () => socket.destroy());
  socket.once('close', () => accepted.destroy());
  // A runtime that takes the handle and overlooks `onread` emits its chunks in the usual way.
  return { socket, endpoints, listen: (onChunk) => socket.on('data', (listener = onChunk)) };
}

/** TLS decrypts into a new buffer every time, so it is read this way, as is any socket that cannot share a buffer. */
export function readingAsStream(socket: Socket, garbage: Broker['garbage']): Carrier {
  socket.on('data', (chunk: Buffer) => garbage.noteBuffer(chunk.length));
  // A plain socket is accepted paused, and a listener alone does not undo that.
  return { socket, endpoints: endpointsOf(socket), listen: (onChunk) => socket.on('data', onChunk).resume() };
}
