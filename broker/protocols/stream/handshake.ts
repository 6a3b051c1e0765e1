import { readLogin } from '../../core/access/sasl.ts';
import { clusterName, RABBITMQ_VERSION } from '../../core/index.ts';
import { Refusal, textField } from '../../fields/index.ts';
import { CODE, type CommandName, type Request } from './codec/index.ts';
import type { Connection } from './connection.ts';
import { LARGEST_FRAME_BYTES } from './options.ts';

/** The client sends these, in this order. */
export const HANDSHAKE = [
  'PeerProperties',
  'SaslHandshake',
  'SaslAuthenticate',
  'Tune',
  'Open',
] as const satisfies CommandName[];

const MECHANISMS = ['PLAIN', 'AMQPLAIN', 'ANONYMOUS'];

export function exchangeProperties(
  connection: Connection,
  { correlationId, properties }: Request<'PeerProperties'>,
): void {
  const { broker, terms } = connection.client;
  // A client that names no library would otherwise be shown as one that speaks AMQP.
  const given: [string, string][] = [['product', 'Stream client'], ...properties];
  terms.clientProperties = new Map(given.map(([name, value]) => [name, textField(value)]));
  const own = {
    cluster_name: clusterName(connection.stream.broker),
    platform: `Node.js ${process.versions.node}`,
    product: 'Warren',
    version: RABBITMQ_VERSION,
    warren_version: broker.settings.version,
  };
  connection.respond('PeerProperties', { correlationId, code: CODE.ok, properties: new Map(Object.entries(own)) });
}

export function offerMechanisms(connection: Connection, { correlationId }: Request<'SaslHandshake'>): void {
  connection.respond('SaslHandshake', { correlationId, code: CODE.ok, mechanisms: MECHANISMS });
}

/** On an open connection it renews the secret, and neither the user nor the mechanism may change. */
export function authenticate(
  connection: Connection,
  { correlationId, mechanism, response }: Request<'SaslAuthenticate'>,
): void {
  const { client, options } = connection;
  const { user, terms } = client;
  const cannotChange = (argument: string): Refusal =>
    new Refusal('NOT_ALLOWED', `an open connection cannot change its ${argument}`, { rule: 'stream-login', argument });
  if (user && mechanism !== terms.mechanism) throw cannotChange('mechanism');
  const [name, password] = mechanism === 'ANONYMOUS' ? ['guest', 'guest'] : readLogin(mechanism, response);
  if (user && name !== user.name) throw cannotChange('user');
  terms.mechanism = mechanism;
  try {
    client.logIn(name, password);
  } finally {
    // What it holds is given up in its user's name.
    client.user ??= user;
  }
  connection.respond('SaslAuthenticate', { correlationId, code: CODE.ok });
  if (!user) connection.send('Tune', { frameMax: options.frameMax, heartbeat: options.heartbeatSeconds });
}

export function tune({ client, options }: Connection, { frameMax, heartbeat }: Request<'Tune'>): void {
  client.terms.frameMax = Math.min(frameMax || LARGEST_FRAME_BYTES, options.frameMax || LARGEST_FRAME_BYTES);
  client.terms.heartbeatSeconds = heartbeat;
}

export function open(connection: Connection, { correlationId, virtualHost }: Request<'Open'>): void {
  const { client, options } = connection;
  const limit = options.maxConnections;
  if (
    limit < Infinity &&
    [...connection.stream.broker.clients].filter(({ protocol }) => protocol === client.protocol).length >= limit
  ) {
    const text = `connection refused: the limit of stream.max_connections (${limit}) is reached`;
    throw new Refusal('NOT_ALLOWED', text, {
      rule: 'configured-limit',
      argument: 'stream.max_connections',
      value: limit,
    });
  }
  client.terms.frameMax ||= options.frameMax || LARGEST_FRAME_BYTES;
  client.enter(virtualHost);
  connection.begin();
  const { host, port } = options.advertised(client.endpoints);
  const properties = new Map(Object.entries({ advertised_host: host, advertised_port: String(port) }));
  connection.respond('Open', { correlationId, code: CODE.ok, properties });
}
