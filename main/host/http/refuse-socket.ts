import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';

/** Answers and hangs up, for a request that never reaches the routes. */
export function refuseSocket(socket: Duplex, status: number, reason: string): void {
  const phrase = STATUS_CODES[status] ?? '';
  const body = JSON.stringify({ error: phrase, reason });
  const head = [
    `HTTP/1.1 ${status} ${phrase}`,
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  if (socket.writable) socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
  else socket.destroy();
}
