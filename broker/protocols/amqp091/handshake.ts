import { type Broker, mayEnter, RABBITMQ_VERSION, type Terms, type User, type Vhost } from '../../core/index.ts';
import {
  ByteReader,
  ByteWriter,
  readEntries,
  Refusal,
  type RefusalFacts,
  type Rule,
  tableFromJson,
  type Text,
} from '../../fields/index.ts';
import { type Method, MIN_FRAME_MAX, writeMethodFrame } from './codec/index.ts';

const CAPABILITIES = [
  'publisher_confirms',
  'exchange_exchange_bindings',
  'basic.nack',
  'consumer_cancel_notify',
  'connection.blocked',
  'consumer_priorities',
  'authentication_failure_close',
  'per_consumer_qos',
  'direct_reply_to',
];

/** The `connection.start` frame, which is the same for every client while the cluster keeps its name. */
export function startFrame({ settings }: Broker, clusterName: string): Buffer {
  const writer = new ByteWriter();
  writeMethodFrame(writer, 0, 'connection.start', {
    versionMajor: 0,
    versionMinor: 9,
    serverProperties: tableFromJson({
      capabilities: Object.fromEntries(CAPABILITIES.map((name) => [name, true])),
      cluster_name: clusterName,
      platform: `Node.js ${process.versions.node}`,
      product: 'Warren',
      version: RABBITMQ_VERSION,
      warren_version: settings.version,
    }),
    mechanisms: Buffer.from('PLAIN AMQPLAIN'),
    locales: Buffer.from('en_US'),
  });
  return writer.view();
}

function readPlain(response: Buffer): [Text, Text] | undefined {
  const first = response.indexOf(0);
  const second = response.indexOf(0, first + 1);
  return second < 0 ? undefined : [response.subarray(first + 1, second), response.subarray(second + 1)];
}

function readAmqplain(response: Buffer): [Text, Text] | undefined {
  const table = readEntries(new ByteReader(response));
  const [name, password] = [table.get('LOGIN'), table.get('PASSWORD')];
  return name?.type === 'S' && password?.type === 'S' ? [name.value, password.value] : undefined;
}

export function isLoopback(address: string): boolean {
  return address === '::1' || /^(::ffff:)?127\./.test(address);
}

export function logIn(broker: Broker, { mechanism, response }: Method<'connection.start-ok'>, peerHost: string): User {
  if (mechanism !== 'PLAIN' && mechanism !== 'AMQPLAIN') {
    throw new Refusal('COMMAND_INVALID', `unknown authentication mechanism '${mechanism}'`, {
      rule: 'mechanism',
      value: mechanism,
    });
  }
  const [name = '', password = ''] = (mechanism === 'PLAIN' ? readPlain : readAmqplain)(response) ?? [];
  const user = broker.users.authenticate(name.toString(), password, isLoopback(peerHost));
  if (user) return user;
  const text = `Login was refused using authentication mechanism ${mechanism}. For details see the broker logfile.`;
  throw new Refusal('ACCESS_REFUSED', text, {
    rule: 'login',
    kind: 'user',
    name: name.toString().slice(0, 255),
    value: isLoopback(peerHost) ? 'local' : 'remote',
  });
}

function checkNegotiated(argument: string, value: number, least: number, most: number): void {
  let problem: string | undefined;
  if (most !== 0 && (value === 0 || value > most)) {
    problem = `${value === 0 ? '0 (no limit)' : value} is higher than the maximum allowed value (${most})`;
  } else if (value !== 0 && value < least) problem = `${value} is lower than the minimum allowed value (${least})`;
  if (problem)
    throw new Refusal('NOT_ALLOWED', `negotiated ${argument} = ${problem}`, { rule: 'tune', argument, value });
}

/** The limit on a frame when neither side sets one. */
const LARGEST_FRAME_BYTES = 128 * 2 ** 20;

export function agreeTerms({ settings }: Broker, tune: Method<'connection.tune-ok'>): Partial<Terms> {
  checkNegotiated('frame_max', tune.frameMax, MIN_FRAME_MAX, settings.frameMax);
  checkNegotiated('channel_max', tune.channelMax, 1, settings.channelMax);
  const frameMax = Math.min(tune.frameMax || Infinity, LARGEST_FRAME_BYTES);
  return { frameMax, channelMax: tune.channelMax, heartbeatSeconds: tune.heartbeat };
}

export function enterVhost(broker: Broker, user: User, name: string): Vhost {
  const refuse = (rule: Rule, text: string): Refusal => new Refusal('NOT_ALLOWED', text, { rule, kind: 'vhost', name });
  const tooMany = (scope: RefusalFacts['scope'], value: number, text: string): Refusal =>
    new Refusal('NOT_ALLOWED', text, { rule: 'connection-limit', kind: 'vhost', name, scope, value });
  const vhost = broker.vhosts.get(name);
  if (!vhost) throw refuse('not-found', `vhost ${name} not found`);
  const denied = `access to vhost '${name}' refused for user '${user.name}'`;
  if (!mayEnter(user, name)) throw refuse('permission', denied);
  vhost.checkRunning();
  const { maxConnections } = broker.settings;
  if (broker.connections.size >= maxConnections) {
    throw tooMany('node', maxConnections, `connection refused: node connection limit (${maxConnections}) is reached`);
  }
  const vhostLimit = vhost.options.limits['max-connections'] ?? -1;
  if (vhostLimit >= 0 && vhost.connections.size >= vhostLimit)
    throw tooMany('vhost', vhostLimit, `${denied}: connection limit (${vhostLimit}) is reached`);
  const userLimit = user.limits['max-connections'] ?? -1;
  if (userLimit >= 0 && [...broker.connections].filter((other) => other.user === user).length >= userLimit) {
    throw tooMany(
      'user',
      userLimit,
      `connection refused for user '${user.name}': user connection limit (${userLimit}) is reached`,
    );
  }
  return vhost;
}
