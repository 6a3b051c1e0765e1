import { once } from 'node:events';
import { connect, type OnReadOpts } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import { createWebSocketStream, WebSocket } from 'ws';
import type { Run, Workload } from '../run.ts';

export type Carrier = 'TCP' | 'TLS' | 'WebSocket';
type Protocol = 'amqp' | 'mqtt' | 'stomp' | 'stream';

/** These are the subprotocols that a WebSocket must ask for. */
const SUBPROTOCOLS: Partial<Record<Protocol, string>> = { mqtt: 'mqtt', stomp: 'v12.stomp' };

/** Gives what a workload of a plugin's protocol needs of its broker. */
export function needsOf(protocol: Protocol, carrier: Carrier): Pick<Workload, 'fresh' | 'plugins' | 'tls'> {
  const plugins = [`rabbitmq_${protocol}`, ...(carrier === 'WebSocket' ? [`rabbitmq_web_${protocol}`] : [])];
  return { fresh: true, plugins, tls: carrier === 'TLS' };
}

export const over = (carrier: Carrier): string => (carrier === 'TCP' ? '' : ` over ${carrier}`);

/** Opens a connection, which has read nothing yet. A WebSocket cannot have `onread`. */
export async function dial(run: Run, protocol: Protocol, carrier: Carrier, onread?: OnReadOpts): Promise<Duplex> {
  const { port, tlsPort, pluginPorts } = run.peer.ports;
  const ports: Record<string, number> = { amqp: port, 'amqp-tls': tlsPort, ...pluginPorts };
  if (carrier === 'WebSocket') {
    const webSocket = new WebSocket(`ws://127.0.0.1:${ports[`web-${protocol}`]}/ws`, SUBPROTOCOLS[protocol]);
    await once(webSocket, 'open');
    return createWebSocketStream(webSocket);
  }
  const options = { host: '127.0.0.1', port: ports[carrier === 'TLS' ? `${protocol}-tls` : protocol] ?? 0, onread };
  const socket = carrier === 'TLS' ? connectTls({ ...options, ca: run.ca }) : connect(options);
  await once(socket, 'connect');
  return socket.setNoDelay(true);
}
