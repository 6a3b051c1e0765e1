import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { urlHost } from '../contract/endpoint.ts';
import type { Endpoints } from '../core/index.ts';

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

export function connectionName({ host, port, peerHost, peerPort }: Endpoints): string {
  return `${urlHost(peerHost)}:${peerPort} -> ${urlHost(host)}:${port}`;
}
