import { readLogin } from '../../core/access/sasl.ts';
import { type Client, clusterName, RABBITMQ_VERSION } from '../../core/index.ts';
import { type Pair, string, symbol } from '../../fields/amqp10/index.ts';
import { type Fields, MIN_FRAME_BYTES, required, UINT_MAX } from './codec/index.ts';
import { Violation } from './errors.ts';
import { tableOf } from './tables.ts';

export const MECHANISMS = ['PLAIN', 'AMQPLAIN', 'ANONYMOUS'];
/** This is RabbitMQ's default `session_max_per_connection`. */
const MAX_SESSIONS = 64;
const SHORTEST_IDLE_TIMEOUT_MS = 1000;
/** This is the limit on a frame when the settings have none. */
const LARGEST_FRAME_BYTES = 128 * 2 ** 20;
const VHOST_PREFIX = 'vhost:';

export function logIn(
  client: Client,
  { mechanism = '', initialResponse = Buffer.alloc(0) }: Fields<'sasl-init'>,
): void {
  client.terms.mechanism = mechanism;
  if (mechanism === 'ANONYMOUS') client.logInAnonymously();
  else client.logIn(...readLogin(mechanism, initialResponse));
}

function checkOpen({ maxFrameSize = UINT_MAX, idleTimeOut = 0 }: Fields<'open'>): void {
  if (maxFrameSize < MIN_FRAME_BYTES) {
    const text = `max_frame_size (${maxFrameSize}) < minimum maximum frame size (${MIN_FRAME_BYTES})`;
    throw new Violation('connection', 'frame-size-too-small', text);
  }
  if (idleTimeOut > 0 && idleTimeOut < SHORTEST_IDLE_TIMEOUT_MS) {
    const text = `idle-time-out (${idleTimeOut} ms) < minimum idle-time-out (${SHORTEST_IDLE_TIMEOUT_MS} ms)`;
    throw new Violation('connection', 'not-allowed', text);
  }
}

/** Takes the client into its vhost, and returns the answer to its `open`. */
export function enter(client: Client, open: Fields<'open'>): Fields<'open'> & { maxFrameSize: number } {
  const { broker, terms } = client;
  const { heartbeatSeconds, frameMax, defaultVhost, nodeName, version } = broker.settings;
  const { hostname = '', channelMax = Infinity, maxFrameSize = UINT_MAX, properties = [] } = open;
  terms.containerId = required(open.containerId, 'container-id');
  terms.clientProperties = tableOf(properties);
  checkOpen(open);
  Object.assign(terms, {
    heartbeatSeconds,
    frameMax: maxFrameSize,
    channelMax: Math.min(channelMax, MAX_SESSIONS - 1),
  });
  client.enter(hostname.startsWith(VHOST_PREFIX) ? hostname.slice(VHOST_PREFIX.length) : defaultVhost);
  const about = {
    node: nodeName,
    cluster_name: clusterName(broker),
    platform: `Node.js ${process.versions.node}`,
    // RabbitMQ's Python client refuses to talk to any other product.
    product: 'RabbitMQ',
    information: 'This is Warren, a broker that is compatible with RabbitMQ',
    version: RABBITMQ_VERSION,
    warren_version: version,
  };
  return {
    containerId: about.cluster_name,
    maxFrameSize: frameMax || LARGEST_FRAME_BYTES,
    channelMax: terms.channelMax,
    // The standard advises announcing half of the real threshold.
    idleTimeOut: heartbeatSeconds * 500,
    offeredCapabilities: ['LINK_PAIR_V1_0', 'ANONYMOUS-RELAY'],
    properties: Object.entries(about).map(([key, text]): Pair => [symbol(key), string(text)]),
  };
}
