import { readLogin } from '../../core/access/sasl.ts';
import { type Broker, type Client, RABBITMQ_VERSION, type Terms } from '../../core/index.ts';
import { ByteWriter, Refusal, tableFromJson } from '../../fields/index.ts';
import { type Method, type MethodName, MIN_FRAME_MAX, writeMethodFrame } from './codec/index.ts';
import type { Connection } from './connection.ts';

export type Phase = 'starting' | 'tuning' | 'opening' | 'running';

const EXPECTED_IN: Partial<Record<MethodName, Phase>> = {
  'connection.start-ok': 'starting',
  'connection.tune-ok': 'tuning',
  'connection.open': 'opening',
  'connection.update-secret': 'running',
};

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

function logIn(client: Client, { mechanism, response, clientProperties }: Method<'connection.start-ok'>): void {
  Object.assign(client.terms, { clientProperties, mechanism });
  client.logIn(...readLogin(mechanism, response));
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

function agreeTerms({ broker: { settings } }: Client, tune: Method<'connection.tune-ok'>): Partial<Terms> {
  checkNegotiated('frame_max', tune.frameMax, MIN_FRAME_MAX, settings.frameMax);
  checkNegotiated('channel_max', tune.channelMax, 1, settings.channelMax);
  const frameMax = Math.min(tune.frameMax || Infinity, LARGEST_FRAME_BYTES);
  return { frameMax, channelMax: tune.channelMax, heartbeatSeconds: tune.heartbeat };
}

/** Carries out a method on channel 0. */
export function handleConnectionMethod(connection: Connection, method: Method): void {
  const { client, output, phase } = connection;
  const { channelMax, frameMax, heartbeatSeconds } = client.broker.settings;
  if (method.name === 'connection.close') {
    // The client need not wait for the teardown, which is over before anything else is read.
    connection.answerClose();
    return client.release('clean');
  }
  if (EXPECTED_IN[method.name] !== phase)
    throw new Refusal('CHANNEL_ERROR', `unexpected method in connection state ${phase}`, { rule: 'unexpected-method' });
  switch (method.name) {
    case 'connection.start-ok':
      logIn(client, method);
      connection.phase = 'tuning';
      return output.method(0, 'connection.tune', { channelMax, frameMax, heartbeat: heartbeatSeconds });
    case 'connection.tune-ok':
      Object.assign(client.terms, agreeTerms(client, method));
      output.frameMax = connection.parser.maxPayload = client.terms.frameMax;
      connection.phase = 'opening';
      return;
    case 'connection.open':
      client.enter(method.virtualHost);
      connection.phase = 'running';
      return output.method(0, 'connection.open-ok');
    case 'connection.update-secret':
      // RabbitMQ looks at a new secret only where the old one expires, which a password never does.
      return output.method(0, 'connection.update-secret-ok');
  }
}
