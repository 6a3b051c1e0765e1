import { type ApiConnection, hasRole, type Reply } from '../../contract/index.ts';
import { type Broker, type Client, clientsIn } from '../../core/index.ts';
import { badRequest, tableToJson, textOf } from '../../fields/index.ts';
import { checkOwnerOr, param, vhostOf } from '../access.ts';
import { ownershipOf, peerOf } from './client-views.ts';
import { found } from '../replies/errors.ts';
import { type Asked, replyList, replyOne } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

/** Without the monitoring tag a user sees only their own. */
export function connectionsOf(c: Call, broker: Broker): Client[] {
  const { user } = c.var;
  const clients = clientsIn(c.req.param('vhost') === undefined ? broker : vhostOf(c, broker, 'monitoring'));
  return clients.filter((client) => client.user === user || hasRole(user, 'monitoring'));
}

export function connectionNamed(c: Call, broker: Broker, name: string): Client {
  const client = found([...broker.clients].find((candidate) => candidate.name === name));
  checkOwnerOr(c.req.method === 'DELETE' ? 'administrator' : 'monitoring', c, client.user);
  return client;
}

/** Lists the connections of the stream protocol that the path names: all, those of a vhost, or one. */
export function streamConnectionsOf(c: Call, broker: Broker): Client[] {
  const name = c.req.param('connection');
  const speaksIt = ({ protocol }: Client): boolean => protocol === 'stream';
  if (name === undefined) return connectionsOf(c, broker).filter(speaksIt);
  const client = connectionNamed(c, broker, name);
  return [found(speaksIt(client) && client.vhost?.name === param(c, 'vhost') ? client : undefined)];
}

function close(c: Call, clients: Client[]): Response {
  // A header cannot carry every language, so `reason` in the query does as well.
  const reason = c.req.header('x-reason') ?? c.req.query('reason') ?? 'Closed via management plugin';
  for (const client of clients) client.close(reason);
  return c.body(null, 204);
}

export function addConnectionRoutes(routes: Routes, { broker, statistics }: Services): void {
  function view(client: Client, asked: Asked): ApiConnection {
    const { endpoints, terms } = client;
    return {
      ...peerOf(client),
      ...ownershipOf(client, broker.settings.nodeName),
      type: 'network',
      protocol: client.protocol,
      state: client.state,
      host: endpoints.host,
      port: endpoints.port,
      ssl: endpoints.tls !== undefined,
      ssl_protocol: endpoints.tls?.protocol.toLowerCase() ?? null,
      ssl_cipher: endpoints.tls?.cipher ?? null,
      ssl_hash: null,
      ssl_key_exchange: null,
      // No client is asked for a certificate.
      peer_cert_subject: null,
      peer_cert_issuer: null,
      peer_cert_validity: null,
      auth_mechanism: terms.mechanism,
      channels: client.sessions.size,
      channel_max: terms.channelMax,
      frame_max: terms.frameMax,
      timeout: terms.heartbeatSeconds,
      connected_at: client.connectedAt,
      client_properties: asked.wants('client_properties') ? tableToJson(terms.clientProperties) : {},
      user_provided_name: textOf(terms.clientProperties.get('connection_name')),
      container_id: terms.containerId,
      ...statistics.connectionTraffic.rated(client, asked.now, asked.dataRates),
    };
  }

  const replyConnections = (c: Call, clients: Client[]): Promise<Reply<ApiConnection[]>> =>
    replyList(c, clients, view, (client) => `${client.name}\n${client.identity.name}`);

  function ofUser(c: Call, role: 'monitoring' | 'administrator'): Client[] {
    const name = param(c, 'user');
    checkOwnerOr(role, c, broker.users.get(name));
    return [...broker.clients].filter(({ user }) => user?.name === name);
  }

  routes.on(['GET /connections', 'GET /vhosts/:vhost/connections'], (c) =>
    replyConnections(c, connectionsOf(c, broker)),
  );
  routes.on(['GET /stream/connections', 'GET /stream/connections/:vhost'], (c) =>
    replyConnections(c, streamConnectionsOf(c, broker)),
  );
  routes.on('GET /stream/connections/:vhost/:connection', (c) =>
    replyOne(c, found(streamConnectionsOf(c, broker)[0]), view),
  );
  routes.on('DELETE /stream/connections/:vhost/:connection', (c) => close(c, streamConnectionsOf(c, broker)));
  routes.on('GET /connections/username/:user', (c) => replyConnections(c, ofUser(c, 'monitoring')));
  routes.on('DELETE /connections/username/:user', (c) => close(c, ofUser(c, 'administrator')));
  routes.on('GET /connections/:connection', (c) =>
    replyOne(c, connectionNamed(c, broker, param(c, 'connection')), view),
  );
  routes.on('GET /connections/:connection/sessions', (c) => {
    const { sessions, terms } = connectionNamed(c, broker, param(c, 'connection'));
    if (terms.containerId === undefined) throw badRequest('connection does not use AMQP 1.0');
    return c.json([...sessions.values()].flatMap(({ sink }) => sink.describe?.() ?? []));
  });
  routes.on('DELETE /connections/:connection', (c) => close(c, [connectionNamed(c, broker, param(c, 'connection'))]));
}
