import { createServer, type IncomingMessage } from 'node:http';
import { isIP, type Server } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { endpointsOf, isLoopback, overWebSocket } from '#broker';
import type { Plugin, PluginFrontEnd, PluginKeys, PluginListener } from '#broker';
import { keyPrefixOf } from '#broker/plugins';
import { reportNotHttp } from '../http/not-http.ts';
import { refuseSocket } from '../http/refuse-socket.ts';
import { hostNameOf, hostRefusal } from '../http/same-site.ts';
import type { PluginParts } from './running-plugins.ts';

const HEADERS_TIMEOUT_MS = 10_000;
/** A WebSocket message may hold this much besides the largest body. */
const SPARE_MESSAGE_BYTES = 2 ** 20;

/** A sandboxed frame of any site says `null`, so that is not taken for a page on this machine. */
function isOnThisMachine(origin: string, ownNames: string[]): boolean {
  if (origin === 'file://') return true;
  const name = hostNameOf(URL.parse(origin)?.host);
  return (isIP(name) ? isLoopback(name) : /(^|\.)localhost$/.test(name)) || ownNames.includes(name);
}

/** Returns what makes the servers of a plugin's WebSocket listener. They serve nothing but the upgrade. */
export function webSocketServers(
  { engine: { broker, transport, insight }, config, ownNames }: PluginParts,
  plugin: Plugin,
  { name, webSocket }: PluginListener,
  frontEnd: PluginFrontEnd,
  keys: PluginKeys,
): () => Server {
  const { subprotocols = [], isStrict = false } = webSocket ?? {};
  const { path = '/ws', origins = [] } = config.webSockets[name] ?? {};
  const prefix = keyPrefixOf(plugin);
  const isBinary = keys.oneOf(`${prefix}.ws_frame`, ['text', 'binary']) === 'binary';
  const chosenOf = (offered: Iterable<string>): string | false =>
    subprotocols.find((one) => [...offered].includes(one)) ?? false;
  const maxPayload = broker.settings.maxMessageSize + SPARE_MESSAGE_BYTES;
  const upgrader = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    autoPong: false,
    maxPayload,
    handleProtocols: chosenOf,
  });

  function originRefusal(origin: string | undefined): string | undefined {
    // Only a browser sends an Origin, and only a browser needs to be kept from acting for another site.
    if (origin === undefined || origins.includes('*') || origins.includes(origin.toLowerCase())) return undefined;
    if (isOnThisMachine(origin, ownNames())) return undefined;
    return `the Origin "${origin}" is not a page on this machine; to let it in, list it in ${prefix}.allow_origins.1`;
  }

  function refusalOf({ url = '', headers }: IncomingMessage): [status: number, reason: string] | undefined {
    const crossSite = hostRefusal(headers.host, ownNames()) ?? originRefusal(headers.origin);
    if (crossSite) return [403, crossSite];
    if (url.split('?')[0] !== path) return [404, `${plugin.title} is at the path ${path}, with no SockJS`];
    if (headers.upgrade?.toLowerCase() !== 'websocket') return [426, `${plugin.title} needs a WebSocket`];
    if (isStrict && !chosenOf((headers['sec-websocket-protocol'] ?? '').split(/\s*,\s*/)))
      return [400, `${plugin.title} needs the subprotocol ${subprotocols.join(' or ')}`];
    return undefined;
  }

  function refuse({ socket }: IncomingMessage, [status, reason]: [number, string]): void {
    broker.log.warn({ peer: socket.remoteAddress }, `A WebSocket was refused: ${reason}`);
    refuseSocket(socket, status, reason);
  }

  function upgrade(request: IncomingMessage, raw: Duplex, head: Buffer): void {
    raw.on('error', () => raw.destroy());
    const refusal = refusalOf(request);
    if (refusal) return refuse(request, refusal);
    const endpoints = { ...endpointsOf(request.socket), isWebSocket: true };
    upgrader.handleUpgrade(request, raw, head, (socket) => {
      socket.on('error', ({ message }) =>
        broker.log.warn({ limitBytes: maxPayload }, `A WebSocket was closed: ${message}`),
      );
      transport.serve(name, overWebSocket(socket, raw, endpoints, broker.garbage, { isStrict, isBinary, frontEnd }));
    });
  }

  return () =>
    createServer({ headersTimeout: HEADERS_TIMEOUT_MS, connectionsCheckingInterval: 2000 })
      .on('request', (request: IncomingMessage) => refuse(request, refusalOf(request) ?? [400, 'expected an upgrade']))
      .on('upgrade', upgrade)
      .on('clientError', ({ rawPacket }: Error & { rawPacket?: Buffer }, socket) => {
        reportNotHttp(insight, socket, rawPacket);
        refuseSocket(socket, 400, `this port is for ${plugin.title}, on a WebSocket`);
      });
}
