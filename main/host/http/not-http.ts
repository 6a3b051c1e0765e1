import { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Engine } from '#broker';

/** Tells the coach of bytes that an HTTP server could not read, which may be another protocol's. */
export function reportNotHttp(insight: Engine['insight'] | undefined, socket: Duplex, firstBytes?: Buffer): void {
  if (!(socket instanceof Socket) || !firstBytes) return;
  const peer = { address: socket.remoteAddress ?? '', port: socket.remotePort ?? 0 };
  insight?.listenerMistake({ kind: 'not-http', peer, port: socket.localPort, firstBytes });
}
