import { type ApiConnection, hasRole, type Reply } from '../../contract/index.ts';
import type { Broker, ConnectionView } from '../../core/index.ts';
import { tableToJson, textOf } from '../../fields/index.ts';
import { checkOwnerOr, param, vhostOf } from '../access.ts';
import { clientNameOf, peerOf } from './client-views.ts';
import { found } from '../replies/errors.ts';
import { type Asked, replyList, replyOne } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

/** Those of the vhost in the path, or of all. Without the monitoring tag a user sees only their own. */
export function connectionsOf(c: Call, broker: Broker): ConnectionView[] {
  const { user } = c.var;
  const { connections } = c.req.param('vhost') === undefined ? broker : vhostOf(c, broker, 'monitoring');
  return [...connections].filter((connection) => connection.user === user || hasRole(user, 'monitoring'));
}

export function connectionNamed(c: Call, broker: Broker, name: string): ConnectionView {
  const connection = found([...broker.connections].find((candidate) => candidate.name === name));
  checkOwnerOr(c.req.method === 'DELETE' ? 'administrator' : 'monitoring', c, connection.user);
  return connection;
}

function close(c: Call, connections: ConnectionView[]): Response {
  // A header cannot carry every language, so `reason` in the query does as well.
  const reason = c.req.header('x-reason') ?? c.req.query('reason') ?? 'Closed via management plugin';
  for (const connection of connections) connection.close(reason);
  return c.body(null, 204);
}

export function addConnectionRoutes(routes: Routes, { broker, statistics }: Services): void {
  function view(connection: ConnectionView, asked: Asked): ApiConnection {
    const { endpoints, terms } = connection;
    return {
      ...peerOf(connection),
      vhost: connection.vhost?.name ?? '',
      user: connection.user?.name ?? '',
      user_who_performed_action: connection.user?.name ?? '',
      node: broker.settings.nodeName,
      type: 'network',
      protocol: connection.protocol,
      state: connection.state,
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
      channels: connection.channels.size,
      channel_max: terms.channelMax,
      frame_max: terms.frameMax,
      timeout: terms.heartbeatSeconds,
      connected_at: connection.connectedAt,
      client_properties: asked.wants('client_properties') ? tableToJson(terms.clientProperties) : {},
      user_provided_name: textOf(terms.clientProperties.get('connection_name')),
      client_name: clientNameOf(connection),
      ...statistics.connectionTraffic.rated(connection, asked.now, asked.dataRates),
    };
  }

  const replyConnections = (c: Call, connections: ConnectionView[]): Promise<Reply<ApiConnection[]>> =>
    replyList(c, connections, view, (connection) => `${connection.name}\n${clientNameOf(connection)}`);

  function ofUser(c: Call, role: 'monitoring' | 'administrator'): ConnectionView[] {
    const name = param(c, 'user');
    checkOwnerOr(role, c, broker.users.get(name));
    return [...broker.connections].filter(({ user }) => user?.name === name);
  }

  routes.on(['GET /connections', 'GET /vhosts/:vhost/connections'], (c) =>
    replyConnections(c, connectionsOf(c, broker)),
  );
  routes.on('GET /connections/username/:user', (c) => replyConnections(c, ofUser(c, 'monitoring')));
  routes.on('DELETE /connections/username/:user', (c) => close(c, ofUser(c, 'administrator')));
  routes.on('GET /connections/:connection', (c) =>
    replyOne(c, connectionNamed(c, broker, param(c, 'connection')), view),
  );
  routes.on('DELETE /connections/:connection', (c) => close(c, [connectionNamed(c, broker, param(c, 'connection'))]));
}
